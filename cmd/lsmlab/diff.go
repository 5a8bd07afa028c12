package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
)

func setupDiff(c *cli, flags *flag.FlagSet) func([]string) error {
	ask := c.questionFlags(flags)
	verbose := flags.Bool("verbose", false, "add the hooks, footprint, operations and code that differ")
	markdown := flags.Bool("markdown", false, "print Markdown, for a bug or a review")
	exitCode := flags.Bool("exit-code", false, "exit 1 if the kernels behave differently")
	site := flags.String("site", "http://127.0.0.1:8080/", "the `URL` where the site is served, for the report's link")
	return func(args []string) error {
		if *markdown && c.json {
			return errors.New("give --json or --markdown, not both")
		}
		question, err := ask(args)
		if err != nil {
			return err
		}
		comparison, err := figure.Compare(question)
		if err != nil {
			return err
		}
		s := comparison.Sheet()
		if !*verbose {
			s = s.Brief()
		}
		if *markdown {
			s.Add(sheet.Link{Title: "Open this in lsmlab", Address: comparison.Address()})
			err = c.write(text.Markdown(s, strings.TrimSuffix(*site, "/")+"/"))
		} else {
			err = c.print(comparison.Data(), s)
		}
		if err == nil && *exitCode && comparison.Diff.Behaviour {
			return errFindings
		}
		return err
	}
}

// firstOfMany is a flag that may be repeated, where the scenario takes only the first.
type firstOfMany struct{ repeated }

func (f *firstOfMany) String() string { return strings.Join(f.repeated[:min(1, len(f.repeated))], "") }

// questionFlags declares the flags that describe two scenarios, their machines and their workload.
// It returns the function that reads them and the arguments.
func (c *cli) questionFlags(flags *flag.FlagSet) func(args []string) (figure.Question, error) {
	amend := c.scenarioAmender(flags)
	var cpus, machines firstOfMany
	flags.Lookup("cpu").Value = &cpus
	flags.Lookup("cpu").Usage += "; repeatable, for a row each"
	flags.Lookup("machine").Value = &machines
	hook := flags.String("hook", "", "the `NAME` of the hook whose code is compared; by default one that differs")
	amendB := c.secondSideFlags(flags)
	counts := c.countsFlags(flags)

	return func(args []string) (q figure.Question, err error) {
		if len(machines.repeated) > 1 {
			return q, errors.New("give one --machine; for more rows repeat --cpu, with names or with calibrate's files")
		}
		args, err = bothSides(flags, args)
		if err != nil {
			return q, err
		}
		rewind := c.rewindable()
		for i := range q.Sides {
			rewind()
			if args == nil {
				q.Builds[i] = "the machine's build"
			} else {
				q.Sides[i], q.Builds[i], err = c.side(args[i])
			}
			if err == nil {
				rewind()
				q.Sides[i], err = amend(q.Sides[i], args != nil)
			}
			if err != nil {
				return q, fmt.Errorf("%s: %w", figure.SideNames[i], err)
			}
			q.Sides[i].Hook = cmp.Or(*hook, q.Sides[i].Hook)
			q.Definitions[i] = inputNames(*flags.Lookup("define").Value.(*repeated))
		}
		err = cmp.Or(amendB(&q), c.addMachines(&q, cpus.repeated))
		if err != nil {
			return q, err
		}
		if machine := machines.String(); machine != "" {
			q.Shared = append(q.Shared, "--machine "+machine)
		}
		m, err := counts()
		if m != nil {
			q.Counts, q.Seconds = m.data, m.seconds
			q.Shared = append(q.Shared, figure.CountsInWords("the counts in "+inputName(m.path), m.seconds))
		}
		return q, err
	}
}

func inputNames(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, inputName(path))
	}
	return names
}

// addMachines gives each --cpu a row. Both sides are already on the first.
func (c *cli) addMachines(q *figure.Question, cpus []string) error {
	if len(cpus) < 2 {
		return nil
	}
	q.Machines = []engine.Scenario{q.Sides[1]}
	for _, name := range cpus[1:] {
		if name == "" {
			return errors.New("--cpu is empty")
		}
		machine := q.Sides[1]
		err := c.setCPU(&machine, name)
		if err != nil {
			return err
		}
		q.Machines = append(q.Machines, machine)
	}
	return nil
}

// bothSides returns an argument for each side. One serves for both if flags make B differ, or if it is a
// comparison's link. It returns none if --machine gives the build.
func bothSides(flags *flag.FlagSet, args []string) ([]string, error) {
	var clash error
	amended := false
	flags.Visit(func(f *flag.Flag) {
		amended = amended || strings.HasPrefix(f.Name, "b-")
		namesBuild := f.Name == "preset" || f.Name == "config" || f.Name == "image"
		ownBuild := args == nil || slices.ContainsFunc(args, func(arg string) bool { return !isLink(arg) })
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
	case len(args) == 0 && amended && isGiven(flags, "machine"):
		return nil, nil
	}
	return nil, errors.New("give two kernels, A and B, each a preset, a config, an image or a link; " +
		"or give one, and say how B differs with a flag such as --b-cmdline")
}

// secondSideFlags declares the flags that apply to B alone, and returns the function that applies them.
func (c *cli) secondSideFlags(flags *flag.FlagSet) func(*figure.Question) error {
	var set, defines, do repeated
	line := flags.String("b-cmdline", "", "B's command line, as `TEXT`")
	keys := flags.String("b-bpf-keys", "", "B's `POLICY` for bpf's keys")
	flags.Var(&set, "b-set", "switch a Kconfig symbol in B: `SYMBOL=y`; repeatable")
	flags.Var(&defines, "b-define", "add the definitions in a `FILE` to B; repeatable")
	flags.Var(&do, "b-do", "an `ACTION` in B alone, after those of --do; repeatable")
	return func(q *figure.Question) (err error) {
		b := &q.Sides[1]
		if isGiven(flags, "b-cmdline") {
			b.Cmdline = *line
		}
		if isGiven(flags, "b-bpf-keys") {
			b.BPFKeys = *keys
		}
		b.Set = slices.Concat(b.Set, set)
		b.Do = slices.Concat(b.Do, do)
		b.Define, err = c.addDefinitions(b.Define, defines)
		q.Definitions[1] = append(q.Definitions[1], inputNames(defines)...)
		return err
	}
}
