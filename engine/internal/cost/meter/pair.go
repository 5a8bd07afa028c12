package meter

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A Pair is the cost of one thing in both designs.
type Pair struct {
	List, Static cost.Estimate // in the meter's state
	Hot, Cold    Designs
}

// Designs is the cost of one thing in both designs, in one state.
type Designs struct{ List, Static cost.Estimate }

// Plus returns d with n times other added.
func (d Designs) Plus(n int, other Designs) Designs {
	return Designs{d.List.Plus(n, other.List), d.Static.Plus(n, other.Static)}
}

// Plus returns p with n times q added. n may be negative.
func (p Pair) Plus(n int, q Pair) Pair {
	return Pair{p.List.Plus(n, q.List), p.Static.Plus(n, q.Static), p.Hot.Plus(n, q.Hot), p.Cold.Plus(n, q.Cold)}
}

// A Variation returns a copy of a hook with other callbacks.
type Variation func(*dispatch.Hook) *dispatch.Hook

// Modules is the variation with n made-up callbacks.
func Modules(n int) Variation {
	return func(h *dispatch.Hook) *dispatch.Hook { return h.WithModules(n) }
}

// Pair prices a hook in both designs, after vary, if that is not nil, has changed its callbacks.
func (m Meter) Pair(hook string, vary Variation) (Pair, error) {
	count := func(t *dispatch.Table) (cost.Counts, error) {
		h, err := t.Hook(hook)
		if err != nil {
			return cost.Counts{}, err
		}
		if vary == nil {
			return m.coldCounts(t, h)
		}
		h = vary(h)
		return m.coldCounts(t.Holding(h), h) // which is another table, so the model's
	}
	list, listErr := count(m.List)
	static, staticErr := count(m.Static)
	price := func(n cost.Counts) cost.Estimate { return m.Profile.Estimate(n).Rounded() }
	hot := Designs{price(list.Hot()), price(static.Hot())}
	cold := Designs{price(list), price(static)}
	chosen := hot
	if m.Cold {
		chosen = cold
	}
	return Pair{chosen.List, chosen.Static, hot, cold}, cmp.Or(listErr, staticErr)
}

// IdleBPF prices what bpf's stub adds to a hook while no program is attached.
func (m Meter) IdleBPF(hook string) (Pair, error) {
	with, withErr := m.Pair(hook, func(h *dispatch.Hook) *dispatch.Hook { return h.WithStub(true) })
	without, withoutErr := m.Pair(hook, func(h *dispatch.Hook) *dispatch.Hook { return h.WithStub(false) })
	return with.Plus(-1, without), cmp.Or(withErr, withoutErr)
}

// Built reports whether the kernel has a hook, and so whether anything calls it.
func (m Meter) Built(hook string) bool {
	_, err := m.List.Hook(hook)
	return err == nil
}
