package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// These are the lines of two files that check --collect keeps.
var (
	systemLines = regexp.MustCompile(`(?m)^ID.*\n?`)
	cpuLines    = regexp.MustCompile(`(?m)^(vendor_id|cpu family|model|stepping).*\n?`)
)

// thisMachine gathers what check --collect would, each file under its own name. One that cannot be read is left out.
func thisMachine(root fs.FS) ([]engine.Input, error) {
	read := func(path string) string {
		data, _ := fs.ReadFile(root, path[1:])
		return string(data)
	}
	var inputs []engine.Input
	add := func(name, text string) {
		if text != "" {
			inputs = append(inputs, engine.Input{Name: name, Data: []byte(text)})
		}
	}

	release := strings.TrimSpace(read("/proc/sys/kernel/osrelease"))
	if release == "" {
		return nil, errors.New("there is no Linux /proc to read here; give a file, - for standard input, or --preset")
	}
	add("uname", release+" "+read("/proc/sys/kernel/arch"))

	modules := "/lib/modules/" + release
	for _, path := range []string{
		"/proc/config.gz", "/boot/config-" + release,
		modules + "/config", "/usr" + modules + "/config", modules + "/build/.config",
	} {
		config := read(path)
		if config != "" {
			add(path, config)
			break
		}
	}

	flaws, _ := fs.Glob(root, "sys/devices/system/cpu/vulnerabilities/*")
	for _, path := range append(flaws, "proc/cmdline", "sys/kernel/security/lsm", "sys/kernel/security/lockdown") {
		add("/"+path, read("/"+path))
	}
	add("/proc/cpuinfo", strings.Join(cpuLines.FindAllString(read("/proc/cpuinfo"), 5), ""))

	// A container has its own system's name, but its host's kernel and boot loader.
	for _, mark := range []string{"/.dockerenv", "/run/.containerenv"} {
		_, err := fs.Stat(root, mark[1:])
		if err == nil {
			add(mark, mark+" exists")
			return inputs, nil
		}
	}
	add("/etc/os-release", strings.Join(systemLines.FindAllString(read("/etc/os-release"), -1), ""))
	return inputs, nil
}

// factsOfThisMachine writes those as one text, as check --collect does. Off Linux it is empty.
func factsOfThisMachine() (facts []byte) {
	inputs, _ := thisMachine(os.DirFS("/"))
	for _, in := range inputs {
		text, prefix := string(in.Data), in.Name+":"
		switch {
		case in.Name == "uname":
			prefix = ""
		case strings.Contains(in.Name, "config"):
			text, _ = engine.ReadConfig(in.Data)
			prefix = ""
		}
		for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
			facts = fmt.Appendln(facts, prefix+line)
		}
	}
	return facts
}
