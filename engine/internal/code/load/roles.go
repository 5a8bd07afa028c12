package load

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A marker writes a function's notes. It goes by sites, flow and actions alone, so it serves any instruction set.
type marker struct {
	*graph
	boot  Boot
	hook  *dispatch.Hook
	notes []code.Note // parallel to the nodes; a note with no Why is still unmarked
}

// mark gives each instruction of a function its slot, its role in dispatching a hook, and its reason.
func (b Boot) mark(g *graph, h *dispatch.Hook) error {
	m := &marker{graph: g, boot: b, hook: h, notes: make([]code.Note, len(g.nodes))}
	for i, n := range g.nodes {
		m.notes[i] = code.Note{Offset: n.offset, Slot: code.NoSlot}
	}
	m.markPadding()
	m.markEntry()
	slots := m.markSlots()
	if slots == 0 {
		m.markLoops()
	} else if slots < b.Table.Slots && g.segment == g.program.Segments[0] {
		return errOtherSlots
	}
	m.markFrame()
	m.markWork()
	g.segment.Notes = m.notes
	return nil
}

func (m *marker) free(i int) bool { return 0 <= i && i < len(m.notes) && m.notes[i].Why == "" }

// set marks an instruction, unless it is already marked.
func (m *marker) set(i, slot int, role code.Role, why string) {
	if m.free(i) {
		m.notes[i] = code.Note{Offset: m.nodes[i].offset, Slot: slot, Role: role, Why: why}
	}
}

// markPadding finds the NOPs and traps that nothing leads to.
func (m *marker) markPadding() {
	for i := 1; i < len(m.nodes); i++ {
		n := &m.nodes[i]
		filler := n.Flow == code.Nop && n.site == nil || n.Flow == code.Trap || n.is(code.FtraceOps)
		afterPadding := len(n.previous) == 1 && m.notes[n.previous[0]].Role == code.RolePadding
		if filler && (len(n.previous) == 0 || afterPadding) {
			m.set(i, code.NoSlot, code.RolePadding, "Padding, never executed.")
		}
	}
}

func (m *marker) markEntry() {
	for i := range m.nodes {
		n := &m.nodes[i]
		switch {
		case n.Action == code.Landing && i == 0:
			m.set(i, code.NoSlot, code.RoleEntry, whyLanding)
		case n.is(code.Fentry):
			m.set(i, code.NoSlot, code.RoleEntry, whyFtrace)
			pairOfNops := m.boot.Kernel.Arch == code.ARM64
			if pairOfNops {
				m.set(i+1, code.NoSlot, code.RoleEntry, whyFtrace)
			}
		}
	}
}

const (
	whyLanding  = "An indirect branch may land only on an instruction like this one."
	whyFtrace   = "Room for ftrace to attach a tracer."
	whyRestore  = "Restores what the caller expects back."
	whyIndirect = "The indirect call: which callback it reaches is known only at run time."
)

// markSlots marks the keys and the blocks behind them, and returns the number of slots that it saw.
func (m *marker) markSlots() (slots int) {
	calls := map[int]int{} // the node of each slot's static call
	var keys []int
	for i := range m.nodes {
		h, slot := m.boot.slotOf(m.keyOf(i))
		switch {
		case h != m.hook:
		case m.nodes[i].is(code.StaticCall):
			calls[slot] = i
		case m.nodes[i].is(code.JumpLabel):
			m.set(i, slot, code.RoleKey, m.boot.Table.DescribeKey(m.hook, slot))
			keys = append(keys, i)
		case m.readsKey(i):
			m.markKeyVariable(i, slot)
			keys = append(keys, i)
		}
	}
	for _, key := range keys {
		slot := m.notes[key].Slot
		slots = max(slots, slot+1)
		call, patched := calls[slot]
		why := "The static call " + dispatch.StaticCall(m.hook.Name, slot) + "."
		if !patched {
			call = m.callBehind(key)
			why += " Here it is not patched: it is still an indirect call, through the pointer in its key."
		}
		if call != none {
			m.markCall(call, slot, why)
		}
	}
	return slots
}

