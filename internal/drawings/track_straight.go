package drawings

import (
	"math"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A siding is one slot on the straight line.
type siding struct {
	points, rejoin Point
	up, down       Path // to the module and back; empty slots have neither
}

// angle is the direction in which the siding leaves the line, in degrees.
func (s siding) angle() float64 {
	ahead := s.up.At(bladeLength)
	return math.Atan2(ahead.Y-s.points.Y, ahead.X-s.points.X) * 180 / math.Pi
}

const bladeLength = 12

// straight lays out static calls: one line, and for each slot a set of points that leads up to its module.
//
//	   ╭[landlock]╮  ╭[apparmor]╮   ╷  ╷  ╷
//	──●────────────●─────────────○──○──○──────
func (t track) straight(c *canvas, trip *trip, top float64) layout {
	lead, tail := c.either(22, 50), c.either(26, 70)
	spans, widths, upright := fitSlots(c, trip, c.width-lead-tail)
	level, base := top+20, top+66
	if upright {
		tallest := 0.0
		for _, width := range widths {
			tallest = max(tallest, width)
		}
		level, base = top+tallest/2+8, top+tallest+40
	}
	start, finish := Point{margin, base}, Point{c.width - margin, base}
	l := layout{base: base, rails: from(start).lineTo(finish)}
	sidings := make([]siding, len(trip.Slots))
	x := lead
	for i, slot := range trip.Slots {
		s := &sidings[i]
		gap := min(spans[i]*0.13, 24)
		s.points, s.rejoin = Point{x, base}, Point{x + spans[i] - gap, base}
		x += spans[i]
		if slot.LSM == "" {
			continue
		}
		centre := Point{(s.points.X + s.rejoin.X) / 2, level}
		if upright {
			centre.Y = base - 32 - widths[i]/2
		}
		half := centre.X - s.points.X
		ramp := min(half, max(half-widths[i]/2+2, 30))
		s.up = from(s.points).easeTo(Point{s.points.X + ramp, centre.Y}).lineTo(centre)
		s.down = from(centre).lineTo(Point{s.rejoin.X - ramp, centre.Y}).easeTo(s.rejoin)
		l.rails = l.rails.then(s.up).then(s.down)
		l.stations = append(l.stations, station{i, centre, widths[i], upright})
	}

	l.path = from(start)
	for i, v := range trip.visits {
		s := sidings[v.slot]
		at := stop{before: l.follow(from(s.points)), callback: l.follow(s.up)}
		if trip.refused && i == len(trip.visits)-1 {
			s.down, finish = s.up.reversed(), start
		}
		at.after = l.follow(s.down)
		l.stops = append(l.stops, at)
	}
	l.last = l.follow(from(finish)) - min(c.either(10, 34), lead-margin)

	l.fixtures = func(c *canvas) {
		for i, slot := range trip.Slots {
			t.points(c, i, slot, sidings[i], spans[i])
		}
		emptySlots(c, trip.Slots, sidings)
	}
	l.trap = func(_ wait, at Point) (Path, Point) {
		side := toCentre(c, at)
		return from(at).levelTo(at.plus(side*26, 26)), at.plus(side*92, 26)
	}
	return l
}

// fitSlots shares a line's length among slots. Chips stand upright if they do not fit side by side.
func fitSlots(c *canvas, t *trip, length float64) (spans, widths []float64, upright bool) {
	slots := t.Slots
	const leastEmpty, mostEmpty, leastRoom, mostRoom, uprightSpan = 7.0, 30.0, 4.0, 100.0, 24.0
	var filled, empty, chips float64
	widths = make([]float64, len(slots))
	for i, slot := range slots {
		if slot.LSM == "" {
			empty++
			continue
		}
		widths[i] = t.stationWidth(c, i)
		filled, chips = filled+1, chips+widths[i]
	}
	upright = chips+filled*leastRoom+empty*leastEmpty > length
	if upright {
		chips = filled * min(uprightSpan, (length-empty*leastEmpty)/filled-leastRoom)
	}
	spare := length - chips - filled*leastRoom - empty*leastEmpty
	share := min(1, spare/max(1, filled*(mostRoom-leastRoom)+empty*(mostEmpty-leastEmpty)))
	for i, slot := range slots {
		switch {
		case slot.LSM == "":
			spans = append(spans, mix(leastEmpty, mostEmpty, share))
		case upright:
			spans = append(spans, chips/filled+mix(leastRoom, mostRoom, share))
		default:
			spans = append(spans, widths[i]+mix(leastRoom, mostRoom, share))
		}
	}
	return spans, widths, upright
}

// points draws a slot's key: a blade that leads up to the module when it is on, and lies flat when it is off.
func (t track) points(c *canvas, number int, slot engine.Slot, s siding, span float64) {
	g := c.group(s.points, func(c *canvas) {
		if slot.LSM == "" {
			emptySlot(c, Point{}, span)
			return
		}
		c.dot("target", Point{}, 14)
		blade := c.group(Point{}, func(c *canvas) { c.stroke("blade", line(0, 0, bladeLength, 0)) })
		blade.Key = "blade"
		c.dot("switch-on", Point{}, c.either(5, 6))
		if slot.Enabled {
			blade.Angle = s.angle()
		} else {
			c.label("soft fine", middle, Point{0, 22}, "key off")
		}
	})
	g.Key = "points " + strconv.Itoa(number)
	if t.Keys && slot.LSM == "bpf" {
		g.Edit = "bpf-keys=always"
		if slot.Enabled {
			g.Edit = "bpf-keys=on-attach"
		}
	}
}

// emptySlot is a set of points that leads nowhere.
func emptySlot(c *canvas, at Point, span float64) {
	c.stroke("unlaid", from(at).uprightTo(at.plus(min(span*0.6, 16), -22)))
	c.dot("switch-off", at, min(3.5, span/3))
}

// emptySlots counts the slots that no module took.
func emptySlots(c *canvas, slots []engine.Slot, sidings []siding) {
	var places []Point
	for i, slot := range slots {
		if slot.LSM == "" {
			places = append(places, sidings[i].points)
		}
	}
	if len(places) == 0 {
		return
	}
	first, last := places[0], places[len(places)-1]
	text := words.Plural(len(places), "empty slot")
	room := c.width - first.X
	if TextWidth("fine", text) > room {
		text = strconv.Itoa(len(places)) + " empty"
	}
	width := TextWidth("fine", text)
	if width <= room {
		x := clamp((first.X+last.X)/2+6-width/2, first.X, c.width-width)
		c.label("soft fine", left, Point{x, first.Y - 38}, text)
	}
}
