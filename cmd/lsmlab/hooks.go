package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/reference"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// fewHooks is how many hooks may be described in full.
const fewHooks = 2

// A listedHook is one element of the JSON. A hook that the kernel lacks has no cost, and nor has any on arm64.
type listedHook struct {
	Name string `json:"name"`
	*engine.HookCost
	Modules     []string `json:"modules,omitzero"`
	Built       bool     `json:"built"`
	Fires       string   `json:"fires"`
	SystemCalls []string `json:"system_calls"`
	Attach      string   `json:"attach"`
	Sleepable   bool     `json:"sleepable"`
	Page        string   `json:"page"`
}

func setupHooks(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	sort := flags.String("sort", figure.Sorts[0], "the `ORDER`: "+strings.Join(figure.Sorts, ", "))
	return func(args []string) error {
		if !slices.Contains(figure.Sorts, *sort) {
			return fmt.Errorf("unknown order %q; choose from %s", *sort, strings.Join(figure.Sorts, ", "))
		}
		s, err := scenario()
		if err != nil {
			return err
		}
		r, err := evaluateBoot(s)
		if err != nil {
			return err
		}
		book, err := reference.Compile()
		if err != nil {
			return err
		}
		search := figure.FindHooks(&r, strings.Join(args, " "), *sort)
		listed := listHooks(book, search, r.Kernel.Catalog)
		out := figure.HooksSheet(&r, search)
		if len(listed) <= fewHooks {
			for _, h := range listed {
				out.Add(describe(book.Hook(h.Name), r.Kernel.Catalog)...)
			}
		}
		if 0 < len(listed) && len(listed) <= fewHooks {
			out.Add(sheet.Para(reference.Authorship))
		}
		return c.print(listed, out)
	}
}

func listHooks(book *reference.Book, search figure.HookSearch, catalog string) []listedHook {
	listed := []listedHook{}
	for _, cost := range search.Found {
		row := listedHook{Name: cost.Name, Modules: append([]string{}, cost.Modules...), Built: true}
		if search.Unpriced == nil {
			row.HookCost = &cost
		}
		listed = append(listed, row)
	}
	if len(listed) == 0 {
		for _, name := range search.Elsewhere {
			listed = append(listed, listedHook{Name: name})
		}
	}
	for i := range listed {
		row := &listed[i]
		row.SystemCalls = []string{}
		h := book.Hook(row.Name)
		if h == nil { // the user's own
			continue
		}
		in := h.Nearest(catalog)
		row.Fires, row.Page = h.Fires, "/"+h.Path()
		row.Attach, row.Sleepable = in.Attach, in.Sleepable
		row.SystemCalls = append(row.SystemCalls, h.SystemCalls()...)
	}
	return listed
}

func describe(h *reference.Hook, catalog string) []sheet.Block {
	if h == nil {
		return nil
	}
	calls := "None of the traced system calls reached it."
	if len(h.Calls) > 0 {
		calls = "Traced system calls that reach it: " + strings.Join(h.SystemCalls(), ", ") + "."
	}
	return []sheet.Block{
		sheet.Heading(h.Name),
		sheet.Para(h.Fires + " " + calls),
		sheet.Para(reference.BPF(h.Nearest(catalog))),
		sheet.Para(h.Presence() + " Its page on the site is /" + h.Path() + "."),
	}
}
