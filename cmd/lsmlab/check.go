package main

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/answer"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
)

// names is a flag that takes names, repeated or separated by commas.
type names []string

func (n *names) String() string { return strings.Join(*n, ",") }

func (n *names) Set(s string) error {
	*n = append(*n, strings.Split(s, ",")...)
	return nil
}

func setupCheck(c *cli, flags *flag.FlagSet) func([]string) error {
	var req engine.CheckRequest
	scenario := c.scenarioFlags(flags)
	list := func(into *[]string, name, usage string) { flags.Var((*names)(into), name, usage+"; repeatable") }
	list(&req.Add, "add", "give the line that starts this `LSM`, or a program such as tetragon, and loses no other")
	list(&req.Remove, "remove", "give the line that stops this `LSM`, with none taking its place")
	list(&req.Require, "require", "exit 1 unless this `LSM` or program is sure to work")
	list(&req.Forbid, "forbid", "exit 1 unless this `LSM` is sure not to be active")
	list(&req.FailOn, "fail-on", "exit 1 on findings with this `SEVERITY|CODE` too")
	list(&req.Readings, "reading", "take the reading of this `ID`; applies confirms every candidate")
	flags.StringVar(&req.Steps, "steps", "", "give the steps for this `SYSTEM`, such as grub; by default the input's")
	each := flags.Bool("each", false, "each file, or each host in a stream, is a machine; folders are searched")
	var form answerForm
	flags.BoolVar(&form.verbose, "verbose", false, "add the notes, each module's fate, the costs and the sources")
	flags.BoolVar(&form.markdown, "markdown", false, "print an answer for an issue thread")
	flags.BoolVar(&form.csv, "csv", false, "with --each, print a row for each machine")
	collect := flags.Bool("collect", false, "print a command that gathers the facts on another machine")

	return func(paths []string) (err error) {
		switch {
		case *collect:
			return c.write(engine.CollectCommand() + "\n")
		case form.markdown && c.json, form.csv && (form.markdown || c.json):
			return errors.New("give only one of --json, --markdown and --csv")
		case form.csv && !*each:
			return errors.New("--csv needs --each")
		case *each && slices.ContainsFunc(req.Readings, isOneMachines):
			return errors.New("with --each, the reading can only be applies or ignored; the others are of one machine")
		}
		req.Scenario, err = scenario()
		if err != nil {
			return err
		}
		if flags.Lookup("link").Value.String() != "" && !namesBuild(req.Scenario) {
			return errors.New("the link names no build; add --preset, --config or --image")
		}
		if *each {
			return c.answerFleet(req, paths, form)
		}
		return c.answerOne(req, paths, form)
	}
}

func isOneMachines(reading string) bool { return reading != "applies" && reading != "ignored" }

// An answerForm is how an answer is to be printed, if not as JSON.
type answerForm struct{ verbose, markdown, csv bool }

func (c *cli) answerOne(req engine.CheckRequest, paths []string, form answerForm) (err error) {
	req.Inputs, err = c.inputs(paths, &req.Scenario)
	if err != nil {
		return err
	}
	d, err := engine.Check(req)
	if err != nil {
		return err
	}
	err = c.printAnswer(d, answer.InTerminal.Machine(d), form)
	if err == nil && d.Failed() {
		return errFindings
	}
	return err
}

func (c *cli) answerFleet(req engine.CheckRequest, paths []string, form answerForm) error {
	fleet, err := c.checkEach(req, paths)
	if err != nil {
		return err
	}
	if form.csv {
		err = c.write(answer.CSV(fleet))
	} else {
		err = c.printAnswer(fleet, answer.InTerminal.Fleet(fleet), form)
	}
	if err == nil && fleet.Failed() {
		return errFindings
	}
	return err
}

func (c *cli) printAnswer(data any, s sheet.Sheet, form answerForm) error {
	if form.markdown { // which has folds of its own
		return c.write(text.Markdown(s, ""))
	}
	if !form.verbose {
		s = s.Brief()
		s.Notes("For the details, add --verbose.")
	}
	return c.print(data, s)
}

func namesBuild(s engine.Scenario) bool { return s.Preset != "" || s.Config != "" || s.Image != nil }

// inputs reads the named files or, if neither they nor the flags name a build or a machine, the running one.
// A kernel image among the files becomes the scenario's build.
func (c *cli) inputs(paths []string, s *engine.Scenario) ([]engine.Input, error) {
	if len(paths) == 0 && !namesBuild(*s) && s.Machine == "" {
		return thisMachine(os.DirFS("/"))
	}
	var inputs []engine.Input
	size := 0
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			return nil, errors.New(path + " is a folder; to check each file in it as a machine, add --each")
		}
		data, image, err := c.readEither(path)
		switch {
		case err != nil:
			return nil, err
		case image != nil && s.Image != nil:
			return nil, errors.New("give one kernel image at a time")
		case image != nil:
			s.Image = image
			continue
		}
		name := path
		if path == "-" {
			name = "stdin"
		}
		inputs = append(inputs, engine.Input{Name: name, Data: data})
		size += len(data)
		if size > engine.MaxInput {
			break // enough for the engine to refuse
		}
	}
	return inputs, nil
}
