package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// isGiven tells an empty value, as an unset shell variable leaves, from a flag that was left out.
func isGiven(flags *flag.FlagSet, name string) (given bool) {
	flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// A measurement is what a tool counted, and for how long.
type measurement struct {
	path    string
	data    []byte
	seconds float64 // 0 if not given
}

// countsFlags declares --counts and --seconds. The function that it returns reads them, and gives nil without --counts.
func (c *cli) countsFlags(flags *flag.FlagSet) func() (*measurement, error) {
	path := flags.String("counts", "", "price a `FILE` of what strace -c, perf trace -s or bpftrace counted, or -")
	seconds := flags.Float64("seconds", 0, "how many `SECONDS` the counts cover, for dispatch's share of one core")
	return func() (*measurement, error) {
		switch {
		case isGiven(flags, "seconds") && !isGiven(flags, "counts"):
			return nil, errors.New("--seconds is the time that some counts cover, so it needs --counts")
		case isGiven(flags, "seconds") && *seconds == 0:
			return nil, errors.New("--seconds must be more than 0")
		case !isGiven(flags, "counts"):
			return nil, nil
		}
		err := figure.CheckSeconds(*seconds)
		if err != nil {
			return nil, err
		}
		data, err := c.read(*path)
		if err != nil {
			const how = "to make counts, run strace -cf -o FILE COMMAND, or "
			return nil, fmt.Errorf("%w; %s", err, how+engine.CountCommand)
		}
		return &measurement{*path, data, *seconds}, nil
	}
}

func (c *cli) priceCounts(scenario func() (engine.Scenario, error), m *measurement) error {
	s, err := scenario()
	if err != nil {
		return err
	}
	r, err := evaluateBoot(s)
	if err != nil {
		return err
	}
	priced, err := engine.PriceCounts(s, m.data)
	if err != nil {
		return err
	}
	out := inSetting(figure.CountsSheet(&r, priced, m.seconds), &r)
	if !priced.OfHooks {
		out.Add(sheet.Para("To count the hooks themselves, which is more exact:"))
		out.Add(figure.CountCommand)
	}
	return c.print(figure.CountsData(&r, priced, m.seconds), out)
}

func (c *cli) explainPerf(scenario func() (engine.Scenario, error), path string) error {
	s, err := scenario()
	if err != nil {
		return err
	}
	data, err := c.read(path)
	if err != nil {
		return fmt.Errorf("%w; to make a report, run %s", err, engine.PerfCommand)
	}
	profile, err := engine.ReadPerf(s, data)
	if err != nil {
		return err
	}
	return c.print(profile, figure.PerfSheet(profile))
}
