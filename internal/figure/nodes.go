package figure

import (
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var nodes = stepped(&view.View{Name: "nodes", Title: "Walking the list", Ignores: view.TheMachine}, drawNodes)

func drawNodes(m *view.Model) drawings.Figure { return drawings.Nodes(m.Report, m.Step()) }
