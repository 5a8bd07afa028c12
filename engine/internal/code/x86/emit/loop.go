package emit

import (
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// Offsets in the kernel's structures.
const (
	nodeSize     = 0x28 // struct security_hook_list, with lists: next, pprev, head, hook, lsm
	nodeCallback = 0x18

	slotSize      = 0x20 // struct lsm_static_call: key, trampoline, hl, active
	slotHook      = 0x10
	slotKey       = 0x18
	entryCallback = 0x08 // struct security_hook_list, with slots: scalls, hook, lsmid
)

// A loop is a wrapper that makes indirect calls, over a list or over the slot table.
type loop struct {
	*generator
	*frame
	cursor x86.Operand
	result x86.Operand // for the rules that carry one from callback to callback
	tooBig x86.Operand

	next, done, out asm.Label // to the next callback; after the last; with %eax as the result
}

func (g *generator) newLoop() *loop {
	locals := 1
	r := g.rule
	switch {
	case r.Kind == catalog.Sum:
		locals = 3
	case r.Kind == catalog.Sticky, r.Kind == catalog.Chain && r.Initial != r.Pass:
		locals = 2
	}
	f, homes := newFrame(g.Compiler, g.hook.Params, locals)
	homes = append(homes, x86.Operand{}, x86.Operand{})
	l := &loop{g, f, homes[0], homes[1], homes[2], g.Label(), g.Label(), g.Label()}

	f.prologue()
	if g.rule.Kind == catalog.Tolerant {
		g.Role = code.RoleWork
		g.Emit(x86.Op32(x86.Mov, eax, x86.At(g.Addresses["blob_sizes"])),
			"Loads the number of xattr slots that modules have reserved.")
		g.ifResult(x86.E, 0, l.out, "Are there any?", "With none, no callback runs.")
	}
	g.Role = code.RoleResult
	if g.rule.Kind == catalog.Sum {
		g.Set(l.result, 0, "The sum starts at 0.")
		g.Set(l.tooBig, 0, "No callback has run out of room yet.")
	} else if locals == 2 {
		g.Set(l.result, g.rule.Initial, "The result if no callback answers.")
	}
	g.Role = code.RoleWalk
	return l
}

func (g *generator) blobSizes() {
	if g.rule.Kind != catalog.Tolerant {
		return
	}
	count := g.Variable("blob_sizes", 8)
	if !g.hook.Skipped {
		g.Store(count, 1)
	}
}

// list links the callbacks into an hlist, and returns the function that emits its walk.
func (g *generator) list() func() {
	g.blobSizes()
	head := g.Variable("security_hook_heads."+g.hook.Name, 8)
	g.linkNodes(head)
	return func() {
		l := g.newLoop()
		call := g.Label()
		if g.GCC { // it tests the first node apart, and jumps into the middle of the loop
			l.follow(x86.At(head))
			g.Branch(x86.Jmp, 0, call, "The first node needs no other test.")
		} else {
			g.Emit(x86.Op64(x86.Mov, l.cursor, x86.Imm(int64(head))),
				"Starts at the hook's list head, in security_hook_heads.")
		}
		g.Place(l.next)
		l.follow(x86.Mem(l.cursor.Reg, 0))
		g.Place(call)
		l.callThrough(x86.Mem(l.cursor.Reg, nodeCallback))
		l.finish()
	}
}

// follow moves the cursor along a link, and ends the loop if that is NULL.
func (l *loop) follow(link x86.Operand) {
	g := l.generator
	g.Emit(x86.Op64(x86.Mov, l.cursor, link), "Follows the pointer to the next node.")
	g.Emit(x86.Op64(x86.Test, l.cursor, l.cursor), "Is this the end of the list?")
	g.Branch(x86.Jcc, x86.E, l.done, "At the end of the list the loop is over.")
}

// linkNodes hangs a node for each callback from a list head.
func (g *generator) linkNodes(head uint64) {
	link := head
	for i, cb := range g.hook.Callbacks {
		if cb.On {
			node := g.Variable(cb.LSM+"_hooks."+g.hook.Name, nodeSize)
			g.Store(link, node)
			g.Store(node+nodeCallback, g.callbacks[i])
			link = node
		}
	}
}

// fillSlots fills a row of static_calls_table, whose keys must have their variables.
func (g *generator) fillSlots(table uint64) {
	for slot, key := range g.keys {
		at := table + uint64(slot*slotSize)
		g.Store(at+slotKey, g.Addresses[key])
		if slot < len(g.callbacks) {
			entry := g.Variable(g.hook.Callbacks[slot].LSM+"_hooks."+g.hook.Name, 0x18)
			g.Store(at+slotHook, entry)
			g.Store(entry+entryCallback, g.callbacks[slot])
		}
	}
}

// slotLoop fills the slot table, and returns the function that emits lsm_for_each_hook.
func (g *generator) slotLoop() func() {
	g.blobSizes()
	g.keyVariables()
	table := g.Variable("static_calls_table."+g.hook.Name, slotSize*len(g.keys))
	g.fillSlots(table)
	end := table + uint64(slotSize*len(g.keys))
	readKey := g.keyReader()
	return func() {
		l := g.newLoop()
		g.Emit(x86.Op64(x86.Mov, l.cursor, x86.Imm(int64(table-slotSize))),
			"This hook has its own loop, over its row of static_calls_table.")
		g.Place(l.next)
		g.Emit(x86.Op64(x86.Add, l.cursor, x86.Imm(slotSize)), "Moves to the next slot.")
		g.Emit(x86.Op64(x86.Cmp, l.cursor, x86.Imm(int64(end))), "Is this the end of the row?")
		g.Branch(x86.Jcc, x86.E, l.done, "After MAX_LSM_COUNT slots the loop is over.")
		g.Emit(x86.Op64(x86.Mov, x86.R(x86.RDI), x86.Mem(l.cursor.Reg, slotKey)),
			"Loads the address of the slot's static key.")
		readKey()
		g.ifResult(x86.LE, 0, l.next, "Is the key on?", "A slot whose key is off is skipped.")
		g.Emit(x86.Op64(x86.Mov, eax, x86.Mem(l.cursor.Reg, slotHook)), "Loads the slot's registration.")
		l.callThrough(x86.Mem(x86.RAX, entryCallback))
		l.finish()
	}
}

// keyReader returns how to get a key's count. With jump labels that is an out-of-line function.
func (g *generator) keyReader() func() {
	if !g.JumpLabels {
		return g.loadCount
	}
	function := g.keyCounter()
	return func() {
		g.Call(function, "A key picked at run time cannot be patched in, so every slot costs a call to read it.")
	}
}

func (g *generator) loadCount() {
	g.Emit(x86.Op32(x86.Mov, eax, x86.Mem(x86.RDI, 0)), "Reads the key's count from memory.")
}

// keyCounter emits static_key_count.
func (g *generator) keyCounter() uint64 {
	function := g.Declare(code.Symbol{Name: "static_key_count", Size: 32})
	g.Enter(false)
	g.loadCount()
	g.Return("static_key_count returns.")
	g.Finish(function)
	return function
}

func (l *loop) callThrough(pointer x86.Operand) {
	g := l.generator
	g.Emit(x86.Op64(x86.Mov, x86.R(indirect), pointer), "Loads the callback's address.")
	l.frame.call(func() { g.callIndirect("The indirect call: which callback it reaches is known only at run time.") })
	l.combine()
}

// combine applies the hook's rule to one callback's result.
func (l *loop) combine() {
	g, rule := l.generator, l.rule
	const goOn, askZero = "On to the next callback.", "Is the answer 0?"
	g.Role = code.RoleCheck
	switch rule.Kind {
	case catalog.All:
		g.Role = code.RoleResume
		g.Branch(x86.Jmp, 0, l.next, goOn)
		return
	case catalog.Chain:
		if l.result.Kind != x86.None {
			g.Emit(x86.Op32(x86.Mov, l.result, eax), replacesInitial)
		}
		g.ifResult(x86.E, rule.Pass, l.next, askPass, "If so, on to the next callback.")
	case catalog.Vote:
		g.ifResult(x86.GE, rule.Pass, l.next, "Does the callback agree?", "If so, on to the next callback.")
		g.Set(eax, 0, "One objection clears the flag.")
	case catalog.Tolerant:
		g.ifResult(x86.E, rule.Pass, l.next, "Did the callback decline?", goOn)
		g.ifResult(x86.E, 0, l.next, askZero, goOn)
	case catalog.Sticky:
		g.ifResult(x86.E, rule.Pass, l.next, "Did the callback decline?", goOn)
		g.Emit(x86.Op32(x86.Mov, l.result, eax), "Its answer becomes the result.")
		g.ifResult(x86.E, 0, l.next, askZero, "0 lets later callbacks run too.")
	case catalog.Sum:
		count := g.Label()
		g.ifResult(x86.E, rule.Pass, l.next, "Did the callback decline?", goOn)
		g.ifResult(x86.NE, dispatch.TooBig, count, "Did it run out of room?",
			"If not, its answer is a count or an error.")
		g.Emit(x86.Op32(x86.Mov, l.tooBig, eax), "Remembers -E2BIG.")
		g.Branch(x86.Jmp, 0, l.next, goOn)
		g.Place(count)
		g.Emit(x86.Op32(x86.Add, l.result, eax), "Adds its count.")
		g.ifResult(x86.GE, 0, l.next, "Was it a count?", goOn)
	}
	g.Branch(x86.Jmp, 0, l.out, "The loop ends here, with this answer.")
}

// finish emits the result of a loop that ran to its end, and the way out.
func (l *loop) finish() {
	g := l.generator
	g.Place(l.done)
	g.Role = code.RoleResult
	switch {
	case l.rule.Kind == catalog.Sum:
		for _, candidate := range [...]x86.Operand{l.tooBig, l.result} {
			g.Emit(x86.Op32(x86.Mov, eax, candidate), "-E2BIG if it was seen, or else the sum.")
			g.ifResult(x86.NE, 0, l.out, "Is it set?", "If so, it is the result.")
		}
		g.Set(eax, l.rule.Initial, "No module had anything to report.")
	case l.result.Kind != x86.None:
		g.Emit(x86.Op32(x86.Mov, eax, l.result), "Nothing stopped the loop, so this is the result.")
	case !l.hook.Void:
		g.Set(eax, l.rule.Initial, "Nothing stopped the loop, so this is the result.")
	}
	g.Place(l.out)
	l.epilogue()
	g.Return("The hook returns.")
}
