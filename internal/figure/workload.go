package figure

import (
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var workload = &view.View{
	Name: "workload", Title: "Cost of an operation", Controls: []string{"workload", "ns"}, Ignores: view.TheHook,
	Params: workloadParams, Fields: workloadFields,
	Edits: merged(workloadEdits, view.Edits{"file": pasteCounts}),
	Build: buildWorkload,
}

var (
	workloadParam = &view.Param[string]{Name: "workload", Default: "open_close", Parse: anyText}
	// timeParam is the operation's time in nanoseconds, or 0 for the profile's or an assumed one.
	timeParam = &view.Param[float64]{
		Name: "ns", Parse: parseTime,
		Field: view.Control{Kind: "text", Label: "Its time, in ns", Hint: "if you know it"},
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

// chosenWorkload is the user's own on a kernel without cycles, since only that has anything to show.
func chosenWorkload(m *view.Model) string {
	if !hasCycles(m.Report) {
		return measured
	}
	return workloadParam.Of(m.State)
}

func hasCycles(r *engine.Report) bool { return r.Kernel.Arch == "x86_64" }

func workloadField(m *view.Model) []view.Control {
	all, _ := priceWorkloads(m)
	var names []string
	for _, w := range all {
		names = append(names, w.Name)
	}
	chosen := chosenWorkload(m)
	own := view.Choices(measured, "Your own workload…")
	field := view.Menu("ui.workload", "Operation", chosen, own, view.PlainChoices(names))
	if chosen != measured {
		return []view.Control{field}
	}
	return append([]view.Control{field}, countsFields(m)...)
}

// timeField is for one operation. Counts have a time of their own.
func timeField(m *view.Model) []view.Control {
	if chosenWorkload(m) == measured {
		return nil
	}
	return []view.Control{timeParam.Control(m.State)}
}

func buildWorkload(m *view.Model) error {
	if chosenWorkload(m) == measured {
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

// WorkloadSheet prices one operation hook by hook. With nanoseconds 0 it uses the operation's own time.
func WorkloadSheet(r *engine.Report, w engine.Workload, nanoseconds float64) sheet.Sheet {
	s := sheet.Sheet{Title: w.Name + ": " + w.Detail}
	if len(w.Hooks) == 0 {
		s.Add(sheet.Para("This operation fires no hook, so the design of dispatch cannot change its speed."))
		return s
	}
	t := sheet.Table{Columns: sheet.Columns("hook", "#calls", "#list", "#static")}
	for _, f := range w.Hooks {
		n := float64(f.Count)
		t.Add(hookCell(r, f.Name), whole(n), whole(n*f.List.Cycles), whole(n*f.Static.Cycles))
	}
	time, timeInWords := w.Nanoseconds, timeOf(w)
	if nanoseconds != 0 {
		time, timeInWords = nanoseconds, words.Number(nanoseconds)+" ns"
	}
	share := func(e engine.Estimate) string { return words.Percent(Share(e.Cycles, time, r.Mitigations.GHz)) }
	shares := para("Of %s at %s GHz, %s dispatch is %s with lists and %s with static calls.",
		timeInWords, words.Number(r.Mitigations.GHz), r.Scenario.Caches, share(w.List), share(w.Static))
	idle := para("An idle bpf costs %s cycles with lists and %s with static calls.",
		words.Whole(w.IdleBPF.List.Cycles), words.Whole(w.IdleBPF.Static.Cycles))
	s.Add(hotAndColdBars("Cycles per operation", w.Pair), shares+" "+idle, t)
	if nanoseconds == 0 && !w.Measured {
		s.Notes(assumedTimes)
	}
	s.Notes("Which hooks fire was traced on Debian's 6.1 and 6.12; the nearer is used.")
	s.Notes(dispatchOnly + " " + hotAndColdMean)
	s.Notes(r.Mitigations.Unpriced)
	return s
}

const assumedTimes = "A share of an assumed time is only a guide. lsmlab calibrate measures the times."

// timeOf gives an operation's whole time, and how that is known.
func timeOf(w engine.Workload) string {
	if w.Measured {
		return "a measured " + words.Whole(w.Nanoseconds) + " ns"
	}
	return "an assumed " + words.Whole(w.Nanoseconds) + " ns"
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
			w.Name, words.Number(nanoseconds), r.Mitigations.CPU, words.Number(dispatch))
	}
	return nil
}
