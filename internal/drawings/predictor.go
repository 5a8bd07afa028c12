package drawings

import (
	"fmt"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
)

// What a reader can do to the predictor. A history is a string of these.
const (
	CallAgain    = 'c' // call the same callback
	ChangeTarget = 't' // point the node at the other callback, and call it
	Poison       = 'p' // an attacker trains the predictor, and then the kernel calls
)

// attacker stands in a predictor's entry for the code that an attacker chose.
const attacker = "attacker's choice"

// An attempt is one indirect call.
type attempt struct{ guess, target string }

// attemptsShown is how many of the latest calls are drawn.
const attemptsShown = 4

// Predictor draws a CPU running ahead of one indirect call, for each call in a history. The call's two possible
// targets are the first and last callbacks on the report's hook. Its time line is a sketch, and has no cycles.
func Predictor(r *engine.Report, history string) Figure {
	slots := r.List.Slots
	if len(slots) == 0 || slots[0].LSM == slots[len(slots)-1].LSM {
		return apology("This drawing needs a hook that two modules answer.")
	}
	all := attempts(slots[0].LSM, slots[len(slots)-1].LSM, history)
	first := max(0, len(all)-attemptsShown)
	last := all[len(all)-1]
	f := figure(last.sentence(), func(c *canvas) {
		const pitch = 58
		start := c.either(0, 64)
		cell := (c.width - start) / (slowCall + 0.2)
		top := predictorTable(c, last, len(all), start) + 40
		known := start + cell*lookUp
		c.height = top + pitch*attemptsShown
		c.bracket(start+1, known-2, top-8, 5)
		c.label("soft fine", middle, Point{(start + known) / 2, top - 20}, "loading the address")
		c.label("soft fine", left, Point{known + 8, top - 20}, "the address is known")
		c.label("soft fine", right, Point{c.width, top - 20}, "time →")
		c.stroke("", line(known-1, top-28, known-1, c.height))
		for row := range attemptsShown {
			corner := Point{start, top + pitch*float64(row) + 4}
			if first+row >= len(all) {
				c.stroke("hairline", line(start, corner.Y+13, c.width, corner.Y+13))
				continue
			}
			number := strconv.Itoa(first + row + 1)
			g := c.group(corner, func(c *canvas) { all[first+row].draw(c, cell, "Call "+number) })
			g.Key, g.Class = "call "+number, "arriving"
		}
	})
	f.Lines = func() (lines []string) {
		for i := first; i < len(all); i++ {
			before, after := all[i].captions()
			lines = append(lines, fmt.Sprintf("Call %d, to %s: %s; %s", i+1, all[i].target, before, after))
		}
		return lines
	}
	return f
}

// attempts plays a history, which starts with one call that the predictor has never seen.
func attempts(target, other, history string) []attempt {
	all := []attempt{{"", target}}
	for _, deed := range history {
		guess := target
		switch deed {
		case CallAgain:
		case ChangeTarget:
			target, other = other, target
		case Poison:
			guess = attacker
		default:
			continue
		}
		all = append(all, attempt{guess, target})
	}
	return all
}

// predictorTable draws the one entry that matters, as the latest call found it and left it. It returns its height.
func predictorTable(c *canvas, last attempt, number int, x float64) float64 {
	const height, width, row = 78, 136, 57
	room := c.either(c.width-2, 420)
	c.box("plate", Point{x + 1, 1}, room, height)
	c.label("bold fine", left, Point{x + 12, 15}, "The predictor's note for this call instruction")
	before, after := Point{x + 12 + width/2, row}, Point{x + room - 10 - width/2, row}
	c.label("soft fine", middle, before.plus(0, -23), "before call "+strconv.Itoa(number))
	c.label("soft fine", middle, after.plus(0, -23), "after it")
	switch last.guess {
	case "":
		c.sign("vacant", "soft fine", before, width, "nothing yet")
	case attacker:
		c.sign("trap", "bold fine", before, width, attacker)
	default:
		c.chip(last.guess, before, width)
	}
	c.arrow("", line(before.X+width/2+10, row, after.X-width/2-10, row))
	c.chip(last.target, after, width)
	return height
}

// The sketch's times, in the time that one instruction takes.
const (
	lookUp   = 7  // to load the callback's address
	work     = 10 // to run the callback
	slowCall = lookUp + work
)

// draw sets one call as a row of instructions.
func (a attempt) draw(c *canvas, cell float64, name string) {
	const height = 24
	instructions := func(face, lsm string, first, count int) {
		for i := first; i < first+count; i++ {
			c.box(face, Point{cell*float64(i) + 1, 0}, cell-4, height).LSM = lsm
		}
	}
	switch a.guess {
	case a.target:
		instructions("tag", a.target, 0, work)
	case "":
		c.block("lapse", Point{1, 0}, cell*lookUp-4, height)
		c.hatch(Point{1, 0}, cell*lookUp-4, height)
		instructions("tag", a.target, lookUp, work)
	case attacker:
		instructions("trap", "", 0, lookUp)
	default:
		instructions("tag-idle", a.guess, 0, lookUp)
	}
	if a.guess != "" && a.guess != a.target {
		instructions("tag", a.target, lookUp, work)
		for i := range lookUp {
			c.cross("", Point{cell*(float64(i)+0.5) - 1, height / 2}, 3.5)
		}
	}
	if !c.narrow() {
		c.label("bold", right, Point{-12, height / 2}, name)
	}
	before, after := a.captions()
	c.label("fine", left, Point{1, height + 13}, before)
	c.label("fine", left, Point{cell*lookUp + 8, height + 13}, after)
}

// captions say what the CPU does before the address is known, and after.
func (a attempt) captions() (before, after string) {
	switch a.guess {
	case a.target:
		return "guesses " + a.guess, "right, so the work is kept"
	case "":
		return "no guess, so it waits", "only now can " + a.target + " run"
	case attacker:
		return "runs attacker's choice", "thrown away, but it left traces"
	}
	return "guesses " + a.guess, "wrong, so it starts again"
}

func (a attempt) sentence() string {
	switch a.guess {
	case a.target:
		return "The predictor guesses " + a.target +
			" and is right. Most of the callback has run before its address arrives."
	case "":
		return "The predictor has never seen this call, so the CPU waits for the address. Then it makes a note."
	case attacker:
		return "The CPU runs code that an attacker chose. " +
			"It throws the results away, but what that code read is still in the cache."
	}
	return "The predictor guesses " + a.guess + ", but the call goes to " + a.target +
		". The work is thrown away, and the note corrected."
}
