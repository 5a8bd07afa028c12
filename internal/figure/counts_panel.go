package figure

import (
	"errors"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// measured is the choice, among the workload view's operations, that prices the user's own counts.
const measured = "counts"

// countsAsPasted is the key under which the paste is parked. A link has only its names and numbers.
const countsAsPasted = "counts as pasted"

// mostShared is how many bytes of those a link holds.
const mostShared = 16 << 10

var (
	// countsParam holds counts, or a profile from perf.
	countsParam  = &view.Param[string]{Name: "counts", Parse: anyText}
	secondsParam = &view.Param[float64]{Name: "seconds", Parse: parseSeconds}
)

// tidyMeasurement returns as much of some counts, or of a profile, as is fit to share.
func tidyMeasurement(s engine.Scenario, data []byte) (string, error) {
	priced, err := engine.PriceCounts(s, data)
	tidy := priced.Tidy
	if errors.Is(err, engine.ErrPerf) {
		var profile engine.Perf
		profile, err = engine.ReadPerf(s, data)
		tidy = profile.Tidy
	}
	if len(tidy) > mostShared {
		return "", errors.New("this has more than the 16 KiB of names that a link holds; use lsmlab cost")
	}
	return tidy, err
}

// isMeasurement reports whether a file has counts or is perf's, and so belongs in the workload's box.
func isMeasurement(data []byte) bool {
	_, err := engine.PriceCounts(engine.Scenario{}, data)
	text := string(data)
	isDamagedTable := strings.Contains(text, "usecs/call") || strings.Contains(text, "Summary of events:")
	return err == nil || errors.Is(err, engine.ErrPerf) || isDamagedTable
}

func parseSeconds(text string) (float64, error) {
	number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "s"))
	seconds, err := strconv.ParseFloat(withoutThousands(number), 64)
	if err != nil || seconds == 0 {
		return 0, errors.New("give the time as a number of seconds, such as 10")
	}
	return seconds, CheckSeconds(seconds)
}

// pasteCounts takes text or a file.
func pasteCounts(s view.State, e view.Edit) (view.State, error) {
	isFile := e.Name == "file"
	if !isFile && strings.TrimSpace(e.Value) == "" {
		return countsParam.Unset(s.Park(countsAsPasted, "")), nil
	}
	if !isFile {
		e.Data = []byte(e.Value)
	}
	tidy, err := tidyMeasurement(s.Scenario, e.Data)
	if err != nil {
		return s, err
	}
	if isFile {
		e.Value, _ = aid.ReadText(e.Data)
		s = workloadParam.With(s.WithoutDraft(countsParam.FieldName()), measured)
	}
	return countsParam.With(s.Park(countsAsPasted, e.Value), tidy), nil
}

// pastedCounts returns the paste, or what a link kept of it.
func pastedCounts(s view.State) string {
	if pasted := s.Parked[countsAsPasted]; pasted != "" && countsParam.Given(s) {
		return pasted
	}
	return countsParam.Of(s)
}

func countsFields(m *view.Model) (fields []view.Control) {
	if _, isProfile := m.Data.(engine.Perf); !isProfile {
		fields = append(fields, view.Control{
			Kind: "text", Name: secondsParam.FieldName(), Value: secondsParam.Text(m.State),
			Label: "Counted over, in seconds", Hint: "optional",
		})
	}
	if !m.InPlayground && m.View != Playground { // which has a picker for every kind of file
		fields = append(fields, view.Control{Kind: "file", Name: "file", Label: "Open a file"})
	}
	return append(fields, view.Control{
		Kind: "area", Name: countsParam.FieldName(), Value: pastedCounts(m.State), Long: true,
		Label: "What perf report, perf top, strace -c, perf trace -s or bpftrace printed",
	})
}

func buildCounts(m *view.Model) error {
	m.Sheet, m.Data = howToMeasure(), object{}
	data := []byte(pastedCounts(m.State))
	_, isRefused := m.Drafts[countsParam.FieldName()]
	if len(data) == 0 || isRefused { // figures from before would pass for those of what is in the box
		return nil
	}
	err := showMeasurement(m, data)
	if err != nil {
		m.Refuse(countsParam.Name, err)
	}
	return nil
}

func showMeasurement(m *view.Model, data []byte) error {
	priced, err := engine.PriceCounts(m.Scenario, data)
	if err == nil {
		seconds := secondsParam.Of(m.State)
		m.Sheet, m.Data = CountsSheet(m.Report, priced, seconds), CountsData(m.Report, priced, seconds)
	}
	if !errors.Is(err, engine.ErrPerf) {
		return err
	}
	profile, err := engine.ReadPerf(m.Scenario, data)
	if err == nil {
		m.Sheet, m.Data = PerfSheet(profile), profile
	}
	return err
}

// CountCommand is broken within its quotes, to fit a narrow page.
var CountCommand = sheet.Command(strings.Replace(engine.CountCommand, "} ", "}\n  ", 1))

func howToMeasure() sheet.Sheet {
	s := sheet.Sheet{Title: "What security modules cost your own workload"}
	s.Add(
		sheet.Para("While the machine is busy, run one of these for ten seconds, and paste or drop what it prints. "+
			"A profile shows what the modules really took:"),
		sheet.Command(engine.PerfCommand),
		sheet.Para("Counts give an estimate for any kernel and machine. Those of hooks are the most exact:"),
		CountCommand,
		sheet.Command("sudo perf trace -s -p PID sleep 10"),
		sheet.Command("sudo timeout -s INT 10 strace -cf -p PID"),
		sheet.Note("The paste stays in your browser. A link keeps only the kernel's names, and their numbers."),
	)
	return s
}
