package view

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// Parts is a set of a scenario's parts.
type Parts uint

const (
	TheBuild Parts = 1 << iota // its preset, release and switches
	TheDefinitions
	TheLine
	TheMachine
	TheHook
	ThePrograms // and the policy of bpf's keys
	TheAnswers

	TheKernel = TheBuild | TheDefinitions | TheLine | ThePrograms | TheAnswers
)

// setting names all that the figure depends on: the parts of its scenario, and then its own parameters.
func (m *Model) setting() []sheet.Fact {
	facts := Setting(m.Report, m.Entry.Ignores)
	if m.Entry.WholePage {
		return facts // its parameters are those of the figures inside it
	}
	for _, p := range m.Entry.OwnParams() {
		fact := p.fact(m.State)
		if fact.Text != "" && m.refused[uiPrefix+p.key()] == nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

// Setting names the parts of a report's scenario that are not ignored.
func Setting(r *engine.Report, ignored Parts) (facts []sheet.Fact) {
	s := r.Scenario
	add := func(part Parts, control, text string) {
		if ignored&part == 0 && text != "" {
			facts = append(facts, sheet.Fact{Text: text, Control: control})
		}
	}
	add(TheBuild, "preset", buildTitle(r))
	if buildTitle(r) != "Linux "+s.Kernel {
		add(TheBuild, "kernel", prefixed("as Linux ", s.Kernel))
	}
	add(TheBuild, "modules", switchesInWords(s))
	add(TheDefinitions, "define", definedInWords(s))
	add(TheLine, "cmdline", sharedLine(s))
	add(TheMachine, "cpu", machineInWords(r))
	add(TheMachine, "caches", cachesInWords[s.Caches])
	add(TheHook, "hook", prefixed("the hook ", s.Hook))
	add(ThePrograms, "bpf-keys", keysInWords[s.BPFKeys])
	add(ThePrograms, "programs", strings.Join(s.Do, "; "))
	add(TheAnswers, "returns", returnsInWords(s.Return))
	return facts
}

// sharedLine is as much of the command line as a link keeps, so that a download names nobody's disks.
func sharedLine(s engine.Scenario) string {
	for _, pair := range Pairs(engine.Scenario{Cmdline: s.Cmdline}.Link()) {
		if pair.Name == "cmdline" {
			return pair.Value
		}
	}
	return ""
}

// machineInWords names the core, what its kernel does about speculation, and the evidence for its prices.
func machineInWords(r *engine.Report) string {
	if r.Kernel.Arch != "x86_64" {
		return "" // no core has prices for it
	}
	if !Priced(r) {
		return r.Mitigations.CPU
	}
	return r.Mitigations.CPU + " (" + r.Mitigations.Summary + "; " + r.Lane().Code.Cost.Basis + " prices)"
}

var cachesInWords = map[string]string{engine.Cold: "cold caches"}

// BuildName names a scenario's build in a word or two.
func BuildName(s engine.Scenario) string {
	switch {
	case s.Image != nil:
		return "an image of " + s.Image.Release
	case s.Config != "":
		return "a config"
	}
	return cmp.Or(s.Preset, Defaults().Preset)
}

// Defaults is the scenario in which nothing is chosen, with what the engine then chooses.
var Defaults = sync.OnceValue(func() engine.Scenario {
	r, _ := engine.Evaluate(engine.Scenario{})
	return r.Scenario
})

var keysInWords = map[string]string{
	"on-attach": "bpf's keys on only with a program",
	"as-posted": "bpf's keys with the 2023 patch's bug",
}

func buildTitle(r *engine.Report) string {
	preset := r.Scenario.Preset
	i := slices.IndexFunc(Options.Presets, func(c engine.Choice) bool { return c.Name == preset })
	if i < 0 {
		return "Linux " + cmp.Or(r.Kernel.Version, r.Kernel.Release)
	}
	return Options.Presets[i].Title
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func switchesInWords(s engine.Scenario) string {
	return prefixed("CONFIG_", strings.Join(s.Set, ", CONFIG_"))
}

func definedInWords(s engine.Scenario) string {
	if len(s.Define) == 0 {
		return ""
	}
	return "with definitions"
}

func returnsInWords(returns map[string]int) string {
	var texts []string
	for _, module := range slices.Sorted(maps.Keys(returns)) {
		texts = append(texts, module+" returns "+strconv.Itoa(returns[module]))
	}
	return strings.Join(texts, ", ")
}
