package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var cold = &view.View{
	Name: "cold", Title: "A cold call", Controls: []string{"cpu", "hook"}, AboutHook: true, NeedsCode: true,
	Build: buildCold,
}

// buildCold shows both states whichever the scenario has, since a cold call's trace holds the hot one's too.
func buildCold(m *view.Model) error {
	s := m.Report.Scenario
	s.Caches = engine.Cold
	r, err := engine.Evaluate(s)
	if err != nil {
		return err
	}
	draw(m, drawings.ColdCall(&r))
	m.Data = CostData(&r)
	m.Sheet.Notes("Cold: " + ranges(&r.List, &r.Static))
	return nil
}
