package listing

import (
	"sort"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
)

// A Moment is a run of steps that a reader takes as one event. It ends with the instruction that its sentence is
// about. The engine's type of that name describes the fields.
type Moment struct {
	Kind     string
	Step     int
	Slot     int
	Count    int
	LSM      string
	Start    float64
	Cycles   float64
	Stall    bool
	Stops    bool
	Sentence string
}

// The kinds of moment.
const (
	enter    = "enter"
	skip     = "skip"
	call     = "call"
	guess    = "guess"
	wait     = "wait"
	program  = "program"
	callback = "callback"
	leave    = "leave"
	result   = "result"
)

// A landmark is a step that is worth a sentence.
type landmark struct {
	step  int // an index in the trace
	kind  string
	slot  int
	count int // of a skip: how many slots it passes
}

// Moments divides the trace of a hook's call into events.
func (l *Listing) Moments() []Moment {
	if l.hook.Hook == nil || len(l.Trace) == 0 {
		return nil
	}
	stopper := l.hook.stopper()
	var moments []Moment
	clock, done := 0.0, 0
	for _, mark := range l.landmarks() {
		m := Moment{Kind: mark.kind, Step: mark.step + 1, Count: mark.count, Start: cost.Round(clock)}
		for ; done < m.Step; done++ {
			clock += l.cycles(done)
		}
		m.Cycles = cost.Round(cost.Round(clock) - m.Start)
		m.Slot = l.hook.position(mark.slot)
		if mark.kind != skip {
			m.LSM = l.hook.owner(mark.slot)
		}
		m.Stall = l.Events[mark.step].Stall()
		m.Stops = mark.kind == callback && mark.slot == stopper
		m.Sentence = l.tell(m, mark)
		moments = append(moments, m)
	}
	return moments
}

// landmarks returns them in the trace's order. The first step is one, and so is the last.
func (l *Listing) landmarks() []landmark {
	last := len(l.Trace) - 1
	slots := l.slots()
	marks := []landmark{{step: 0, kind: enter, slot: code.NoSlot}}
	for i := 1; i < last; i++ {
		mark := landmark{step: i, kind: l.kindOf(i), slot: slots[i]}
		previous := &marks[len(marks)-1]
		switch {
		case mark.kind == skip && previous.kind == skip:
			previous.step = i
			previous.count = mark.slot - previous.slot + 1
		case mark.kind == skip:
			mark.count = 1
			marks = append(marks, mark)
		case mark.kind != "":
			marks = append(marks, mark)
		}
	}
	for _, e := range l.excursions {
		marks = append(marks,
			landmark{step: e.call, kind: call, slot: e.slot},
			landmark{step: l.answer(e), kind: callback, slot: e.slot})
	}
	if l.hook.Static && l.hook.OwnLoop {
		marks = append(marks, l.restOfRow()...)
	}
	marks = append(marks, landmark{step: last, kind: result, slot: code.NoSlot})
	sort.SliceStable(marks, func(i, j int) bool { return marks[i].step < marks[j].step })
	return marks
}

// kindOf says what kind of landmark a step is by its role alone, if any.
func (l *Listing) kindOf(i int) string {
	step, note := &l.Trace[i], l.notes[i]
	overwritesReturn := step.Symbol.Purpose == code.RetpolineThunk &&
		step.Flow == code.Next && l.Trace[i-1].Flow == code.Call && l.Trace[i-1].Symbol == step.Symbol
	last := len(l.Trace) - 1
	switch {
	case l.Events[i].Stall():
		return wait
	case overwritesReturn:
		return guess
	case step.Symbol.Purpose == code.AttachedProgram && note.Role == code.RoleResult:
		return program
	case l.isKeyOff(note):
		return skip
	case note.Role == code.RoleReturn && l.inFunction(i) && l.Events[last].Stall():
		return leave
	}
	return ""
}

func (l *Listing) isKeyOff(note *code.Note) bool {
	if note.Role != code.RoleKey || note.Slot == code.NoSlot {
		return false
	}
	filled := l.hook.callback(note.Slot)
	return filled == nil || !filled.On
}

// answer returns the step at which a callback has its say: the last to set its result, or on a void hook its return.
func (l *Listing) answer(e excursion) int {
	role := code.RoleResult
	if l.hook.Void {
		role = code.RoleReturn
	}
	// After a tail call, the callback's return is the hook's too. That step is left for the result.
	for i := min(e.end, len(l.Trace)-1) - 1; i > e.entry; i-- {
		if l.notes[i].Role == role {
			return i
		}
	}
	return e.entry
}

// restOfRow finds the laps of a hook's own loop after its last callback, in which it finds every key off.
func (l *Listing) restOfRow() []landmark {
	from, slot := 0, 0
	if len(l.excursions) > 0 {
		last := l.excursions[len(l.excursions)-1]
		from, slot = last.end, last.slot+1
	}
	if slot >= l.hook.Slots {
		return nil
	}
	for i := len(l.Trace) - 2; i >= from; i-- {
		if l.notes[i].Role == code.RoleWalk {
			return []landmark{{step: i, kind: skip, slot: slot, count: l.hook.Slots - slot}}
		}
	}
	return nil
}
