package figure

import (
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var stacks = stepped(&view.View{Name: "stacks", Title: "Two stacks", Params: []view.Parameter{wayParam}}, drawStacks)

var wayParam = view.Cosmetic(view.Choice("way", "On the way", "in", "In", "back", "Back"))

func drawStacks(m *view.Model) drawings.Figure {
	return drawings.Stacks(m.Report, wayParam.Of(m.State) == "back", m.Step())
}
