package reference

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// A Hook is one page of the reference.
type Hook struct {
	aid.HookHistory
	Entry   aid.HookEntry
	In      []*aid.HookRelease // parallel to Book.Trees; nil where it is absent
	Modules []Implementer
	Calls   []*Call // that reach it

	book *Book
}

// An Implementer is one callback, and the trees that register it.
type Implementer struct {
	engine.Callback
	In []bool // parallel to Book.Trees
}

func (b *Book) newHook(history aid.HookHistory, entry aid.HookEntry) *Hook {
	h := &Hook{HookHistory: history, Entry: entry, In: make([]*aid.HookRelease, len(b.Trees)), book: b}
	for _, r := range slices.Backward(history.Releases) {
		tree := slices.IndexFunc(b.Trees, func(t Tree) bool { return t.Catalog == r.Catalog })
		h.In[tree] = &r
		for _, c := range r.Callbacks {
			h.implementer(c).In[tree] = true
		}
	}
	order := engine.Choices().Modules
	slices.SortStableFunc(h.Modules, func(a, b Implementer) int {
		return slices.Index(order, a.LSM) - slices.Index(order, b.LSM)
	})
	return h
}

func (h *Hook) implementer(c engine.Callback) *Implementer {
	i := slices.IndexFunc(h.Modules, func(m Implementer) bool { return m.Callback == c })
	if i < 0 {
		i = len(h.Modules)
		h.Modules = append(h.Modules, Implementer{c, make([]bool, len(h.In))})
	}
	return &h.Modules[i]
}

// Path is the hook's page, from the site's root.
func (h *Hook) Path() string { return "hooks/" + h.Name + "/" }

// Newest returns the hook as the newest tree that has it defines it.
func (h *Hook) Newest() aid.HookRelease { return h.Releases[len(h.Releases)-1] }

// IsCurrent reports whether the newest tree has the hook.
func (h *Hook) IsCurrent() bool { return h.In[len(h.In)-1] != nil }

// Nearest returns the hook as a catalog defines it, or else as the newest does.
func (h *Hook) Nearest(catalog string) aid.HookRelease {
	i := slices.IndexFunc(h.Releases, func(r aid.HookRelease) bool { return r.Catalog == catalog })
	if i < 0 {
		return h.Newest()
	}
	return h.Releases[i]
}

// Presence is a sentence that says which trees have the hook.
func (h *Hook) Presence() string {
	var catalogs []string
	for _, r := range h.Releases {
		catalogs = append(catalogs, r.Catalog)
	}
	return "It is in " + h.book.which(catalogs) + "."
}

// SystemCalls names the traced calls that reach the hook.
func (h *Hook) SystemCalls() []string {
	var names []string
	for _, c := range h.Calls {
		names = append(names, c.Name)
	}
	return slices.Compact(names)
}

// Link is a scenario that builds the hook in one release.
func Link(r aid.HookRelease) string {
	s := engine.Scenario{Kernel: r.Release, Hook: r.Name}
	if isUbuntu(r.Catalog) {
		s.Preset = "ubuntu-24.04"
	}
	for _, symbol := range r.Guard {
		s.Set = append(s.Set, symbol+"=y")
	}
	return s.Link()
}

// BPF says what a BPF program may do on a hook in one release.
func BPF(r aid.HookRelease) string {
	in := "In " + treeName(r.Catalog)
	if r.Attach == "refused" {
		return in + " the verifier refuses a BPF program here."
	}
	returns := "return any value"
	switch {
	case r.Type == "void":
		returns = "only watch, as the hook has no result"
	case r.Attach == "errno":
		returns = "return 0 or a negative error number"
	case r.Attach == "bool":
		returns = "return 0 or 1"
	}
	sleeps := "It may not sleep."
	if r.Sleepable {
		sleeps = "It may sleep, if its section is lsm.s/" + r.Name + "."
	}
	return in + " a BPF program may attach here, and " + returns + ". " + sleeps
}
