package main

import (
	"cmp"
	"errors"
	"flag"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

func setupCost(c *cli, flags *flag.FlagSet) func([]string) error {
	scenario := c.scenarioFlags(flags)
	workload := flags.String("workload", "", "price the operation of this `NAME` instead of a hook; all lists them")
	ns := flags.Float64("ns", 0, "the operation's whole `TIME` in nanoseconds, for dispatch's share of it")
	counts := c.countsFlags(flags)
	perf := flags.String("perf", "", "explain a `FILE` of what perf report or perf top printed, or -")
	return func(args []string) error {
		measured, err := counts()
		if err != nil {
			return err
		}
		if isGiven(flags, "perf") {
			if len(args) > 0 || *workload != "" || *ns != 0 || measured != nil {
				return errors.New("--perf explains a whole profile, so it takes no hook, --workload, --ns or --counts")
			}
			return c.explainPerf(scenario, *perf)
		}
		if measured != nil {
			if len(args) > 0 || *workload != "" || *ns != 0 {
				return errors.New("--counts prices a whole workload, so it takes no hook, --workload or --ns")
			}
			return c.priceCounts(scenario, measured)
		}
		if *workload == "" && *ns != 0 {
			return errors.New("--ns is an operation's time, so it needs --workload")
		}
		if *workload == "" {
			r, err := evaluate(scenario, args, true)
			if err != nil {
				return err
			}
			s := inSetting(figure.CostSheet(r), r)
			s.Notes(r.Notes...)
			return c.print(figure.CostData(r), s)
		}
		if len(args) > 0 {
			return errors.New("give a hook or --workload, not both")
		}
		s, err := scenario()
		if err := cmp.Or(err, figure.CheckTime(*ns)); err != nil {
			return err
		}
		return c.workload(s, *workload, *ns)
	}
}

func (c *cli) workload(s engine.Scenario, name string, ns float64) error {
	names := []string{name}
	if name == "all" {
		names = nil
	}
	all, err1 := engine.Workloads(s, names...)
	r, err2 := evaluateBoot(s)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	if name == "all" {
		return c.print(all, inSetting(figure.WorkloadsSheet(&r, all), &r))
	}
	if err := figure.CheckShare(&r, all[0], ns); err != nil {
		return err
	}
	return c.print(figure.WorkloadData(&r, all[0], ns), inSetting(figure.WorkloadSheet(&r, all[0], ns), &r))
}

// inSetting heads a sheet with the kernel and the machine that it is for.
func inSetting(s sheet.Sheet, r *engine.Report) sheet.Sheet {
	s.Setting = view.Setting(r, view.TheHook)
	return s
}
