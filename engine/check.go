package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/check/hosts"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/steps"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

// A CheckRequest is what is known of a machine, and what is wanted of it.
type CheckRequest struct {
	Inputs []Input `json:"inputs,omitempty"`

	// Scenario is what the user states outright. Without Preset, Config or Image no build is
	// given; pasted fragments amend a preset or a config. Cmdline is the intended line.
	Scenario Scenario `json:"scenario"`

	// Add and Require also take the names of programs that need bpf, such as tetragon.
	Add     []string `json:"add,omitempty"`     // modules to start, losing no other
	Remove  []string `json:"remove,omitempty"`  // modules to stop, with none taking their place
	Require []string `json:"require,omitempty"` // an error unless each is sure to be active
	Forbid  []string `json:"forbid,omitempty"`  // an error unless each is sure not to be

	// FailOn holds severities and findings' codes. [Diagnosis.Failed] counts such findings too.
	FailOn []string `json:"fail_on,omitempty"`

	Readings []string `json:"readings,omitempty"` // IDs from an earlier [Diagnosis.Ambiguities]
	Steps    string   `json:"steps,omitempty"`    // a system, such as grub; by default the input tells
}

// An Input is a file or a paste, however it was saved. A Name such as
// /proc/cmdline or /boot/config-6.8.0-52-generic says what the data is.
type Input struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// CollectCommand returns a read-only shell command whose output settles which modules a machine starts, and can.
func CollectCommand() string { return paste.Collect }

// Check reads configs, command lines, boot-loader settings and logs, and says
// which modules start, what is wrong, and which line to use. It fails only on
// input that cannot be used at all.
func Check(req CheckRequest) (Diagnosis, error) { return req.check(true) }

// check is Check. A fleet has no use for costs and scenarios, which take most of the time.
func (req CheckRequest) check(isAlone bool) (Diagnosis, error) {
	p, q, err := req.question()
	if err != nil {
		return Diagnosis{}, err
	}
	answer, err := advice.Advise(p, q)
	if err != nil {
		return Diagnosis{}, err
	}
	recipes, err := req.recipes(p, answer, isAlone)
	if err != nil {
		return Diagnosis{}, err
	}

	d := diagnose(answer)
	d.FailOn = slices.Clone(req.FailOn)
	if answer.Change != nil {
		d.Change = describeChange(answer, recipes)
	}
	if answer.Change != nil && answer.Change.Outcome == advice.Parameter && strings.HasPrefix(d.Change.Set[0], "lsm=") {
		suggestion := d.Change.Set[0]
		d.Suggestion = &suggestion
	}
	if !isAlone {
		return d, nil
	}

	base, cpuFrom := req.Scenario.onMachineOf(answer.Facts)
	d.Scenario = base.booting(answer.Boot)
	if answer.Change != nil {
		d.Change.Scenario = base.booting(answer.Change.To)
		d.Change.Cost = changeCost(base.booting(answer.Change.From), d.Change, cpuFrom)
	}
	return d, nil
}

// validate refuses what is wrong with a request whatever its inputs are.
func (req CheckRequest) validate() error {
	bare := req
	bare.Inputs = nil
	_, q, err := bare.question()
	if err != nil && !errors.Is(err, errNothingToCheck) {
		return err
	}
	if req.Steps != "" {
		_, err = steps.Named(req.Steps)
		if err != nil {
			return err
		}
	}
	return q.Validate()
}

var errNothingToCheck = errors.New("there is nothing to check: give a paste, a preset, a config or a command line")

// question decodes the inputs, and adds what the scenario states.
func (req CheckRequest) question() (*paste.Paste, advice.Question, error) {
	s := req.Scenario
	q := advice.Question{
		Kernel: s.Kernel, Readings: req.Readings,
		Add: req.Add, Remove: req.Remove, Require: req.Require, Forbid: req.Forbid,
	}
	err := s.validate()
	if err != nil {
		return nil, q, err
	}
	_, err = s.withDefaults(0).profile()
	if err != nil {
		return nil, q, err
	}

	err = validateFailOn(req.FailOn)
	if err != nil {
		return nil, q, err
	}

	p := &paste.Paste{}
	p.Sources, err = decode(req.Inputs)
	if err != nil {
		return nil, q, err
	}
	q.HasHosts = slices.ContainsFunc(p.Sources, func(s paste.Source) bool {
		const sample = 512 << 10 // hosts that first appear below it are rivals or candidates, and settle nothing
		return hosts.Several(s.Text[:min(len(s.Text), sample)])
	})
	if s.Cmdline != "" {
		p.Cmdline = &paste.Line{Text: s.Cmdline, Origin: "the given command line"}
	}
	if s.Image != nil || len(s.Define) > 0 {
		err = s.giveExact(p, &q)
		return p, q, err
	}
	p.Build, err = s.givenBuild()
	if err == nil && p.Sources == nil && p.Build == nil && p.Cmdline == nil {
		err = errNothingToCheck
	}
	return p, q, err
}

