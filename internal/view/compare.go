package view

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// CompareView names the view that compares two kernels. B is the state's own scenario, and A is a link.
const CompareView = "compare"

// firstParam is A's link. Every view has it, since A's cost is marked on the bars of each.
var firstParam = Text("a", "A's link", "")

var (
	compareFields = map[string]func(*Model) []Control{
		"a-preset":  one(firstPresetField),
		"a-cmdline": one(firstLineField),
	}
	// bothSidesFields are for the view on its own, where B's controls stand beside A's.
	bothSidesFields = merged(compareFields, map[string]func(*Model) []Control{
		"preset":  one(relabelled(presetField, "B's build")),
		"cmdline": one(relabelled(cmdlineField, "B's command line")),
	})
	compareEdits = map[string]func(State, Edit) (State, error){
		"a-preset":  setFirstPreset,
		"a-cmdline": setFirstLine,
		"swap":      swapSides,
	}
)

func relabelled(describe func(*Model) Control, label string) func(*Model) Control {
	return func(m *Model) Control {
		c := describe(m)
		c.Label = label
		return c
	}
}

// A Comparing is the body of the Compare view.
type Comparing struct {
	*engine.Difference
	Names  [2]string
	Counts *CountsChange // nil unless a workload was pasted on the playground's Workloads tab
}

func buildCompare(m *Model) error {
	a, err := first(m.State)
	if err != nil {
		m.Refuse(firstParam, err)
	}
	d, err := Remember(m, "diff", firstParam.Of(m.State), func() (engine.Difference, error) {
		return engine.Diff(a, m.Report.Scenario)
	})
	if err != nil {
		return err
	}
	c := Comparing{Difference: &d, Names: [2]string{Describe(a), Describe(m.Scenario)}}
	if text := m.counts(); text != "" {
		// The counts were read when they were pasted, so this fails only for a side with no code, which has no costs.
		c.Counts, _ = CompareCounts(&d, [2]engine.Scenario{a, m.Scenario}, []byte(text), secondsParam.Of(m.State))
	}
	m.Body = c
	return nil
}

func exportCompare(m *Model) (sheet.Sheet, any) {
	c := m.Body.(Comparing)
	return c.Counts.Leading(DiffSheet(c.Difference, c.Names, InText)), DiffData(c.Difference, c.Counts)
}

// first returns A, which always boots. Until it is given, it is B's build as that was shipped.
func first(s State) (engine.Scenario, error) {
	if !firstParam.Given(s) {
		b := s.Scenario
		a := engine.Scenario{Preset: b.Preset, Config: b.Config, Image: b.Image, Kernel: b.Kernel}
		a.CPU, a.Profile = b.CPU, b.Profile
		return a, nil
	}
	a, problems := engine.ParseLink(firstParam.Of(s))
	a.Hook = "" // B's is the one that is shown
	if problems != nil {
		return withCode(a), errors.New("in A's link, " + problems[0])
	}
	return withCode(a), nil
}

// withFirst returns the state with another A, if that boots.
func withFirst(s State, a engine.Scenario) (State, error) {
	_, err := engine.Evaluate(a)
	if err != nil {
		return s, err
	}
	return firstParam.With(s, a.Link()), nil
}

// holdFirst fixes A as it now is, so that it stays while B is edited.
func holdFirst(s State) State {
	if firstParam.Given(s) {
		return s
	}
	a, _ := first(s)
	return firstParam.With(s, a.Link())
}

// settleCompare keeps A as it was before an edit of B, but for its CPU.
func settleCompare(before, after State) State {
	before = holdFirst(before)
	if !firstParam.Given(after) {
		after = after.carrying(before, firstParam)
	}
	return shareCPU(before, after)
}

// keepAsFirst makes A what B is now.
func keepAsFirst(s State, _ Edit) (State, error) {
	return firstParam.With(s.withoutDraft("a-cmdline"), s.Scenario.Link()), nil
}

func swapSides(s State, _ Edit) (State, error) {
	a, _ := first(s)
	b := s.Scenario
	a.Hook, a.Syntax = b.Hook, b.Syntax
	_, err := engine.Evaluate(a)
	if err != nil {
		a.Hook = "" // only B had it
	}
	s.Scenario, s.Aside, s.Drafts, s.ConfigText = a, Aside{}, nil, ""
	return firstParam.With(s.atStep(0), b.Link()), nil
}

// shareCPU moves A to the CPU that an edit has moved B to, if they were on the same one.
func shareCPU(before, after State) State {
	was, now := before.Scenario, after.Scenario
	unmoved := was.CPU == now.CPU && was.Profile == now.Profile
	if unmoved || !firstParam.Given(after) || firstParam.Of(before) != firstParam.Of(after) {
		return after
	}
	a, err := first(after)
	if err != nil || cpuName(a) != cpuName(was) {
		return after
	}
	a.CPU, a.Profile = now.CPU, now.Profile
	return firstParam.With(after, a.Link())
}

// defaults is the scenario in which nothing is chosen, with what the engine then chooses.
var defaults = sync.OnceValue(func() engine.Scenario {
	r, _ := engine.Evaluate(engine.Scenario{})
	return r.Scenario
})

func cpuName(s engine.Scenario) string {
	if s.Profile != nil {
		return s.Profile.Name
	}
	return cmp.Or(s.CPU, defaults().CPU)
}

func firstPresetField(m *Model) Control {
	a, _ := first(m.State)
	if a.Image != nil || a.Config != "" {
		return menu("a-preset", "A's build", "", choices("", buildName(a)), options.Presets)
	}
	return menu("a-preset", "A's build", buildName(a), options.Presets)
}

