package engine

import (
	"iter"
	"slices"
	"sort"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/listing"
)

// code describes a hook's function and its call in the public types.
func (k *kernel) code(call meter.Call, t *dispatch.Table, h *dispatch.Hook) *Code {
	hook := listing.Hook{Hook: h, Static: t.Static, Slots: t.Slots, Returns: k.scenario.Return}
	l := listing.New(*call.Listed, hook, k.profile, k.syntax())
	c := describeCode(l)
	c.Notes = listing.Notes(k.meter(), call, hook, k.Config)
	if call.Stepped == nil {
		return c
	}
	if call.Stepped != call.Listed {
		l = listing.New(*call.Stepped, hook, k.profile, k.syntax())
	}
	c.describeCall(l, call.Stepped == call.Listed)
	k.price(c, call.Stepped)
	return c
}

func (k *kernel) syntax() code.Syntax {
	if k.scenario.Syntax == "intel" {
		return code.Intel
	}
	return code.ATT
}

func describeCode(l *listing.Listing) *Code {
	c := &Code{Compiled: instructions(l.Compiled(), l.Len(&l.Function)), Trace: []Step{}, Moments: []Moment{}}
	c.Real = l.Real
	rewrites := l.Rewrites()
	c.Patches = make([]Patch, len(rewrites))
	for i, p := range rewrites {
		c.Patches[i] = Patch{p.Offset, p.Old, p.New, p.By, p.Why, instructions(l.Result(p), 1)}
	}
	c.Running = c.After(len(c.Patches))
	return c
}

// describeCall fills in the trace and its moments. isRunning says that l's function is the one in c.Running.
func (c *Code) describeCall(l *listing.Listing, isRunning bool) {
	// Each function that the trace enters is listed, and gives the steps their text.
	listed := map[uint64][]Instruction{}
	if isRunning {
		listed[l.Function.Address] = c.Running
		charges := l.Charges()
		for i := range c.Running {
			in := &c.Running[i]
			in.Runs, in.Cycles = charges[in.Offset].Runs, cost.Round(charges[in.Offset].Cycles)
		}
	}
	c.Trace = make([]Step, 0, len(l.Trace))
	for s := range l.Steps() {
		function := listed[s.Symbol.Address]
		if function == nil {
			function = instructions(l.Running(s.Symbol), l.Len(s.Symbol))
			listed[s.Symbol.Address] = function
			c.Others = append(c.Others, Function{s.Symbol.Name, function})
		}
		c.Trace = append(c.Trace, step(s, function[min(find(function, s.Offset), len(function)-1)].Text))
	}
	moments := l.Moments()
	c.Moments = make([]Moment, len(moments))
	for i, m := range moments {
		c.Moments[i] = Moment(m)
	}
}

// After returns the listing once the first n patches are made.
func (c *Code) After(n int) []Instruction {
	const growth = 8 // a ret and its padding replace one jump
	listing := append(make([]Instruction, 0, len(c.Compiled)+growth), c.Compiled...)
	for _, p := range c.Patches[:max(0, min(n, len(c.Patches)))] {
		end := p.Offset + len(p.New)/2
		listing = slices.Replace(listing, find(listing, p.Offset), find(listing, end), p.Result...)
	}
	return listing
}

// find returns the index of the first instruction at or after an offset.
func find(listing []Instruction, offset int) int {
	return sort.Search(len(listing), func(i int) bool { return listing[i].Offset >= offset })
}

// instructions gathers lines, of which about expected are to come.
func instructions(lines iter.Seq[*listing.Line], expected int) []Instruction {
	all := make([]Instruction, 0, expected)
	for line := range lines {
		all = append(all, Instruction{
			Offset: line.Offset,
			Bytes:  line.Bytes,
			Text:   line.Text,
			Why:    line.Why,
			Slot:   line.Slot,
			LSM:    line.LSM,
			Was:    line.Was,

			Mnemonic:   line.Mnemonic,
			Operands:   line.Operands,
			Flow:       line.Flow.String(),
			Indirect:   line.Indirect,
			Target:     Place(line.To),
			Role:       line.Role.String(),
			Block:      line.Block,
			C:          line.C,
			Unmodelled: line.Unmodelled,
		})
	}
	return all
}

func step(s *listing.Step, text string) Step {
	step := Step{
		Function:  s.Symbol.Name,
		Offset:    s.Offset,
		Text:      text,
		Sentence:  s.Sentence,
		LSM:       s.LSM,
		Cycles:    s.Cycles,
		Stall:     s.Event.Stall(),
		RAX:       s.ResultText,
		R11:       s.PointerText,
		Stack:     s.StackText,
		Predictor: s.PredictorText,

		Flow:           s.Flow.String(),
		Role:           s.Role.String(),
		Slot:           s.Slot,
		Taken:          s.Taken,
		StackDepth:     s.StackDepth,
		PredictorDepth: s.PredictorDepth,
	}
	if s.Event != cost.Free {
		step.Event = s.Event.String()
	}
	for _, place := range s.Guessed {
		step.Guess = append(step.Guess, Place(place))
	}
	return step
}
