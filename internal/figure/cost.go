package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var cost = &view.View{
	Name: "cost", Title: "Cost of a hook", Controls: []string{"cpu", "caches", "hook"}, NeedsCode: true, Tab: CostTab,
	Build: buildCost,
}

func buildCost(m *view.Model) error {
	r := m.Report
	m.Sheet, m.Data = costSheet(r, costBars(r, lane.Bars(m, lane.Both(m)...))), CostData(r)
	m.Sheet.Untitled = true
	m.Sheet.Add(sheet.Beside{Parts: [][]sheet.Block{sum(&r.List), sum(&r.Static)}})
	m.Sheet.Notes(dispatchOnly)
	noteUnpriced(&m.Sheet, r)
	m.Sheet.Add(sheet.Fold{Title: "Where the prices come from", Blocks: sources(&r.List, &r.Static)})
	return nil
}

// CostSheet gives a hook's cost in both designs, and opens the sum of the report's own.
func CostSheet(r *engine.Report) sheet.Sheet {
	s := costSheet(r, costBars(r, sheet.Bars{}))
	s.Add(sum(r.Lane())...)
	s.Notes(dispatchOnly)
	s.Add(sources(r.Lane())...)
	return s
}

func costSheet(r *engine.Report, bars sheet.Bars) sheet.Sheet {
	s := sheet.Sheet{Title: "What " + r.Hook.Wrapper + " costs"}
	s.Add(bars, sheet.Para(r.Verdict), sheet.Para(hotAndColdMean))
	return s
}

// costBars has a pair of bars for each state of the caches. If lanes has bars, they stand for the report's own state.
func costBars(r *engine.Report, lanes sheet.Bars) sheet.Bars {
	bars := sheet.Bars{Scale: lanes.Scale}
	for _, caches := range states {
		p := r.Pair().With(caches)
		p.Name, p.Detail = "Cycles per call with "+caches+" caches", basisOf(p)
		rows := pairBars(p)
		if caches == r.Scenario.Caches {
			for i, own := range lanes.Rows {
				rows[i].Text, rows[i].Segments, rows[i].Pinned = own.Text, own.Segments, own.Pinned
			}
		}
		bars.Rows = append(bars.Rows, rows...)
	}
	return bars
}

// sum is count times price, for each event. A cold call's sum carries on from a hot one's.
func sum(l *engine.Lane) []sheet.Block {
	t := sheet.Table{Columns: sheet.Columns("event", "#count", "#each", "#cycles", "range"), Totalled: true}
	for _, caches := range states {
		c := l.Code.Cost.With(caches)
		for _, term := range c.Terms {
			if term.Cold != (caches == engine.Cold) {
				continue
			}
			price, count := term.Price, float64(term.Count)
			span := sheet.Cell{Text: sheet.Number(price.Low) + "–" + sheet.Number(price.High) + " each"}
			t.Add(sheet.Cell{Text: term.Event}, whole(count), number(price.Cycles), number(count*price.Cycles), span)
		}
		span := sheet.Cell{Text: sheet.Range(c.Low, c.High)}
		t.Add(sheet.Cell{Text: "Total, " + caches}, sheet.Cell{}, sheet.Cell{}, number(c.Cycles), span)
	}
	return []sheet.Block{sheet.Heading(lane.Title(l)), t}
}

// sources says where the prices in the lanes' sums come from, once each.
func sources(lanes ...*engine.Lane) []sheet.Block {
	var order []string
	events := map[string][]string{}
	seen := map[string]bool{}
	for _, l := range lanes {
		for _, term := range l.Code.Cost.With(engine.Cold).Terms {
			source := term.Price.Basis + ": " + term.Price.Source
			if events[source] == nil {
				order = append(order, source)
			}
			if !seen[term.Event] {
				events[source], seen[term.Event] = append(events[source], term.Event), true
			}
		}
	}
	for i, source := range order {
		order[i] = strings.Join(events[source], "; ") + " — " + source + "."
	}
	return sheet.Each[sheet.Note](order...)
}
