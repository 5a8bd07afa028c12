package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/link"
)

// Link returns the scenario as it appears after "#" in a playground URL. It
// holds only what bears on security modules: no disk UUIDs, no host names.
func (s Scenario) Link() string {
	var w link.Writer
	if s.Image != nil {
		w.Image(s.Image)
	}
	config, err := kconfig.Parse(s.Config)
	if err == nil {
		w.Config(config)
	} else if s.Image == nil {
		w.Add("preset", cmp.Or(s.Preset, preset.Default))
	}
	w.AddIf("kernel", s.Kernel)
	for _, entry := range s.Set {
		w.Add("set", entry)
	}
	w.AddIf("define", s.definedSource())
	w.AddIf("cmdline", s.publicLine())
	if s.Profile != nil {
		w.Profile(s.Profile.custom())
	} else {
		w.AddIf("cpu", s.CPU)
	}
	w.AddIf("machine", s.Machine)
	w.AddIf("caches", s.Caches)
	w.AddIf("dispatch", s.Dispatch)
	w.AddIf("bpf-keys", s.BPFKeys)
	for _, action := range s.Do {
		w.Add("do", action)
	}
	for _, module := range slices.Sorted(maps.Keys(s.Return)) {
		w.Add("return", module+"="+strconv.Itoa(s.Return[module]))
	}
	w.AddIf("hook", s.Hook)
	w.AddIf("syntax", s.Syntax)
	return w.String()
}

// ParseLink reads a playground URL, or the part after its "#" or "?". It keeps
// what it can: the scenario always evaluates, and problems says what was left
// out. Keys that begin with "ui." belong to the page and are passed over.
//
// Pairs may be appended to a link: set, define, do and return add up, any other key
// overrides its earlier value, and a preset or cpu replaces an earlier config, image or profile.
func ParseLink(text string) (s Scenario, problems []string) {
	// Each field is tried against those before it, so the build comes first.
	r := linkReader{Reader: link.Read(text)}
	r.text("preset", func(s *Scenario) *string { return &s.Preset })
	r.image()
	r.config()
	r.text("kernel", func(s *Scenario) *string { return &s.Kernel })
	r.list("set", func(s *Scenario) *[]string { return &s.Set })
	r.list("define", func(s *Scenario) *[]string { return &s.Define })
	r.text("cmdline", func(s *Scenario) *string { return &s.Cmdline })
	r.text("cpu", func(s *Scenario) *string { return &s.CPU })
	r.profile()
	r.text("machine", func(s *Scenario) *string { return &s.Machine })
	r.text("caches", func(s *Scenario) *string { return &s.Caches })
	r.text("dispatch", func(s *Scenario) *string { return &s.Dispatch })
	r.text("bpf-keys", func(s *Scenario) *string { return &s.BPFKeys })
	r.list("do", func(s *Scenario) *[]string { return &s.Do })
	r.returns()
	r.text("hook", func(s *Scenario) *string { return &s.Hook })
	r.text("syntax", func(s *Scenario) *string { return &s.Syntax })
	return r.scenario, r.Finish()
}

// WithReturn returns the scenario with one module's answer set from "selinux=-13" or "selinux=-EACCES".
func (s Scenario) WithReturn(entry string) (Scenario, error) {
	module, value, ok := strings.Cut(entry, "=")
	if !ok {
		return s, fmt.Errorf("write a module's answer as LSM=N, not %s", spell.Quote(entry))
	}
	_, replaces := s.Return[module]
	if !replaces && len(s.Return) >= limit.Actions { // which also keeps the copy below short
		return s, fmt.Errorf("a scenario holds the answers of at most %d modules", limit.Actions)
	}
	n, err := dispatch.ParseValue(value)
	returns := map[string]int{}
	maps.Copy(returns, s.Return)
	returns[module] = n
	s.Return = returns
	return s, err
}

// A linkReader builds a scenario from a link, one field at a time.
type linkReader struct {
	*link.Reader
	scenario Scenario
}

// adopt makes a trial the scenario, if it evaluates.
func (r *linkReader) adopt(trial Scenario) error {
	k, err := boot(trial)
	if err != nil {
		return err
	}
	_, err = k.hook(k.list, &Report{})
	if err == nil {
		r.scenario = trial
	}
	return err
}

// text reads a key that has one value: the last that works.
func (r *linkReader) text(key string, field func(*Scenario) *string) {
	r.One(key, func(value string) error {
		trial := r.scenario
		*field(&trial) = value
		return r.adopt(trial)
	})
}

// list reads a key whose values add up.
func (r *linkReader) list(key string, field func(*Scenario) *[]string) {
	r.Each(key, func(value string) error {
		trial := r.scenario
		list := field(&trial)
		*list = append(slices.Clip(*list), value)
		return r.adopt(trial)
	})
}

func (r *linkReader) returns() {
	r.Each("return", func(entry string) error {
		trial, err := r.scenario.WithReturn(entry)
		if err != nil {
			return err
		}
		return r.adopt(trial)
	})
}

func (r *linkReader) config() {
	config := r.Config(r.scenario.Preset != "")
	if config == "" {
		return
	}
	trial := r.scenario
	trial.Preset = ""
	trial.Config = config
	r.Report("the config", r.adopt(trial))
}

func (r *linkReader) profile() {
	profile, err := r.Profile()
	if profile != nil && err == nil {
		trial := r.scenario
		trial.Profile = publicProfile(profile)
		err = r.adopt(trial)
	}
	r.Report("the CPU profile", err)
}

func publicLine(text string) string { return link.PublicLine(text) }

// publicLine returns what a link keeps of the command line. A kernel's own modules may have parameters of their own.
func (s Scenario) publicLine() string {
	if s.Image == nil && len(s.Define) == 0 {
		return publicLine(s.Cmdline)
	}
	b, err := configure(s)
	if err != nil {
		return publicLine(s.Cmdline)
	}
	var own []string
	for i := range b.Catalog.Modules {
		for _, p := range b.Catalog.Modules[i].Parameters {
			own = append(own, p.Name)
		}
	}
	kept := s.Cmdline[:min(len(s.Cmdline), cmdline.Size-1)]
	return cmdline.Parse(kept).Public(b.ModuleNames(), own...)
}
