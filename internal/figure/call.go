package figure

import (
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var call = &view.View{
	Name: "call", Title: "One call, stepped", Controls: []string{view.Stepper}, NeedsCode: true, Tab: CodeTab,
	Build: buildCall, Sentence: callSentence,
}

func buildCall(m *view.Model) error {
	m.Sheet = sheet.Sheet{Title: "One call of " + m.Report.Hook.Wrapper, Untitled: true}
	m.Sheet.Add(
		sheet.Beside{Parts: [][]sheet.Block{{lane.Selected(m).Layout()}, {lane.Machine(m)}}, Stepped: true},
		lane.Bars(m, lane.Both(m)...),
	)
	m.Data = object{"hook": m.Report.Hook, "trace": m.Selected().Code.Trace}
	return nil
}

// callSentence does not give the outcome away before the first step.
func callSentence(m *view.Model) string {
	if m.Step() == 0 {
		return "The kernel is about to call " + m.Report.Hook.Wrapper + "."
	}
	return m.LaneSentence()
}
