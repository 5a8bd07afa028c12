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
	c, err := m.Compare()
	if err != nil {
		return err
	}
	title := "Cycles per call of " + m.Report.Hook.Wrapper + ", with each machine's own mitigations"
	m.Sheet, m.Data = machinesSheet(title, c.CPUs), c.CPUs
	return nil
}

// machinesSheet draws a pair of bars for each machine: hot beside cold, on one scale.
func machinesSheet(title string, pairs []engine.Pair) sheet.Sheet {
	cold := machineBars(pairs, engine.Cold)
	hot := machineBars(pairs, engine.Hot)
	hot.Scale = cold.Max()
	s := sheet.Sheet{Title: title}
	s.Add(sheet.Beside{Parts: [][]sheet.Block{{sheet.Heading("Hot"), hot}, {sheet.Heading("Cold"), cold}}})
	s.Notes(hotAndColdMean + " The built-in cores are bare metal; a hypervisor may give its guests more thunks.")
	return s
}

func machineBars(pairs []engine.Pair, caches string) (bars sheet.Bars) {
	for _, p := range pairs {
		p = p.With(caches)
		p.Detail += "; " + basisOf(p)
		if p.Tie() {
			p.Detail += "; nearly a tie"
		}
		bars.Rows = append(bars.Rows, pairBars(p)...)
	}
	return bars
}
