package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

func setupAsm(c *cli, flags *flag.FlagSet) func([]string) error {
	readScenario := c.scenarioFlags(flags)
	stage := flags.String("stage", "running", "the `STAGE`: compiled, or running")
	syntax := flags.String("syntax", "", "the `SYNTAX`: att or intel")
	all := flags.Bool("all", false, "every security_* function, in place of one hook's")
	scenario := func() (engine.Scenario, error) {
		s, err := readScenario()
		if *syntax != "" {
			s.Syntax = *syntax
		}
		return s, err
	}
	return func(args []string) error {
		if *stage != "running" && *stage != "compiled" {
			return fmt.Errorf("unknown stage %q; choose compiled or running", *stage)
		}
		if *all && len(args) > 0 {
			return errors.New("give a hook or --all, not both")
		}
		if *all {
			s, err := scenario()
			if err != nil {
				return err
			}
			return c.printWrappers(s, *stage)
		}
		r, err := evaluate(scenario, args, false)
		if err != nil {
			return err
		}
		if r.Lane().Listed() == nil {
			return errors.New(r.Verdict)
		}
		s := figure.CodeSheet(r, *stage, r.Lane())
		s.Notes(r.Notes...)
		return c.print(figure.CodeData(r, *stage), s)
	}
}

// A function is one wrapper at one stage. Both fields are in hex.
type function struct {
	Address string `json:"address"`
	Bytes   string `json:"bytes"`
}

// printWrappers prints every function: as bytes under --json, and otherwise as listings.
func (c *cli) printWrappers(s engine.Scenario, stage string) error {
	s.Hook = ""
	r, err := engine.Evaluate(s)
	if err != nil {
		return err
	}
	wrappers, err := engine.Wrappers(s)
	if err != nil {
		return err
	}
	functions := map[string]function{}
	isReal := false
	for _, w := range wrappers {
		f := function{w.Address, w.Running}
		if stage == "compiled" {
			f.Bytes = w.Compiled
		}
		functions[w.Name], isReal = f, w.Real
	}
	if c.json {
		return c.printJSON(map[string]any{
			"functions": functions, "stage": stage, "real": isReal, "mitigations": r.Mitigations,
			"release": r.Kernel.Release, "catalog": r.Kernel.Catalog, "dispatch": r.Dispatch, "assumptions": r.Notes,
		})
	}
	page := sheet.Sheet{Title: words.Plural(len(functions), "function") + ", " + stage + ", from the model"}
	if isReal {
		page.Title = words.Plural(len(functions), "function") + ", " + stage + ", from " + r.Kernel.Version
	}
	for _, w := range wrappers {
		listing := hexDump(functions[w.Name].Bytes)
		if w.Code != nil {
			listing = figure.Listing(w.Name, figure.Stage(w.Code, stage))
		}
		page.Add(sheet.Heading(w.Name+", at "+w.Address), listing)
	}
	if stage == "running" {
		page.Notes("Marked lines were rewritten by the kernel.")
	}
	page.Notes(r.Notes...)
	return c.print(nil, page)
}

// hexDump shows a function that is no hook's own wrapper, such as a part that the compiler split off.
func hexDump(bytes string) sheet.Code {
	const digitsPerLine = 48
	var lines sheet.Code
	for at := 0; at < len(bytes); at += digitsPerLine {
		text := fmt.Sprintf("%+4d  %s", at/2, bytes[at:min(len(bytes), at+digitsPerLine)])
		lines = append(lines, sheet.Line{Text: text})
	}
	return lines
}
