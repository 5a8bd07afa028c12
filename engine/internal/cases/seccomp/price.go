package seccomp

import (
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// Interpreted is the cycles that an instruction takes without the JIT. Hromatka
// timed 722 ticks for the first of 306 rules and 2,452 for the last. He does not
// say that his JIT was off, so the use of that slope here is an assumption.
const Interpreted = (2452 - 722) / 305.0

// bitTest is the machine instructions assumed for the bitmap: compare the architecture and the bound, test the bit.
const bitTest = 6

// A CPU runs filters.
type CPU struct {
	Profile  *cost.Profile
	Indirect mitigation.Indirect
	JIT      bool
}

// Cycles prices a run, with the indirect call that enters it and the indirect jump of any tail call.
func (c CPU) Cycles(t Trace) cost.Estimate {
	var n cost.Counts
	jumps := 1 + t.TailCalls
	switch c.Indirect {
	case mitigation.Retpoline:
		n[cost.Retpoline] = jumps
	case mitigation.Lfence:
		n[cost.Lfence], n[cost.Indirect] = jumps, jumps
	default:
		n[cost.Indirect] = jumps
	}
	if !c.JIT {
		interpreted := cost.Estimate{Cycles: Interpreted, Low: Interpreted, High: Interpreted}
		return c.Profile.Estimate(n).Plus(len(t.Path), interpreted)
	}
	n[cost.Instruction], n[cost.Branch] = len(t.Path), t.Taken
	return c.Profile.Estimate(n)
}

// BitTest prices a look in the allow bitmap, which is C and so needs no JIT.
func (c CPU) BitTest() float64 {
	return c.Profile.Estimate(cost.Counts{cost.Instruction: bitTest}).Cycles
}
