package figure

import (
	"reflect"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// draw makes a drawing the figure. As JSON, a drawing is what it says of itself.
func draw(m *view.Model, f drawings.Figure) {
	m.Sheet = sheet.Sheet{Untitled: true, Blocks: []sheet.Block{m.Drawing(f)}}
	m.Data = object{"summary": f.Summary}
}

// stepped completes the entry of a drawing that the reader steps through.
func stepped(v *view.View, of func(*view.Model) drawings.Figure) *view.View {
	const pace = 2200 // milliseconds: long enough to read a sentence
	v.Controls, v.Narrow, v.Pace = append(v.Controls, view.Stepper), true, pace
	v.Settle = keepStep
	v.Steps = func(m *view.Model) int { return of(m).Steps }
	v.Sentence = func(m *view.Model) string { return of(m).Summary }
	v.Build = func(m *view.Model) error {
		draw(m, of(m))
		return nil
	}
	return v
}

// keepStep keeps a drawing at its step when the scenario changes, so that the reader sees what that changed.
func keepStep(before, after view.State, _ view.Edit) view.State {
	if reflect.DeepEqual(before.Scenario, after.Scenario) {
		return after
	}
	return after.AtStep(view.StepParam.Of(before))
}

// ofCase completes the entry of a drawing of a case study.
func ofCase(name string, v *view.View) *view.View {
	v.OwnModel, v.Narrow, v.Home = true, true, "cases/"+name+"/"
	v.Ignores |= view.TheKernel | view.TheHook
	return v
}

// drawCase works a case study, and draws it.
func drawCase(
	m *view.Model, name string, given map[string]string, of func(*engine.CaseReport) drawings.Figure,
) error {
	report, err := engine.Case(name, given, m.Scenario)
	if err != nil {
		return err
	}
	draw(m, of(&report))
	m.Data = report
	m.Sheet.Notes(report.Values["range"])
	return nil
}
