package drawings

import (
	"cmp"
	"math"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Coil draws a list's laps as a coil that pulls out into a line of slots. Its clock is how far it has been pulled.
func Coil(r *engine.Report) Figure {
	if r.Hook.Wrapper == "" {
		return apology(r.Verdict)
	}
	filled := len(r.List.Slots)
	summary := "A loop that runs " + words.Plural(filled, "time") + " opens out into a line of " +
		words.Plural(len(r.Static.Slots), "slot") + ", of which " +
		strconv.Itoa(filled) + " are filled and " + strconv.Itoa(len(r.Static.Slots)-filled) + " empty."
	f := figure(summary, func(c *canvas) { coil(c, r.Static.Slots) })
	f.Lines = func() (lines []string) {
		for i, slot := range r.Static.Slots {
			lines = append(lines, "slot "+strconv.Itoa(i)+": "+cmp.Or(slot.LSM, "empty"))
		}
		return lines
	}
	f.Clock = &Clock{Verb: "Unroll", Unit: "%", End: unrolled, Still: unrolled, Rate: 35}
	f.Clock.Frames = []float64{30, 60, unrolled}
	return f
}

// unrolled is the end of a coil's clock, and slotsAppear is when it is straight enough to show the empty slots.
const unrolled, slotsAppear = 100, 88

// A turn is one lap of a coil. It advances by span and swings to either side by swing.
type turn struct{ start, span, swing, height float64 }

// path draws the turn as a trochoid: a closed loop where it does not advance, and a hump where it does not swing.
func (t turn) path(base float64) Path {
	const pieces = 8
	const step = 2 * math.Pi / pieces
	at := func(angle float64) (position, handle Point) {
		sin, cos := math.Sincos(angle)
		position = Point{t.start + t.span*angle/(2*math.Pi) + t.swing*sin, base - t.height*(1-cos)/2}
		return position, Point{(t.span/(2*math.Pi) + t.swing*cos) * step / 3, -t.height * sin / 2 * step / 3}
	}
	p := from(Point{t.start, base})
	for i := range pieces {
		begin, out := at(float64(i) * step)
		end, in := at(float64(i+1) * step)
		p = p.curveTo(begin.plus(out.X, out.Y), end.plus(-in.X, -in.Y), end)
	}
	return p
}

func coil(c *canvas, slots []engine.Slot) {
	const lowest, pitch = 58, 30
	lead := c.either(14, 30)
	spans, widths, upright := fitSlots(c, &trip{Lane: &engine.Lane{Slots: slots}}, c.width-2*lead)
	filled, angle := 0, 0.0
	if upright {
		angle = -90
	}
	for _, slot := range slots {
		if slot.LSM != "" {
			filled++
		}
	}
	base := lowest + pitch*float64(max(filled, 3)-1) + 18
	whole, centre := Span{0, unrolled}, c.width/2
	ghosts, behind := &canvas{}, c.group(Point{}, func(*canvas) {})
	c.stroke("rail", line(margin, base, c.width-margin, base))
	chips, sidings := &canvas{width: c.width}, make([]siding, len(slots))
	x := lead
	rail := func(rolled, straight Path) { c.stroke("route", rolled).Morph = &Morph{whole, straight} }
	rail(line(margin, base, centre, base), line(margin, base, x, base))
	end := x
	for i, slot := range slots {
		sidings[i].points = Point{x, base}
		if slot.LSM != "" {
			height := lowest + pitch*float64(filled-1-i)
			rolled, straight := turn{centre, 0, height * c.either(0.9, 1.05), height}, turn{x, spans[i], 0, lowest}
			ghosts.stroke("trace", rolled.path(base))
			rail(rolled.path(base), straight.path(base))
			chip := chips.group(Point{}, func(c *canvas) { c.chip(slot.LSM, Point{}, widths[i]).Angle = angle })
			chip.Motion = steady(line(centre, base-height, x+spans[i]/2, base-lowest), whole)
			points := chips.group(Point{}, func(c *canvas) { c.dot("switch-on", Point{}, 6) })
			points.Motion = steady(line(centre, base, x, base), whole)
			end = x + spans[i]
		}
		x += spans[i]
	}
	rail(line(centre, base, c.width-margin, base), line(end, base, c.width-margin, base))
	behind.Shapes, c.shapes = ghosts.shapes, append(c.shapes, chips.shapes...)
	c.during(Span{slotsAppear, forever}, func(c *canvas) {
		for i := filled; i < len(slots); i++ {
			emptySlot(c, sidings[i].points, spans[i])
		}
		emptySlots(c, slots, sidings)
	})
	caption := func(s Span, text string) { c.label("bold", middle, Point{centre, base + 28}, text).During = &s }
	caption(Span{0, 8}, "One call instruction, used "+words.Plural(filled, "time"))
	caption(Span{8, slotsAppear}, "Each lap gets a call instruction of its own")
	caption(Span{slotsAppear, forever}, words.Plural(len(slots), "slot")+", one for each module that is built")
	c.height = base + 40
}
