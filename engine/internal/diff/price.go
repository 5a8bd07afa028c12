package diff

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/counts"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// Work is one workload, with the hooks that it fires in each kernel. The two sides' uses are parallel.
type Work struct {
	Name  string
	Sides [2]counts.Uses
}

// A Pricer runs one kernel's hooks on many machines. Those that get the same thunks run the same code.
type Pricer struct {
	meter  meter.Meter
	table  *dispatch.Table
	build  *build.Build
	line   cmdline.Line
	events map[call]cost.Counts
}

type call struct {
	hook     string
	indirect mitigation.Indirect
	returns  mitigation.Return
}

// NewPricer takes a booted kernel, and the table of the design that it has.
func NewPricer(m meter.Meter, t *dispatch.Table, b *build.Build, line cmdline.Line) *Pricer {
	return &Pricer{m, t, b, line, map[call]cost.Counts{}}
}

// count returns the events of one call of a hook. A hook that is not built is not called.
func (p *Pricer) count(hook string, thunks mitigation.Selection) (events cost.Counts, err error) {
	i, exists := p.build.Catalog.Index(hook)
	if !exists || !p.table.Hooks[i].Built {
		return events, nil
	}
	key := call{hook, thunks.Indirect, thunks.Return}
	events, seen := p.events[key]
	if !seen {
		m := p.meter
		m.Mitigations = thunks
		events, err = m.Count(p.table, &p.table.Hooks[i])
		p.events[key] = events
	}
	return events, err
}

// A Machine is both kernels, each on a CPU. That is usually the same one.
type Machine struct {
	CPUs        [2]*cost.Profile
	Mitigations [2]mitigation.Selection
	Err         error // the first that pricing met

	pricers [2]*Pricer
}

// On boots each kernel on its CPU.
func On(pricers [2]*Pricer, cpus [2]*cost.Profile) *Machine {
	m := &Machine{CPUs: cpus, pricers: pricers}
	for side, p := range pricers {
		m.Mitigations[side] = mitigation.Select(cpus[side].CPU, p.build.Config, p.build.Release, p.line)
	}
	return m
}

// Price returns the work's cost in each kernel, and the change from the first to the second.
// The change has the weakest basis of the three.
func (m *Machine) Price(w Work) (sides [2]cost.Estimate, change cost.Estimate) {
	for i, use := range w.Sides[0] {
		other := w.Sides[1][i]
		var was, now, changes []cost.Estimate
		for way := range max(len(use.Ways), len(other.Ways)) {
			a, b := m.events(0, use, way), m.events(1, other, way)
			was = append(was, m.CPUs[0].Estimate(a))
			now = append(now, m.CPUs[1].Estimate(b))
			changes = append(changes, m.change(a, b))
		}
		sides[0] = sides[0].Plus(1, use.Span(was))
		sides[1] = sides[1].Plus(1, use.Span(now))
		change = change.Plus(1, use.Span(changes))
	}
	change.Basis = cost.Weaker(change.Basis, cost.Weaker(sides[0].Basis, sides[1].Basis))
	return sides, change
}

// events returns those of one way to make a call. A kernel that lacks a counted hook has no way.
func (m *Machine) events(side int, use counts.Use, way int) (sum cost.Counts) {
	if way >= len(use.Ways) {
		return sum
	}
	for _, hook := range use.Ways[way] {
		events, err := m.pricers[side].count(hook, m.Mitigations[side])
		m.Err = cmp.Or(m.Err, err)
		for e, n := range events {
			sum[e] += n
		}
	}
	return sum
}

// change prices b less a. On one CPU the events that both have cancel, and so do the errors in their prices.
func (m *Machine) change(a, b cost.Counts) cost.Estimate {
	if m.CPUs[0] == m.CPUs[1] {
		for e := range a {
			common := min(a[e], b[e])
			a[e] -= common
			b[e] -= common
		}
	}
	gone, added := m.CPUs[0].Estimate(a), m.CPUs[1].Estimate(b)
	return cost.Estimate{
		Cycles: added.Cycles - gone.Cycles,
		Low:    added.Low - gone.High,
		High:   added.High - gone.Low,
		Basis:  cost.Weaker(gone.Basis, added.Basis),
	}
}
