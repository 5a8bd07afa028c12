package figure

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

var (
	compareFields = view.Fields{
		"a-preset":  sideField("A's build", firstPresetField),
		"a-cmdline": sideField("A's command line", firstLineField),
		"a":         firstLinkField,
		"machines":  machinesField,
	}
	// bothSidesFields are for the view on its own, where B's controls stand beside A's.
	bothSidesFields = merged(compareFields, view.Fields{
		"preset":  sideField("B's build", view.PresetField),
		"cmdline": sideField("B's command line", view.CmdlineField),
	})
	compareEdits = view.Edits{
		"a-preset":  setFirstPreset,
		"a-cmdline": setFirstLine,
		"swap":      swapSides,
	}
)

// sideField labels a control for its side. A slide has no room for it, unless its author asks.
func sideField(label string, describe func(*view.Model) view.Control) func(*view.Model) []view.Control {
	return func(m *view.Model) []view.Control {
		if m.Slide() && !view.ControlsParam.Given(m.State) {
			return nil
		}
		c := describe(m)
		c.Label = label
		return []view.Control{c}
	}
}

// first returns A. Until it is given, it is B's build as that was shipped; or, if B is just that, another build.
func first(s view.State) (engine.Scenario, error) {
	a, err := view.First(s)
	b := s.Scenario
	b.Hook, b.Syntax = "", ""
	if !view.FirstParam.Given(s) && a.Link() == b.Link() {
		a.Preset, a.Config, a.Image, a.Kernel = counterpart(b), "", nil, ""
	}
	return a, err
}

// counterpart names a preset to set a stock kernel beside: another release of its distribution, or else the default.
func counterpart(b engine.Scenario) string {
	kernelOf := func(s engine.Scenario) engine.Kernel {
		r, _ := engine.Evaluate(s) // B has booted already, and so does every preset
		return r.Kernel
	}
	own := kernelOf(b)
	distribution, _, _ := strings.Cut(view.BuildName(b), "-")
	for _, preset := range view.Options.Presets {
		if !strings.HasPrefix(preset.Name, distribution+"-") {
			continue
		}
		other := kernelOf(engine.Scenario{Preset: preset.Name})
		if other.Arch == own.Arch && other.Release != own.Release {
			return preset.Name
		}
	}
	return view.Defaults().Preset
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
	a, _ := first(s)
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
	a, _ := first(s)
	b := s.Scenario
	a.Hook, a.Syntax = b.Hook, b.Syntax
	_, err := engine.Evaluate(a)
	if err != nil {
		a.Hook = "" // only B had it
	}
	s.Scenario, s.Aside, s.Drafts, s.ConfigText = a, view.Aside{}, nil, ""
	return view.FirstParam.With(s.AtStep(0), b.Link()), nil
}

// shareCPU moves A to the machine that an edit has moved B to, if they were on the same one.
func shareCPU(before, after view.State) view.State {
	hasSameFirst := view.FirstParam.Given(after) && view.FirstParam.Of(before) == view.FirstParam.Of(after)
	if !hasSameFirst {
		return after
	}
	was, now := before.Scenario, after.Scenario
	if machineOf(was) == machineOf(now) && was.Caches == now.Caches {
		return after
	}
	a, err := first(after)
	if err != nil || machineOf(a) != machineOf(was) {
		return after
	}
	return view.FirstParam.With(after, onMachineOf(now, a).Link())
}

// machineOf returns the same text for scenarios that are on the same machine.
func machineOf(s engine.Scenario) string {
	if s.CPU == view.Defaults().CPU && s.Machine == "" {
		s.CPU = ""
	}
	return engine.Scenario{Machine: s.Machine, CPU: s.CPU, Profile: s.Profile}.Link()
}

// onMachineOf returns a scenario on another's machine, with the caches in the same state.
func onMachineOf(other, s engine.Scenario) engine.Scenario {
	s.Machine, s.CPU, s.Profile, s.Caches = other.Machine, other.CPU, other.Profile, other.Caches
	return s
}

func firstPresetField(m *view.Model) view.Control {
	a, _ := first(m.State)
	if a.Image != nil || a.Config != "" {
		return view.Menu("a-preset", "", "", view.Choices("", view.BuildName(a)), view.Options.Presets)
	}
	return view.Menu("a-preset", "", view.BuildName(a), view.Options.Presets)
}

// setFirstPreset keeps A's line and CPU. Its other settings belonged to the build before.
func setFirstPreset(s view.State, e view.Edit) (view.State, error) {
	if e.Value == "" {
		return s, nil // the menu's entry for the config or image that A already is
	}
	was, _ := first(s)
	return withFirst(s, onMachineOf(was, engine.Scenario{Preset: e.Value, Cmdline: was.Cmdline}))
}

// firstLinkField takes any other A. On its own the figure leaves it out, unless its author asks.
func firstLinkField(m *view.Model) []view.Control {
	if !m.InPlayground && !view.ControlsParam.Given(m.State) {
		return nil
	}
	return []view.Control{view.FirstParam.Control(m.State)}
}

// firstLineField shows the line as it was typed, though A's link keeps only what bears on security modules.
func firstLineField(m *view.Model) view.Control {
	a, _ := first(m.State)
	c := view.Control{Kind: "text", Name: "a-cmdline", Value: a.Cmdline, Long: true}
	typed := a
	typed.Cmdline = m.Parked["a-cmdline"]
	if typed.Link() == a.Link() {
		c.Value = typed.Cmdline
	}
	return c
}

func setFirstLine(s view.State, e view.Edit) (view.State, error) {
	a, _ := first(s)
	a.Cmdline = e.Value
	s = s.Park("a-cmdline", e.Value)
	return withFirst(s, a)
}
