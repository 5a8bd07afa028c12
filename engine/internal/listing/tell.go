package listing

import (
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// tell says in a sentence what happens in a moment.
func (l *Listing) tell(m Moment, mark landmark) string {
	switch m.Kind {
	case enter:
		return "The kernel calls " + l.Function.Name + "."
	case skip:
		return l.tellSkip(m)
	case call:
		return l.tellCall(l.hook.callback(mark.slot))
	case guess:
		return "The retpoline puts the callback's address on the stack, " +
			"but the return predictor still points at a trap."
	case wait:
		return l.tellWait(mark.step)
	case program:
		return l.tellProgram(&l.Trace[mark.step])
	case callback:
		return l.tellAnswer(l.hook.callback(mark.slot), m.Stops)
	case leave:
		return "The hook is done, and jumps to the return thunk."
	}
	return l.tellResult(mark.step)
}

func (l *Listing) tellSkip(m Moment) string {
	outcome := "so the call passes straight by."
	if l.hook.OwnLoop {
		outcome = "but the loop has to read memory to find that out."
	}
	first := strconv.Itoa(m.Slot)
	if m.Count == 1 {
		return "The key of slot " + first + " is off, " + outcome
	}
	last := strconv.Itoa(m.Slot + m.Count - 1)
	return "The keys of slots " + first + " to " + last + " are off, " + outcome
}

func (l *Listing) tellCall(c *dispatch.Callback) string {
	switch {
	case !l.hook.Static:
		return "The hook follows the list to " + c.LSM + "'s node, and calls the address that it finds there."
	case l.hook.OwnLoop:
		return "The hook finds " + c.LSM + "'s slot in its table, and calls the address that it finds there."
	}
	return "The key of " + c.LSM + "'s slot is on, so the hook jumps there and calls " + c.Name + " directly."
}

// waits says how long a step stalls.
func (l *Listing) waits(step int) string {
	return "waits about " + strconv.Itoa(int(l.cycles(step)+0.5)) + " cycles"
}

func (l *Listing) tellWait(step int) string {
	switch l.Events[step] {
	case cost.Lfence:
		return "An lfence " + l.waits(step) + ", until the callback's address is known."
	case cost.ReturnSRSO:
		return l.returner(step) + " returns. " + l.tellSafeRet(step)
	}
	return "The CPU guesses wrongly, runs into the trap, and " + l.waits(step) + " for the callback's real address."
}

func (l *Listing) tellSafeRet(step int) string {
	return "Safe RET makes the CPU guess this return wrongly, on purpose, so it " + l.waits(step) + "."
}

// returner names the function on whose behalf a return thunk runs.
func (l *Listing) returner(step int) string {
	for step > 0 && l.notes[step].Role == code.RoleThunk {
		step--
	}
	return l.Trace[step].Symbol.Name
}

func (l *Listing) tellProgram(step *code.Step) string {
	runs := "bpf's trampoline runs the attached program " + step.Symbol.Name
	if l.hook.Void {
		return runs + "."
	}
	return runs + ", whose verdict is " + catalog.Value(int(int32(step.Result))) + "."
}

func (l *Listing) tellAnswer(c *dispatch.Callback, stops bool) string {
	sentence := c.LSM + "'s callback has run"
	if !l.hook.Void {
		sentence = c.LSM + " answers " + catalog.Value(l.hook.Returns.Answer(l.hook.Hook, c))
	}
	if stops {
		return sentence + ", which ends the chain."
	}
	return sentence + "."
}

func (l *Listing) tellResult(step int) string {
	value := l.Trace[step].Result
	sentence := l.Function.Name + " returns"
	switch {
	case l.hook.Void:
		sentence += "."
	case value == code.Unknown:
		sentence += " a value that depends on its own work."
	default:
		sentence += " " + catalog.Value(int(int32(value))) + "."
	}
	if l.Events[step].Stall() {
		sentence += " " + l.tellSafeRet(step)
	}
	return sentence
}
