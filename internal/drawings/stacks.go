package drawings

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Stacks draws the stack in memory beside the CPU's own stack of guesses, through the instructions that lead to a
// wrong guess: the list's first on the way in to a callback, or with wayBack the static calls' first on the way out.
func Stacks(r *engine.Report, wayBack bool, step int) Figure {
	if r.List.Code == nil || r.Static.Code == nil {
		return apology(r.Verdict)
	}
	trace := r.List.Code.Trace
	if wayBack {
		trace = r.Static.Code.Trace
	}
	s := stacks{Report: r, steps: wrongGuess(trace, wayBack)}
	if s.steps == nil {
		return apology("With these mitigations, on this CPU, no return here is guessed wrongly.")
	}
	s.now = within(step, len(s.steps))
	s.replay()
	f := figure(s.sentence(), s.draw)
	f.Steps, f.Lines = len(s.steps)-1, s.lines
	return f
}

type stacks struct {
	*engine.Report
	steps         []engine.Step // from the one that enters a thunk to the return that leaves it
	now           int
	memory, guess []string // where each entry leads, from the bottom up
}

// wrongGuess returns the steps through the first thunk that ends in a wrong guess.
func wrongGuess(trace []engine.Step, wayBack bool) []engine.Step {
	last := slices.IndexFunc(trace, func(s engine.Step) bool {
		return len(s.Guess) > 0 && s.LSM != "" && strings.HasPrefix(s.Event, "retpoline") != wayBack
	})
	if last < 1 {
		return nil
	}
	first := last - 1
	for first > 0 && trace[first].Event == "" {
		first--
	}
	return trace[first : last+1]
}

// replay builds both stacks as they are after the current step. The last step, the return, is drawn as it reads them.
func (s *stacks) replay() {
	s.memory, s.guess = []string{s.steps[0].Stack}, []string{s.steps[0].Predictor}
	for _, step := range s.steps[1:min(s.now+1, len(s.steps)-1)] {
		s.memory = withTop(s.memory, step.StackDepth-s.steps[0].StackDepth, step.Stack)
		s.guess = withTop(s.guess, step.PredictorDepth-s.steps[0].PredictorDepth, step.Predictor)
	}
}

// withTop returns a stack whose top is some entries above its bottom.
func withTop(stack []string, above int, top string) []string {
	return append(stack[:max(0, min(above, len(stack)))], top)
}

func mnemonic(step engine.Step) string {
	word, _, _ := strings.Cut(strings.TrimPrefix(step.Text, "cs "), " ")
	return word
}

// brief writes an instruction without the addresses that mean nothing here.
func (s stacks) brief(i int) string {
	switch word := mnemonic(s.steps[i]); {
	case word != "call" && word != "jmp":
		return s.steps[i].Text
	case i == 0 || word == "jmp":
		return word + " thunk"
	}
	return "call onward"
}

func (s stacks) returning() bool { return s.now == len(s.steps)-1 }

func (s stacks) sentence() string {
	step := s.steps[s.now]
	switch word := mnemonic(step); {
	case s.returning():
		return "The ret is guessed to go to the trap, where the CPU can do no harm. About " + words.Whole(step.Cycles) +
			" cycles later it reads the real address, and starts again."
	case s.now == 0 && word == "call":
		return "The hook calls the thunk. Like every call, this pushes the way back onto both stacks."
	case s.now == 0:
		return step.LSM + " has finished, and jumps to the return thunk. Both stacks hold the way back."
	case word == "call":
		return "The thunk calls a label just ahead. That pushes the next instruction, the trap, onto both stacks."
	case word == "lea":
		return "The thunk drops the top entry from the stack in memory. The CPU's own stack never hears of it."
	case word == "jmp":
		return "The thunk's own return goes through the return thunk, like every other."
	}
	return "The thunk overwrites the top entry in memory with " + step.LSM +
		"'s address. The CPU's own stack never hears of it."
}

