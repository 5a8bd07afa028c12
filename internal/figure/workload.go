package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var workload = &view.View{
	Name: "workload", Title: "Cost of an operation", Controls: []string{"workload", "ns"}, Ignores: view.TheHook,
	Params: workloadParams, Fields: workloadFields,
	Edits: merged(workloadEdits, view.Edits{"file": pasteCounts}),
	Build: buildWorkload,
}

var (
	workloadParam = &view.Param[string]{
		Name: "workload", Default: "open_close", Parse: func(name string) (string, error) { return name, nil },
	}
	// timeParam is the operation's time in nanoseconds, or 0 to assume one.
	timeParam = &view.Param[float64]{
		Name: "ns", Parse: parseTime, Field: view.Control{Kind: "text", Label: "Its time, in ns", Hint: "assumed"},
	}

	workloadParams = []view.Parameter{workloadParam, timeParam, countsParam, secondsParam}
	workloadFields = view.Fields{"workload": workloadField, "ns": timeField}
	workloadEdits  = view.Edits{
		"ui.workload": chooseWorkload,
		"ui.counts":   pasteCounts,
	}
)

// chooseWorkload leaves the time with the operation that it was typed for.
func chooseWorkload(s view.State, e view.Edit) (view.State, error) {
	field := timeParam.FieldName()
	typed := timeParam.Text(s)
	if draft, ok := s.Drafts[field]; ok {
		typed = draft.Text
	}
	s = s.Park("time of "+workloadParam.Of(s), typed)
	s = workloadParam.With(timeParam.Unset(s), e.Value)
	return s.WithSettings(map[string]string{timeParam.Name: s.Parked["time of "+workloadParam.Of(s)]}), nil
}

func workloadField(m *view.Model) []view.Control {
	all, _ := priceWorkloads(m)
	var names []string
	for _, w := range all {
		names = append(names, w.Name)
	}
	chosen := workloadParam.Of(m.State)
	own := view.Choices(measured, "Your own workload…")
	field := view.Menu("ui.workload", "Operation", chosen, own, view.PlainChoices(names))
	if chosen != measured {
		return []view.Control{field}
	}
	return append([]view.Control{field}, countsFields(m)...)
}

// timeField is for one operation. Counts have a time of their own.
func timeField(m *view.Model) []view.Control {
	if workloadParam.Of(m.State) == measured {
		return nil
	}
	return []view.Control{timeParam.Control(m.State)}
}

func buildWorkload(m *view.Model) error {
	if workloadParam.Of(m.State) == measured {
		return buildCounts(m)
	}
	all, err := priceWorkloads(m)
	if err != nil {
		return err
	}
	index := func(name string) int {
		return slices.IndexFunc(all, func(w engine.Workload) bool { return w.Name == name })
	}
	name := workloadParam.Of(m.State)
	if index(name) < 0 {
		_, unknown := engine.Workloads(m.Scenario, name) // for its message, with the nearest name
		m.Refuse(workloadParam.Name, unknown)
		name = workloadParam.Default
	}
	w, time := all[index(name)], timeParam.Of(m.State)
	if err := CheckShare(m.Report, w, time); err != nil {
		m.Refuse(timeParam.Name, err)
		time = 0
	}
	m.Sheet, m.Data = WorkloadSheet(m.Report, w, time), WorkloadData(m.Report, w, time)
	return nil
}

// WorkloadSheet prices one operation hook by hook. With nanoseconds 0 it uses the assumed time.
func WorkloadSheet(r *engine.Report, w engine.Workload, nanoseconds float64) sheet.Sheet {
	s := sheet.Sheet{Title: w.Name + ": " + w.Detail}
	if len(w.Hooks) == 0 {
		s.Add(sheet.Para("This operation fires no hook, so the design of dispatch cannot change its speed."))
		return s
	}
	t := sheet.Table{Columns: sheet.Columns("hook", "#calls", "#list", "#static")}
	for _, f := range w.Hooks {
		n := float64(f.Count)
		t.Rows = append(t.Rows, []sheet.Cell{
			hookCell(r, f.Name), {Text: strconv.Itoa(f.Count)}, whole(n * f.List.Cycles), whole(n * f.Static.Cycles),
		})
	}
	total := w.Pair
	total.Name, total.Detail = "Cycles per operation on "+r.Mitigations.CPU, ""
	time, given := cmp.Or(nanoseconds, w.Nanoseconds), "an assumed "
	if nanoseconds != 0 {
		given = ""
	}
	share := func(e engine.Estimate) string { return sheet.Percent(Share(e.Cycles, time, r.Mitigations.GHz)) }
	shares := para("Of %s%s ns at %s GHz, dispatch is %s with lists and %s with static calls.",
		given, sheet.Number(time), sheet.Number(r.Mitigations.GHz), share(w.List), share(w.Static))
	idle := para("An idle bpf costs %s cycles with lists and %s with static calls.",
		sheet.Whole(w.IdleBPF.List.Cycles), sheet.Whole(w.IdleBPF.Static.Cycles))
	s.Add(sheet.Bars{Rows: pairBars(total)}, shares+" "+idle, t)
	s.Notes("Which hooks fire was traced on Debian's 6.1 and 6.12; the nearer is used.", dispatchOnly)
	noteUnpriced(&s, r)
	return s
}

// Calls counts the hooks that one operation fires.
func Calls(w engine.Workload) (n int) {
	for _, f := range w.Hooks {
		n += f.Count
	}
	return n
}

// Share is the fraction of an operation's time that some cycles take.
func Share(cycles, nanoseconds, ghz float64) float64 { return cycles / (nanoseconds * ghz) }

// CheckShare refuses a time that is shorter than the operation's dispatch alone.
func CheckShare(r *engine.Report, w engine.Workload, nanoseconds float64) error {
	dispatch := max(w.List.Cycles, w.Static.Cycles) / r.Mitigations.GHz
	if nanoseconds != 0 && nanoseconds < dispatch {
		return fmt.Errorf("%s cannot take %s ns on %s: calling its hooks takes up to %s ns",
			w.Name, sheet.Number(nanoseconds), r.Mitigations.CPU, sheet.Number(dispatch))
	}
	return nil
}
