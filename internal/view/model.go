package view

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A Model is a state with all that the engine says of it.
type Model struct {
	State
	Entry  *View  // the view that State names
	ID     string // unique in its document
	Site   string // the site's root, ending in a slash
	Notice string // what the last edit did besides what was asked

	Report   *engine.Report
	Baseline *engine.Report // A, if a comparison has given one

	// Compare prices the hook on every machine, once for all the views that stand inside one figure.
	Compare func() (engine.Comparison, error)

	// A view's builder sets these.
	Sheet   sheet.Sheet // the figure
	Data    any         // its JSON
	Lack    error       // why there is nothing to show; the sheet then says that
	InForce []Control   // fields for declared parameters, with the values that the engine used

	InPlayground bool  // it is the playground's open tab
	Spare        Spare // of its HTML

	isRebooted bool             // the edit that led to it was one of the scenario
	refused    map[string]error // values that parse, but that the builder could not use; by field
}

// Spare is what the HTML may leave out when it updates a page. The zero value leaves out nothing.
type Spare struct {
	OtherWidths float64 // drawings at any width but this, which is the one in sight
	Build       bool    // the build's controls, as only the command line has changed
	Paste       bool    // the check view's text, which may be megabytes, as it was typed in that page
}

// Boot evaluates a state's scenario. The model is ready for edits, and has no figure yet.
func Boot(s State) (*Model, error) {
	entry := s.views.named(s.View)
	if entry == nil {
		return nil, s.views.unknown(s.View)
	}
	report, err := evaluate(s.Scenario)
	if err != nil {
		return nil, err
	}
	m := &Model{State: s, Entry: entry, Report: report}
	m.fitStep()
	return m, nil
}

// Show builds a state's figure for a page. Whatever is wrong with its parameters is shown in their fields, so it
// fails only for a view or a scenario that does not exist.
func Show(s State) (*Model, error) {
	m, err := Boot(s)
	if err != nil {
		return nil, err
	}
	return build(s, m.Report), nil
}

// Build is Show for callers that have no field in which to show a fault: it fails for any.
func Build(s State) (*Model, error) {
	m, err := Show(s)
	if err != nil {
		return nil, err
	}
	return m, m.Fault()
}

// build makes the figure of a state whose scenario has been booted.
func build(s State, r *engine.Report) *Model {
	m := &Model{State: s, Entry: s.views.named(s.View), Report: r, Baseline: baseline(s)}
	m.Compare = sync.OnceValues(func() (engine.Comparison, error) { return engine.Compare(s.Scenario) })
	m.draw()
	return m
}

// Embed builds another view of the model's scenario, to stand inside its figure.
func (m *Model) Embed(s State) *Model {
	inner := &Model{State: s, Entry: s.views.named(s.View), Report: m.Report, Baseline: m.Baseline}
	inner.InPlayground, inner.Compare = !m.Slide(), m.Compare
	inner.draw()
	for field, reason := range inner.refused {
		m.refused = with(m.refused, field, reason)
	}
	return inner
}

// draw has the view build its sheet, and adds what every sheet has.
func (m *Model) draw() {
	m.fitScale()
	m.fitStep()
	if m.Entry.NeedsCode && !m.HasCode() {
		m.Lack = m.NoCode()
	} else {
		m.Lack = m.Entry.Build(m)
	}
	m.Sheet.Title = cmp.Or(m.Sheet.Title, m.Title())
	if m.Lack != nil && m.Sheet.Blocks == nil {
		m.Sheet.Add(sheet.Para(words.Sentence(m.Lack)))
	}
	if m.Sheet.Setting == nil {
		m.Sheet.Setting = m.setting()
	}
	isStepped := m.HasStepper() || m.Step() > 0 && m.Entry.Shows(Stepper)
	if isStepped {
		m.Sheet.Step = m.Sentence()
	}
}

// Drawing makes a block of a drawing, at the moment to which the reader has moved its clock.
func (m *Model) Drawing(f drawings.Figure) sheet.Drawing {
	if f.Clock != nil && timeParam.Given(m.State) {
		f.Clock.Still = min(timeParam.Of(m.State), f.Clock.End)
	}
	return sheet.Drawing{Figure: f}
}

// A NoCodeError says why a hook has no code. That is a fact about the kernel, and no fault of the state.
type NoCodeError struct{ Cause error }

func (e NoCodeError) Error() string { return e.Cause.Error() }

// NoCode is the error of a builder that finds no code to show.
func (m *Model) NoCode() error { return NoCodeError{errors.New(m.Report.Verdict)} }

// Refuse marks a parameter whose value cannot be used here. The builder goes on without it, and the field keeps it.
func (m *Model) Refuse(parameter string, reason error) {
	m.refused = with(m.refused, uiPrefix+parameter, reason)
}

// Refusals says why each value that is not in force was refused.
func (m *Model) Refusals() (reasons []string) {
	for _, field := range slices.Sorted(maps.Keys(m.Drafts)) {
		reasons = append(reasons, m.Drafts[field].Reason)
	}
	for _, field := range slices.Sorted(maps.Keys(m.refused)) {
		reasons = append(reasons, m.refused[field].Error())
	}
	return reasons
}

// Fault returns the first thing that is wrong with the state, or nil.
func (m *Model) Fault() error {
	if reasons := m.Refusals(); len(reasons) > 0 {
		return errors.New(reasons[0])
	}
	if _, isFact := m.Lack.(NoCodeError); isFact {
		return nil
	}
	return m.Lack
}

// HasCode reports whether both lanes have code that can be stepped and priced: the hook is built, and for x86-64.
func (m *Model) HasCode() bool { return Priced(m.Report) }

// Priced reports whether both of a report's lanes have a trace, and so a cost.
func Priced(r *engine.Report) bool {
	hasTrace := func(l engine.Lane) bool { return l.Code != nil && len(l.Code.Trace) > 0 }
	return hasTrace(r.List) && hasTrace(r.Static)
}

// Title names the view.
func (m *Model) Title() string { return m.Entry.Title }

// fitScale moves the bars' scale only when they no longer fit it.
func (m *Model) fitScale() {
	most := 1.0
	for _, r := range []*engine.Report{m.Report, m.Baseline} {
		if r != nil && Priced(r) {
			most = max(most, r.List.Code.Cost.High, r.Static.Code.Cost.High)
		}
	}
	if most > m.Scale || most < m.Scale/10 {
		step := sheet.Step(most, 10)
		m.Scale = math.Ceil(most*1.02/step) * step
	}
}
