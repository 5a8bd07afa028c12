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

// machinesSheet draws four bars for each machine: both designs, hot and cold.
func machinesSheet(title string, pairs []engine.Pair) sheet.Sheet {
	var bars sheet.Bars
	for _, machine := range pairs {
		var rows []sheet.Bar
		detail := machine.Detail
		for _, caches := range states {
			p := machine.With(caches)
			detail += "; " + caches + ": " + basisOf(p)
			if p.Tie() {
				detail += ", nearly a tie"
			}
			for _, bar := range pairBars(p) {
				bar.Label = caches + " " + bar.Label
				rows = append(rows, bar)
			}
		}
		bars.Rows = append(bars.Rows, grouped(machine.Name, detail, rows...)...)
	}
	s := sheet.Sheet{Title: title}
	s.Add(bars)
	s.Notes(hotAndColdMean + " The built-in cores are bare metal; a hypervisor may give its guests more thunks.")
	return s
}