func (s stacks) draw(c *canvas) {
	listing := s.listing(c)
	width, gap := c.either(160, 150), c.either(30, 50)
	x, top := c.width-2*width-gap-4, c.either(listing+6, 0)
	tallest := 1
	for _, step := range s.steps[1:] {
		if mnemonic(step) == "call" {
			tallest++
		}
	}
	floor := top + 74 + 32*float64(tallest+1)
	instruction := Point{x + width + gap/2, top + 12}
	rim := floor - 32*float64(tallest+1) - 8
	for i, stack := range []struct {
		name, reading, way string
		entries            []string
		anchor             Anchor
		outward            float64 // -1 on the left, and 1 on the right
	}{
		{"The stack in memory", "really goes", "firm", s.memory, right, -1},
		{"The CPU's guesses", "is guessed", "guessed-way", s.guess, left, 1},
	} {
		side := x + float64(i)*(width+gap)
		centre := side + width/2
		c.stroke("", from(Point{side, rim}).lineTo(Point{side, floor}).
			lineTo(Point{side + width, floor}).lineTo(Point{side + width, rim}))
		c.label("bold", middle, Point{centre, floor + 16}, stack.name)
		y := floor - 19
		c.sign("plate", "soft fine", Point{centre, y}, width-14, "…")
		for _, entry := range stack.entries {
			y -= 32
			s.entry(c, entry, Point{centre, y}, width-14)
		}
		if s.returning() {
			c.arrow(stack.way, from(instruction.plus(stack.outward*8, 12)).fallTo(Point{centre, y - 18}))
			c.label("fine", stack.anchor, Point{centre - stack.outward*28, top + 20}, stack.reading)
		}
	}
	if s.returning() {
		c.label("fixed bold", middle, instruction, "ret")
	}
	c.height = max(floor+28, listing)
}

// These are the places that a return address may lead to, besides a module.
const theHook, theTrap = "back to the hook", "the trap"

// leadsTo names the place at a return address.
func (s stacks) leadsTo(address string) string {
	function, _, _ := strings.Cut(address, "+")
	slot := slices.IndexFunc(s.List.Slots, func(slot engine.Slot) bool { return slot.Callback.Callback == function })
	switch {
	case slot >= 0:
		return s.List.Slots[slot].LSM
	case function == s.Hook.Wrapper:
		return theHook
	}
	return theTrap
}

func (s stacks) entry(c *canvas, address string, centre Point, width float64) {
	switch place := s.leadsTo(address); place {
	case theHook:
		c.sign("plate", "fine", centre, width, place)
	case theTrap:
		c.sign("trap", "bold fine", centre, width, place)
	default:
		c.chip(place, centre, width)
	}
}

const trapRemark = "the trap, which never really runs"

// hasTrapAfter reports whether a step is one of the thunk's own calls. The first step is the hook's.
func (s stacks) hasTrapAfter(i int) bool { return i > 0 && mnemonic(s.steps[i]) == "call" }

func (s stacks) lines() (lines []string) {
	for i := range s.steps {
		lines = append(lines, pointedAt(s.brief(i), i == s.now))
		if s.hasTrapAfter(i) {
			lines = append(lines, pointedAt("int3 ("+trapRemark+")", false))
		}
	}
	fromTheTop := func(stack []string) string {
		var places []string
		for _, address := range slices.Backward(stack) {
			places = append(places, s.leadsTo(address))
		}
		return strings.Join(places, ", ")
	}
	return append(lines, "",
		"The stack in memory, from its top: "+fromTheTop(s.memory),
		"The CPU's guesses, from their top: "+fromTheTop(s.guess))
}

// listing sets the instructions, with the trap that lies after each of the thunk's calls. It returns its height.
func (s stacks) listing(c *canvas) float64 {
	width, pitch := c.either(c.width, 280), c.either(21, 28)
	y := c.either(0, 34) + pitch/2
	for i := range s.steps {
		class := "fixed"
		if i == s.now {
			class += " on-ink"
			c.box("inked", Point{0, y - pitch/2}, width, pitch)
		}
		c.label(class, left, Point{10, y - 0.5}, s.brief(i))
		y += pitch
		if s.hasTrapAfter(i) {
			c.label("fixed soft", left, Point{10, y - 0.5}, "int3")
			c.label("soft fine", right, Point{width - 10, y}, trapRemark)
			y += pitch
		}
	}
	return y - pitch/2
}
