// Package lane sets one design of a hook, at one moment of its timeline, as a sheet's blocks: its slots, its listing,
// its cost so far and the state of the CPU.
package lane

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A Lane is one design at one moment of a timeline.
type Lane struct {
	*engine.Lane
	Selected bool    // it is the one being stepped
	Pinned   float64 // the baseline's cycles, or 0

	report    *engine.Report
	wrapper   string
	withBytes bool    // its listing has the bytes beside the code, where there is no room for the C too
	unfolded  bool    // its listing shows every instruction
	byEvent   bool    // the moment is the end of an event, not just of an instruction
	patches   int     // how many have been made; -1 outside the boot timeline
	executed  int     // how many steps have begun; 0 outside the call timeline
	elapsed   float64 // cycles; it may end in the middle of the last of them
}

// Both returns the two lanes. The one not selected is shown at the same moment, in cycles, as the one that is.
func Both(m *view.Model) []Lane {
	return []Lane{atMoment(m, &m.Report.List, engine.List), atMoment(m, &m.Report.Static, engine.Static)}
}

// Selected returns the lane that the stepper drives.
func Selected(m *view.Model) Lane { return atMoment(m, m.Selected(), m.Design()) }

func atMoment(m *view.Model, l *engine.Lane, design string) Lane {
	lane := Lane{Lane: l, Selected: l == m.Selected(), patches: -1}
	lane.report, lane.wrapper = m.Report, m.Report.Hook.Wrapper
	lane.unfolded, lane.withBytes, lane.byEvent = view.UnfoldParam.Of(m.State), m.ShowsBytes(), m.ByEvent()
	if l.Dispatch == "" { // the hook is not built
		lane.Lane = &engine.Lane{Dispatch: design}
	}
	if l.Listed() == nil {
		return lane
	}
	if l.Code == nil { // a listing that cannot be run is code with no trace
		listed := *l
		listed.Code = l.Listing
		lane.Lane = &listed
	}
	step, booting := m.LaneStep(), m.Timeline() == view.BootTimeline
	switch {
	case booting && (lane.Selected || step == 0):
		lane.patches = step
	case booting:
	case view.StageParam.Of(m.State) == "compiled":
		lane.patches = 0
	case lane.Selected:
		lane.executed, lane.elapsed = step, m.Elapsed()
	case step > 0:
		lane.elapsed = m.Elapsed()
		lane.executed = stepsWithin(lane.Code.Trace, lane.elapsed)
	}
	if m.Baseline != nil && view.Priced(m.Baseline) {
		lane.Pinned = m.Baseline.Static.Code.Cost.Cycles
		if design == engine.List {
			lane.Pinned = m.Baseline.List.Code.Cost.Cycles
		}
	}
	return lane
}

func cycles(trace []engine.Step) (sum float64) {
	for _, s := range trace {
		sum += s.Cycles
	}
	return sum
}

// stepsWithin counts the steps that have begun once some cycles have passed.
func stepsWithin(trace []engine.Step, budget float64) int {
	for i, s := range trace {
		budget -= s.Cycles
		if budget < 1e-9 {
			return i + 1
		}
	}
	return len(trace)
}

// Booting reports whether the lane is shown before boot has finished with it, when no call has been made.
func (l Lane) Booting() bool { return l.patches >= 0 }

// Running reports whether a call is under way, or has just ended.
func (l Lane) Running() bool { return l.executed > 0 }

// Priced reports whether the lane has a trace, and so a cost.
func (l Lane) Priced() bool { return l.Code != nil && len(l.Code.Trace) > 0 }

// Title names a design.
func Title(l *engine.Lane) string {
	if l.Dispatch == engine.List {
		return "Linked list"
	}
	return "Static calls"
}

// era says which kernels have the lane's design.
func (l Lane) era() string {
	kernel := l.report.Kernel
	era := "as in " + kernel.Release
	switch {
	case l.Dispatch == engine.List && !kernel.Series:
		era = "as it was until 6.11"
	case l.Dispatch == engine.Static && kernel.Series:
		era = "the January 2023 series"
	}
	if l.Dispatch == engine.Static && len(l.Slots) > 0 {
		era += ", " + words.Plural(len(l.Slots), "slot")
	}
	return era + l.source()
}

// source says whose code a lane has, once some of it may be a real kernel's.
func (l Lane) source() string {
	switch {
	case l.report.Scenario.Image == nil || l.Code == nil:
		return ""
	case l.Code.Real:
		return "; your kernel's code"
	}
	return "; the model's code"
}

// Notes say what the lanes' listings are. A note that does not hold for all of them names its lane.
func Notes(lanes []Lane) (notes []string) {
	lanes = slices.DeleteFunc(slices.Clone(lanes), func(l Lane) bool { return l.Code == nil })
	for _, l := range lanes {
		for _, note := range l.Code.Notes {
			lacksIt := func(other Lane) bool { return !slices.Contains(other.Code.Notes, note) }
			if slices.ContainsFunc(lanes, lacksIt) {
				note = Title(l.Lane) + ": " + note
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
