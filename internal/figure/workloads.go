package figure

import (
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var workloads = &view.View{
	Name: "workloads", Title: "All operations", Controls: []string{"cpu"}, Ignores: view.TheHook,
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
	t := sheet.Table{Columns: sheet.Columns("operation", "#hooks", "#list", "#static", "#assumed ns", "#saved")}
	for _, w := range all {
		saved := Share(w.List.Cycles-w.Static.Cycles, w.Nanoseconds, r.Mitigations.GHz)
		t.Rows = append(t.Rows, []sheet.Cell{
			{Text: w.Name, Mono: true}, {Text: strconv.Itoa(Calls(w))},
			whole(w.List.Cycles), whole(w.Static.Cycles), whole(w.Nanoseconds), {Text: sheet.Percent(saved)},
		})
	}
	s := sheet.Sheet{Title: "Dispatch cycles per operation on " + r.Mitigations.CPU}
	s.Add(t, sheet.Note(dispatchOnly))
	noteUnpriced(&s, r)
	return s
}
