package counts

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/reference"
)

// A Use is a count, with the hooks that it stands for.
type Use struct {
	Count
	As string // the traced call whose hooks are taken, if that has another name

	// Ways has the hooks that one call fires, for each thing that it was traced on. It is empty if none is known.
	Ways [][]string
}

// Uses are a whole workload.
type Uses []Use

// Once is the workload of a single call that fires the given hooks.
func Once(name string, hooks ...string) Uses {
	return Uses{{Count: Count{name, 1}, Ways: [][]string{hooks}}}
}

// Hooks lists those that the workload may fire, in order of name.
func (uses Uses) Hooks() []string {
	var hooks []string
	for _, use := range uses {
		hooks = append(hooks, slices.Concat(use.Ways...)...)
	}
	slices.Sort(hooks)
	return slices.Compact(hooks)
}

// Total sums something over every hook that is fired, given how much of it one call of a hook has.
func (uses Uses) Total(of func(hook string) cost.Estimate) (total cost.Estimate) {
	for _, use := range uses {
		ways := make([]cost.Estimate, len(use.Ways))
		for i, hooks := range use.Ways {
			for _, hook := range hooks {
				ways[i] = ways[i].Plus(1, of(hook))
			}
		}
		total = total.Plus(1, use.Span(ways))
	}
	return total
}

// Span estimates all the calls from an estimate for each way. The counts do not say which way was taken,
// so it takes their mean, with a range that holds them all.
func (c Count) Span(ways []cost.Estimate) cost.Estimate {
	if len(ways) == 0 {
		return cost.Estimate{}
	}
	span := cost.Estimate{Low: ways[0].Low, High: ways[0].High}
	for _, e := range ways {
		span.Cycles += e.Cycles / float64(len(ways))
		span.Low = min(span.Low, e.Low)
		span.High = max(span.High, e.High)
		span.Basis = cost.Weaker(span.Basis, e.Basis)
	}
	times := float64(c.Times)
	span.Cycles, span.Low, span.High = times*span.Cycles, times*span.Low, times*span.High
	return span.Rounded()
}

// newThread is assumed, as only a fork was traced. A thread shares the memory and credentials that a fork copies.
var newThread = []string{"task_alloc"}

// Uses gives each count its hooks, under the catalog's names.
func (s Summary) Uses(c *catalog.Catalog) Uses {
	traces, _ := reference.Calls(c)
	var uses Uses
	for _, count := range s.Counts {
		use := Use{Count: count}
		if s.OfHooks {
			use.Ways = waysOfWrapper(c, count.Name)
		}
		for _, t := range traces {
			isKin := slices.Contains(reference.Kin(t.Name), count.Name)
			if isKin {
				use.As = t.Name
			}
			if isKin || t.Name == count.Name {
				use.Ways = append(use.Ways, t.Hooks)
			}
		}
		if count.Name == "clone" || count.Name == "clone3" {
			use.Ways = append(use.Ways, newThread)
		}
		uses = append(uses, use)
	}
	return uses
}

// waysOfWrapper finds the hooks that a security_ function calls. It may have been counted on another release.
func waysOfWrapper(c *catalog.Catalog, wrapper string) [][]string {
	hooks := hooksBehind(wrapper, c, c)
	for _, name := range catalog.Names() {
		if hooks == nil {
			hooks = hooksBehind(wrapper, catalog.Named(name), c)
		}
	}
	if hooks == nil {
		return nil
	}
	return [][]string{hooks}
}

func hooksBehind(wrapper string, counted, priced *catalog.Catalog) (hooks []string) {
	for i := range counted.Hooks {
		h := &counted.Hooks[i]
		if h.Wrapper != wrapper {
			continue
		}
		name, ok := reference.NameIn(priced, h.Name)
		if ok {
			hooks = append(hooks, name)
		}
	}
	return hooks
}
