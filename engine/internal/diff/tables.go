package diff

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A Callback is one module's function on one hook.
type Callback struct{ Hook, LSM, Callback string }

// Hooks lists the hooks that are built, in order of name.
func Hooks(t *dispatch.Table) []string {
	names := make([]string, 0, len(t.Hooks))
	for i := range t.Hooks {
		if t.Hooks[i].Built {
			names = append(names, t.Hooks[i].Name)
		}
	}
	return names
}

// Callbacks lists those that a call would reach, by hook and then in call order. One whose key is off is left out.
func Callbacks(t *dispatch.Table) []Callback {
	var all []Callback
	for i := range t.Hooks {
		h := &t.Hooks[i]
		for _, c := range h.Callbacks {
			if c.On {
				all = append(all, Callback{h.Name, c.LSM, c.Name})
			}
		}
	}
	return all
}

// Common lists the hooks that both tables build and that differ by a test, in order of name. It is never nil.
func Common(a, b *dispatch.Table, differ func(a, b *dispatch.Hook) bool) []string {
	names := []string{}
	j := 0
	for i := range a.Hooks {
		was := &a.Hooks[i]
		for j < len(b.Hooks) && b.Hooks[j].Name < was.Name {
			j++
		}
		inBoth := j < len(b.Hooks) && b.Hooks[j].Name == was.Name && was.Built && b.Hooks[j].Built
		if inBoth && differ(was, &b.Hooks[j]) {
			names = append(names, was.Name)
		}
	}
	return names
}

// Redefined reports whether two hooks' LSM_HOOK lines differ.
func Redefined(a, b *dispatch.Hook) bool {
	return a.Void != b.Void || a.Default != b.Default || !slices.Equal(a.Params, b.Params)
}

// Recalled reports whether two hooks call other callbacks, or call them in another order.
func Recalled(a, b *dispatch.Hook) bool {
	return !slices.EqualFunc(a.Callbacks, b.Callbacks, func(x, y dispatch.Callback) bool {
		return x.LSM == y.LSM && x.Name == y.Name && x.On == y.On
	})
}

// Unanswered reports whether no module answers in either kernel, and only the wrappers' ways of saying so differ.
func Unanswered(a, b *dispatch.Hook) bool {
	isInitial := func(h *dispatch.Hook) bool { return dispatch.Call(h, nil).Result == h.Rule.Initial }
	return a.Epilogue != b.Epilogue && isInitial(a) && isInitial(b)
}
