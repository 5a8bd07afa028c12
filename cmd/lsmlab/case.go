package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
)

func setupCase(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	var given repeated
	flags.Var(&given, "param", "set one of the case's parameters, as `NAME=VALUE`; repeatable")
	return func(args []string) error {
		s, err := scenario()
		switch {
		case err != nil:
			return err
		case len(args) > 1 || len(args) == 0 && len(given) > 0:
			return errors.New("give one case; lsmlab case lists them")
		case len(args) == 0:
			return c.caseList(s)
		}
		params := map[string]string{}
		for _, entry := range given {
			name, value, ok := strings.Cut(entry, "=")
			if !ok {
				return fmt.Errorf("--param takes NAME=VALUE, not %q", entry)
			}
			params[name] = value
		}
		r, err := engine.Case(args[0], params, s)
		if err != nil {
			return err
		}
		return c.print(r, figure.CaseSheet(r))
	}
}

func (c *cli) caseList(s engine.Scenario) error {
	var all []engine.CaseReport
	for _, choice := range engine.Cases() {
		r, err := engine.Case(choice.Name, nil, s)
		if err != nil {
			return err
		}
		all = append(all, r)
	}
	return c.print(all, figure.CasesSheet(all))
}
