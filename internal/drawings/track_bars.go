package drawings

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// bars lays each lane's cycles on one scale: a module's hue while the call is with it, and hatching while it waits.
func (t track) bars(c *canvas) {
	const height, pitch = 18, 26
	start, room := c.either(44, 96), c.width-c.either(44, 96)-c.either(46, 104)
	most := max(t.Scale, 1)
	for _, trip := range t.trips {
		most = max(most, trip.total)
	}
	x := func(cycles float64) float64 { return start + room*cycles/most }
	for row, trip := range t.trips {
		y := 4 + float64(row)*pitch
		name, amount := "List", "≈ "+words.Whole(trip.total)
		if trip.Dispatch == engine.Static {
			name = "Static"
		}
		if !c.narrow() {
			name, amount = laneName(trip.Lane), amount+" cycles"
		}
		c.label("fine", left, Point{0, y + height/2}, name)
		c.block("lapse", Point{start, y}, x(trip.total)-start, height)
		for _, v := range trip.visits {
			c.block("hued", Point{x(v.From), y}, x(v.To)-x(v.From), height).LSM = trip.Slots[v.slot].LSM
		}
		var waiting Path
		for _, w := range trip.waits {
			waiting.extend(Hatching(Point{x(w.From), y}, x(w.To)-x(w.From), height))
		}
		c.stroke("shade", waiting)
		// What has not happened yet is veiled, by a stroke that is drawn backwards from the end.
		ahead := line(x(trip.total), y+height/2, start, y+height/2)
		c.stroke("veil", ahead).Motion = &Motion{ahead, []Mark{{0, ahead.Length()}, {trip.total, 0}}}
		c.block("border", Point{start, y}, x(trip.total)-start, height)
		c.label("bold", left, Point{x(trip.total) + 7, y + height/2}, amount)
	}
	c.height = float64(len(t.trips))*pitch + 2
}
