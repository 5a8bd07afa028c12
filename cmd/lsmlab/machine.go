package main

import (
	"cmp"
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
)

// onMachine returns the scenario on the machine in a file, or on this one.
// Whatever the file does not give stays as it was.
func (c *cli) onMachine(s engine.Scenario, path string, keepBuild bool) (engine.Scenario, error) {
	m, err := c.readMachine(path)
	if err != nil {
		return s, err
	}
	s.Machine, s.CPU, s.Profile = m.Machine, "", nil
	s.Cmdline = cmp.Or(m.Cmdline, s.Cmdline)
	if keepBuild {
		return s, nil
	}
	if m.Config != "" {
		s.Preset, s.Config, s.Image, s.Set = "", m.Config, nil, nil
	}
	s.Kernel = cmp.Or(m.Kernel, s.Kernel)
	return s, nil
}

func (c *cli) readMachine(path string) (engine.Scenario, error) {
	read := c.read
	if path == "here" {
		read = func(string) ([]byte, error) { return factsOfThisMachine(), nil }
	}
	data, err := read(path)
	if err != nil {
		return engine.Scenario{}, err
	}
	m, err := engine.ReadMachine(data)
	if err != nil {
		return m, fmt.Errorf("--machine %s: %w", path, err)
	}
	return m, nil
}