// setFirstPreset keeps A's line and CPU. Its other settings belonged to the build before.
func setFirstPreset(s State, e Edit) (State, error) {
	if e.Value == "" {
		return s, nil // the menu's entry for the config or image that A already is
	}
	was, _ := first(s)
	return withFirst(s, engine.Scenario{Preset: e.Value, Cmdline: was.Cmdline, CPU: was.CPU, Profile: was.Profile})
}

// firstLineField shows the line as it was typed, though A's link keeps only what bears on security modules.
func firstLineField(m *Model) Control {
	a, _ := first(m.State)
	c := Control{Kind: "text", Name: "a-cmdline", Label: "A's command line", Value: a.Cmdline, Long: true}
	typed := a
	typed.Cmdline = m.Parked["a-cmdline"]
	if typed.Link() == a.Link() {
		c.Value = typed.Cmdline
	}
	return c
}

func setFirstLine(s State, e Edit) (State, error) {
	a, _ := first(s)
	a.Cmdline = e.Value
	s.Parked = with(s.Parked, "a-cmdline", e.Value)
	return withFirst(s, a)
}

// baseline boots A, if that is given, unless the model before has done so.
func baseline(s State, before *Model) *engine.Report {
	if !firstParam.Given(s) {
		return nil
	}
	sameHook := before != nil && before.Scenario.Hook == s.Scenario.Hook
	if sameHook && firstParam.Of(before.State) == firstParam.Of(s) {
		return before.Baseline
	}
	a, _ := first(s)
	a.Hook = s.Scenario.Hook
	r, err := engine.Evaluate(a)
	if err != nil {
		return nil
	}
	return &r
}

// migratePin reads the settings of a link of format 1, in which A was pinned.
func migratePin(view string, settings map[string]string) {
	pin := settings["pin"]
	delete(settings, "pin")
	if pin == "" {
		return
	}
	settings[firstParam.Name] = pin
	if view == Playground {
		settings[panelParam.Name] = CompareView
	}
}

// CompareLink returns the link that opens a comparison in the playground.
func CompareLink(d *engine.Difference) string {
	link := d.Sides[1].Link
	if d.Sides[1].Report.Hook.Wrapper != "" && !strings.Contains(link, "&hook=") {
		link += "&hook=" + url.QueryEscape(d.Hook.Name)
	}
	return link + query(map[string]string{firstParam.Name: d.Sides[0].Link, panelParam.Name: CompareView})
}

// FirstLink returns A's link, if a link is that of a comparison.
func FirstLink(link string) string {
	settings := settingsIn(link)
	return cmp.Or(settings[firstParam.Name], settings["pin"])
}

func buildName(s engine.Scenario) string {
	switch {
	case s.Image != nil:
		return "an image of " + s.Image.Release
	case s.Config != "":
		return "a config"
	}
	return cmp.Or(s.Preset, defaults().Preset)
}

// Describe names a scenario by its build, and by what was changed in it.
func Describe(s engine.Scenario) string {
	parts := []string{
		buildName(s),
		prefixed("as Linux ", s.Kernel),
		prefixed("CONFIG_", strings.Join(s.Set, ", CONFIG_")),
		definedInWords(s),
		s.Cmdline,
		keysInWords[s.BPFKeys],
		strings.Join(s.Do, "; "),
		returnsInWords(s.Return),
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	return strings.Join(parts, ", ")
}

// Verdict is the comparison in one sentence.
func (c Comparing) Verdict() string { return diffVerdict(c.Difference) }

// Changes are the parts of the comparison that are about the whole kernel.
func (c Comparing) Changes() sheet.Sheet {
	return c.Counts.Leading(sheet.Sheet{Title: c.Verdict(), Blocks: diffBlocks(c.Difference, OnScreen)})
}

// Assumptions are what the comparison rests on.
func (c Comparing) Assumptions() []string { return diffAssumptions(c.Difference) }

// FirstTrouble says what was left out of A's link, if anything was.
func (m *Model) FirstTrouble() []string {
	err := m.refused[uiPrefix+firstParam.Name]
	if err == nil {
		return nil
	}
	return []string{Sentenced(err)}
}

// Kernel says which release a side is, and in which design.
func (c Comparing) Kernel(side int) string { return sideKernel(c.Sides[side]) }

// Track draws the hook on one side, on the scale of both. It is nil if that side lacks the hook.
func (c Comparing) Track(side int) *drawings.Figure {
	r := c.Sides[side].Report
	if r.Hook.Wrapper == "" {
		return nil
	}
	options := drawings.TrackOptions{Only: r.Dispatch, Bars: true}
	for _, s := range c.Sides {
		if s.Report.Lane().Code != nil {
			options.Scale = max(options.Scale, s.Report.Lane().Code.Cost.High)
		}
	}
	figure := drawings.Track(r, options)
	return &figure
}

// A CodeRow is one row of two listings side by side. Either side may be nil.
type CodeRow struct {
	Sides   [2]*engine.Instruction
	Differs bool
}

// Rows sets the listings side by side. Lines that only A has share rows with the next that only B has.
func (c Comparing) Rows() []CodeRow {
	var rows []CodeRow
	var next [2]int // for each side, the first row after its last line
	for _, line := range c.Hook.Lines {
		if !line.Differs() {
			next = [2]int{len(rows), len(rows)}
		}
		for side, index := range line.Index {
			if index < 0 {
				continue
			}
			if next[side] == len(rows) {
				rows = append(rows, CodeRow{Differs: line.Differs()})
			}
			rows[next[side]].Sides[side] = &c.Sides[side].Report.Lane().Listed().Running[index]
			next[side]++
		}
	}
	return rows
}
