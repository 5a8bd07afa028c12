package figure

import (
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var lineup = &view.View{
	Name: "lineup", Title: "Who gets loaded", Controls: []string{"cmdline"}, Narrow: true,
	Ignores: view.TheHook | view.TheMachine,
	Build:   buildLineup,
}

func buildLineup(m *view.Model) error {
	draw(m, drawings.Lineup(m.Report))
	m.Data = BootData(m.Report)
	return nil
}
