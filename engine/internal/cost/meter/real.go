package meter

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/load"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/run"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// An Image is a real kernel's code, and the table of the design that it has.
type Image struct {
	Code  *code.Kernel // nil if there is none
	Table *dispatch.Table
}

// HasReal reports whether the image holds the code for a table's design.
func (m Meter) HasReal(t *dispatch.Table) bool { return m.Image.Code != nil && m.Image.Table == t }

// boot returns what loading the image's functions needs.
func (m Meter) boot() load.Boot {
	return load.Boot{Kernel: m.Image.Code, Table: m.Image.Table, Patching: m.Options.Patching(m.Mitigations)}
}

// A Call is a hook's function, and one call of it. Each is the image's where that can be, and else the model's.
type Call struct {
	Listed   *Execution // nil if there is no code at all
	Stepped  *Execution // often the same; nil unless the kernel is for x86
	Fallback error      // why the model stands in for the image
}

// Follow takes a hook as far along the chain as its architecture allows.
func (m Meter) Follow(t *dispatch.Table, h *dispatch.Hook) (Call, error) {
	var call Call
	if m.HasReal(t) {
		call = m.followReal(h)
	}
	if call.Stepped != nil || !m.X86 {
		return call, nil
	}
	model, err := m.Execute(t, h)
	if err != nil {
		return Call{}, err
	}
	call.Stepped = &model
	if call.Listed == nil {
		call.Listed = &model
	} else { // the two must not be taken for each other
		model.Function.Name += " (model)"
		model.Program.Symbol(model.Function.Address).Name = model.Function.Name
	}
	return call, nil
}

func (m Meter) followReal(h *dispatch.Hook) Call {
	w, err := m.boot().Wrapper(h)
	if err != nil {
		return Call{Fallback: err}
	}
	listed := &Execution{Program: w.Program, Function: w.Function, Patches: w.Patches, Real: true}
	if !m.X86 {
		return Call{Listed: listed}
	}
	stepped, err := m.step(w, h)
	if err != nil {
		return Call{Listed: listed, Fallback: err}
	}
	return Call{Listed: &stepped, Stepped: &stepped}
}

// step calls a hook's real x86 function once. An error says why its bytes cannot be followed.
func (m Meter) step(w *load.Wrapper, h *dispatch.Hook) (Execution, error) {
	p, standIns, err := m.Compiler(emit.SurroundingsBase).Surround(m.boot(), w, h, m.Returns)
	if err != nil {
		return Execution{}, err
	}
	_, err = patch.Apply(x86.Set{}, p.Text, p.Boot)
	if err != nil {
		return Execution{}, err
	}
	if !w.Dispatches() {
		return Execution{}, errors.New("no call of a callback was found in it")
	}
	trace, err := findPath(p, standIns, w.Chooser(), dispatch.Call(h, m.Returns).Ran)
	if err != nil {
		return Execution{}, err
	}
	x := Execution{Program: p.Program, Function: w.Function, Patches: w.Patches, Trace: trace, Real: true}
	m.classify(&x)
	return x, nil
}

// mostDetours bounds the search for a path.
const mostDetours = 12

// findPath looks for a call that reaches the dispatch and enters just the slots that the hook's rule says.
// The rule is known apart from the bytes, so it can vouch for a path. The first try follows
// the chooser; each later one goes against it at one branch, as security_inode_rename needs.
func findPath(p *emit.Program, standIns map[uint64]uint64, choose func(target, next uint64) bool, slots []int) (
	[]code.Step, error,
) {
	cause := errors.New("which callbacks it runs depends on values that are not known here")
	detours := 0
	for detour := 0; detour <= detours; detour++ {
		choices := 0
		guide := &run.Guide{StandIns: standIns, Takes: func(target, next uint64) bool {
			choices++
			return choose(target, next) != (choices == detour)
		}}
		trace, err := run.Guided(p.Program, guide).Call(p.Caller)
		dispatches := func(s code.Step) bool { return p.Note(s.Address).Role.Dispatches() }
		if err == nil && slices.Equal(callbacksIn(trace), slots) && slices.ContainsFunc(trace, dispatches) {
			return trace, nil
		}
		if detour == 0 {
			detours = min(choices, mostDetours)
			cause = cmp.Or(err, cause)
		}
	}
	return nil, cause
}

// callbacksIn returns the slots whose callbacks a trace enters.
func callbacksIn(trace []code.Step) (slots []int) {
	for i := range trace {
		if trace[i].EntersCallback() {
			slots = append(slots, trace[i].Symbol.Slot)
		}
	}
	return slots
}
