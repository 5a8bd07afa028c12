package figure

import (
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var coil = &view.View{
	Name: "coil", Title: "Unrolling the loop", Controls: []string{"hook"}, Narrow: true, Ignores: view.TheMachine,
	Build: buildCoil,
}

func buildCoil(m *view.Model) error {
	draw(m, drawings.Coil(m.Report))
	return nil
}
