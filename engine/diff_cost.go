package engine

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/counts"
	"github.com/lsmlab/lsmlab/engine/internal/cost/workload"
	"github.com/lsmlab/lsmlab/engine/internal/diff"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/reference"
)

// Differs reports whether any operation's cost changes on the machine.
func (c CPUChange) Differs() bool {
	return slices.ContainsFunc(c.Operations, func(op CostChange) bool { return op.Cycles != 0 || op.Nanoseconds != 0 })
}

// countsName is the name of a workload that the user counted.
const countsName = "counts"

// costs counts the calls of every operation in both kernels, and prices them on every machine.
func (c *comparison) costs(machines []Scenario, data []byte) error {
	work := c.operations()
	c.Untraced = c.untraced()
	if data != nil {
		counted, err := c.counted(data)
		if err != nil {
			return err
		}
		work = append(work, counted)
	}
	for side, k := range c.alike {
		c.Sides[side].Calls = map[string]Calls{}
		for _, w := range work {
			c.Sides[side].Calls[w.Name] = k.calls(w.Sides[side])
		}
	}

	c.Costs = []CPUChange{}
	for side, k := range c.alike {
		if k.noCode != nil {
			c.note("There are no cycles, since " + sideNames[side] + " is not for x86-64.")
			return nil
		}
	}
	pricers := [2]*diff.Pricer{c.alike[0].pricer(), c.alike[1].pricer()}
	chosen, err := c.chosen(machines)
	if err != nil {
		return err
	}
	all := slices.Clone(chosen)
	for _, p := range cost.Profiles {
		if both := [2]*cost.Profile{p, p}; !slices.Contains(chosen, both) {
			all = append(all, both)
		}
	}
	for i, cpus := range all {
		change, err := c.priceOn(diff.On(pricers, cpus), work, i < len(chosen))
		if err != nil {
			return err
		}
		c.Costs = append(c.Costs, change)
	}
	return nil
}

func (k *kernel) pricer() *diff.Pricer {
	return diff.NewPricer(k.meter(), k.table(), k.Build, k.line)
}

func (c *comparison) operations() (all []diff.Work) {
	a, b := workload.All(c.kernels[0].Catalog), workload.All(c.kernels[1].Catalog)
	for i := range a {
		all = append(all, diff.Work{Name: a[i].Name, Sides: [2]counts.Uses{usesOf(a[i]), usesOf(b[i])}})
	}
	return all
}

func usesOf(op workload.Operation) counts.Uses {
	var hooks []string
	for _, fire := range op.Fires {
		hooks = append(hooks, slices.Repeat([]string{fire.Hook}, fire.Count)...)
	}
	return counts.Once(op.Name, hooks...)
}

// untraced lists the hooks that change and that the traced kernels lack: a newer release's, a vendor's or the user's.
func (c *comparison) untraced() []string {
	ownRecalled := slices.DeleteFunc(diff.Common(c.tables[0], c.tables[1], diff.Recalled), catalog.Defines)
	changed := slices.Concat(c.HooksAdded, c.HooksRemoved, ownRecalled)
	slices.Sort(changed)
	isTraced := func(hook string) bool {
		_, inOlder := reference.NameIn(catalog.Named(reference.OlderTrace), hook)
		_, inNewer := reference.NameIn(catalog.Named(reference.NewerTrace), hook)
		return inOlder || inNewer
	}
	return append([]string{}, slices.DeleteFunc(changed, isTraced)...)
}

// counted reads the user's workload, and says what of it is unknown.
func (c *comparison) counted(data []byte) (diff.Work, error) {
	summary, err := readCounts(data)
	if err != nil {
		return diff.Work{}, err
	}
	a, b := summary.Uses(c.kernels[0].Catalog), summary.Uses(c.kernels[1].Catalog)
	for i := range a {
		if len(a[i].Ways)+len(b[i].Ways) == 0 {
			c.Unpriced = append(c.Unpriced, a[i].Name)
		}
	}
	if summary.Gap != "" {
		c.note(string(summary.Gap))
	}
	if summary.OfHooks {
		// The kernel that was measured cannot have counted a hook that it lacks.
		oneSided := slices.DeleteFunc(slices.Concat(c.HooksAdded, c.HooksRemoved), c.isRenamed)
		c.Untraced = diff.Only(oneSided, slices.Concat(a, b).Hooks())
		slices.Sort(c.Untraced)
	}
	return diff.Work{Name: countsName, Sides: [2]counts.Uses{a, b}}, nil
}

// isRenamed reports whether both kernels have a hook, though under other names.
func (c *comparison) isRenamed(hook string) bool {
	was, inA := reference.NameIn(c.kernels[0].Catalog, hook)
	now, inB := reference.NameIn(c.kernels[1].Catalog, hook)
	return inA && inB && was != now
}

// chosen returns each side's prices on each machine that was named, or else on its own.
func (c *comparison) chosen(machines []Scenario) (all [][2]*cost.Profile, err error) {
	if len(machines) == 0 {
		a, b := c.kernels[0].profile, c.kernels[1].profile
		if *a == *b {
			b = a
		}
		return [][2]*cost.Profile{{a, b}}, nil
	}
	for _, machine := range machines {
		p, err := machine.profile()
		if err != nil {
			return nil, err
		}
		if both := [2]*cost.Profile{p, p}; !slices.Contains(all, both) {
			all = append(all, both)
		}
	}
	return all, nil
}

func (c *comparison) priceOn(m *diff.Machine, work []diff.Work, isChosen bool) (CPUChange, error) {
	a, b := m.CPUs[0], m.CPUs[1]
	change := CPUChange{CPU: "own", Title: a.Title, Chosen: isChosen}
	change.Mitigations = [2]string{m.Mitigations[0].String(), m.Mitigations[1].String()}
	if a == b && slices.Contains(cost.Profiles, a) {
		change.CPU = a.Name
	}
	if a.Title != b.Title {
		change.Title += " for A and " + b.Title + " for B"
	}
	price := func(w diff.Work) CostChange {
		sides, delta := m.Price(w)
		time := cost.Round(sides[1].Cycles/b.GHz - sides[0].Cycles/a.GHz)
		return CostChange{w.Name, [2]Estimate{Estimate(sides[0]), Estimate(sides[1])}, Estimate(delta), time}
	}
	for _, w := range work {
		if w.Name == countsName {
			change.Counts = new(price(w))
		} else {
			change.Operations = append(change.Operations, price(w))
		}
	}
	if isChosen {
		for _, hook := range c.Untraced {
			once := counts.Once(hook, hook)
			change.Untraced = append(change.Untraced, price(diff.Work{Name: hook, Sides: [2]counts.Uses{once, once}}))
		}
	}
	return change, m.Err
}