// keyOf names the key that an instruction is a site of, or refers to.
func (m *marker) keyOf(i int) string {
	n := &m.nodes[i]
	switch {
	case n.site != nil:
		return n.site.Key
	case n.Target == 0 || n.Flow != code.Next:
		return ""
	}
	return m.program.Name(n.Target)
}

func (m *marker) readsKey(i int) bool {
	return m.nodes[i].Action == code.Load && strings.HasPrefix(m.keyOf(i), keyPrefix)
}

// markKeyVariable marks a key that is read from memory, and the test of it.
func (m *marker) markKeyVariable(load, slot int) {
	m.set(load, slot, code.RoleKey, "Without CONFIG_JUMP_LABEL a static key is a variable, loaded on every call.")
	for i := load + 1; m.free(i); i++ {
		switch {
		case m.nodes[i].Action == code.Compare:
			m.set(i, slot, code.RoleKey, "Is the key on?")
		case m.nodes[i].Flow == code.Branch:
			m.set(i, slot, code.RoleKey, m.boot.Table.DescribeKey(m.hook, slot))
			return
		case m.nodes[i].Flow != code.Next:
			return
		}
	}
}

// callBehind returns the indirect call that a jump label leads to when its key is on, or none.
func (m *marker) callBehind(key int) int {
	site := m.nodes[key].site
	if site == nil {
		return none
	}
	i := m.at(site.Target)
	if site.Likely {
		i = key + 1
	}
	for range m.nodes {
		switch {
		case !m.free(i):
			return none
		case m.nodes[i].goesIndirectly(), strings.HasPrefix(m.callee(&m.nodes[i]), "__SCT__"+callPrefix):
			return i
		case len(m.nodes[i].next) == 0:
			return none
		}
		i = m.nodes[i].next[0]
	}
	return none
}

// markCall marks the call of a callback, what leads straight up to it, and the look at its answer.
func (m *marker) markCall(call, slot int, why string) {
	m.set(call, slot, code.RoleCall, why)
	m.markArguments(call, slot)
	if m.nodes[call].Flow == code.Call {
		m.markAnswer(call, slot)
	}
}

func (m *marker) markArguments(call, slot int) {
	for i := call - 1; m.free(i) && len(m.nodes[i+1].previous) == 1 && m.nodes[i].Flow == code.Next; i-- {
		n := &m.nodes[i]
		inLoop := slot == code.NoSlot
		loadsCallback, _ := m.boot.slotOf(m.keyOf(i))
		switch {
		case n.Action == code.Landing:
			m.set(i, slot, code.RoleEntry, whyLanding)
		case n.Action == code.Restore:
			m.set(i, slot, code.RoleRestore, whyRestore)
		case loadsCallback != nil:
			m.set(i, slot, code.RoleWalk, "Finds the callback's address in the static call's key.")
		case inLoop && n.Action == code.Load:
			m.set(i, slot, code.RoleWalk, "Loads the callback's address, or something else that the call needs.")
		case n.Action == code.Move:
			m.set(i, slot, code.RoleArgument, "Passes an argument on to the callback.")
		default:
			m.set(i, slot, code.RoleArgument, "Prepares the call.")
		}
	}
}

