package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/hosts"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
)

// ReadMachine reads what [CollectCommand] or lscpu prints, or /proc/cpuinfo with the vulnerabilities files.
// The scenario has that Machine, and its build, release and command line where the text gives them.
func ReadMachine(data []byte) (Scenario, error) {
	text, err := input.Text(data)
	if err != nil {
		return Scenario{}, err
	}
	if hosts.Several(text) {
		return Scenario{}, errors.New("it is of several machines; give one")
	}
	p := &paste.Paste{Sources: []paste.Source{{Name: "the machine's file", Text: machine.Flatten(text)}}}
	facts, err := p.Facts(nil)
	if errors.Is(err, paste.ErrNothing) {
		return Scenario{}, machine.ErrNoFacts
	}
	if err != nil {
		return Scenario{}, err
	}
	if facts.Build != nil && facts.Arch == "aarch64" {
		facts.Build.Values["ARM64"] = "y"
	}
	s := bootIn(facts)
	m, err := machineIn(facts)
	if errors.Is(err, machine.ErrNotX86) && facts.Build != nil && facts.Build.Architecture() != "" {
		return s, nil // its modules and calls can still be shown
	}
	if err != nil {
		return Scenario{}, err
	}
	s.Machine = m.String()
	return s, nil
}

// machineIn returns the machine that a paste shows.
func machineIn(f *paste.Facts) (machine.Machine, error) {
	if f.Arch != "" && f.Arch != "x86_64" {
		return machine.Machine{}, machine.ErrNotX86
	}
	if f.Running == nil {
		return f.Machine.Machine("")
	}
	return f.Machine.Machine(f.Running.Text)
}

// bootIn returns as much of a build and its command line as a paste gives.
func bootIn(f *paste.Facts) (s Scenario) {
	if line := cmp.Or(f.Running, f.Intended); line != nil {
		s.Cmdline = line.Text
	}
	version := f.Uname
	if f.Build != nil {
		version = cmp.Or(f.Build.Version, version)
		if !f.Build.Whole {
			f.Build.Version = "" // a header would make it pass for whole
		}
		s.Config = f.Build.String()
	}
	if v, ok := release.Parse(version); ok && (f.Build == nil || f.Build.Version == "") {
		s.Kernel = v.String()
	}
	if f.Build == nil && f.Observed != nil { // or else the default build's own modules would start
		s.Cmdline = cmdline.Parse(s.Cmdline).With("lsm", strings.Join(f.Observed.Names, ","))
	}
	return s
}

// profile returns the scenario's prices, with the features that its kernel is shown.
func (s Scenario) profile() (*cost.Profile, error) {
	text := s.Machine
	if s.Profile != nil {
		text = cmp.Or(text, s.Profile.Machine)
	}
	if text == "" {
		return s.prices(cost.Default)
	}
	m, err := machine.Parse(text)
	if err != nil {
		return nil, err
	}
	prices, err := s.prices(m.Core)
	if err != nil {
		return nil, err
	}
	return m.With(prices)
}

// prices returns those that the scenario names, or else those of a core.
func (s Scenario) prices(core string) (*cost.Profile, error) {
	if s.Profile != nil {
		return s.Profile.internal()
	}
	return cost.Named(cmp.Or(s.CPU, core))
}

// machineNotes says where the prices are not the machine's own.
func (k *kernel) machineNotes() []string {
	if !k.profile.StandsIn || k.noCode != nil {
		return nil
	}
	return []string{"lsmlab has no prices for this machine's own core, so these are of " +
		k.profile.Title + ". lsmlab calibrate measures its own."}
}
