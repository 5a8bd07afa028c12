package dispatch

import "github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"

// Returns says what modules' callbacks return, by module. The rest allow.
type Returns map[string]int

// Body returns what the callback's own code returns, before any BPF program.
func (r Returns) Body(h *Hook, c *Callback) int {
	if n, ok := r[c.LSM]; ok {
		return n
	}
	if c.Stub() {
		return h.Default
	}
	return Allow(h.Hook)
}

// Allow is what a callback returns to raise no objection.
func Allow(h *catalog.Hook) int {
	if h.Rule.Kind == catalog.Vote {
		return h.Rule.Pass // in some releases the default itself is an objection
	}
	return max(h.Default, 0)
}

// Answer returns what calling the callback gives. On a stub, the first program
// to return non-zero answers in its place.
func (r Returns) Answer(h *Hook, c *Callback) int {
	for _, p := range h.Programs {
		if c.Stub() && p.Returns != 0 {
			return p.Returns
		}
	}
	return r.Body(h, c)
}

// An Outcome is one call of a hook.
type Outcome struct {
	Result int   // 0 for a void hook
	Ran    []int // indexes into Callbacks
}

// Call runs a hook's callbacks under its rule.
func Call(h *Hook, returns Returns) Outcome {
	t := tally{Rule: h.Rule, result: h.Rule.Initial}
	var ran []int
	for i := range h.Callbacks {
		c := &h.Callbacks[i]
		if !c.On || h.Skipped {
			continue
		}
		ran = append(ran, i)
		stop := h.Rule.Kind == catalog.OnlyFirst
		if !h.Void {
			stop = t.add(returns.Answer(h, c))
		}
		if stop {
			return Outcome{t.result, ran}
		}
	}
	return Outcome{t.total(), ran}
}

// TooBig is the error that a Sum remembers.
var TooBig = -catalog.Errnos["E2BIG"]

// A tally is a wrapper's state between two callbacks.
type tally struct {
	catalog.Rule
	result int
	sum    int32
	tooBig bool
}

// add takes one callback's answer, and reports whether that ends the call.
func (t *tally) add(rc int) (stop bool) {
	switch t.Kind {
	case catalog.Vote:
		if rc < t.Pass {
			t.result = 0
		}
		return rc < t.Pass
	case catalog.Chain:
		t.result = rc
		return rc != t.Pass
	case catalog.Sticky, catalog.Tolerant:
		if rc != t.Pass {
			t.result = rc
		}
		return rc != t.Pass && rc != 0
	case catalog.Sum:
		if rc >= 0 || rc == t.Pass || rc == TooBig {
			t.sum += int32(max(rc, 0))
			t.tooBig = t.tooBig || rc == TooBig
			return false
		}
	}
	t.result = rc
	return true
}

// total is the result once every callback has run.
func (t *tally) total() int {
	switch {
	case t.tooBig:
		return TooBig
	case t.sum != 0:
		return int(t.sum)
	}
	return t.result
}

// Aftermath says what the wrapper makes of a result, where that is more than returning it.
func Aftermath(h *Hook, result int) string {
	switch h.Epilogue {
	case catalog.FallsBack:
		if result == h.Rule.Initial {
			return catalog.Value(result) + " means that no module answered, so the wrapper falls back to cap_" +
				h.Name + ", which demands CAP_SYS_ADMIN for security.* attributes."
		}
		if result == 0 {
			return "Any answer replaces the wrapper's fallback, so cap_" + h.Name +
				" and its CAP_SYS_ADMIN check are skipped."
		}
	case catalog.NeedsXattr, catalog.HidesNoXattr:
		if h.Skipped {
			return "No active module reserves an xattr slot, so the wrapper returns before any callback."
		}
		if result == -catalog.Errnos["EOPNOTSUPP"] {
			return "The wrapper turns -EOPNOTSUPP into 0."
		}
	case catalog.MountOptions:
		return "This assumes that mount options were passed; without them the initial value is 0."
	case catalog.GivesReserve:
		return "The flag goes to __vm_enough_memory, and says whether the administrator's reserve may be used."
	case catalog.NamesModule:
		return "The caller always names a module; the first one is assumed."
	}
	return ""
}
