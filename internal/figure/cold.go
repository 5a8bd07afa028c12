package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var coldCall = &view.View{
	Name: "cold", Title: "A cold call", Controls: []string{"cpu", "hook"}, AboutHook: true, NeedsCode: true,
	Narrow: true, Build: buildCold,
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
	var asked []string
	for _, slot := range r.List.Slots {
		if slot.Ran {
			asked = append(asked, slot.LSM)
		}
	}
	if len(asked) > 0 {
		m.Sheet.Add(sheet.Modules("Time spent for", asked))
	}
	m.Sheet.Notes(ranges(&r.List, &r.Static) + " Both ranges are for a cold call.")
	return nil
}
