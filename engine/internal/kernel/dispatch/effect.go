package dispatch

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// An Answer is what one call of a hook gives.
type Answer struct {
	Result int
	By     string // the module that answers alone, if the hook asks only its first
}

// An Effect is a hook that answers otherwise in the second kernel. A module can cause that just by being there.
type Effect struct {
	Hook          string
	Before, After Answer // when every callback allows
	ByStub        bool   // bpf's idle stub makes the difference: without it the answer would be another
}

// Compare lists the hooks that both kernels have, and that give another result or are answered by another module.
func Compare(before, after *Table) []Effect {
	old := make(map[string]*Hook, len(before.Hooks))
	for i := range before.Hooks {
		old[before.Hooks[i].Name] = &before.Hooks[i]
	}
	var changes []Effect
	for i := range after.Hooks {
		h := &after.Hooks[i]
		was := old[h.Name]
		if was == nil || !was.Built || !h.Built || was.Void != h.Void {
			continue
		}
		c := Effect{Hook: h.Name, Before: answer(was), After: answer(h)}
		changesHands := c.Before.By != "" && c.After.By != "" && c.Before.By != c.After.By
		if c.Before.Result != c.After.Result || changesHands {
			c.ByStub = stubDecides(h) || stubDecides(was)
			changes = append(changes, c)
		}
	}
	return changes
}

func answer(h *Hook) Answer { return Ask(h, nil) }

// Ask calls a hook. Results that its callers treat alike come back the same.
func Ask(h *Hook, returns Returns) Answer {
	outcome := Call(h, returns)
	a := Answer{Result: outcome.Result}
	if h.Epilogue == catalog.ZeroAsDefault && a.Result == 0 {
		a.Result = h.Default
	}
	if h.Rule.Kind == catalog.OnlyFirst && len(outcome.Ran) > 0 {
		a.By = h.Callbacks[outcome.Ran[0]].LSM
	}
	return a
}

func stubDecides(h *Hook) bool {
	hasStub := slices.ContainsFunc(h.Callbacks, func(c Callback) bool { return c.Stub() })
	if !hasStub {
		return false
	}
	with, without := answer(h), answer(h.WithStub(false))
	return with.Result != without.Result || with.By != without.By && without.By != ""
}

// SkippedChecks lists the hooks whose wrapper would fall back on a capability
// check, were it not that bpf's idle stub answers and no other module does.
func SkippedChecks(t *Table) []string {
	var hooks []string
	for i := range t.Hooks {
		h := &t.Hooks[i]
		if !h.Built || h.Epilogue != catalog.FallsBack {
			continue
		}
		fallsBack := func(h *Hook) bool { return answer(h).Result == h.Rule.Initial }
		if !fallsBack(h) && fallsBack(h.WithStub(false)) {
			hooks = append(hooks, h.Name)
		}
	}
	return hooks
}
