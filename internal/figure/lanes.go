package figure

import (
	"cmp"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// lanes is the recurring picture: a call travelling round a list and along a row of slots.
var lanes = &view.View{
	Name: "lanes", Title: "List and static calls", Controls: []string{"cmdline", view.Stepper},
	AboutHook: true, Lane: engine.List, Races: true, Pace: 450, Tab: TrackTab,
	Build: buildLanes,
}

func buildLanes(m *view.Model) error {
	r := m.Report
	m.Sheet, m.Data = sheet.Sheet{Title: "One call of " + cmp.Or(r.Hook.Wrapper, r.Hook.Name), Untitled: true}, r
	if r.Hook.Wrapper != "" {
		m.Sheet.Add(m.Drawing(race(m)))
	}
	if !m.InPlayground { // which has them beside its modules
		m.Sheet.Add(sheet.Each[sheet.Remark](r.Order.Remarks...)...)
	}
	if !m.HasCode() {
		m.Sheet.Add(sheet.Each[sheet.Para](r.Verdict, whyUnpriced(r))...)
		return nil
	}
	if !m.HasStepper() {
		m.Sheet.Add(sheet.Para(r.Verdict))
	}
	if m.InPlayground {
		m.Sheet.Add(hotAndCold(r))
		m.Sheet.Notes("Cycles are estimates for calling the modules, without their own work. " +
			"Hot is a tight loop; cold is after other work has emptied the caches.")
	} else {
		m.Sheet.Notes(ranges(&r.List, &r.Static))
	}
	return nil
}

// hotAndCold gives each design's cycles in both states of the caches.
func hotAndCold(r *engine.Report) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("cycles per call", "#hot", "#cold")}
	for _, l := range []*engine.Lane{&r.List, &r.Static} {
		cycles := func(caches string) sheet.Cell {
			return sheet.Cell{Text: sheet.Cycles(l.Code.Cost.With(caches).Estimate)}
		}
		t.Add(sheet.Cell{Text: lane.Title(l)}, cycles(engine.Hot), cycles(engine.Cold))
	}
	return t
}

// race draws both lanes on one clock. Until the call is stepped, that clock is the drawing's own.
func race(m *view.Model) drawings.Figure {
	options := drawings.TrackOptions{Bars: true, Scale: m.Scale}
	if m.Now() != nil {
		options.Stepped, options.At = true, m.Elapsed()
	}
	return drawings.Track(m.Report, options)
}

// ranges says how sure the lanes' costs are.
func ranges(lanes ...*engine.Lane) string {
	var spans []string
	for _, l := range lanes {
		spans = append(spans, words.Range(l.Code.Cost.Low, l.Code.Cost.High)+" cycles with "+designName(l.Dispatch))
	}
	return "Estimated without the modules' own work: " + strings.Join(spans, ", and ") + "."
}

// whyUnpriced explains a track that has no clock, or is empty if the verdict says it all.
func whyUnpriced(r *engine.Report) string {
	if r.Hook.Wrapper == "" {
		return ""
	}
	return "The order, the slots and the answer are the same on every architecture."
}
