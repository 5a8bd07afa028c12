package main

import (
	"flag"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
)

func setupFootprint(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	all := flags.Bool("all", false, "list every hook")
	return func(args []string) error {
		s, err := scenario()
		if err != nil {
			return err
		}
		if len(args) > 0 {
			s.Hook = args[0]
			err = noArguments(args[1:])
			if err != nil {
				return err
			}
		}
		r, err := engine.Evaluate(s)
		if err != nil {
			return err
		}
		sizes, err := engine.Footprint(s)
		if err != nil {
			return err
		}
		if *all {
			return c.print(sizes, figure.HookSizesSheet(&r, sizes))
		}
		return c.print(sizes, figure.FootprintSheet(&r, sizes))
	}
}
