package cost

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/code"
)

// A call is hot if it has just been made many times, so that the caches hold all that it touches and the
// predictors know its branches. It is cold if other work has run since, and left its code and data in the
// second-level cache alone. A cold call has the events of a hot one, and more for what it meets first.

// Firsts is the set of cold events that one step has.
type Firsts uint32

func (f *Firsts) add(e Event) { *f |= 1 << e }

// All lists the events in order.
func (f Firsts) All() (events []Event) {
	for e := firstCold; e < Events; e++ {
		if f&(1<<e) != 0 {
			events = append(events, e)
		}
	}
	return events
}

// A memory is the addresses that a call has met so far.
type memory []uint64

// meets reports whether an address is new, and remembers it.
func (m *memory) meets(address uint64) bool {
	isNew := !slices.Contains(*m, address)
	if isNew {
		*m = append(*m, address)
	}
	return isNew
}

// Meet returns what each step of a cold call meets first. events are the steps' own.
func Meet(trace []code.Step, events []Event) []Firsts {
	firsts := make([]Firsts, len(trace))
	var lines, branches memory
	for i := range trace {
		s := &trace[i]
		// The CPU fetches lines ahead of their use, but for those whose address it has only just learnt.
		switch {
		case i == 0: // the caller was already running
		case !lines.meets(lineOfCode(s)):
		case i == 1:
			firsts[i].add(FirstLine)
		case events[i-1].mispredicts():
			firsts[i].add(LateLine)
		default:
			firsts[i].add(CodeLine)
		}
		if s.Data != 0 && lines.meets(s.Data-s.Data%code.CacheLine) {
			firsts[i].add(DataLine)
		}
		jumps := s.Taken && s.Flow != code.Return
		if jumps && (s.Indirect || branches.meets(s.Address)) { // an indirect call has a new target each time
			firsts[i].add(NewBranch)
		}
	}
	return firsts
}

// lineOfCode returns where a step's cache line begins. Thunks are packed in
// the model, but lie apart in a real kernel, so no two functions share a line.
func lineOfCode(s *code.Step) uint64 {
	return max(s.Address-s.Address%code.CacheLine, s.Symbol.Address)
}

// AddFirsts returns the counts with those of a cold call's further events.
func (n Counts) AddFirsts(firsts []Firsts) Counts {
	for _, f := range firsts {
		for _, e := range f.All() {
			n[e]++
		}
	}
	return n
}

// Hot returns the counts without their cold events.
func (n Counts) Hot() Counts {
	clear(n[firstCold:])
	return n
}
