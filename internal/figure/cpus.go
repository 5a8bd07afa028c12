package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var cpus = &view.View{
	Name: "cpus", Title: "All CPUs", Controls: []string{"hook"}, NeedsCode: true, Ignores: view.TheMachine,
	Build: buildCPUs,
}

func buildCPUs(m *view.Model) error {
	c, err := engine.Compare(m.Scenario)
	if err != nil {
		return err
	}
	title := "Cycles per call of " + m.Report.Hook.Wrapper + ", with each CPU's own mitigations"
	m.Sheet, m.Data = PairsSheet(title, c.CPUs), c.CPUs
	return nil
}

// PairsSheet draws a pair of bars for each entry.
func PairsSheet(title string, pairs []engine.Pair) sheet.Sheet {
	var bars sheet.Bars
	for _, p := range pairs {
		if p.Tie() {
			p.Detail += "; nearly a tie"
		}
		bars.Rows = append(bars.Rows, pairBars(p)...)
	}
	s := sheet.Sheet{Title: title}
	s.Add(bars)
	s.Notes("Zen 2, Zen 3 and Zen 5 prices are measured; " +
		"the others are published, derived or assumed, and their ranges are wider.")
	return s
}
