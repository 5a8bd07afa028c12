package figure

import (
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

// The playground's own tabs. Its others are panels: views that it shows in its main area.
const (
	TrackTab = "slots"
	CodeTab  = "code"
	CostTab  = "cost"
)

var (
	tabParam = view.Loosely(
		view.Choice("tab", "Show", TrackTab, "The call", CodeTab, "Machine code", CostTab, "Cost in detail"))

	panelParam = view.Loosely(view.Choice("panel", "Show", "", "None",
		"cpus", "Other CPUs",
		"scaling", "More modules",
		"idle", "An idle bpf",
		"workload", "Workloads",
		"hooks", "All hooks",
		"define", "Define",
		"compare", "Compare",
	))

	playgroundParams = slices.Concat(
		[]view.Parameter{panelParam, tabParam, view.TimelineParam}, workloadParams, hooksParams)
)

// tab is the one that is open. A link with a step but no tab means the listing, as it always has.
func tab(s view.State) string {
	switch {
	case panelParam.Given(s):
		return panelParam.Of(s)
	case view.TimelineParam.Of(s) == view.BootTimeline: // only the listing can show it
		return CodeTab
	case tabParam.Given(s) || !view.StepParam.Given(s):
		return tabParam.Of(s)
	}
	return CodeTab
}

func showField(m *view.Model) view.Control {
	tabs := slices.Concat(tabParam.Field.Options, panelParam.Field.Options[1:])
	return view.Control{Kind: "radio", Name: "show", Label: "Show", Value: tab(m.State), Options: tabs}
}

func showTab(s view.State, e view.Edit) (view.State, error) {
	if panel, err := panelParam.Set(s, e.Value); err == nil {
		return panel, nil
	}
	s, err := tabParam.Set(panelParam.Unset(s), e.Value)
	if err != nil {
		return s, fmt.Errorf("the playground has no tab named %.64q", e.Value)
	}
	if e.Value != CodeTab && view.TimelineParam.Of(s) == view.BootTimeline {
		s = view.TimelineParam.Unset(s).AtStep(0)
	}
	return s, nil
}

// settlePlayground has the last word on each edit.
func settlePlayground(before, after view.State, e view.Edit) view.State {
	if e.OpensDefinitions() {
		after = panelParam.With(after, define.Name)
	}
	if tab(after) == compare.Name {
		after = holdFirst(after)
	}
	return keepTab(before, shareCPU(before, after))
}

// keepTab names the open tab where a change of step or timeline would otherwise move the reader to another.
func keepTab(before, after view.State) view.State {
	movedByItself := tab(before) != tab(after) && !tabParam.Given(after) && !panelParam.Given(after)
	wantsBoot := view.TimelineParam.Of(after) == view.BootTimeline
	if movedByItself && !panelParam.Given(before) && !wantsBoot {
		return tabParam.With(after, tab(before))
	}
	return after
}

// openTab returns the playground's open tab as the state of a view of its own. It keeps the other tabs' settings.
func openTab(s view.State, r *engine.Report) view.State {
	name := tab(s)
	switch {
	case name == TrackTab:
		name = "lanes"
		if view.StepParam.Given(s) && !view.LaneParam.Given(s) { // that view would select the list
			s = view.LaneParam.With(s, r.Dispatch)
		}
	case name == CostTab: // it has no stepper, so it shows the whole call
		s = s.AtStep(0)
	case name == CodeTab && view.TimelineParam.Of(s) == view.BootTimeline:
		name = "boot"
	case name == CodeTab && view.StepParam.Given(s):
		name = "call"
	}
	s.View = name // its parameters are among the playground's
	return s
}

// alone returns the playground's open tab as a figure to hand on, with only its own settings.
func alone(s view.State, r *engine.Report) view.State {
	open := openTab(s, r)
	entry, _ := s.Views().Find(open.View)
	return open.As(open.View).Carrying(open, entry.Parameters()...)
}
