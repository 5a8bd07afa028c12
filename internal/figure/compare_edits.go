package figure

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

var (
	compareFields = view.Fields{
		"a-preset":  view.One(firstPresetField),
		"a-cmdline": view.One(firstLineField),
	}
	// bothSidesFields are for the view on its own, where B's controls stand beside A's.
	bothSidesFields = merged(compareFields, view.Fields{
		"preset":  view.One(relabelled(view.PresetField, "B's build")),
		"cmdline": view.One(relabelled(view.CmdlineField, "B's command line")),
	})
	compareEdits = view.Edits{
		"a-preset":  setFirstPreset,
		"a-cmdline": setFirstLine,
		"swap":      swapSides,
	}
)

func relabelled(describe func(*view.Model) view.Control, label string) func(*view.Model) view.Control {
	return func(m *view.Model) view.Control {
		c := describe(m)
		c.Label = label
		return c
	}
}

// withFirst returns the state with another A, if that boots.
func withFirst(s view.State, a engine.Scenario) (view.State, error) {
	_, err := engine.Evaluate(a)
	if err != nil {
		return s, err
	}
	return view.FirstParam.With(s, a.Link()), nil
}

// holdFirst fixes A as it now is, so that it stays while B is edited.
func holdFirst(s view.State) view.State {
	if view.FirstParam.Given(s) {
		return s
	}
	a, _ := view.First(s)
	return view.FirstParam.With(s, a.Link())
}

// settleCompare keeps A as it was before an edit of B, but for its CPU.
func settleCompare(before, after view.State, _ view.Edit) view.State {
	before = holdFirst(before)
	if !view.FirstParam.Given(after) {
		after = after.Carrying(before, view.FirstParam)
	}
	return shareCPU(before, after)
}

func swapSides(s view.State, _ view.Edit) (view.State, error) {
	a, _ := view.First(s)
	b := s.Scenario
	a.Hook, a.Syntax = b.Hook, b.Syntax
	_, err := engine.Evaluate(a)
	if err != nil {
		a.Hook = "" // only B had it
	}
	s.Scenario, s.Aside, s.Drafts, s.ConfigText = a, view.Aside{}, nil, ""
	return view.FirstParam.With(s.AtStep(0), b.Link()), nil
}

// shareCPU moves A to the CPU that an edit has moved B to, if they were on the same one.
func shareCPU(before, after view.State) view.State {
	was, now := before.Scenario, after.Scenario
	unmoved := was.CPU == now.CPU && was.Profile == now.Profile
	if unmoved || !view.FirstParam.Given(after) || view.FirstParam.Of(before) != view.FirstParam.Of(after) {
		return after
	}
	a, err := view.First(after)
	if err != nil || cpuName(a) != cpuName(was) {
		return after
	}
	a.CPU, a.Profile = now.CPU, now.Profile
	return view.FirstParam.With(after, a.Link())
}

func cpuName(s engine.Scenario) string {
	if s.Profile != nil {
		return s.Profile.Name
	}
	return cmp.Or(s.CPU, view.Defaults().CPU)
}

func firstPresetField(m *view.Model) view.Control {
	a, _ := view.First(m.State)
	if a.Image != nil || a.Config != "" {
		return view.Menu("a-preset", "A's build", "", view.Choices("", view.BuildName(a)), view.Options.Presets)
	}
	return view.Menu("a-preset", "A's build", view.BuildName(a), view.Options.Presets)
}

// setFirstPreset keeps A's line and CPU. Its other settings belonged to the build before.
func setFirstPreset(s view.State, e view.Edit) (view.State, error) {
	if e.Value == "" {
		return s, nil // the menu's entry for the config or image that A already is
	}
	was, _ := view.First(s)
	return withFirst(s, engine.Scenario{Preset: e.Value, Cmdline: was.Cmdline, CPU: was.CPU, Profile: was.Profile})
}

// firstLineField shows the line as it was typed, though A's link keeps only what bears on security modules.
func firstLineField(m *view.Model) view.Control {
	a, _ := view.First(m.State)
	c := view.Control{Kind: "text", Name: "a-cmdline", Label: "A's command line", Value: a.Cmdline, Long: true}
	typed := a
	typed.Cmdline = m.Parked["a-cmdline"]
	if typed.Link() == a.Link() {
		c.Value = typed.Cmdline
	}
	return c
}

func setFirstLine(s view.State, e view.Edit) (view.State, error) {
	a, _ := view.First(s)
	a.Cmdline = e.Value
	s = s.Park("a-cmdline", e.Value)
	return withFirst(s, a)
}
