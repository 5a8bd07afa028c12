package define

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Apply gives a build a catalog with the definitions in it, and notes what was done.
// After an error the build is as it was.
func (s *Set) Apply(b *build.Build) error {
	e := &editor{Set: s, base: b, draft: b.Catalog.Clone()}
	for _, step := range []func() error{e.hooks, e.modules, e.removeCallbacks, e.followHooks, e.addCallbacks} {
		err := step()
		if err != nil {
			return err
		}
	}
	extended := *b
	var err error
	extended.Catalog, err = catalog.New(e.draft)
	if err != nil {
		return err
	}
	err = s.checkRoom(&extended)
	if err != nil {
		return err
	}
	extended.Notes = slices.Concat(b.Notes, s.notes())
	*b = extended
	return nil
}

// An editor makes a set's changes to a copy of a build's catalog.
type editor struct {
	*Set
	base  *build.Build
	draft catalog.Catalog
}

func (e *editor) hookIndex(name string) int {
	return slices.IndexFunc(e.draft.Hooks, func(h catalog.Hook) bool { return h.Name == name })
}

func (e *editor) hooks() error {
	for _, h := range e.RemovedHooks {
		i := e.hookIndex(h.Name)
		if i < 0 {
			return h.errorf("the hook %s cannot be removed: %s does not have it", h.Name, e.draft.Name)
		}
		e.draft.Hooks = slices.Delete(e.draft.Hooks, i, i+1)
	}
	for _, h := range e.Hooks {
		_, inBase := e.base.Catalog.Index(h.Name)
		duplicate := e.hookIndex(h.Name) >= 0
		switch {
		case duplicate && inBase:
			return h.errorf("%s already has the hook %s; to change it, remove it first with a line that begins with -",
				e.draft.Name, h.Name)
		case duplicate:
			return h.errorf("the hook %s is defined twice", h.Name)
		}
		e.draft.Hooks = append(e.draft.Hooks, e.newHook(h))
	}
	return nil
}

// newHook makes a plain hook. One that replaces another keeps its wrapper, and its rule unless its result has changed.
func (e *editor) newHook(h Hook) catalog.Hook {
	made := catalog.NewHook(h.Name, h.Void, h.Default)
	made.Guard = h.Guard
	made.Exported = h.Exported
	hasRange := func(other catalog.Hook) bool { return other.Attach == catalog.AttachErrno }
	if !h.Void && slices.ContainsFunc(e.base.Catalog.Hooks, hasRange) {
		made.Attach = catalog.AttachErrno
	}
	i, replaces := e.base.Catalog.Index(h.Name)
	if replaces {
		old := e.base.Catalog.Hooks[i]
		if old.Void == h.Void && old.Default == h.Default {
			made = old
		}
		made.Wrapper, made.Exported, made.Guard = old.Wrapper, old.Exported, old.Guard
	}
	made.Params = h.Params
	return made
}

func (e *editor) modules() error {
	for _, change := range e.Modules {
		i := slices.Index(e.draft.ModuleNames(), change.Name)
		switch {
		case change.Was == nil && i >= 0:
			return change.errorf("%s already has the module %s", e.draft.Name, change.Name)
		case change.Was != nil && i < 0:
			return change.errorf("the module %s cannot be changed: %s does not have it", change.Name, e.draft.Name)
		case change.Now != nil && change.Now.Last && !e.hasOrderLast():
			return change.errorf("LSM_ORDER_LAST came with %s; before that, a module starts only if it is listed",
				release.OrderLast)
		case change.Was == nil:
			e.addModule(change)
		case change.Now == nil:
			e.countSlot(&e.draft.Modules[i], -1)
			e.draft.Modules = slices.Delete(e.draft.Modules, i, i+1)
		default:
			amend(&e.draft.Modules[i], change.Was, change.Now)
		}
	}
	return nil
}

// addModule links a new module. If its guard fails, it is one that is not built.
func (e *editor) addModule(change Module) {
	m := *change.Now
	fails := func(term string) bool { return !e.base.Config.Holds([]string{term}) }
	if i := slices.IndexFunc(change.Guard, fails); i >= 0 {
		m.Symbol = change.Guard[i]
		if symbol, mustBeOff := strings.CutPrefix(m.Symbol, "!"); mustBeOff {
			m.Symbol = symbol + "=n" // which is never on, and reads well in "needs CONFIG_…"
		}
	}
	e.draft.Modules = slices.Insert(e.draft.Modules, e.linkPlace(change), m)
	e.countSlot(&m, +1)
}

// moduleOf returns a callback's module, or nil. An array tells only how the name is spelt in C.
func moduleOf(c Callback, in *catalog.Catalog) *catalog.Module {
	for i := range in.Modules {
		if identifier(in.Modules[i].Name) == identifier(c.Module) {
			return &in.Modules[i]
		}
	}
	return nil
}

func (e *editor) hasOrderLast() bool { return e.base.Release >= release.OrderLast }

