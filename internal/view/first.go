package view

import (
	"cmp"
	"errors"

	"github.com/lsmlab/lsmlab/engine"
)

// FirstParam is the link of A, the kernel that a comparison starts from. B is the state's own scenario.
// Every view has it, since A's cost is marked on the bars of each.
var FirstParam = Text("a", "A's link", "")

// First returns A, which always boots. Until it is given, it is B's build as that was shipped.
func First(s State) (engine.Scenario, error) {
	if !FirstParam.Given(s) {
		b := s.Scenario
		a := engine.Scenario{Preset: b.Preset, Config: b.Config, Image: b.Image, Kernel: b.Kernel}
		a.Machine, a.CPU, a.Profile, a.Caches = b.Machine, b.CPU, b.Profile, b.Caches
		return a, nil
	}
	a, problems := engine.ParseLink(FirstParam.Of(s))
	a.Hook = "" // B's is the one that is shown
	if problems != nil {
		return withCode(a), errors.New("in A's link, " + problems[0])
	}
	return withCode(a), nil
}

// keepAsFirst makes A what B is now.
func keepAsFirst(s State, _ Edit) (State, error) {
	return FirstParam.With(s.WithoutDraft("a-cmdline"), s.Scenario.Link()), nil
}

// baseline boots A on B's hook. It is nil if A is not given, or lacks the hook.
func baseline(s State) *engine.Report {
	if !FirstParam.Given(s) {
		return nil
	}
	a, _ := First(s)
	a.Hook, a.Caches = s.Scenario.Hook, s.Scenario.Caches
	report, err := engine.Evaluate(a)
	if err != nil {
		return nil
	}
	return &report
}

// migratePin reads the settings of a link of format 1, in which A was pinned and the playground then compared.
func migratePin(view string, settings map[string]string) {
	pin := settings["pin"]
	delete(settings, "pin")
	if pin == "" {
		return
	}
	settings[FirstParam.Name] = pin
	if view == "playground" {
		settings["panel"] = "compare"
	}
}

// FirstLink returns A's link, if a link is that of a comparison.
func FirstLink(link string) string {
	settings := SettingsIn(link)
	return cmp.Or(settings[FirstParam.Name], settings["pin"])
}
