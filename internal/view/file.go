package view

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// openFile takes a profile, definitions, a machine's own account of itself, or a config. The edit's value is its name.
func openFile(s *State, e Edit) error {
	err := readFile(s, e)
	if err != nil && e.Value != "" {
		return fmt.Errorf("cannot open %.64q: %w", e.Value, err)
	}
	return err
}

var errUnknownFile = errors.New("it is not a kernel config, an image, a patch, or a report of lscpu, strace or perf")

func readFile(s *State, e Edit) error {
	text, err := aid.ReadText(e.Data)
	if err != nil {
		return err
	}
	hasProfilesKey := strings.Contains(text, `"like"`) || strings.Contains(text, `"prices"`)
	isProfile := strings.HasPrefix(strings.TrimSpace(text), "{") && hasProfilesKey
	if isProfile {
		s.Scenario.Profile, err = engine.ReadProfile(e.Data)
		s.Scenario.Machine = "" // the profile has its own
		return err
	}
	if e.OpensDefinitions() {
		return openDefinitions(s, e.Data)
	}
	machine, err := engine.ReadMachine(e.Data)
	namesCPU := strings.Contains(text, "vendor_id") || strings.Contains(text, "Vendor ID")
	switch {
	case err == nil && machine.Machine != "":
		return openMachine(s, machine)
	case strings.Contains(text, "CONFIG_"):
		s.Scenario.Kernel = ""
		return setConfig(s, e.Data)
	case err != nil && namesCPU:
		return err
	}
	return errUnknownFile
}

// openMachine takes the core and its mitigations, and the build and the line if the file gave them too.
func openMachine(s *State, machine engine.Scenario) error {
	s.Scenario.Machine, s.Scenario.CPU, s.Scenario.Profile = machine.Machine, "", nil
	s.Scenario.Cmdline = cmp.Or(machine.Cmdline, s.Scenario.Cmdline)
	if machine.Config == "" {
		return nil
	}
	err := setConfig(s, []byte(machine.Config))
	if s.Scenario.Image == nil {
		s.Scenario.Kernel = machine.Kernel
	}
	return err
}