// linkPlace returns the index of a new module: behind its predecessor, and any new ones that are there already.
func (e *editor) linkPlace(m Module) int {
	at := slices.Index(e.draft.ModuleNames(), m.After) + 1
	if at == 0 {
		return len(e.draft.Modules)
	}
	for at < len(e.draft.Modules) && e.base.Catalog.Module(e.draft.Modules[at].Name) == nil {
		at++
	}
	return at
}

// countSlot keeps a slot count that was read from an image in step with the modules.
func (e *editor) countSlot(m *catalog.Module, by int) {
	if e.draft.Slots > 0 && e.base.Counts(m) {
		e.draft.Slots += by
	}
}

func (e *editor) removeCallbacks() error {
	for _, c := range e.RemovedCallbacks {
		m := moduleOf(c, &e.draft)
		if m == nil && moduleOf(c, e.base.Catalog) != nil {
			continue // it went with its module
		}
		i := -1
		if m != nil {
			i = slices.IndexFunc(m.Callbacks, c.is)
		}
		if i < 0 {
			return c.errorf("%s cannot be removed: in %s, %s has no such callback on %s",
				c.Name, e.draft.Name, c.Module, c.Hook)
		}
		m.Callbacks = slices.Delete(m.Callbacks, i, i+1)
	}
	return nil
}

func (c Callback) is(r catalog.Registration) bool {
	return r.HookName == c.Hook && r.Callback == c.Name
}

// followHooks drops the callbacks of hooks that have gone, and gives each new hook a stub of bpf's.
func (e *editor) followHooks() error {
	gone := map[string]bool{}
	for _, h := range e.RemovedHooks {
		gone[h.Name] = e.hookIndex(h.Name) < 0
	}
	isStub := func(r catalog.Registration) bool { return r.Callback == catalog.StubPrefix+r.HookName }
	for i := range e.draft.Modules {
		m := &e.draft.Modules[i]
		hasStubs := slices.ContainsFunc(m.Callbacks, isStub)
		m.Callbacks = slices.DeleteFunc(m.Callbacks, func(r catalog.Registration) bool { return gone[r.HookName] })
		for _, h := range e.Hooks {
			_, replaces := e.base.Catalog.Index(h.Name)
			if hasStubs && !replaces {
				stub := catalog.Registration{HookName: h.Name, Callback: catalog.StubPrefix + h.Name}
				m.Callbacks = append(m.Callbacks, stub)
			}
		}
	}
	return nil
}

func (e *editor) addCallbacks() error {
	for _, c := range e.Callbacks {
		m := moduleOf(c, &e.draft)
		sameCallback := func(r catalog.Registration) bool { return c.is(r) && slices.Equal(r.Guard, c.Guard) }
		switch {
		case m == nil:
			return c.errorf("%s belongs to the module %s, which has no DEFINE_LSM here, and which %s does not have",
				c.Name, c.Module, e.draft.Name)
		case e.hookIndex(c.Hook) < 0:
			return c.errorf("%v", e.unknownHook(c.Hook))
		case strings.HasPrefix(c.Name, catalog.StubPrefix):
			return c.errorf("names that begin with %s are bpf's stubs, which each hook gets", catalog.StubPrefix)
		case slices.ContainsFunc(m.Callbacks, sameCallback):
			return c.errorf("%s already has the callback %s on %s", c.Module, c.Name, c.Hook)
		}
		m.Callbacks = append(m.Callbacks, catalog.Registration{HookName: c.Hook, Callback: c.Name, Guard: c.Guard})
	}
	return nil
}

func (e *editor) unknownHook(name string) string {
	names := make([]string, len(e.draft.Hooks))
	for i := range e.draft.Hooks {
		names[i] = e.draft.Hooks[i].Name
	}
	message := spell.Unknown("hook", name, names).Error()
	if catalog.Defines(name) {
		message += ". Other releases have it, but " + e.draft.Name + " does not"
	}
	return message
}

// checkRoom refuses a kernel that could not be compiled, or that has more callbacks on a hook than it could call.
func (s *Set) checkRoom(b *build.Build) error {
	slots := b.Slots()
	for _, m := range slices.Backward(s.Modules) {
		if m.Was == nil && slots > limit.Slots {
			return m.errorf("with %s there would be %d slots, but the kernel's COUNT_ARGS counts only to %d",
				m.Name, slots, limit.Slots)
		}
	}
	counts := map[string]int{}
	for i := range b.Catalog.Modules {
		m := &b.Catalog.Modules[i]
		for _, r := range m.Callbacks {
			if m.Built(b.Config) && b.Config.Holds(r.Guard) {
				counts[r.HookName]++
			}
		}
	}
	for _, c := range slices.Backward(s.Callbacks) {
		if counts[c.Hook] > limit.Slots {
			return c.errorf("%s would have %d callbacks, and the limit is %d", c.Hook, counts[c.Hook], limit.Slots)
		}
	}
	return nil
}