func decode(inputs []Input) ([]paste.Source, error) {
	var sources []paste.Source
	size := 0
	for _, in := range inputs {
		name := cmp.Or(in.Name, "the paste")
		text, err := input.Text(in.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		size += len(text)
		if size > limit.Input && len(sources) > 0 {
			return nil, fmt.Errorf("together the inputs are larger than the limit of %d MiB", limit.Input>>20)
		}
		sources = append(sources, paste.Source{Name: name, Text: text})
	}
	return sources, nil
}

// giveExact makes the scenario's image or definitions the build. No pasted config
// amends that: it may be the config of the kernel that is being replaced.
func (s Scenario) giveExact(p *paste.Paste, q *advice.Question) error {
	if s.Image == nil && s.Preset == "" && s.Config == "" {
		return errors.New("definitions need a preset, a config or an image to extend")
	}
	b, err := configure(s)
	if err != nil {
		return err
	}
	q.Exact = &advice.Exact{Build: b}
	p.Build = &paste.Config{Config: b.Config, Origin: "the build with your definitions", Preset: s.Preset, Final: true}
	if s.Image == nil {
		return nil
	}
	amendment, err := s.recipe().Amendment()
	p.Build.Origin = "the image of " + s.Image.Release
	q.Exact.Doubts, q.Exact.Cmdline = extract.Doubts(s.Image, amendment), s.Image.Cmdline
	q.Exact.Contradictions = extract.Contradictions(s.Image, amendment)
	return err
}

// givenBuild returns the scenario's config, with its unknowns still unknown. It is nil if the scenario names none.
func (s Scenario) givenBuild() (*paste.Config, error) {
	text := s.Config
	given := &paste.Config{Origin: "the given config", Preset: s.Preset}
	var err error
	if s.Preset != "" {
		given.Origin = "preset " + s.Preset
		text, err = preset.Config(s.Preset)
	}
	switch {
	case err != nil:
		return nil, err
	case text == "" && len(s.Set) > 0:
		return nil, errors.New("switching a symbol needs a preset or a config")
	case text == "":
		return nil, nil
	case len(s.Set) > 0:
		b, err := configure(s)
		if err != nil {
			return nil, err
		}
		given.Config = b.Config
		return given, nil
	}
	given.Config, err = kconfig.Parse(text)
	return given, err
}

// booting returns the scenario with another build and command line. A preset stays a preset if it still fits.
func (s Scenario) booting(b *advice.Boot) *Scenario {
	if b == nil {
		return nil
	}
	s.Cmdline = b.Cmdline
	if s.Preset != "" || s.Image != nil || len(s.Define) > 0 {
		own, err := configure(s)
		if err == nil && own.Config.String() == b.Config.String() {
			return &s
		}
	}
	s.Preset, s.Image, s.Config, s.Set = "", nil, b.Config.String(), nil
	if b.Config.Version == "" {
		s.Kernel = b.Kernel
	}
	return &s
}

// nonNil makes a list that is merely empty appear in JSON as [].
func nonNil(list []string) []string { return append([]string{}, list...) }

func diagnose(a *advice.Answer) Diagnosis {
	d := Diagnosis{
		Verdict:     a.Verdict,
		Active:      slices.Clone(a.Active),
		Likely:      slices.Clone(a.Likely),
		Missing:     nonNil(a.Missing),
		Assumptions: nonNil(a.Assumptions),
		Release:     a.Release,
		Facts:       describeFacts(a.Facts),
		Findings:    []Finding{},
		Modules:     []Fate{},
		Ambiguities: []Ambiguity{},
		Spans:       []Span{},
		Omitted:     a.Omitted,
		Collect:     CollectCommand(),
	}
	if a.Mode != "" {
		d.Lockdown = &a.Mode
	}
	for _, f := range a.Findings {
		d.Findings = append(d.Findings, Finding{
			Code: f.Code, Severity: string(f.Severity), Message: f.Message,
			Token: f.Token, Symptom: f.Symptom, Fix: f.Fix,
			Input: f.Place.Input, Line: f.Place.Line,
		})
	}
	for _, f := range a.Fates {
		d.Modules = append(d.Modules, Fate{f.Name, f.Starts(), string(f.Verdict), f.Reason, f.Assumed})
	}
	for _, choice := range a.Ambiguities {
		ambiguity := Ambiguity{Why: choice.Why, Chosen: choice.IsChosen}
		if c := choice.Candidate; c != nil {
			ambiguity.Input, ambiguity.Line, ambiguity.Text = c.Place.Input, c.Place.Line, c.Excerpt
		}
		for i, r := range choice.Readings {
			reading := Reading{r.ID, r.Label, i == choice.Taken, slices.Clone(choice.Likely[i])}
			ambiguity.Readings = append(ambiguity.Readings, reading)
		}
		d.Ambiguities = append(d.Ambiguities, ambiguity)
	}
	for _, s := range a.Spans {
		d.Spans = append(d.Spans, Span{s.Source, s.First, s.Last, string(s.Kind), s.Excerpt})
	}
	return d
}

func describeFacts(f *paste.Facts) Facts {
	facts := Facts{
		Intended: lineFact(f.Intended), Running: lineFact(f.Running),
		Uname: f.Uname, Vulnerabilities: f.Vulnerabilities,
	}
	if f.Build != nil {
		facts.Build = &Fact{Origin: f.Build.Origin, Partial: !f.Build.Whole}
		list, hasList := f.Build.Values["LSM"]
		if hasList {
			facts.Build.Text = kconfig.Line("LSM", list)
		}
	}
	if f.Observed != nil {
		facts.Observed = &Fact{f.Observed.Origin, strings.Join(f.Observed.Names, ","), f.Observed.Partial}
	}
	return facts
}

func lineFact(l *paste.Line) *Fact {
	if l == nil {
		return nil
	}
	return &Fact{l.Origin, publicLine(l.Text), l.Uncertain}
}
