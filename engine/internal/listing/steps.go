package listing

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
)

// A Step is one executed instruction in words, and the machine after it.
type Step struct {
	*code.Step
	Offset   int
	Sentence string
	Role     code.Role
	Slot     int    // on whose behalf it runs, as an index in the lane; or code.NoSlot
	LSM      string // the module in that slot
	Event    cost.Event
	Cycles   float64
	Guessed  []Place // the path wrongly taken after a mispredicted return

	// The machine's words, as symbols or as results.
	ResultText, PointerText, StackText, PredictorText string
}

// Steps narrates the trace. It fills the same Step again and again.
func (l *Listing) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		var step Step
		slots := l.slots()
		result, pointer, stack, predictor := l.reader(), l.reader(), l.reader(), l.reader()
		for i := range l.Trace {
			s := &l.Trace[i]
			note := l.notes[i]
			step = Step{
				Step:          s,
				Offset:        int(s.Address - s.Symbol.Address),
				Sentence:      l.narrate(s, note.Why),
				Role:          note.Role,
				Slot:          l.hook.position(slots[i]),
				LSM:           l.hook.owner(slots[i]),
				Event:         l.Events[i],
				Cycles:        l.cycles(i),
				Guessed:       l.guessed(s),
				ResultText:    result(s.Result),
				PointerText:   pointer(s.Pointer),
				StackText:     stack(s.StackTop),
				PredictorText: predictor(s.PredictorTop),
			}
			if !yield(&step) {
				return
			}
		}
	}
}

// cycles returns the price of a step.
func (l *Listing) cycles(i int) float64 { return l.Cycles(i, l.profile) }

// A Charge is what one instruction of the function takes of a call.
type Charge struct {
	Runs   int
	Cycles float64 // its own, and those of the thunks and callbacks that it leads to
}

// Charges shares the call's cycles among the function's instructions, by offset.
// The first instruction also bears the call that entered the function.
func (l *Listing) Charges() map[int]Charge {
	charges := map[int]Charge{}
	offset := 0
	for i := range l.Trace {
		address := l.Trace[i].Address
		isOwn := l.Function.Contains(address)
		if isOwn {
			offset = int(address - l.Function.Address)
		}
		charge := charges[offset]
		if isOwn {
			charge.Runs++
		}
		charge.Cycles += l.cycles(i)
		charges[offset] = charge
	}
	return charges
}

func (l *Listing) guessed(s *code.Step) (places []Place) {
	for _, address := range l.Program.Speculate(s.Guess) {
		place := l.place(address)
		if place.Function != "" {
			places = append(places, place)
		}
	}
	return places
}

// inFunction reports whether a step is in the function, or in a part that the compiler split from it.
func (l *Listing) inFunction(i int) bool {
	part, isNamedForIt := strings.CutPrefix(l.Trace[i].Symbol.Name, l.Function.Name)
	return isNamedForIt && (part == "" || part[0] == '.')
}

// An excursion is the steps from the function's call of a callback until it has control again.
type excursion struct {
	call, entry, end int // indexes in the trace: of the call, the callback's first step, and the step after the last
	slot             int
}

func (l *Listing) findExcursions() (all []excursion) {
	for i := range l.Trace {
		if !l.Trace[i].EntersCallback() {
			continue
		}
		e := excursion{call: i, entry: i, end: i + 1, slot: l.Trace[i].Symbol.Slot}
		for e.call > 0 && !l.inFunction(e.call) {
			e.call--
		}
		for e.end < len(l.Trace) && !l.inFunction(e.end) {
			e.end++
		}
		all = append(all, e)
	}
	return all
}

// slots gives each step its instruction's slot, and each excursion, thunks included, that of its callback.
func (l *Listing) slots() []int {
	slots := make([]int, len(l.Trace))
	for i := range l.Trace {
		slots[i] = l.notes[i].Slot
	}
	for _, e := range l.excursions {
		if e.call > 0 && l.Trace[e.call-1].Action == code.Fence {
			slots[e.call-1] = e.slot
		}
		for i := e.call; i < e.end; i++ {
			slots[i] = e.slot
		}
	}
	return slots
}

const whyAssumed = "It depends on a value that is not known here, so the call takes a way " +
	"that leads through the dispatch to the exit."

// narrate says in a sentence what a step did. why is the reason for its instruction.
func (l *Listing) narrate(s *code.Step, why string) string {
	name := l.Program.Name
	switch {
	case s.Guess != 0:
		return "Mispredicted: the CPU guesses " + name(s.Guess) + ", waits there, and only then goes to " +
			name(s.Next) + "."
	case s.Flow == code.Return:
		return "Returns to " + name(s.Next) + ", as predicted."
	case s.Assumed && s.Taken:
		return "Assumed to be taken. " + whyAssumed
	case s.Assumed:
		return "Assumed not to be taken. " + whyAssumed
	case s.Flow == code.Branch && s.Taken:
		return "Taken. " + why
	case s.Flow == code.Branch:
		return "Not taken, so execution carries straight on."
	case s.Flow == code.Nop:
		return "Does nothing. " + why
	case s.Action == code.Fence:
		return "Waits until every earlier instruction has finished, so that the call's target is known."
	case s.Taken && !s.Symbol.Contains(s.Next):
		return why + " Next: " + name(s.Next) + "."
	}
	return why
}

// lowestAddress tells addresses from results: the kernel lives in the top 2 GiB.
const lowestAddress = 0xffffffff80000000

// reader returns a function that shows a word as a symbol if it is an address, or else as a result.
// It remembers the last word, since most steps change nothing.
func (l *Listing) reader() func(word uint64) string {
	var last uint64
	text := "0"
	return func(word uint64) string {
		switch {
		case word == last:
		case word == code.Unknown:
			text = "unknown"
		case word >= lowestAddress:
			text = l.Program.Name(word)
		case word > math.MaxUint32:
			text = "0x" + strconv.FormatUint(word, 16)
		default:
			text = strconv.Itoa(int(int32(word)))
		}
		last = word
		return text
	}
}
