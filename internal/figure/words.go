package figure

import (
	"fmt"
	"maps"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// These are the phrases, cells and bars that several figures share.

// dispatchOnly goes with every cost.
const dispatchOnly = "Cycles are estimated, for dispatch alone: every callback is empty."

// states are those of the caches, and hotAndColdMean goes with every figure that shows both.
var states = []string{engine.Hot, engine.Cold}

const hotAndColdMean = "Hot is a tight loop, and cold is one call after other work. Real work lies between them."

// margin says how sure a table's costs are, where there is no room for each one's range.
func margin(pairs ...engine.Pair) string {
	below, above := 0.0, 0.0
	for _, p := range pairs {
		for _, e := range []engine.Estimate{p.List, p.Static} {
			if e.Cycles > 0 {
				below, above = max(below, 1-e.Low/e.Cycles), max(above, e.High/e.Cycles-1)
			}
		}
	}
	return "The estimates' ranges lie between −" + words.Whole(100*below) + "% and +" + words.Whole(100*above) + "%."
}

// basisOf names the evidence for a pair of costs.
func basisOf(p engine.Pair) string {
	if p.List.Basis == p.Static.Basis {
		return p.List.Basis + " prices"
	}
	return p.List.Basis + " and " + p.Static.Basis + " prices"
}

func kernelTitle(r *engine.Report) string {
	return "Linux " + r.Kernel.Release + " (catalog " + r.Kernel.Catalog + ")"
}

func designName(dispatch string) string {
	if dispatch == engine.Static {
		return "static calls"
	}
	return "lists"
}

// hotAndColdBars has a pair of bars for each state of the caches.
func hotAndColdBars(what string, p engine.Pair) (bars sheet.Bars) {
	for _, caches := range states {
		bars.Rows = append(bars.Rows, barsIn(caches, what, p)...)
	}
	return bars
}

func barsIn(caches, what string, p engine.Pair) []sheet.Bar {
	p = p.With(caches)
	return grouped(what+" with "+caches+" caches", basisOf(p), pairBars(p)...)
}

// grouped puts some bars under a heading.
func grouped(group, detail string, bars ...sheet.Bar) []sheet.Bar {
	bars[0].Group, bars[0].Detail = group, detail
	return bars
}

func pairBars(p engine.Pair) []sheet.Bar {
	bar := func(label string, e engine.Estimate, style sheet.Style) sheet.Bar {
		return sheet.Bar{Label: label, Value: e.Cycles, Low: e.Low, High: e.High, Text: sheet.Cycles(e), Style: style}
	}
	return []sheet.Bar{bar("list", p.List, sheet.Hatched), bar("static", p.Static, sheet.Solid)}
}

func hookCell(r *engine.Report, hook string) sheet.Cell {
	s := r.Scenario
	s.Hook = hook
	return sheet.Cell{Text: hook, Mono: true, Link: s.Link()}
}

func whole(n float64) sheet.Cell { return sheet.Cell{Text: words.Whole(n)} }

func number(n float64) sheet.Cell { return sheet.Cell{Text: words.Number(n)} }

func para(format string, args ...any) sheet.Para { return sheet.Para(fmt.Sprintf(format, args...)) }

// aboutHook is the builder of a view that is a sheet about the report's hook.
func aboutHook(write func(*engine.Report) sheet.Sheet) func(*view.Model) error {
	return func(m *view.Model) error {
		m.Sheet, m.Data = write(m.Report), CallData(m.Report)
		return nil
	}
}

func anyText(text string) (string, error) { return text, nil }

func merged[M ~map[string]V, V any](all ...M) M {
	union := M{}
	for _, m := range all {
		maps.Copy(union, m)
	}
	return union
}
