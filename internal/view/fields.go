package view

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// fields are the controls that any view may show, by the names that embeds know them by.
var fields = Fields{
	"cmdline":  One(CmdlineField),
	"preset":   One(PresetField),
	"kernel":   One(kernelField),
	"cpu":      One(cpuField),
	"caches":   One(cachesField),
	"hook":     One(hookField),
	"config":   One(configField),
	"define":   One(DefineField),
	"bpf-keys": One(keysField),
	"dispatch": One(dispatchField),
	"syntax":   One(syntaxField),
	"lane":     One(laneField),
	"beside":   One(besideField),
	"stage":    One(stageField),
	"programs": One(programsField),
	"modules":  switchFields("modules"),
	"options":  switchFields("options"),
	"code":     switchFields("code"),
	"returns":  returnFields,
}

// Options are the engine's presets, releases, CPUs and modules.
var Options = engine.Choices()

// CmdlineField is the command line. Its hint is the lsm= that would change nothing.
func CmdlineField(m *Model) Control {
	same := "lsm=" + strings.Join(sheet.Order{Modules: m.Report.Modules}.Movable(), ",")
	const label = "Kernel command line"
	return Control{Kind: "cmdline", Name: "cmdline", Label: label, Value: m.Scenario.Cmdline, Hint: same}
}

// PresetField is the menu of builds.
func PresetField(m *Model) Control {
	if m.Scenario.Image != nil {
		return Menu("preset", "Build", "", Choices("", ImageTitle(m.Scenario)), Options.Presets)
	}
	if preset := m.Report.Scenario.Preset; preset != "" {
		return Menu("preset", "Build", preset, Options.Presets)
	}
	own := Choices("", strings.TrimSpace("Your config "+m.Report.Kernel.Version))
	return Menu("preset", "Build", "", own, Options.Presets)
}

func kernelField(m *Model) Control {
	chosen, kernel := m.Scenario.Kernel, m.Report.Kernel
	if m.Scenario.Image != nil {
		return Menu("kernel", "Release", "", Choices("", kernel.Release+", its own"))
	}
	own, releases := "Its own", slices.Clone(Options.Releases)
	isModelled := strings.HasPrefix(cmp.Or(kernel.Version, kernel.Release), kernel.Release)
	switch {
	case chosen == "" && isModelled:
		own = kernel.Release + ", its own"
	case chosen == "":
		own = "Treated as " + kernel.Release
	case !slices.Contains(releases, chosen):
		releases = append(releases, chosen)
	}
	slices.Reverse(releases)
	return Menu("kernel", "Release", chosen, Choices("", own), PlainChoices(releases))
}

func cpuField(m *Model) Control {
	if m.Scenario.Profile != nil || m.Scenario.Machine != "" {
		return Menu("cpu", "Machine", "", Choices("", "Yours: "+m.Report.Mitigations.CPU), Options.CPUs)
	}
	return Menu("cpu", "Machine", m.Report.Scenario.CPU, Options.CPUs)
}

func cachesField(m *Model) Control {
	return Radios("caches", "Caches", m.Report.Scenario.Caches, engine.Hot, "Hot", engine.Cold, "Cold")
}

func hookField(m *Model) Control {
	hooks := PlainChoices(slices.Sorted(maps.Keys(m.Report.Hooks)))
	return Control{Kind: "search", Name: "hook", Label: "Hook", Value: m.Report.Scenario.Hook, Options: hooks}
}

func configField(m *Model) Control {
	const label = "The symbols that matter. Edit them, or paste a whole config."
	return Control{Kind: "area", Name: "config", Label: label, Value: m.configText()}
}

func keysField(m *Model) Control {
	return Radios("bpf-keys", "bpf's keys", m.Report.Scenario.BPFKeys,
		"always", "Always on", "on-attach", "On with a program", "as-posted", "The 2023 patch's bug")
}

func dispatchField(m *Model) Control {
	return Radios("dispatch", "Design", m.Report.Dispatch, engine.List, "List", engine.Static, "Static calls")
}

func syntaxField(m *Model) Control {
	return Radios("syntax", "Syntax", cmp.Or(m.Scenario.Syntax, "att"), "att", "AT&T", "intel", "Intel")
}

func laneField(m *Model) Control {
	c := LaneParam.Control(m.State)
	c.Value = m.Design()
	return c
}

func besideField(m *Model) Control {
	c := besideParam.Control(m.State)
	if m.ShowsBytes() {
		c.Value = "bytes"
	}
	return c
}

// stageField offers the stages in the order in which they come, though the later is the default.
func stageField(m *Model) Control {
	c := StageParam.Control(m.State)
	c.Options = []engine.Choice{c.Options[1], c.Options[0]}
	return c
}

func programsField(*Model) Control {
	return Control{Kind: "programs", Name: "do", Label: "BPF programs"}
}

// switchFields has a switch for each Kconfig symbol in a group.
func switchFields(group string) func(*Model) []Control {
	return func(m *Model) (all []Control) {
		for _, s := range m.Report.Kernel.Symbols {
			if s.Group != group || m.Scenario.Image != nil { // an image is already built
				continue
			}
			c := Control{Kind: "toggle", Name: "CONFIG_" + s.Name, Label: s.Name, LSM: s.Module, Value: onOff(s.On)}
			if s.Assumed {
				c.Hint = "assumed"
			}
			all = append(all, c)
		}
		return all
	}
}

// returnFields has a field for each module on the hook.
func returnFields(m *Model) (all []Control) {
	if m.Report.Hook.Type == "void" {
		return nil
	}
	for _, slot := range m.Report.List.Slots {
		if slices.ContainsFunc(all, func(c Control) bool { return c.LSM == slot.LSM }) {
			continue
		}
		c := Control{Kind: "text", Name: "return." + slot.LSM, Label: "returns", LSM: slot.LSM, Hint: slot.Returns}
		if n, set := m.Scenario.Return[slot.LSM]; set {
			c.Value = strconv.Itoa(n)
		}
		all = append(all, c)
	}
	return all
}
