package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A lane has two timelines, which are never mixed.
const (
	BootTimeline = "boot" // code is rewritten
	CallTimeline = "call" // code runs
)

// TimelineParam chooses between them, in a view that offers both.
var TimelineParam = Loosely(Choice("timeline", "Follow", CallTimeline, "A call", BootTimeline, "Boot's patches"))

// Timeline is the one that the stepper moves along.
func (m *Model) Timeline() string { return cmp.Or(m.Entry.Timeline, TimelineParam.Of(m.State)) }

// Design names the selected lane's.
func (m *Model) Design() string {
	if LaneParam.Given(m.State) {
		return LaneParam.Of(m.State)
	}
	return cmp.Or(m.Entry.Lane, m.Report.Dispatch)
}

// Selected returns the lane that the stepper drives.
func (m *Model) Selected() *engine.Lane {
	if m.Design() == engine.List {
		return &m.Report.List
	}
	return &m.Report.Static
}

// Step is the position on the timeline; 0 is before it starts.
func (m *Model) Step() int { return StepParam.Of(m.State) }

// LaneStep is the position on the selected lane's timeline, which stands still under a view that has its own.
func (m *Model) LaneStep() int {
	if m.Entry.Steps != nil {
		return 0
	}
	return m.Step()
}

// Steps is the timeline's length.
func (m *Model) Steps() int {
	switch {
	case m.Entry.NeedsCode && !m.HasCode():
		return 0
	case m.Entry.Steps != nil:
		return m.Entry.Steps(m)
	case m.Timeline() == BootTimeline && m.Selected().Listed() != nil:
		return len(m.Selected().Listed().Patches)
	case !m.HasCode():
		return 0
	}
	return len(m.Selected().Code.Trace)
}

// fitStep brings the step into the timeline.
func (m *Model) fitStep() {
	step := m.Step()
	if step == firstStall && m.HasCode() {
		step = 1 + slices.IndexFunc(m.Selected().Code.Trace, func(s engine.Step) bool { return s.Stall })
	}
	m.State = m.AtStep(min(step, m.Steps()))
}

// Now returns the instruction just executed, or nil.
func (m *Model) Now() *engine.Step {
	if m.Timeline() == BootTimeline || m.LaneStep() == 0 {
		return nil
	}
	return &m.Selected().Code.Trace[m.Step()-1]
}

// Elapsed is the cycles that the call has taken so far.
func (m *Model) Elapsed() (cycles float64) {
	if m.Now() == nil {
		return 0
	}
	for _, step := range m.Selected().Code.Trace[:m.Step()] {
		cycles += step.Cycles
	}
	return cycles
}

// HasEvents reports whether the stepper follows a call, whose instructions make up events.
func (m *Model) HasEvents() bool {
	return m.Entry.Steps == nil && m.Timeline() == CallTimeline && m.HasCode()
}

// ByEvent reports whether the stepper moves from one event to the next. The step counts instructions either way.
func (m *Model) ByEvent() bool { return m.HasEvents() && ByParam.Of(m.State) == "event" }

// event returns the event that has just ended, if the stepper goes by event and stands at the end of one.
func (m *Model) event() *engine.Moment {
	if !m.ByEvent() {
		return nil
	}
	events := m.Selected().Code.Moments
	i := slices.IndexFunc(events, func(e engine.Moment) bool { return e.Step == m.Step() })
	if i < 0 {
		return nil
	}
	return &events[i]
}

// stops lists, in order, the steps at which the stepper rests when it goes by event.
func (m *Model) stops() []int {
	stops := []int{0}
	for _, e := range m.Selected().Code.Moments {
		stops = append(stops, e.Step)
	}
	return stops
}

// stepAfter is where some presses of Step lead, or of Back if the number is negative.
func (m *Model) stepAfter(presses int) int {
	presses = max(-m.Steps(), min(presses, m.Steps()))
	if !m.ByEvent() || presses == 0 {
		return m.Step() + presses
	}
	stops := m.stops()
	at, isAtStop := slices.BinarySearch(stops, m.Step())
	if !isAtStop && presses > 0 {
		at-- // the first press finishes the event that is under way
	}
	return stops[max(0, min(at+presses, len(stops)-1))]
}

// Progress says how far the stepper has come, in its own unit: "3/18".
func (m *Model) Progress() string {
	if !m.ByEvent() {
		return fmt.Sprintf("%d/%d", m.Step(), m.Steps())
	}
	stops := m.stops()
	at, _ := slices.BinarySearch(stops, m.Step())
	return fmt.Sprintf("%d/%d", at, len(stops)-1)
}

// Sentence says what the current step does.
func (m *Model) Sentence() string {
	if m.Entry.Sentence != nil {
		return m.Entry.Sentence(m)
	}
	return m.LaneSentence()
}

// LaneSentence says what the current step of the selected lane does.
func (m *Model) LaneSentence() string {
	switch {
	case m.event() != nil:
		return m.event().Sentence
	case m.Now() != nil:
		return m.Now().Sentence
	case m.LaneStep() > 0:
		p := m.Selected().Listed().Patches[m.Step()-1]
		return fmt.Sprintf("%s rewrites +%d from `%s` to `%s`. %s", p.By, p.Offset, p.Old, p.New, p.Why)
	case m.Selected().Listed() != nil && m.Timeline() == BootTimeline:
		changes := words.Plural(m.Steps(), "change")
		return "This is the function as compiled, in vmlinux. Boot makes " + changes + " to it."
	}
	return m.Report.Verdict
}

// How many milliseconds Play lingers.
const (
	callPace  = 550
	eventPace = 1100 // a patch is an event too
	stallPace = 700  // more, since a stall is the point
)

// Wait is how many milliseconds Play stays on the current step.
func (m *Model) Wait() int {
	pace := callPace
	if m.Timeline() == BootTimeline || m.ByEvent() {
		pace = eventPace
	}
	pace = cmp.Or(m.Entry.Pace, pace)
	if now := m.Now(); now != nil && now.Stall {
		pace += stallPace
	}
	return pace
}
