// Package meter takes a bound hook through the back half of the chain: emit, patch, run and price.
// It is the only way to a cost, and each stage consumes only the one before.
package meter

import (
	"errors"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/run"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Meter is one booted kernel on one CPU. It is a value: change a copy to try another CPU.
type Meter struct {
	List, Static *dispatch.Table
	Returns      dispatch.Returns
	Options      emit.Options
	Mitigations  mitigation.Selection
	Profile      *cost.Profile
	Cold         bool // the state that Count and the steps give
	Image        Image
	X86          bool // the kernel is for the one architecture that can be generated, stepped and priced
}

// An Execution is one call of one function, from its compiled bytes to its events.
type Execution struct {
	Program  *code.Program // as patched
	Function code.Symbol
	Patches  []patch.Step // of the whole program
	Trace    []code.Step
	Events   []cost.Event  // one for each step
	Firsts   []cost.Firsts // likewise: what it would meet first, if the call were cold
	Cold     bool
	Real     bool // the function is a kernel image's
}

// classify gives the steps their events.
func (m Meter) classify(x *Execution) {
	x.Events = cost.Classify(x.Trace, m.Mitigations.Return)
	x.Firsts = cost.Meet(x.Trace, x.Events)
	x.Cold = m.Cold
}

// ColdCounts returns the events that the call would have if it were cold.
func (x *Execution) ColdCounts() cost.Counts { return cost.Count(x.Events).AddFirsts(x.Firsts) }

// Met returns the cold events of a step. A hot call has none.
func (x *Execution) Met(step int) cost.Firsts {
	if !x.Cold {
		return 0
	}
	return x.Firsts[step]
}

// Cycles returns the price of a step. Those of all the steps add up to the call's.
func (x *Execution) Cycles(step int, p *cost.Profile) (cycles float64) {
	if x.Events[step] != cost.Free {
		cycles = p.Prices[x.Events[step]].Cycles
	}
	for _, e := range x.Met(step).All() {
		cycles += p.Prices[e].Cycles
	}
	return cost.Round(cycles)
}

// Compiler returns a compiler for this kernel, whose program starts at base.
func (m Meter) Compiler(base uint64) *emit.Compiler {
	return emit.NewCompiler(base, m.Options, m.Mitigations)
}

// Execute follows one call of the model of a hook, in the design of a table.
func (m Meter) Execute(t *dispatch.Table, h *dispatch.Hook) (Execution, error) {
	return m.Launch(m.Compiler(code.KernelBase).Hook(t, h, m.Returns))
}

// Launch patches a compiled program as boot would, and calls it once.
func (m Meter) Launch(p *emit.Program) (x Execution, err error) {
	x = Execution{Program: p.Program, Function: p.Wrapper}
	x.Patches, err = patch.Apply(x86.Set{}, p.Text, p.Boot)
	if err != nil {
		return x, err
	}
	x.Trace, err = run.New(p.Program).Call(p.Caller)
	if err != nil {
		return x, err
	}
	m.classify(&x)
	return x, nil
}

// Count returns the number of each event in one call of a hook: in the
// image's own function if there is one that can be stepped, or else in the model.
func (m Meter) Count(t *dispatch.Table, h *dispatch.Hook) (cost.Counts, error) {
	counts, err := m.coldCounts(t, h)
	if !m.Cold {
		counts = counts.Hot()
	}
	return counts, err
}

func (m Meter) coldCounts(t *dispatch.Table, h *dispatch.Hook) (cost.Counts, error) {
	if !m.X86 {
		return cost.Counts{}, errors.New("cycles are modelled for x86-64 only")
	}
	call, err := m.Follow(t, h)
	if err != nil {
		return cost.Counts{}, err
	}
	return call.Stepped.ColdCounts(), nil
}
