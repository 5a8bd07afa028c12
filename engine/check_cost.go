package engine

import (
	"math"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/counts"
	"github.com/lsmlab/lsmlab/engine/internal/cost/workload"
	"github.com/lsmlab/lsmlab/engine/internal/diff"
)

// onMachineOf returns the scenario on the machine that the input shows, unless it names a CPU
// of its own, and says where its CPU comes from.
func (s Scenario) onMachineOf(f *paste.Facts) (_ Scenario, from string) {
	if s.CPU != "" || s.Profile != nil || s.Machine != "" {
		return s, CPUGiven
	}
	m, err := machineIn(f)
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
	pricers := [2]*diff.Pricer{before.pricer(), after.pricer()}
	operations := workload.All(before.Catalog)
	cpus := []*cost.Profile{before.profile}
	if cpuFrom == CPUUnknown {
		cpus = cost.Profiles
	}
	var all []*ChangeCost
	for _, cpu := range cpus {
		priced := &ChangeCost{CPU: cpu.Name, Title: cpu.Title, GHz: cpu.GHz, CPUFrom: cpuFrom}
		priced.Dispatch = before.scenario.Dispatch
		m := diff.On(pricers, [2]*cost.Profile{cpu, cpu})
		for _, op := range operations {
			sides, _ := m.Price(diff.Work{Sides: [2]counts.Uses{usesOf(op), usesOf(op)}})
			cycles := cost.Round(sides[1].Cycles - sides[0].Cycles)
			change := WorkloadCost{op.Name, Estimate(sides[0]), Estimate(sides[1]), cycles, cycles / cpu.GHz}
			priced.Workloads = append(priced.Workloads, change)
		}
		if m.Err != nil {
			return nil
		}
		all = append(all, priced)
	}
	if cpuFrom != CPUUnknown {
		return all[0]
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
