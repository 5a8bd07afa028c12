package figure

import (
	"errors"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// measured is the choice, among the workload view's operations, that prices the user's own counts.
const measured = "counts"

// countsAsPasted is the key under which the paste is parked. A link has only its names and numbers.
const countsAsPasted = "counts as pasted"

var (
	countsParam  = &view.Param[string]{Name: "counts", Parse: tidyCounts}
	secondsParam = &view.Param[float64]{Name: "seconds", Parse: parseSeconds}
)

func tidyCounts(text string) (string, error) {
	tidy, err := engine.TidyCounts([]byte(text))
	if len(tidy) > 16<<10 {
		return "", errors.New("these counts have more than the 16 KiB of names that a link holds; use lsmlab cost")
	}
	return tidy, err
}

func parseSeconds(text string) (float64, error) {
	number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "s"))
	seconds, err := strconv.ParseFloat(withoutThousands(number), 64)
	if err != nil || seconds == 0 {
		return 0, errors.New("give the time as a number of seconds, such as 10")
	}
	return seconds, CheckSeconds(seconds)
}

func pasteCounts(s view.State, e view.Edit) (view.State, error) {
	if strings.TrimSpace(e.Value) == "" {
		s = s.Park(countsAsPasted, "")
		return countsParam.Unset(s), nil
	}
	tidy, err := tidyCounts(e.Value)
	if err != nil {
		return s, err
	}
	s = s.Park(countsAsPasted, e.Value)
	return countsParam.With(s, tidy), nil
}

// pastedCounts returns the paste, or what a link kept of it.
func pastedCounts(s view.State) string {
	if pasted := s.Parked[countsAsPasted]; pasted != "" && countsParam.Given(s) {
		return pasted
	}
	return countsParam.Of(s)
}

func countsFields(s view.State) []view.Control {
	return []view.Control{
		{
			Kind: "text", Name: secondsParam.FieldName(), Value: secondsParam.Text(s),
			Label: "Counted over, in seconds", Hint: "optional",
		},
		{
			Kind: "area", Name: countsParam.FieldName(), Value: pastedCounts(s), Long: true,
			Label: "What strace -c, perf trace -s or bpftrace counted",
		},
	}
}

func buildCounts(m *view.Model) error {
	text, seconds := pastedCounts(m.State), secondsParam.Of(m.State)
	if text == "" {
		m.Sheet, m.Data = howToCount(), object{}
		return nil
	}
	priced, err := engine.PriceCounts(m.Scenario, []byte(text))
	if err != nil {
		return err
	}
	m.Sheet, m.Data = CountsSheet(m.Report, priced, seconds), CountsData(m.Report, priced, seconds)
	return nil
}

func howToCount() sheet.Sheet {
	s := sheet.Sheet{Title: "What dispatch costs your own workload"}
	s.Add(
		sheet.Para("Run one of these while the machine is busy, and paste what it prints. "+
			"Each counts for ten seconds. The first counts hooks, and so is the most exact."),
		sheet.Code{
			{Text: engine.CountCommand()},
			{Text: "sudo perf trace -s -p PID sleep 10"},
			{Text: "sudo timeout -s INT 10 strace -cf -p PID"},
		},
		sheet.Note("The paste stays in your browser. A link keeps only its names and counts."),
	)
	return s
}
