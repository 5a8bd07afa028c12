package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// repeated is a flag that may be given many times.
type repeated []string

func (r *repeated) String() string     { return strings.Join(*r, " ") }
func (r *repeated) Set(s string) error { *r = append(*r, s); return nil }

// scenarioFlags declares the flags that describe a scenario, and returns the function that reads them.
func (c *cli) scenarioFlags(flags *flag.FlagSet) func() (engine.Scenario, error) {
	link := flags.String("link", "", "start from a playground `URL`; other flags override it")
	amend := c.scenarioAmender(flags)
	return func() (s engine.Scenario, err error) {
		if *link != "" {
			var problems []string
			s, problems = engine.ParseLink(*link)
			if len(problems) > 0 {
				return s, errors.New("the link cannot be read whole: " + strings.Join(problems, "; "))
			}
		}
		return amend(s, false)
	}
}

// scenarioAmender declares those flags but --link, and returns the function that applies them to a scenario.
// If that has a build of its own, --machine leaves it.
func (c *cli) scenarioAmender(flags *flag.FlagSet) func(s engine.Scenario, hasOwnBuild bool) (engine.Scenario, error) {
	var set, defines, do, returns repeated
	flags.String("preset", "", "the build, by `NAME`; see lsmlab presets")
	flags.String("config", "", "the build, from a config `FILE`, gzipped or not; - is standard input")
	flags.String("image", "", "the build, from a kernel image `FILE` such as /boot/vmlinuz; --config amends it")
	flags.Var(&set, "set", "switch a Kconfig symbol: `SYMBOL=y`, SYMBOL=n or LSM=list; repeatable")
	flags.Var(&defines, "define", "add the hooks and modules in a `FILE` of C, or in a patch; repeatable")
	flags.String("kernel", "", "the release, `X.Y`; by default the config's own")
	flags.String("cmdline", "", "the kernel command line, as `TEXT`")
	flags.String("machine", "", "the build, line, core and mitigations in a `FILE` from check --collect, or here")
	flags.String("cpu", "", "a CPU's `NAME`, or a file from lsmlab calibrate; by default zen2")
	flags.String("caches", "", "the `STATE` of caches and predictors: hot, the default, or cold")
	flags.String("dispatch", "", "the `DESIGN`: list or static; by default what the release has")
	flags.String("bpf-keys", "", "the `POLICY` for bpf's keys: always, on-attach or as-posted")
	flags.Var(&do, "do", "an `ACTION`: 'attach HOOK RETVAL', 'detach N' or 'disable selinux'; repeatable")
	flags.Var(&returns, "return", "what a module's callbacks return, as `LSM=N`; repeatable")

	return func(s engine.Scenario, hasOwnBuild bool) (_ engine.Scenario, err error) {
		given := map[string]string{}
		flags.Visit(func(f *flag.Flag) { given[f.Name] = f.Value.String() })
		for _, name := range []string{"link", "preset", "config", "image", "machine", "cpu"} {
			// An unset shell variable must not pass for the default.
			if value, ok := given[name]; ok && value == "" {
				return s, fmt.Errorf("--%s is empty", name)
			}
		}
		if given["machine"] != "" {
			hasOwnBuild = hasOwnBuild || given["preset"]+given["config"]+given["image"] != ""
			s, err = c.onMachine(s, given["machine"], hasOwnBuild)
			if err != nil {
				return s, err
			}
		}
		fields := map[string]*string{
			"kernel": &s.Kernel, "cmdline": &s.Cmdline, "dispatch": &s.Dispatch, "bpf-keys": &s.BPFKeys,
			"caches": &s.Caches,
		}
		for name, field := range fields {
			if value, ok := given[name]; ok {
				*field = value
			}
		}
		s.Set = append(s.Set, set...)
		if do != nil {
			s.Do = do
		}
		for _, entry := range returns {
			s, err = s.WithReturn(entry)
			if err != nil {
				return s, err
			}
		}
		s.Define, err = c.addDefinitions(s.Define, defines)
		if err != nil {
			return s, err
		}
		buildErr := c.setBuild(&s, given["preset"], given["config"], given["image"])
		cpuErr := c.setCPU(&s, given["cpu"])
		return s, errors.Join(buildErr, cpuErr)
	}
}

func (c *cli) setBuild(s *engine.Scenario, preset, path, image string) error {
	if image != "" {
		if preset != "" {
			return errors.New("give --preset or --image, not both")
		}
		opened, err := c.readImage(image)
		if err != nil {
			return err
		}
		s.Preset, s.Config, s.Image = "", "", opened // a link's build gives way to it
	}
	switch {
	case preset != "" && path != "":
		return errors.New("give --preset or --config, not both")
	case preset != "":
		s.Preset, s.Config, s.Image = preset, "", nil
	case path != "":
		data, err := c.read(path)
		if err != nil {
			return err
		}
		if aid.IsImage(data) && c.opensAsImage(path) {
			return fmt.Errorf("%s is a kernel image and no config; give it to --image", path)
		}
		s.Preset = ""
		if s.Config, err = configFor(data, len(s.Define) > 0); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (c *cli) opensAsImage(path string) bool {
	_, err := c.readImage(path)
	return err == nil
}

func (c *cli) setCPU(s *engine.Scenario, name string) error {
	if name == "" {
		return nil
	}
	builtIn := slices.ContainsFunc(engine.Choices().CPUs, func(cpu engine.Choice) bool { return cpu.Name == name })
	if _, missing := os.Stat(name); builtIn || missing != nil && !strings.ContainsAny(name, "./") {
		s.CPU, s.Profile = name, nil
		return nil
	}
	data, err := c.read(name)
	if err != nil {
		return err
	}
	if s.Profile, err = engine.ReadProfile(data); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
