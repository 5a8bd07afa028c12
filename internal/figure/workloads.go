package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var workloads = &view.View{
	Name: "workloads", Title: "All operations", Controls: []string{"cpu", "caches"}, Ignores: view.TheHook,
	Build: buildWorkloads,
}

func buildWorkloads(m *view.Model) error {
	all, err := priceWorkloads(m)
	if err != nil {
		return err
	}
	m.Sheet, m.Data = WorkloadsSheet(m.Report, all), all
	return nil
}

func priceWorkloads(m *view.Model) ([]engine.Workload, error) {
	all, err := engine.Workloads(m.Scenario)
	if err != nil { // the scenario boots, so its code is all that can be wanting
		return nil, view.NoCodeError{Cause: err}
	}
	return all, nil
}

// WorkloadsSheet lists every operation.
func WorkloadsSheet(r *engine.Report, all []engine.Workload) sheet.Sheet {
	anyMeasured := slices.ContainsFunc(all, func(w engine.Workload) bool { return w.Measured })
	anyAssumed := slices.ContainsFunc(all, func(w engine.Workload) bool { return !w.Measured })
	times := "#assumed ns"
	if anyMeasured {
		times = "#measured ns"
	}
	t := sheet.Table{Columns: sheet.Columns("operation", "#hooks", "#list", "#static", times, "#saved")}
	var costs []engine.Pair
	for _, w := range all {
		costs = append(costs, w.Pair)
		time := whole(w.Nanoseconds)
		if anyMeasured && !w.Measured {
			time.Text = "assumed " + time.Text
		}
		saved := Share(w.List.Cycles-w.Static.Cycles, w.Nanoseconds, r.Mitigations.GHz)
		t.Add(sheet.Cell{Text: w.Name, Mono: true}, whole(float64(Calls(w))),
			whole(w.List.Cycles), whole(w.Static.Cycles), time, sheet.Cell{Text: words.Percent(saved)})
	}
	s := sheet.Sheet{Title: "Dispatch cycles per operation, with " + r.Scenario.Caches + " caches"}
	s.Add(t, sheet.Note(dispatchOnly+" "+margin(costs...)))
	if anyAssumed {
		s.Notes(assumedTimes)
	}
	s.Notes(r.Mitigations.Unpriced)
	return s
}