func (m *marker) markAnswer(call, slot int) {
	for i := call + 1; i < len(m.nodes) && len(m.nodes[i].previous) == 1; i++ {
		n := &m.nodes[i]
		switch {
		case m.notes[i].Role == code.RoleKey && m.jumpsWithin(i+1):
			// The compiler has copied the next key into this block.
		case !m.free(i):
			return
		case m.jumpsWithin(i):
			m.markOnward(i, slot)
			return
		case n.Flow == code.Branch && !m.hook.Void:
			m.set(i, slot, code.RoleCheck, "The callback's answer decides whether the chain goes on.")
		case n.Action == code.Compare && !m.hook.Void:
			m.set(i, slot, code.RoleCheck, "Looks at the callback's answer.")
		case n.Action == code.Move && !m.hook.Void:
			m.set(i, slot, code.RoleCheck, "Keeps the callback's answer, or sets the result.")
		case n.Action == code.Restore && m.stillInBlock(i):
			m.set(i, slot, code.RoleArgument, "Drops the arguments that went on the stack.")
		case n.Flow == code.Nop && slot != code.NoSlot && n.site == nil:
			m.set(i, slot, code.RoleResume, "Aligns what follows.")
		default:
			return
		}
	}
}

// jumpsWithin reports whether an instruction is an ordinary jump to a place in the function.
func (m *marker) jumpsWithin(i int) bool {
	return m.free(i) && m.nodes[i].Flow == code.Jump && m.nodes[i].site == nil && !m.nodes[i].leaves
}

// stillInBlock reports whether the run of instructions at i ends in a jump within the function, not in its exit.
func (m *marker) stillInBlock(i int) bool {
	for i < len(m.nodes)-1 && m.nodes[i].Flow == code.Next {
		i++
	}
	return !m.nodes[i].leaves && m.nodes[i].Flow != code.Call
}

// markOnward marks the jump that ends a callback's block.
func (m *marker) markOnward(jump, slot int) {
	target := m.nodes[jump].next[0]
	if m.hook.Void || m.notes[target].Role == code.RoleKey || m.notes[jump-1].Role == code.RoleKey {
		m.set(jump, slot, code.RoleResume, "On to whatever comes after this callback.")
	} else {
		m.set(jump, slot, code.RoleCheck, "The other way that the callback's answer can lead.")
	}
}

// markLoops marks the walk of a list, or of a row of slots.
func (m *marker) markLoops() {
	var inLoops, alone []int
	for i := range m.nodes {
		switch {
		case !m.nodes[i].goesIndirectly():
		case len(m.cycle(i)) > 0:
			inLoops = append(inLoops, i)
		default:
			alone = append(alone, i)
		}
	}
	// An indirect call outside any loop is a callback's only if the first callback answers alone.
	calls := inLoops
	if len(inLoops) == 0 {
		calls = alone
	}
	m.markHead()
	for _, call := range calls {
		m.markCall(call, code.NoSlot, whyIndirect)
	}
	for _, call := range inLoops {
		for _, i := range m.cycle(call) {
			m.markLap(i)
		}
	}
	m.markKeyReads()
}

// markHead marks the loads of the hook's list head or first slot, and the test that follows one.
func (m *marker) markHead() {
	head := m.boot.Head(m.hook)
	for i := range m.nodes {
		if head == 0 || m.nodes[i].Target != head || m.nodes[i].Flow != code.Next {
			continue
		}
		if m.boot.Table.Static {
			m.set(i, code.NoSlot, code.RoleWalk, "This hook has its own loop, over its row of static_calls_table.")
			continue
		}
		m.set(i, code.NoSlot, code.RoleWalk, "Starts at the hook's list head, in security_hook_heads.")
		m.markEmptyTest(i + 1)
	}
}

func (m *marker) markEmptyTest(i int) {
	for ; m.free(i); i++ {
		n := &m.nodes[i]
		skipsLoop := m.jumpsWithin(i)
		if n.Action != code.Compare && n.Flow != code.Branch && !skipsLoop {
			return
		}
		m.set(i, code.NoSlot, code.RoleWalk, "An empty list skips the loop.")
		if skipsLoop {
			return
		}
	}
}

