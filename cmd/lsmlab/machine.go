package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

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

// factsOfThisMachine gathers what check --collect would. A file that cannot be read is left out.
func factsOfThisMachine() []byte {
	var facts bytes.Buffer
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	facts.Write(release)
	flaws, _ := filepath.Glob("/sys/devices/system/cpu/vulnerabilities/*")
	for _, path := range append(flaws, "/proc/cmdline", "/proc/cpuinfo") {
		data, _ := os.ReadFile(path)
		first, _, _ := strings.Cut(string(data), "\n\n") // of cpuinfo's processors
		for line := range strings.SplitSeq(strings.TrimSpace(first), "\n") {
			fmt.Fprintf(&facts, "%s:%s\n", path, line)
		}
	}
	name := strings.TrimSpace(string(release))
	for _, path := range []string{"/proc/config.gz", "/boot/config-" + name, "/lib/modules/" + name + "/config"} {
		data, _ := os.ReadFile(path)
		config, err := engine.ReadConfig(data)
		if err == nil {
			facts.WriteString(config)
			break
		}
	}
	return facts.Bytes()
}
