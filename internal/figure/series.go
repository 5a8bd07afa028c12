package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var series = &view.View{
	Name: "series", Title: "The series' benchmarks", Controls: []string{"cpu"},
	OwnModel: true, Ignores: view.TheKernel | view.TheHook,
	Build: buildSeries,
}

// benchmarks are the gains in the series' cover letter of 19 January 2023, each
// with the traced operation that is nearest to it.
var benchmarks = []struct {
	name      string
	published float64
	workload  string
}{
	{"eventfd_create, the best case", 0.10, "eventfd_create_close"},
	{"Pipe Throughput", 0.077434, "pipe_write_read"},
	{"File Write 1024", 0.054196, "file_write"},
	{"Pipe-based Context Switching", 0.035118, ""},
	{"System Call Overhead", 0.030067, "dup_close"},
	{"Execl Throughput", 0.029015, "fork_exec_wait"},
	{"Shell Scripts", 0.017106, ""},
	{"Process Creation", 0.003552, "fork_exit_wait"},
}

// seriesLine has the series' modules, and only the mitigations that existed when it was posted.
const seriesLine = "lsm=integrity,apparmor,bpf spec_rstack_overflow=off indirect_target_selection=off"

// buildSeries sets the model beside the series' own figures. Nothing is tuned to them.
func buildSeries(m *view.Model) error {
	s := engine.Scenario{
		Preset: "debian-6.1", Cmdline: seriesLine, BPFKeys: "on-attach",
		Machine: m.Scenario.Machine, CPU: m.Scenario.CPU, Profile: m.Scenario.Profile, Caches: m.Scenario.Caches,
	}
	all, err := engine.Workloads(s)
	if err != nil {
		return err
	}
	var bars sheet.Bars
	var data []object
	for _, b := range benchmarks {
		published := sheet.Bar{Group: b.name, Label: "published", Style: sheet.Published}
		published.Value, published.Text = b.published, words.Percent(b.published)
		entry := object{"benchmark": b.name, "published": b.published}
		data = append(data, entry)

		i := slices.IndexFunc(all, func(w engine.Workload) bool { return w.Name == b.workload })
		if i < 0 {
			published.Detail = "not traced, so not modelled"
			bars.Rows = append(bars.Rows, published)
			continue
		}
		w := all[i]
		published.Detail = "as " + w.Name + ", in " + timeOf(w)
		if len(w.Hooks) == 0 {
			published.Detail = "fires no hook at all"
		}
		model := gainBar(w, m.Report.Mitigations.GHz)
		bars.Rows = append(bars.Rows, published, model)
		entry["workload"], entry["model"] = w.Name, model.Value
		entry["measured"] = w.Measured
	}
	m.Data = data
	m.Sheet.Title = "Gain in throughput: the series' figures, and the model on " + m.Report.Mitigations.CPU
	m.Sheet.Add(bars)
	m.Sheet.Notes("Assumed: Linux 6.1 with AppArmor and bpf, bpf's keys off while idle, " +
		"and only the mitigations that existed in January 2023. " +
		"The cover letter names no CPU, mitigations or variance.")
	return nil
}

// gainBar is how much more often an operation can run once its hooks use static calls.
func gainBar(w engine.Workload, ghz float64) sheet.Bar {
	const mostSaved = 0.9 // of the operation's time, which keeps the gain finite
	gain := func(list, static float64) float64 {
		saved := min(mostSaved, Share(list-static, w.Nanoseconds, ghz))
		return saved / (1 - saved)
	}
	bar := sheet.Bar{Label: "model", Value: gain(w.List.Cycles, w.Static.Cycles), Style: sheet.Solid}
	bar.Low = max(0, gain(w.List.Low, w.Static.Low))
	bar.High = max(0, gain(w.List.High, w.Static.High))
	bar.Text = words.Percent(bar.Value)
	return bar
}