// markLap marks an instruction of the loop that is not about the call itself.
func (m *marker) markLap(i int) {
	n := &m.nodes[i]
	switch {
	case n.Flow == code.Call:
	case n.Action == code.Load:
		m.set(i, code.NoSlot, code.RoleWalk, "Follows a pointer: to the next callback, or to something about this one.")
	case n.Action == code.Compare || n.Flow == code.Branch:
		m.set(i, code.NoSlot, code.RoleWalk, "Is there another callback, and is it one to call?")
	default:
		m.set(i, code.NoSlot, code.RoleWalk, "Part of the loop over the callbacks.")
	}
}

func (m *marker) markKeyReads() {
	for i := range m.nodes {
		if m.nodes[i].Flow == code.Call && m.callee(&m.nodes[i]) == KeyReader {
			m.set(i, code.NoSlot, code.RoleWalk,
				"A key picked at run time cannot be patched in, so every slot costs a call to read it.")
		}
	}
}

// KeyReader is the function that a hook's own loop calls to read a static key.
const KeyReader = "static_key_count"

// markFrame marks the way in and the ways out.
func (m *marker) markFrame() {
	for i := range m.nodes {
		n := &m.nodes[i]
		switch {
		case n.returns():
			m.set(i, code.NoSlot, code.RoleReturn, "The hook returns.")
		case n.Action == code.Save:
			m.set(i, code.NoSlot, code.RoleSave, "Saves a register that the caller expects back, or makes room.")
		case n.Action == code.Restore:
			m.set(i, code.NoSlot, code.RoleRestore, whyRestore)
		}
	}
	for i := range m.nodes {
		role := m.notes[i].Role
		switch {
		case role == code.RoleReturn:
			m.markMoves(i, -1, code.RoleResult, "Sets the result, or clears a register, on the way out.")
		case role == code.RoleSave:
			m.markMoves(i, +1, code.RoleSave, whyKeep)
		case role == code.RoleKey || role == code.RoleWalk:
			m.markMovesBeforeDispatch(i)
		}
	}
}

const whyKeep = "Keeps a value where a callback cannot overwrite it."

// markMoves marks the moves next to an instruction, in one direction, passing over the frame's other instructions.
func (m *marker) markMoves(from, direction int, role code.Role, why string) {
	for i := from + direction; 0 <= i && i < len(m.nodes); i += direction {
		action := m.nodes[i].Action
		if action == code.Move {
			m.set(i, code.NoSlot, role, why)
		} else if action != code.Save && action != code.Restore {
			return
		}
	}
}

// markMovesBeforeDispatch marks the moves that a compiler scatters among the keys, or in front of the loop.
func (m *marker) markMovesBeforeDispatch(from int) {
	for _, direction := range [...]int{-1, +1} {
		for i := from + direction; m.free(i) && m.nodes[i].Action == code.Move; i += direction {
			if !m.leadsOut(i) {
				m.set(i, code.NoSlot, code.RoleSave, whyKeep)
			}
		}
	}
}

// leadsOut reports whether the run of instructions at i ends in a return, or in a call that is not dispatch.
func (m *marker) leadsOut(i int) bool {
	for i < len(m.nodes)-1 && m.nodes[i].Flow == code.Next {
		i++
	}
	return m.nodes[i].leaves || m.nodes[i].Flow == code.Call && !m.notes[i].Role.Dispatches()
}

// markWork explains whatever is left.
func (m *marker) markWork() {
	for i := range m.nodes {
		if !m.free(i) {
			continue
		}
		n := &m.nodes[i]
		other, _ := m.boot.slotOf(m.keyOf(i))
		why := "The function's own work, which is not dispatch."
		switch {
		case other != nil && other != m.hook:
			why = "Part of the dispatch of another hook, " + other.Name + "."
		case n.is(code.JumpLabel):
			why = "The static key " + n.site.Key + ", which is no slot's."
		case n.Flow == code.Call && !n.goesIndirectly() && m.callee(n) != "":
			why = "The function's own work: a call of " + m.callee(n) + "."
		}
		m.set(i, code.NoSlot, code.RoleWork, why)
	}
}
