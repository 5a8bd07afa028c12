package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
)

func noArguments(args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case strings.Contains(args[0], "="):
		const hint = "kernel parameters go after --cmdline, all in one pair of quotes"
		return fmt.Errorf("unexpected argument %q; %s", args[0], hint)
	}
	return fmt.Errorf("unexpected argument %q", args[0])
}

// evaluate runs the scenario on the one hook in args; a link may name it instead.
func evaluate(scenario func() (engine.Scenario, error), args []string, needCode bool) (*engine.Report, error) {
	s, err := scenario()
	if len(args) > 0 {
		s.Hook, err = args[0], errors.Join(err, noArguments(args[1:]))
	}
	if err != nil {
		return nil, err
	} else if s.Hook == "" {
		return nil, errors.New("name a hook, such as file_ioctl; lsmlab hooks lists them")
	}
	r, err := engine.Evaluate(s)
	if err == nil && (r.Hook.Wrapper == "" || needCode && r.Lane().Code == nil) {
		err = errors.New(r.Verdict)
	}
	return &r, err
}

// evaluateBoot is for commands that show no one hook. A link's may be missing from the build that flags chose.
func evaluateBoot(s engine.Scenario) (engine.Report, error) {
	s.Hook = ""
	return engine.Evaluate(s)
}

func setupBoot(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	return func(args []string) error {
		s, err := scenario()
		if err := errors.Join(err, noArguments(args)); err != nil {
			return err
		}
		r, err := evaluateBoot(s)
		if err != nil {
			return err
		}
		return c.print(figure.BootData(&r), figure.OrderSheet(&r))
	}
}

func setupCall(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	return func(args []string) error {
		r, err := evaluate(scenario, args, false)
		if err != nil {
			return err
		}
		return c.print(figure.CallData(r), figure.CallSheet(r))
	}
}
