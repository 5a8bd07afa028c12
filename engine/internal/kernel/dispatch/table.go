// Package dispatch binds modules' callbacks to hooks, as lists or as slots,
// and works out what a call of a hook returns.
package dispatch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// Keys is the policy for the static keys of bpf's stubs.
type Keys string

const (
	Always   Keys = "always"    // every released kernel
	OnAttach Keys = "on-attach" // what the series' patch 4 intended
	AsPosted Keys = "as-posted" // what its code does
)

// A Table is the kernel's hook state: security_hook_heads, or static_calls_table.
type Table struct {
	Hooks  []Hook // parallel to the catalog's
	Static bool
	Slots  int // MAX_LSM_COUNT; 0 for lists

	build    *build.Build
	keys     Keys
	attached []*Program // every attach so far, in order
}

// A Hook is one list, or one row of slots.
type Hook struct {
	*catalog.Hook
	Built     bool
	Callbacks []Callback // in call order; for slots, the index is the slot's number
	Programs  []*Program // on bpf's stub, in running order: newest first
	Changes   []Change   // since boot
	Skipped   bool       // the wrapper returns 0 before it reaches any callback
}

// A Callback is one list node or one filled slot.
type Callback struct {
	LSM, Name string
	Early     bool
	OnAtBoot  bool
	On        bool // its static key; for a list, that it is still linked
	Removed   bool // unhooked at run time
}

// Stub reports whether this is the empty function that BPF programs attach to.
func (c *Callback) Stub() bool {
	return strings.HasPrefix(c.Name, catalog.StubPrefix)
}

// Bind registers the callbacks of each started module, as security_add_hooks does.
func Bind(b *build.Build, o *order.Order, static bool, keys Keys) *Table {
	t := &Table{Hooks: make([]Hook, len(b.Catalog.Hooks)), Static: static, build: b, keys: keys}
	if !static {
		t.keys = Always // a list has no keys
	}
	security := b.Config.On("SECURITY")
	xattrs := slices.ContainsFunc(o.Started, func(m *order.Module) bool { return m.Xattr })
	for i := range t.Hooks {
		h := &t.Hooks[i]
		h.Hook = &b.Catalog.Hooks[i]
		h.Built = security && b.Config.Holds(h.Guard)
		h.Skipped = h.Epilogue == catalog.NeedsXattr && !xattrs
	}
	for _, m := range o.Started {
		t.register(m)
	}
	if static {
		t.countSlots()
	}
	return t
}

// AsLists returns the same callbacks as lists. It shares the table's hooks, whose keys must be Always.
func (t *Table) AsLists() *Table {
	lists := *t
	lists.Static, lists.Slots = false, 0
	return &lists
}

func (t *Table) countSlots() {
	t.Slots = t.build.Slots()
	// The series' count overlooks ima and evm, which were not yet modules; ported past 6.9 it can fall short.
	for i := range t.Hooks {
		t.Slots = max(t.Slots, len(t.Hooks[i].Callbacks))
	}
}

func (t *Table) register(m *order.Module) {
	for _, r := range m.Callbacks {
		h := &t.Hooks[r.Hook]
		if !h.Built || !t.build.Config.Holds(r.Guard) {
			continue
		}
		c := Callback{LSM: m.Name, Name: r.Callback, Early: m.Verdict == order.Early}
		c.On = t.keys == Always || !c.Stub()
		c.OnAtBoot = c.On
		h.Callbacks = append(h.Callbacks, c)
	}
}

// Hook finds a hook that is built.
func (t *Table) Hook(name string) (*Hook, error) {
	i, ok := t.build.Catalog.Index(name)
	if !ok {
		var names []string
		for i, h := range t.Hooks {
			if h.Wrapper == name {
				return t.Hook(t.Hooks[i].Name)
			}
			names = append(names, h.Name)
		}
		err := spell.Unknown("hook", name, names)
		if catalog.Defines(name) {
			const elsewhere = "%w. Other releases have it, but the catalog in use, %s, does not"
			err = fmt.Errorf(elsewhere, err, t.build.Catalog.Name)
		}
		return nil, err
	}
	if h := &t.Hooks[i]; !h.Built {
		return nil, &NotBuiltError{h.Name, t.missing(h)}
	}
	return &t.Hooks[i], nil
}

// A NotBuiltError says that the release has a hook but the config leaves it out.
type NotBuiltError struct{ Hook, Symbol string }

func (e *NotBuiltError) Error() string {
	return "the hook " + e.Hook + " is not built: it needs CONFIG_" + e.Symbol
}

func (t *Table) missing(h *Hook) string {
	for _, symbol := range h.Guard {
		if t.build.Config.On("SECURITY") && !t.build.Config.On(symbol) {
			return symbol
		}
	}
	return "SECURITY"
}

// Key returns the name of a slot's static key.
func (t *Table) Key(hook string, slot int) string {
	if !t.build.Catalog.Static {
		return "security_enabled_key_" + hook + "_" + strconv.Itoa(slot)
	}
	return "security_hook_active_" + hook + "_" + strconv.Itoa(slot)
}

// DescribeKey says in a sentence whose a slot's static key is.
func (t *Table) DescribeKey(h *Hook, slot int) string {
	key := t.Key(h.Name, slot)
	if slot >= len(h.Callbacks) {
		return "The static key of an empty slot, " + key + ". It stays off."
	}
	return "The static key in front of " + h.Callbacks[slot].LSM + "'s slot, " + key + "."
}

// StaticCall returns the name of a slot's static call.
func StaticCall(hook string, slot int) string {
	return "lsm_static_call_" + hook + "_" + strconv.Itoa(slot)
}

// WithStub returns a copy of the hook without bpf, or with its idle stub switched on, at the end if it had none.
func (h *Hook) WithStub(present bool) *Hook {
	other := &Hook{Hook: h.Hook, Built: h.Built, Skipped: h.Skipped}
	stub := Callback{LSM: "bpf", Name: catalog.StubPrefix + h.Name, On: true, OnAtBoot: true}
	for _, c := range h.Callbacks {
		c.OnAtBoot = c.On
		if c.Stub() && present {
			c = stub
		}
		if !c.Removed && (c.LSM != "bpf" || present) {
			other.Callbacks = append(other.Callbacks, c)
		}
	}
	if present && !slices.Contains(other.Callbacks, stub) {
		other.Callbacks = append(other.Callbacks, stub)
	}
	return other
}

// WithModules returns a copy of the hook with n made-up callbacks in place of its own.
func (h *Hook) WithModules(n int) *Hook {
	other := &Hook{Hook: h.Hook, Built: h.Built}
	for i := range n {
		name := "module" + strconv.Itoa(i)
		c := Callback{LSM: name, Name: name + "_" + h.Name, On: true, OnAtBoot: true}
		other.Callbacks = append(other.Callbacks, c)
	}
	return other
}

// Holding returns a table like t with room for the hook's callbacks.
func (t *Table) Holding(h *Hook) *Table {
	other := *t
	if t.Static {
		other.Slots = max(t.Slots, len(h.Callbacks))
	}
	return &other
}
