package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A measurement is what a tool counted, and for how long.
type measurement struct {
	data    []byte
	seconds float64 // 0 if not given
}

// countsFlags declares --counts and --seconds. The function that it returns reads them, and gives nil without --counts.
func (c *cli) countsFlags(flags *flag.FlagSet) func() (*measurement, error) {
	path := flags.String("counts", "", "price a `FILE` of what strace -c, perf trace -s or bpftrace counted, or -")
	seconds := flags.Float64("seconds", 0, "how many `SECONDS` the counts cover, for dispatch's share of one core")
	return func() (*measurement, error) {
		given := map[string]bool{}
		flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
		switch {
		case given["seconds"] && !given["counts"]:
			return nil, errors.New("--seconds is the time that some counts cover, so it needs --counts")
		case given["seconds"] && *seconds == 0:
			return nil, errors.New("--seconds must be more than 0")
		case !given["counts"]:
			return nil, nil
		}
		err := figure.CheckSeconds(*seconds)
		if err != nil {
			return nil, err
		}
		data, err := c.read(*path)
		if err != nil {
			const how = "to make counts, run strace -cf -o FILE COMMAND, or "
			return nil, fmt.Errorf("%w; %s", err, how+engine.CountCommand())
		}
		return &measurement{data, *seconds}, nil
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
	out := figure.CountsSheet(&r, priced, m.seconds)
	out.Notes(r.Notes...)
	if !priced.OfHooks {
		out.Add(sheet.Para("To count the hooks themselves, which is more exact:"))
		out.Add(sheet.Code{{Text: engine.CountCommand()}})
	}
	return c.print(figure.CountsData(&r, priced, m.seconds), out)
}

// compareCounts gives nil without --counts.
func compareCounts(
	counts func() (*measurement, error), d *engine.Difference, sides [2]engine.Scenario,
) (*figure.CountsChange, error) {
	m, err := counts()
	if m == nil {
		return nil, err
	}
	return figure.CompareCounts(d, sides, m.data, m.seconds)
}
