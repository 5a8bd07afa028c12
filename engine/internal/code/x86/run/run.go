// Package run interprets patched x86-64 code, with a stack and a return predictor.
//
// The generator's code depends on nothing outside its program. A real kernel's does, so
// a machine with a [Guide] also has unknown values: registers, memory and flags.
package run

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A Machine is one CPU. Only returns can mispredict: in a hot loop, every other branch has been learnt.
type Machine struct {
	Regs [16]uint64

	program   *code.Program
	guide     *Guide
	data      []code.Segment // its own copies
	stack     [stackSize]byte
	predictor []uint64
	flags     flags
	err       error
	touched   uint64 // as code.Step.Data

	unknownRegs  [16]bool
	unknownStack [stackSize / granule]bool
}

// A Guide supplies what a real kernel's function needs and its program lacks.
type Guide struct {
	// StandIns gives, for a real function that is not loaded, the model's that runs in its place.
	StandIns map[uint64]uint64
	// Takes decides a branch on an unknown value: whether to go to target, or on to next.
	Takes func(target, next uint64) bool
}

const (
	stackSize = 1024
	stackBase = 0xffffc90000010000
	// stackStart leaves room above the first frame for a caller's stack arguments.
	stackStart = stackBase + stackSize - 64
)

// New returns a machine with its own copy of the program's data.
func New(p *code.Program) *Machine {
	m := &Machine{program: p}
	for _, s := range p.Segments {
		if s.Data {
			m.data = append(m.data, code.Segment{Address: s.Address, Bytes: bytes.Clone(s.Bytes)})
		}
	}
	m.Regs[x86.RSP] = stackStart
	return m
}

// Guided returns a machine that starts out knowing only the program's data.
func Guided(p *code.Program, guide *Guide) *Machine {
	m := New(p)
	m.guide = guide
	for r := range m.unknownRegs {
		m.unknownRegs[r] = x86.Reg(r) != x86.RSP
	}
	for i := range m.unknownStack {
		m.unknownStack[i] = true
	}
	m.flags.unknown = true
	return m
}

// Call executes the call instruction at address until it returns, and gives the steps.
func (m *Machine) Call(address uint64) ([]code.Step, error) {
	trace := make([]code.Step, 0, 64) // enough for most calls
	var end uint64
	for i := range limit.Steps {
		trace = append(trace, code.Step{Address: address})
		s := &trace[len(trace)-1]
		m.step(s)
		if m.err != nil {
			return trace[:len(trace)-1], m.err
		}
		if i == 0 {
			end = address + uint64(s.Len)
		}
		if s.Next == end {
			return trace, nil
		}
		address = s.Next
	}
	return trace, fmt.Errorf("the call did not return within %d instructions", limit.Steps)
}

// step executes the instruction at s.Address, and fills in the rest of s.
func (m *Machine) step(s *code.Step) {
	segment := m.program.Segment(s.Address)
	if segment != nil && !segment.Data {
		s.Symbol = code.Find(segment.Symbols, s.Address)
	}
	if s.Symbol == nil {
		m.err = fmt.Errorf("no code at %#x", s.Address)
		return
	}
	if s.Symbol.Purpose == code.Opaque {
		m.spoil(callerSaved)
	}

	foreign := segment.ForeignAt(s.Address)
	if foreign != nil {
		m.imitate(foreign, s)
	} else {
		m.decodeAndExecute(segment.From(s.Address), s)
	}
	s.Data, m.touched = m.touched, 0
	m.snapshot(s)
}

func (m *Machine) decodeAndExecute(bytes []byte, s *code.Step) {
	in, err := x86.Decode(bytes, s.Address)
	if err != nil {
		m.err = err
		return
	}
	s.Instruction = in.Describe()
	s.Next = s.Address + uint64(s.Len)
	switch in.Op {
	case x86.Call:
		target := m.read(in.Dst, true)
		m.push(known(s.Next))
		m.predictor = append(m.predictor, s.Next)
		m.goTo(s, target)
	case x86.Jmp:
		m.goTo(s, m.read(in.Dst, true))
	case x86.Jcc:
		m.branch(in.Cond, s)
	case x86.Ret:
		m.goTo(s, m.pop())
		m.predictReturn(s)
	case x86.Int3, x86.Ud2:
		m.err = fmt.Errorf("the code ran into a trap at %s", m.program.Name(s.Address))
	default:
		m.compute(&in)
	}
}

func (m *Machine) branch(condition x86.Cond, s *code.Step) {
	taken, decided := m.flags.hold(condition)
	switch {
	case !decided && m.guide == nil:
		m.err = fmt.Errorf("the condition %#x is not modelled", condition)
	case !decided:
		taken = m.guide.Takes(s.Target, s.Next)
		s.Assumed = true
	}
	if taken {
		m.goTo(s, known(s.Target))
	}
}

func (m *Machine) goTo(s *code.Step, target value) {
	s.Taken = true
	s.Next = target.bits
	if m.guide == nil {
		return
	}
	if target.unknown {
		m.err = errors.New("it goes to an address that is not known here")
	}
	standIn, hasStandIn := m.guide.StandIns[target.bits]
	if hasStandIn {
		s.Next = standIn
	}
}

func (m *Machine) predictReturn(s *code.Step) {
	top := len(m.predictor) - 1
	if top < 0 {
		return
	}
	if m.predictor[top] != s.Next {
		s.Guess = m.predictor[top]
	}
	m.predictor = m.predictor[:top]
}

func (m *Machine) snapshot(s *code.Step) {
	s.Result = m.register(x86.RAX).shown()
	s.Pointer = m.register(x86.R11).shown()
	s.StackDepth = int(stackStart-m.Regs[x86.RSP]) / 8
	if s.StackDepth > 0 {
		s.StackTop = m.read(x86.Mem(x86.RSP, 0), true).shown()
	}
	s.PredictorDepth = len(m.predictor)
	if s.PredictorDepth > 0 {
		s.PredictorTop = m.predictor[s.PredictorDepth-1]
	}
	if m.unknownRegs[x86.RSP] {
		m.err = errors.New("it moves the stack by an amount that is not known here")
	}
}
