package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var cost = &view.View{
	Name: "cost", Title: "Cost of a hook", Controls: []string{"cpu", "caches", "hook"}, NeedsCode: true, Tab: CostTab,
	Build: buildCost,
}

func buildCost(m *view.Model) error {
	r := m.Report
	bars := costBars(r)
	bars.Scale = m.Scale
	err := paint(m, bars.Rows)
	if err != nil {
		return err
	}
	m.Sheet, m.Data = costSheet(r, bars), CostData(r)
	m.Sheet.Untitled = true
	m.Sheet.Add(sheet.Beside{Parts: [][]sheet.Block{sum(&r.List), sum(&r.Static)}})
	m.Sheet.Notes(dispatchOnly)
	m.Sheet.Notes(r.Mitigations.Unpriced)
	m.Sheet.Add(sheet.Fold{Title: "Where the prices come from", Blocks: sources(&r.List, &r.Static)})
	return nil
}

// CostSheet gives a hook's cost in both designs, and opens the sum of the report's own.
func CostSheet(r *engine.Report) sheet.Sheet {
	s := costSheet(r, costBars(r))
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

func costBars(r *engine.Report) sheet.Bars { return hotAndColdBars("Cycles per call", r.Pair()) }

// paint divides those bars by module. The pair of the scenario's own state also follows its steps.
func paint(m *view.Model, rows []sheet.Bar) error {
	own, others := rows[:2], rows[2:]
	s := m.Scenario
	s.Caches = engine.Cold
	if m.Scenario.Caches == engine.Cold {
		own, others, s.Caches = others, own, engine.Hot
	}
	other, err := engine.Evaluate(s)
	if err != nil {
		return err
	}
	others[0].Segments = lane.Segments(other.List.Code.Trace)
	others[1].Segments = lane.Segments(other.Static.Code.Trace)
	for i, l := range lane.Both(m) {
		bar := l.Bar()
		own[i].Text = strings.Replace(bar.Text, " cycles", "", 1)
		own[i].Segments, own[i].Pinned = bar.Segments, bar.Pinned
	}
	return nil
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
			span := sheet.Cell{Text: words.Number(price.Low) + "–" + words.Number(price.High) + " each"}
			t.Add(sheet.Cell{Text: term.Event}, whole(count), number(price.Cycles), number(count*price.Cycles), span)
		}
		span := sheet.Cell{Text: words.Range(c.Low, c.High)}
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
