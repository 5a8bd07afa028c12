package figure

import (
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

// The playground's tabs.
const (
	TrackTab   = "slots"
	CodeTab    = "code"
	CostTab    = "cost"
	HooksTab   = "hooks"
	CompareTab = "compare"
)

// panels are the views that each tab shows, from top to bottom.
var panels = map[string][]string{
	CostTab:    {"cost", "cpus", "scaling", "idle", "workload"},
	HooksTab:   {"define", "hooks"},
	CompareTab: {"compare"},
}

var (
	tabParam = view.Loosely(view.Choice("tab", "Show",
		TrackTab, "The call", CodeTab, "Machine code", CostTab, "Cost", HooksTab, "Hooks", CompareTab, "Compare"))

	// panelParam opens the tab that has a panel, and brings that panel into sight.
	panelParam = view.Loosely(view.Choice("panel", "Show", "", "None",
		"cpus", "Other machines",
		"scaling", "More modules",
		"idle", "An idle bpf",
		"workload", "A whole operation, or your workload",
		"hooks", "All hooks",
		"define", "Define",
		"compare", "Compare",
	))

	playgroundParams = slices.Concat(
		[]view.Parameter{panelParam, tabParam, view.TimelineParam, machinesParam}, workloadParams, hooksParams)
)

// tab is the one that is open. A link with a step but no tab means the listing, as it always has.
func tab(s view.State) string {
	for name, views := range panels {
		if slices.Contains(views, panelParam.Of(s)) {
			return name
		}
	}
	switch {
	case view.TimelineParam.Of(s) == view.BootTimeline: // only the listing can show it
		return CodeTab
	case tabParam.Given(s) || !view.StepParam.Given(s):
		return tabParam.Of(s)
	}
	return CodeTab
}

func showField(m *view.Model) view.Control {
	c := tabParam.Field
	c.Kind, c.Name, c.Value = "radio", "show", tab(m.State)
	return c
}

// show opens a tab, or a panel.
func show(s view.State, e view.Edit) (view.State, error) {
	if e.Value != CodeTab && view.TimelineParam.Of(s) == view.BootTimeline {
		s = view.TimelineParam.Unset(s).AtStep(0)
	}
	if shown, err := tabParam.Set(panelParam.Unset(s), e.Value); err == nil {
		return shown, nil
	}
	shown, err := panelParam.Set(tabParam.Unset(s), e.Value)
	if err != nil {
		return s, fmt.Errorf("the playground has no tab named %.64q", e.Value)
	}
	return shown, nil
}

// openMeasurement takes a file of counts or samples to the workload, wherever it was dropped.
func openMeasurement(s view.State, e view.Edit) (view.State, error) {
	if !isMeasurement(e.Data) {
		return s, view.ErrNotOwn
	}
	return pasteCounts(panelParam.With(s, workload.Name), e)
}

// Heading names a panel on the Cost tab, which reads from this one call out to the reader's own work.
func Heading(panel string) string {
	for _, option := range panelParam.Field.Options {
		if option.Name == panel {
			return option.Title
		}
	}
	return "This call"
}

// settlePlayground has the last word on each edit.
func settlePlayground(before, after view.State, e view.Edit) view.State {
	if e.Name == exampleEdit {
		return after
	}
	if e.OpensDefinitions() {
		after = panelParam.With(after, define.Name)
	}
	if tab(after) == CompareTab {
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

// foremost names the one view that stands for the open tab, as on a slide.
func foremost(s view.State) string {
	switch name := tab(s); {
	case panelParam.Given(s):
		return panelParam.Of(s)
	case name == TrackTab:
		return "lanes"
	case name == CodeTab && view.TimelineParam.Of(s) == view.BootTimeline:
		return "boot"
	case name == CodeTab && view.StepParam.Given(s):
		return "call"
	default:
		return name
	}
}

// panelState returns the playground's state as that of a view inside it, whose parameters are among its own.
func panelState(s view.State, r *engine.Report, name string) view.State {
	switch {
	case panels[tab(s)] != nil: // it has no stepper, so it shows the whole call
		s = s.AtStep(0)
	case name == "lanes" && view.StepParam.Given(s) && !view.LaneParam.Given(s): // that view would select the list
		s = view.LaneParam.With(s, r.Dispatch)
	}
	s.View = name
	return s
}

// alone returns one of the playground's views as a figure to hand on, with only its own settings.
func alone(s view.State, r *engine.Report, name string) view.State {
	entry, _ := s.Views().Find(name)
	return s.As(name).Carrying(panelState(s, r, name), entry.Parameters()...)
}
