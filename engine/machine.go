package engine

import (
	"cmp"
	"errors"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input"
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
	s, err := bootIn(text)
	if err != nil {
		return Scenario{}, err
	}
	var facts machine.Facts
	facts.Read(text)
	m, err := facts.Machine(s.Cmdline)
	if errors.Is(err, machine.ErrNotX86) && s.Config != "" {
		return s, nil // its modules and calls can still be shown
	}
	if err != nil {
		return Scenario{}, err
	}
	s.Machine = m.String()
	return s, nil
}

// bootIn returns as much of a build and its command line as a text gives.
func bootIn(text string) (Scenario, error) {
	p := &paste.Paste{Sources: []paste.Source{{Name: "the machine's file", Text: text}}}
	facts, err := p.Facts(nil)
	if err != nil {
		return Scenario{}, err
	}
	var s Scenario
	if facts.Build != nil {
		s.Config = facts.Build.String()
	}
	if line := cmp.Or(facts.Running, facts.Intended); line != nil {
		s.Cmdline = line.Text
	}
	if v, ok := release.Parse(facts.Uname); ok {
		s.Kernel = v.String()
	}
	return s, nil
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
	return []string{"This machine's core is unknown to lsmlab, so the prices are those of the nearest, " +
		k.profile.Title + ". lsmlab calibrate measures its own."}
}
