package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var cost = &view.View{
	Name: "cost", Title: "Cost of a hook", Controls: []string{"cpu", "hook"}, NeedsCode: true, Tab: CostTab,
	Build: buildCost,
}

func buildCost(m *view.Model) error {
	r := m.Report
	m.Sheet, m.Data = costSheet(r, lane.Bars(m, lane.Both(m)...), &r.List, &r.Static), CostData(r)
	m.Sheet.Untitled = true
	return nil
}

// CostSheet opens the sum behind each given lane's cost.
func CostSheet(r *engine.Report, lanes ...*engine.Lane) sheet.Sheet {
	return costSheet(r, costBars(r), lanes...)
}

func costSheet(r *engine.Report, bars sheet.Bars, lanes ...*engine.Lane) sheet.Sheet {
	s := sheet.Sheet{Title: "What " + r.Hook.Wrapper + " costs"}
	s.Add(bars, sheet.Para(r.Verdict))
	var sums sheet.Beside
	for _, l := range lanes {
		sums.Parts = append(sums.Parts, []sheet.Block{sheet.Heading(lane.Title(l)), sumTable(l.Code.Cost)})
	}
	s.Add(sums)
	s.Notes(dispatchOnly)
	s.Notes(sources(lanes...)...)
	return s
}

func costBars(r *engine.Report) sheet.Bars {
	bars := pairBars(engine.Pair{List: r.List.Code.Cost.Estimate, Static: r.Static.Code.Cost.Estimate})
	bars[0].Group = "Cycles per call on " + r.Mitigations.CPU
	bars[0].Segments, bars[1].Segments = lane.Segments(r.List.Code.Trace), lane.Segments(r.Static.Code.Trace)
	return sheet.Bars{Rows: bars}
}

// sumTable is count times price, for each event, and then the total.
func sumTable(c engine.Cost) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("event", "#count", "#each", "#cycles", "basis"), Totalled: true}
	for _, term := range c.Terms {
		price := term.Price
		basis := price.Basis + ", " + sheet.Number(price.Low) + "–" + sheet.Number(price.High)
		count := float64(term.Count)
		t.Add(sheet.Cell{Text: term.Event}, whole(count), number(price.Cycles), number(count*price.Cycles),
			sheet.Cell{Text: basis})
	}
	span := sheet.Cell{Text: sheet.Range(c.Low, c.High)}
	t.Add(sheet.Cell{Text: "Total"}, sheet.Cell{}, sheet.Cell{}, number(c.Cycles), span)
	return t
}

// sources says where the prices in the lanes' sums come from, once each.
func sources(lanes ...*engine.Lane) []string {
	var order []string
	events := map[string][]string{}
	seen := map[string]bool{}
	for _, l := range lanes {
		for _, term := range l.Code.Cost.Terms {
			source := term.Price.Basis + ": " + term.Price.Source
			if events[source] == nil {
				order = append(order, source)
			}
			if !seen[term.Event] {
				events[source], seen[term.Event] = append(events[source], term.Event), true
			}
		}
	}
	if len(order) == 1 {
		return []string{"Every price is " + order[0] + "."}
	}
	for i, source := range order {
		order[i] = strings.Join(events[source], "; ") + " — " + source + "."
	}
	return order
}
