package drawings

// margin keeps a token at either end of a line inside the picture.
const margin = 9

// loop lays out a list: one loop, in which a junction fans out to every module and the ways then merge again.
//
//	           ╭─[landlock]─╮
//	      ╭────●─[apparmor]─●──╮
//	      │    ╰─[bpf]──────╯  │
//	──────┴────────────────────┴──────
func loop(c *canvas, t *trip, top float64) layout {
	var filled []int
	var chip, width float64 // of the widest module's chip, and of the widest station
	for i, slot := range t.Slots {
		if slot.LSM != "" {
			filled = append(filled, i)
			chip = max(chip, c.chipWidth(slot.LSM))
			width = max(width, t.stationWidth(c, i))
		}
	}
	pitch := c.either(30, 32)
	stack := max(float64(len(filled))*pitch, c.either(114, 96))
	level, base := top+stack/2+2, top+stack+22
	centre := c.width * c.either(0.52, 0.54)
	fan := clamp(c.width*0.13, 44, 120)
	junction, merge := Point{centre - width/2 - fan, level}, Point{centre + width/2 + fan, level}
	radius := c.either(20, 30)
	west, east := junction.X-c.either(54, 110), merge.X+c.either(52, 80)
	start, finish := Point{margin, base}, Point{c.width - margin, base}

	rise := from(Point{west, base - radius}).lineTo(Point{west, level + radius}).
		levelTo(Point{west + radius, level}).lineTo(junction)
	fall := from(merge).lineTo(Point{east - radius, level}).
		uprightTo(Point{east, level + radius}).lineTo(Point{east, base - radius})
	enter := from(Point{west - radius, base}).uprightTo(rise.start())
	leave := from(fall.end).levelTo(Point{east + radius, base})
	again := from(fall.end).levelTo(Point{east - radius, base}).
		lineTo(Point{west + radius, base}).uprightTo(rise.start())

	l := layout{base: base, rails: from(start).lineTo(finish)}
	l.rails = l.rails.then(enter).then(rise).then(fall).then(leave).then(again)
	ways := map[int][2]Path{} // by slot: from the junction to the module, and from there to the merge
	for row, slot := range filled {
		at := Point{centre, level + (float64(row)-float64(len(filled)-1)/2)*pitch}
		in := from(junction).easeTo(at.plus(-width/2, 0)).lineTo(at)
		out := from(at).lineTo(at.plus(width/2, 0)).easeTo(merge)
		ways[slot], l.rails = [2]Path{in, out}, l.rails.then(in).then(out)
		l.stations = append(l.stations, station{slot: slot, centre: at, width: max(chip, t.stationWidth(c, slot))})
	}

	l.path = from(start)
	for i, v := range t.visits {
		if i == 0 {
			l.follow(enter)
		} else {
			l.follow(again)
		}
		s := stop{before: l.follow(rise), callback: l.follow(ways[v.slot][0])}
		if t.refused && i == len(t.visits)-1 {
			s.after = l.follow(ways[v.slot][0].reversed())
			l.follow(rise.reversed().then(enter.reversed()))
			finish = start
		} else {
			s.after = l.follow(ways[v.slot][1])
			l.follow(fall)
		}
		l.stops = append(l.stops, s)
	}
	if len(t.visits) > 0 && !t.refused {
		l.follow(leave)
	}
	l.last = l.follow(from(finish)) - c.either(14, 34)

	l.fixtures = func(c *canvas) {
		if len(filled) == 0 {
			c.label("soft", middle, Point{centre, level}, "no modules")
			return
		}
		c.dot("switch-on", junction, 6)
		for i, v := range t.visits {
			if t.timed {
				c.label("soft fine", middle, Point{centre, base + 20}, lapName(i, len(t.visits))).During = lap(t, i, v)
			}
		}
	}
	l.trap = func(w wait, at Point) (Path, Point) {
		reach := c.either(26, 44)
		if at.Y > level+1 {
			return from(at).levelTo(at.plus(toCentre(c, at)*20, -30)), at.plus(0, 24)
		}
		if at.X < centre {
			return from(at).uprightTo(at.plus(0, -6)).levelTo(at.plus(-reach, -30)), at.plus(-c.either(16, 36), 28)
		}
		return from(at).levelTo(at.plus(reach, -30)), at.plus(c.either(13, 20), 28)
	}
	return l
}

// lap is the time from setting out for one module to setting out for the next.
func lap(t *trip, i int, v visit) *Span {
	if i+1 < len(t.visits) {
		return &Span{v.From, t.visits[i+1].From}
	}
	return &Span{v.From, v.To}
}

// toCentre is 1 for a point in the left half of a picture, and -1 in the right.
func toCentre(c *canvas, p Point) float64 {
	if p.X < c.width/2 {
		return 1
	}
	return -1
}
