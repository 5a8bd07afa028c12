package drawings

import (
	"cmp"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
)

// A trip is one lane's trace, boiled down to what the track shows. Its times are cycles since the call began.
type trip struct {
	*engine.Lane
	visits  []visit // the callbacks that ran
	waits   []wait
	total   float64
	timed   bool // it has a trace; without one its times only keep things in order
	refused bool

	programs []engine.Program // those attached to the hook
}

// A visit is one callback's turn.
type visit struct {
	Span        // while the call works on its behalf
	inside Span // from the callback's first instruction to its answer
	slot   int
}

func (v visit) arrives() float64 { return (v.inside.From + v.inside.To) / 2 }

// A wait is a stall.
type wait struct {
	Span
	place   place
	visit   int  // the one that it is before or after
	guessed bool // the CPU spent it running down a wrong guess
}

// A place is where on the track a wait is spent.
type place int

const (
	onTheWay place = iota // in some helper of the wrapper's
	beforeCallback
	inCallback // on the way to a BPF program, or back
	afterCallback
	atTheEnd
)

func newTrip(r *engine.Report, lane *engine.Lane) *trip {
	t := &trip{Lane: lane, timed: lane.Code != nil && len(lane.Code.Moments) > 0}
	for i, slot := range lane.Slots {
		if slot.Ran {
			turn := float64(len(t.visits)) + 0.5
			t.visits = append(t.visits, visit{slot: i, inside: Span{turn, turn}})
		}
	}
	for _, p := range r.Programs {
		if p.Hook == r.Hook.Name {
			t.programs = append(t.programs, p)
		}
	}
	t.total = max(float64(len(t.visits)), 0.4)
	t.refused = len(t.visits) > 0 && lane.Call.Result < 0 && lane.Call.Value != r.Hook.Default
	if t.timed {
		t.follow(lane.Code)
	}
	return t
}

// follow times the visits and finds the waits.
func (t *trip) follow(code *engine.Code) {
	answers := map[int]bool{} // the steps at which a callback answers
	for _, m := range code.Moments {
		answers[m.Step-1] = answers[m.Step-1] || m.Kind == engine.MomentCallback
	}
	places := make([]place, len(t.visits)) // how far each visit has come
	now := 0.0
	for n, step := range code.Trace {
		span := Span{now, now + step.Cycles}
		now = span.To
		w := wait{Span: span, guessed: len(step.Guess) > 0}
		w.visit = slices.IndexFunc(t.visits, func(v visit) bool { return v.slot == step.Slot })
		if w.visit >= 0 {
			v, at := &t.visits[w.visit], &places[w.visit]
			if *at == onTheWay {
				*at, v.From = beforeCallback, span.From
			}
			if *at == beforeCallback && step.Function == t.Slots[v.slot].Callback.Callback {
				*at, v.inside.From = inCallback, span.From
			}
			if answers[n] {
				*at, v.inside.To = afterCallback, span.To
			}
			v.To, w.place = span.To, *at
		}
		if n == len(code.Trace)-1 {
			w.place = atTheEnd
		}
		if step.Stall {
			t.waits = append(t.waits, w)
		}
	}
	t.total = now
}

// hasPrograms reports whether a slot holds bpf's stub, with programs attached to it.
func (t *trip) hasPrograms(slot int) bool {
	return len(t.programs) > 0 && t.Slots[slot].Callback.Callback == "bpf_lsm_"+t.programs[0].Hook
}

// waited returns the cycles spent in stalls.
func (t *trip) waited() (cycles float64) {
	for _, w := range t.waits {
		cycles += w.To - w.From
	}
	return cycles
}

// questions are the hooks whose 0 does not mean "allowed".
var questions = []string{
	"audit_rule_known", "audit_rule_match", "inode_listsecurity", "inode_need_killpriv", "inode_xattr_skipcap",
	"ismaclabel", "vm_enough_memory", "xfrm_state_pol_flow_match",
}

// outcome says in a word or two how the call ends.
func (t *trip) outcome(hook engine.Hook) string {
	switch {
	case t.refused:
		return "refused: " + t.Call.Value
	case t.Call.Value == "":
		return "done"
	case t.Call.Result == 0 && hook.Default == "0" && !slices.Contains(questions, hook.Name):
		return "allowed"
	}
	return "returns " + t.Call.Value
}

// A course is a trip laid on a track: one path, and the distances along it at which things happen.
type course struct {
	path  Path
	stops []stop  // one for each visit
	last  float64 // where the wrapper's own return waits
}

// A stop is where a visit waits before its callback, where the callback is, and where it waits afterwards.
type stop struct{ before, callback, after float64 }

// follow adds to the course, and returns how long it now is.
func (c *course) follow(p Path) float64 {
	c.path = c.path.lineTo(p.start())
	c.path.extend(p)
	return c.path.Length()
}

// setOff is the part of a stall, in cycles, that is drawn as moving: each includes the call or return that ends it.
const setOff = 2

// motion times a course. Between the moments that the trace fixes, the token moves steadily.
func (t *trip) motion(c course) *Motion {
	m := &Motion{Path: c.path, Marks: []Mark{{0, 0}}}
	var aside []Span
	for i, v := range t.visits {
		m.Marks = append(m.Marks, Mark{v.inside.From, c.stops[i].callback}, Mark{v.inside.To, c.stops[i].callback})
	}
	for _, w := range t.waits {
		var distance float64
		switch w.place {
		case beforeCallback:
			distance = c.stops[w.visit].before
		case inCallback:
			continue
		case afterCallback:
			distance = c.stops[w.visit].after
		case atTheEnd:
			distance = c.last
		default:
			aside = append(aside, w.standing())
			continue
		}
		m.Marks = append(m.Marks, Mark{w.standing().From, distance}, Mark{w.standing().To, distance})
	}
	m.Marks = append(m.Marks, Mark{t.total, c.path.Length()})
	slices.SortStableFunc(m.Marks, byTime)
	var stops []Mark
	for _, s := range aside {
		distance := m.Distance((s.From + s.To) / 2)
		stops = append(stops, Mark{s.From, distance}, Mark{s.To, distance})
	}
	m.Marks = append(m.Marks, stops...)
	slices.SortStableFunc(m.Marks, byTime)
	return m
}

func byTime(a, b Mark) int { return cmp.Compare(a.Time, b.Time) }

// standing is the part of a wait in which the token stands still.
func (w wait) standing() Span {
	edge := min(setOff, (w.To-w.From)/8) / 2
	return Span{w.From + edge, w.To - edge}
}

// refuser names the module that refused.
func (t *trip) refuser() string { return t.Slots[t.visits[len(t.visits)-1].slot].LSM }
