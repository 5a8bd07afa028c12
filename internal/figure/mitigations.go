package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var mitigations = &view.View{
	Name: "mitigations", Title: "Mitigations", Controls: []string{"cpu", "cmdline"}, NeedsCode: true, Narrow: true,
	Build: aboutHook(mitigationsSheet),
}

func mitigationsSheet(r *engine.Report) sheet.Sheet {
	m := r.Mitigations
	s := sheet.Sheet{Title: m.CPU + " under Linux " + r.Kernel.Release, Blocks: []sheet.Block{
		sheet.Table{Columns: sheet.Columns("site", "becomes", "why"), Rows: [][]sheet.Cell{
			{{Text: "indirect call"}, {Text: m.Indirect, Mono: true}, {Text: m.WhyIndirect}},
			{{Text: "return"}, {Text: m.Return, Mono: true}, {Text: m.WhyReturn}},
		}},
		sheet.Bars{Rows: barsIn(r.Scenario.Caches, "Cycles per call", r.Pair())},
	}}
	s.Notes(r.Mitigations.Unpriced)
	return s
}
