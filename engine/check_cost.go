package engine

import (
	"math"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/workload"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// onMachineOf returns the scenario on the machine that the input shows, unless it names a CPU
// of its own, and says where its CPU comes from.
func (s Scenario) onMachineOf(f *paste.Facts) (_ Scenario, from string) {
	if s.CPU != "" || s.Profile != nil || s.Machine != "" {
		return s, CPUGiven
	}
	running := ""
	if f.Running != nil {
		running = f.Running.Text
	}
	m, err := f.Machine.Machine(running)
	if err != nil {
		return s, CPUUnknown
	}
	s.Machine = m.String()
	if m.Nearest {
		return s, CPUGuessed
	}
	return s, CPUGiven
}

// changeCost prices every operation before and after a change. It is nil where cycles are not modelled.
func changeCost(from *Scenario, c *Change, cpuFrom string) *ChangeCost {
	if from == nil || c.Scenario == nil || len(c.Gained)+len(c.Lost) == 0 {
		return nil
	}
	before, err := bootPriced(*from)
	if err != nil {
		return nil
	}
	after, err := bootPriced(*c.Scenario)
	if err != nil {
		return nil
	}
	operations := workload.All(before.Catalog)
	if cpuFrom != CPUUnknown {
		return priceChange(before, after, before.profile, operations, cpuFrom)
	}

	var all []*ChangeCost
	for _, cpu := range cost.Profiles {
		priced := priceChange(before, after, cpu, operations, cpuFrom)
		if priced == nil {
			return nil
		}
		all = append(all, priced)
	}
	span := extreme(all, func(a, b float64) bool { return a > b })
	span.Cheapest = extreme(all, func(a, b float64) bool { return a < b })
	return span
}

// extreme returns one end of a span: for each operation, the change whose size beats those on the other CPUs.
// It bears the name of the CPU that does so for the last, which calls the most hooks.
func extreme(all []*ChangeCost, beats func(a, b float64) bool) *ChangeCost {
	end := *all[0]
	end.Workloads = slices.Clone(end.Workloads)
	for _, c := range all {
		for i, w := range c.Workloads {
			if !beats(math.Abs(w.Cycles), math.Abs(end.Workloads[i].Cycles)) {
				continue
			}
			end.Workloads[i] = w
			if i == len(c.Workloads)-1 {
				end.CPU, end.Title, end.GHz = c.CPU, c.Title, c.GHz
			}
		}
	}
	return &end
}

func priceChange(before, after *kernel, cpu *cost.Profile, operations []workload.Operation, from string) *ChangeCost {
	old, err := before.totals(cpu, operations)
	if err != nil {
		return nil
	}
	changed, err := after.totals(cpu, operations)
	if err != nil {
		return nil
	}
	c := &ChangeCost{CPU: cpu.Name, Title: cpu.Title, GHz: cpu.GHz, CPUFrom: from, Dispatch: before.scenario.Dispatch}
	for i, op := range operations {
		w := WorkloadCost{Name: op.Name, Before: Estimate(old[i]), After: Estimate(changed[i])}
		w.Cycles = w.After.Cycles - w.Before.Cycles
		w.Nanoseconds = w.Cycles / cpu.GHz
		c.Workloads = append(c.Workloads, w)
	}
	return c
}

// totals gives the totals of [Workloads] on one CPU, for the kernel's own design alone.
func (k *kernel) totals(cpu *cost.Profile, operations []workload.Operation) ([]cost.Estimate, error) {
	m, t := k.meter(), k.table()
	m.Profile, m.Mitigations = cpu, mitigation.Select(cpu.CPU, k.Config, k.Release, k.line)
	prices := map[string]cost.Estimate{}
	totals := make([]cost.Estimate, len(operations))
	for i, op := range operations {
		for _, f := range op.Fires {
			if !m.Built(f.Hook) {
				continue
			}
			price, isPriced := prices[f.Hook]
			if !isPriced {
				h, err := t.Hook(f.Hook)
				if err == nil {
					price, err = m.Price(t.Holding(h), h)
				}
				if err != nil {
					return nil, err
				}
				prices[f.Hook] = price
			}
			totals[i] = totals[i].Plus(f.Count, price)
		}
	}
	return totals, nil
}
