package emit

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A Program is a compiled hook, ready to be patched and run.
type Program struct {
	*asm.Layout
	Boot    *patch.Boot
	Wrapper code.Symbol
	Caller  uint64 // a call of the wrapper
}

// wrapperRoom is more than 16 slots need with seven arguments and no jump labels.
const wrapperRoom = 1536

type generator struct {
	*Compiler
	table     *dispatch.Table
	hook      *dispatch.Hook
	rule      catalog.Rule
	callbacks []uint64 // addresses, parallel to the hook's
	keys      []string // by slot
	calls     []string // static calls' names, by slot
}

// newGenerator compiles a hook's callbacks, which are empty but for their result.
func (c *Compiler) newGenerator(t *dispatch.Table, h *dispatch.Hook, returns dispatch.Returns) *generator {
	g := &generator{Compiler: c, table: t, hook: h, rule: h.Rule}
	for slot := range t.Slots {
		g.keys = append(g.keys, t.Key(h.Name, slot))
		g.calls = append(g.calls, dispatch.StaticCall(h.Name, slot))
	}

	// A callback's address does not depend on its slot, so they are laid out by name.
	byName := make([]int, len(h.Callbacks))
	for slot := range byName {
		byName[slot] = slot
	}
	slices.SortStableFunc(byName, func(a, b int) int {
		return strings.Compare(h.Callbacks[a].Name, h.Callbacks[b].Name)
	})
	g.callbacks = make([]uint64, len(h.Callbacks))
	for _, slot := range byName {
		g.callbacks[slot] = g.callback(slot, returns)
	}
	return g
}

const whyCalled = "The kernel reaches a hook, and calls its wrapper."

// Hook compiles one hook of a bound table.
func (c *Compiler) Hook(t *dispatch.Table, h *dispatch.Hook, returns dispatch.Returns) *Program {
	g := c.newGenerator(t, h, returns)
	var body func()
	switch {
	case !t.Static:
		body = g.list()
	case h.OwnLoop:
		body = g.slotLoop()
	default:
		body = g.unrolled()
	}
	wrapper := c.Declare(code.Symbol{Name: h.Wrapper, Size: wrapperRoom})
	c.Enter(h.Sealed())
	body()
	c.Finish(wrapper)

	return c.Called(wrapper, whyCalled, g.updates())
}

// Called finishes a program with a call of its wrapper.
func (c *Compiler) Called(wrapper uint64, why string, updates []patch.Update) *Program {
	c.Call(wrapper, why)
	c.trap()
	caller := c.Reserve(code.Symbol{Name: "caller", Size: 6}, cacheLine, 0)
	c.Finish(caller)
	return &Program{c.Layout, c.Boot(updates), *c.Symbol(wrapper), caller}
}

func (g *generator) callback(i int, returns dispatch.Returns) uint64 {
	cb := &g.hook.Callbacks[i]
	address := g.Declare(code.Symbol{Name: cb.Name, Size: 32, Purpose: code.Callback, Slot: i})
	if cb.Stub() && len(g.hook.Programs) > 0 {
		trampoline := g.trampoline(address)
		g.Role = code.RoleEntry
		g.endbr(false)
		g.Emit(x86.Inst{Op: x86.Call, Dst: x86.To(trampoline)},
			"A program is attached, so the stub's entry NOP has become a call to its trampoline.")
	} else {
		g.Enter(false)
	}
	if !g.hook.Void {
		g.Role = code.RoleResult
		g.Set(eax, returns.Body(g.hook, cb),
			"The callback's answer. Its real work is left out: only dispatch is priced.")
	}
	g.Return("The callback returns.")
	g.Finish(address)
	return address
}

// keyVariables gives each static key its counter, for code that reads one.
func (g *generator) keyVariables() {
	for slot, key := range g.keys {
		g.setKey(g.Variable(key, 8), slot)
	}
}

// keySize is that of a static key without jump labels: just its count.
const keySize = 4

func (g *generator) setKey(counter uint64, slot int) {
	if slot < len(g.hook.Callbacks) && g.hook.Callbacks[slot].On {
		g.Segment(counter).From(counter)[0] = 1
	}
}

// updates gives each static call its target, and lists what happens to the slots.
func (g *generator) updates() []patch.Update {
	if !g.table.Static {
		return nil
	}
	// A target goes by its call's name, since two modules may share a callback's, as with cap_mmap_addr.
	for slot, address := range g.callbacks {
		g.Addresses[g.calls[slot]] = address
	}
	return patch.SlotUpdates(g.table, g.hook, g.calls)
}
