package drawings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// ColdCall draws where the time goes in a report whose caches are cold. Each design has a row for its instructions,
// and a row for each kind of thing that it must wait for the first time. Time runs to the right.
func ColdCall(r *engine.Report) Figure {
	calls := []coldCall{newColdCall(&r.List), newColdCall(&r.Static)}
	end := max(calls[0].cold, calls[1].cold)
	f := figure(calls[0].summary()+" "+calls[1].summary(), func(c *canvas) {
		for _, call := range calls {
			c.group(Point{0, c.height}, func(lane *canvas) {
				call.draw(lane, end)
				c.height += lane.height
			}).Key = call.Dispatch
		}
	})
	f.Lines = func() []string { return append(calls[0].lines(), calls[1].lines()...) }
	frames := []float64{calls[0].hot, calls[1].hot, calls[0].cold, calls[1].cold}
	slices.Sort(frames)
	f.Clock = &Clock{Verb: "Race", Unit: "cycles", Rate: cyclesPerSecond, End: end, Still: end, Frames: frames}
	return f
}

// A coldCall is one lane's trace, with its time sorted by cause.
type coldCall struct {
	*engine.Lane
	hot, cold float64 // its cycles in either state
	causes    []cause // the instructions come first
}

// A cause is one reason why a call takes time, and the stretches of the call that it accounts for.
type cause struct {
	name      string
	stretches []stretch
}

// A stretch is some time that is spent for one module, or for none.
type stretch struct {
	Span
	lsm   string
	waits bool
}

func newColdCall(lane *engine.Lane) coldCall {
	call := coldCall{Lane: lane, causes: []cause{{name: "the instructions, as when hot"}}}
	rows := map[string]int{} // of each event, in causes
	for _, term := range lane.Code.Cost.Terms {
		if term.Cold && term.Price.Cycles > 0 {
			rows[term.Event] = len(call.causes)
			call.causes = append(call.causes, cause{name: strconv.Itoa(term.Count) + " × " + term.Event})
		}
	}
	spend := func(row int, cycles float64, lsm string, waits bool) {
		s := stretch{Span{call.cold, call.cold + cycles}, lsm, waits}
		call.causes[row].stretches = append(call.causes[row].stretches, s)
		call.cold = s.To
	}
	for _, step := range lane.Code.Trace {
		own := step.Cycles
		for _, term := range step.Cold {
			if row, isDrawn := rows[term.Event]; isDrawn {
				spend(row, term.Price.Cycles, step.LSM, true)
				own -= term.Price.Cycles
			}
		}
		spend(0, max(own, 0), step.LSM, step.Stall)
	}
	call.causes[0].stretches = joined(call.causes[0].stretches)
	call.hot = call.causes[0].cycles()
	return call
}

// joined makes one stretch of any that touch and look alike.
func joined(stretches []stretch) (all []stretch) {
	for _, s := range stretches {
		last := len(all) - 1
		continues := last >= 0 && all[last].To == s.From && all[last].lsm == s.lsm && all[last].waits == s.waits
		if continues {
			all[last].To = s.To
		} else {
			all = append(all, s)
		}
	}
	return all
}

func (c cause) cycles() (sum float64) {
	for _, s := range c.stretches {
		sum += s.To - s.From
	}
	return sum
}

// draw lays the call out on a scale that reaches to end cycles.
func (call coldCall) draw(c *canvas, end float64) {
	const height, sumWidth = 16, 34
	start, pitch := c.either(0, 220), c.either(38, 24)
	x := func(cycles float64) float64 { return start + (c.width-start-sumWidth)*cycles/end }
	c.label("bold", left, Point{0, 10}, laneName(call.Lane))
	hot, cold := words.Whole(call.hot), words.Whole(call.cold)
	c.label("bold", right, Point{c.width, 10}, "≈ "+hot+" cycles hot, "+cold+" cold")
	y := c.either(42, 28)
	for _, cause := range call.causes {
		level := y + height/2
		c.label("fine", left, Point{0, c.either(y-10, level)}, cause.name)
		c.label("fine", right, Point{c.width, level}, words.Whole(cause.cycles()))
		c.stroke("hairline", line(x(0), level, x(call.cold), level))
		var waiting Path
		for _, s := range cause.stretches {
			corner, width := Point{x(s.From), y}, x(s.To)-x(s.From)
			c.block("hued", corner, width, height).LSM = s.lsm
			if s.waits {
				waiting.extend(Hatching(corner, width, height))
			}
		}
		c.stroke("shade", waiting)
		ahead := line(x(call.cold), level, x(0), level)
		c.stroke("veil", ahead).Motion = &Motion{ahead, []Mark{{0, ahead.Length()}, {call.cold, 0}}}
		y += pitch
	}
	bottom := y - pitch + height
	c.stroke("faint", line(x(call.cold), c.either(38, 24), x(call.cold), bottom+4))
	c.height = bottom + 18
}

func (call coldCall) summary() string {
	hot, cold := words.Whole(call.hot), words.Whole(call.cold)
	return laneName(call.Lane) + ": about " + hot + " cycles hot, and " + cold + " cold."
}

func (call coldCall) lines() []string {
	lines := []string{laneName(call.Lane) + ", in cycles:"}
	for _, cause := range call.causes {
		lines = append(lines, fmt.Sprintf("%7s  %s", words.Whole(cause.cycles()), cause.name))
	}
	return lines
}
