package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
)

func setupDiff(c *cli, flags *flag.FlagSet) func([]string) error {
	sides := c.sideFlags(flags)
	markdown := flags.Bool("markdown", false, "print Markdown, for a bug or a review")
	exitCode := flags.Bool("exit-code", false, "exit 1 if the kernels behave differently")
	site := flags.String("site", "http://127.0.0.1:8080/", "the `URL` where the site is served, for the report's link")
	counts := c.countsFlags(flags)
	return func(args []string) error {
		if *markdown && c.json {
			return errors.New("give --json or --markdown, not both")
		}
		scenarios, names, err := sides(args)
		if err != nil {
			return err
		}
		d, err := engine.Diff(scenarios[0], scenarios[1])
		if err != nil {
			return err
		}
		change, err := compareCounts(counts, &d, scenarios)
		if err != nil {
			return err
		}
		if *markdown {
			s := change.Leading(figure.DiffSheet(&d, names, figure.OnScreen))
			s.Add(sheet.Link{Title: "Open this in lsmlab", Address: "playground/#" + figure.CompareLink(&d)})
			err = c.write(text.Markdown(s, strings.TrimSuffix(*site, "/")+"/"))
		} else {
			err = c.print(figure.DiffData(&d, change), change.Leading(figure.DiffSheet(&d, names, figure.InText)))
		}
		if err == nil && *exitCode && d.Behaviour {
			return errFindings
		}
		return err
	}
}

// sideFlags declares the flags that describe two scenarios, and returns the function that reads
// them and the arguments. It also gives each side a name.
func (c *cli) sideFlags(flags *flag.FlagSet) func(args []string) ([2]engine.Scenario, [2]string, error) {
	amend := c.scenarioAmender(flags)
	hook := flags.String("hook", "", "the `NAME` of the hook whose code is compared; by default one that differs")
	b := c.secondSideFlags(flags)
	return func(args []string) (sides [2]engine.Scenario, names [2]string, err error) {
		args, err = bothSides(flags, args, b.given() != "")
		if err != nil {
			return sides, names, err
		}
		rewind := c.rewindable()
		for i, arg := range args {
			rewind()
			sides[i], names[i], err = c.side(arg)
			if err == nil {
				rewind()
				sides[i], err = amend(sides[i])
			}
			if err != nil {
				return sides, names, fmt.Errorf("%s: %w", figure.SideNames[i], err)
			}
			if *hook != "" {
				sides[i].Hook = *hook
			}
		}
		names[1] += b.given()
		sides[1], err = b.amend(sides[1])
		return sides, names, err
	}
}

// bothSides returns an argument for each side.
// One serves for both if flags make B differ, or if it is a comparison's link.
func bothSides(flags *flag.FlagSet, args []string, amended bool) ([]string, error) {
	var clash error
	flags.Visit(func(f *flag.Flag) {
		namesBuild := f.Name == "preset" || f.Name == "config" || f.Name == "image"
		ownBuild := slices.ContainsFunc(args, func(arg string) bool { return !isLink(arg) })
		if namesBuild && ownBuild {
			clash = fmt.Errorf("--%s would replace both sides; give each as an argument", f.Name)
		}
	})
	switch {
	case clash != nil:
		return nil, clash
	case len(args) == 2:
		return args, nil
	case len(args) == 1 && amended:
		return []string{args[0], args[0]}, nil
	case len(args) == 1 && view.FirstLink(args[0]) != "":
		return []string{view.FirstLink(args[0]), args[0]}, nil
	}
	return nil, errors.New("give two kernels, A and B, each a preset, a config, an image or a link; " +
		"or give one, and say how B differs with a flag such as --b-cmdline")
}

// rewindable lets standard input be read once for each side. It returns the function that goes back to its start.
func (c *cli) rewindable() (rewind func()) {
	source := c.stdin
	var read bytes.Buffer
	return func() {
		if source != nil {
			c.stdin = io.MultiReader(bytes.NewReader(read.Bytes()), io.TeeReader(source, &read))
		}
	}
}

func isLink(arg string) bool {
	_, missing := os.Stat(arg)
	return missing != nil && (strings.Contains(arg, "=") || strings.Contains(arg, "://"))
}

// side reads one argument, and says what to call it.
func (c *cli) side(arg string) (s engine.Scenario, name string, err error) {
	isPreset := slices.ContainsFunc(engine.Choices().Presets, func(p engine.Choice) bool { return p.Name == arg })
	_, missing := os.Stat(arg)
	looksLikePath := arg == "-" || missing == nil || strings.Contains(arg, "/")
	switch {
	case arg == "":
		return s, "", errors.New("the argument is empty")
	case isLink(arg):
		s, problems := engine.ParseLink(arg)
		if problems != nil {
			return s, "", errors.New("in the link, " + strings.Join(problems, "; "))
		}
		return s, view.Describe(s), nil
	case isPreset:
		return engine.Scenario{Preset: arg}, arg, nil
	case !looksLikePath:
		_, err = engine.Evaluate(engine.Scenario{Preset: arg})
		return s, "", fmt.Errorf("there is no such file, and %w", err)
	}
	s, err = c.sideFile(arg)
	return s, arg, err
}

// sideFile reads a config or a kernel image, whichever the file is.
func (c *cli) sideFile(path string) (s engine.Scenario, err error) {
	r := c.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return s, err
		}
		defer f.Close()
		r = f
	}
	// A pipe can be read only once, so what tells the two apart is kept.
	head, err := io.ReadAll(io.LimitReader(r, engine.ImageHead))
	if err != nil {
		return s, err
	}
	whole := io.MultiReader(bytes.NewReader(head), r)
	if engine.IsImage(head) {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			whole = r // which is then read in parts
		}
		s.Image, err = imageFrom(path, whole)
		return s, err
	}
	data, err := io.ReadAll(io.LimitReader(whole, engine.MaxInput+1))
	if err == nil {
		s.Config, err = configFor(data, true)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// A secondSide is the flags that apply to B alone.
type secondSide struct {
	c       *cli
	flags   *flag.FlagSet
	set     repeated
	defines repeated
}

func (c *cli) secondSideFlags(flags *flag.FlagSet) *secondSide {
	b := &secondSide{c: c, flags: flags}
	flags.String("b-cmdline", "", "B's command line, as `TEXT`")
	flags.String("b-bpf-keys", "", "B's `POLICY` for bpf's keys")
	flags.Var(&b.set, "b-set", "switch a Kconfig symbol in B: `SYMBOL=y`; repeatable")
	flags.Var(&b.defines, "b-define", "add the definitions in a `FILE` to B; repeatable")
	return b
}

// given describes the flags that were given, as an addition to B's name.
func (b *secondSide) given() (words string) {
	b.flags.Visit(func(f *flag.Flag) {
		name, applies := strings.CutPrefix(f.Name, "b-")
		if applies {
			words += " --" + name + " " + f.Value.String()
		}
	})
	return words
}

func (b *secondSide) amend(s engine.Scenario) (engine.Scenario, error) {
	b.flags.Visit(func(f *flag.Flag) {
		switch f.Name {
		case "b-cmdline":
			s.Cmdline = f.Value.String()
		case "b-bpf-keys":
			s.BPFKeys = f.Value.String()
		}
	})
	s.Set = slices.Concat(s.Set, b.set)
	var err error
	s.Define, err = b.c.addDefinitions(s.Define, b.defines)
	return s, err
}
