package lane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// nothingYet stands for a value before the call has begun.
const nothingYet = "–"

// Machine is the CPU's state after the current step: its registers, and where the stack and the return predictor
// each say that a ret goes. At a mispredicted return it also has the start of each path.
func Machine(m *view.Model) sheet.Machine {
	now := cmp.Or(m.Now(), &engine.Step{RAX: nothingYet, R11: nothingYet, Stack: nothingYet, Predictor: nothingYet})
	l := Selected(m)
	machine := sheet.Machine{
		Registers: []sheet.Register{{Name: "%rax", Value: l.near(now.RAX)}, {Name: "%r11", Value: l.near(now.R11)}},
		Real:      sheet.Path{Who: "The stack says", To: l.near(now.Stack)},
		Guess:     sheet.Path{Who: "The predictor says", To: l.near(now.Predictor)},
	}
	if now.Guess != nil {
		l.fork(&machine)
	}
	return machine
}

// Registers is Machine for a place with room for one line.
func Registers(m *view.Model) sheet.Registers {
	whole := Machine(m)
	stack := sheet.Register{Name: whole.Real.Who, Value: whole.Real.To}
	predictor := sheet.Register{Name: whole.Guess.Who, Value: whole.Guess.To}
	return append(whole.Registers, stack, predictor)
}

// pathLength is how many instructions of the real path a fork shows.
const pathLength = 3

// fork follows both paths from a return that was mispredicted.
func (l Lane) fork(machine *sheet.Machine) {
	trace, real, guess := l.Code.Trace, &machine.Real, &machine.Guess
	before := trace[l.executed-2] // the ret has since popped both
	machine.Taken = true
	real.To, real.Fate = l.near(before.Stack), "runs after the stall"
	guess.To, guess.Fate = l.near(before.Predictor), "runs first, in vain"
	for _, next := range trace[l.executed:min(l.executed+pathLength, len(trace))] {
		real.Texts = append(real.Texts, l.textAt(engine.Place{Function: next.Function, Offset: next.Offset})...)
	}
	for _, place := range trace[l.executed-1].Guess {
		guess.Texts = append(guess.Texts, l.textAt(place)...)
	}
}

// near shortens an address in the wrapper to its offset, and a thunk's name.
func (l Lane) near(value string) string {
	short := strings.TrimPrefix(strings.TrimPrefix(value, "__x86_"), l.wrapper)
	return cmp.Or(short, value)
}

// textAt spells the instruction at a place, or nothing if that is in a function that the call never enters.
func (l Lane) textAt(place engine.Place) []string {
	instructions := l.function(place.Function)
	i := slices.IndexFunc(instructions, func(in engine.Instruction) bool { return in.Offset == place.Offset })
	switch {
	case i < 0:
		return nil
	case instructions[i].Flow == engine.FlowNop:
		return []string{"NOP"}
	}
	return []string{spelt(instructions[i])}
}

// Dump returns the whole wrapper at the lane's moment.
func (l Lane) Dump() (all sheet.Dump) {
	var now engine.Patch
	if l.patches > 0 {
		now = l.Code.Patches[l.patches-1]
	}
	for _, in := range l.Code.After(l.patches) {
		for i := 0; i < len(in.Bytes); i += 2 {
			current := now.Offset <= len(all) && len(all) < now.Offset+len(now.New)/2
			all = append(all, sheet.Byte{Hex: in.Bytes[i : i+2], LSM: in.LSM, Patched: in.Was != "", Current: current})
		}
	}
	return all
}
