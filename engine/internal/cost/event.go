// Package cost prices an executed trace: each step is one event, and each CPU has a price per event.
package cost

import (
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// An Event is something that takes time.
type Event int

const (
	Instruction Event = iota
	Nop
	Branch
	Call
	Indirect
	Lfence
	Retpoline
	RetpolineRetbleed
	RetpolineSRSO
	ReturnRetbleed
	ReturnSRSO
	ReturnITS
	ReturnDepth
	Trampoline

	// Only a cold call has these, beside its steps' own events.
	FirstLine
	CodeLine
	LateLine
	DataLine
	NewBranch

	Events // their number

	firstCold = FirstLine

	// Free is a step inside a thunk. The whole thunk is charged to the step that leaves it.
	Free Event = -1
)

var eventNames = [Events][2]string{
	{"instruction", "instruction"},
	{"nop", "NOP"},
	{"branch", "taken branch"},
	{"call", "direct call"},
	{"indirect", "indirect call, predicted"},
	{"lfence", "lfence"},
	{"retpoline", "retpoline"},
	{"retpoline_retbleed", "retpoline, by the retbleed thunk"},
	{"retpoline_srso", "retpoline, by safe RET"},
	{"return_retbleed", "retbleed return thunk"},
	{"return_srso", "safe RET"},
	{"return_its", "ITS return thunk"},
	{"return_depth", "call depth return thunk"},
	{"trampoline", "BPF trampoline, per program"},
	{"first_line", "first line of code"},
	{"code_line", "new line of code"},
	{"late_line", "new line of code, after a stall"},
	{"data_line", "new line of data"},
	{"new_branch", "branch that no predictor knows"},
}

// Name is the event's key in profile files.
func (e Event) Name() string { return eventNames[e][0] }

func (e Event) String() string { return eventNames[e][1] }

// Cold reports whether only a cold call has the event.
func (e Event) Cold() bool { return e >= firstCold }

// Stall reports whether the event is mostly time spent waiting.
func (e Event) Stall() bool { return e == Lfence || e.mispredicts() }

func (e Event) mispredicts() bool { return Retpoline <= e && e <= RetpolineSRSO || e == ReturnSRSO }

// thunkEvents gives, by return thunk, the event of a return and of a retpoline that ends in it.
var thunkEvents = map[mitigation.Return]struct{ ret, retpoline Event }{
	mitigation.Ret:       {Instruction, Retpoline},
	mitigation.Retbleed:  {ReturnRetbleed, RetpolineRetbleed},
	mitigation.SRSO:      {ReturnSRSO, RetpolineSRSO},
	mitigation.SRSOAlias: {ReturnSRSO, RetpolineSRSO},
	mitigation.ITSReturn: {ReturnITS, Retpoline},
	mitigation.CallDepth: {ReturnDepth, Retpoline},
}

// Classify returns the event of each step. thunk is the return thunk that boot chose.
func Classify(trace []code.Step, thunk mitigation.Return) []Event {
	events := make([]Event, len(trace))
	ends := thunkEvents[thunk]
	inRetpoline := false
	for i := range trace {
		s := &trace[i]
		purpose := s.Symbol.Purpose
		inRetpoline = inRetpoline || purpose == code.RetpolineThunk
		inThunk := inRetpoline || purpose == code.ReturnThunk
		switch {
		case inThunk && s.Flow != code.Return:
			events[i] = Free
		case inRetpoline:
			events[i] = ends.retpoline
			inRetpoline = false
		case inThunk:
			events[i] = ends.ret
		case purpose == code.ProgramEntry:
			events[i] = Trampoline
		default:
			events[i] = ordinary(s)
		}
	}
	return events
}

func ordinary(s *code.Step) Event {
	switch {
	case s.Flow == code.Nop || s.Action == code.Landing:
		return Nop
	case s.Action == code.Fence:
		return Lfence
	case !s.Taken:
		return Instruction
	case s.Indirect:
		return Indirect
	case s.Flow == code.Call:
		return Call
	}
	return Branch // a plain ret is a taken branch too
}

// Counts is how often each event occurs.
type Counts [Events]int

// Count tallies events.
func Count(events []Event) (n Counts) {
	for _, e := range events {
		if e != Free {
			n[e]++
		}
	}
	return n
}
