package drawings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// TrackOptions say what a track shows besides the rails.
type TrackOptions struct {
	Only  string  // engine.List or engine.Static for one lane; both if empty
	Plain bool    // leave the trace out: the clock counts modules, and nothing waits
	Bars  bool    // each lane's cycles, as a bar that fills as the clock runs
	Scale float64 // the least number of cycles across the bars, so that they can hold still between edits

	// With Stepped, the clock stands at At cycles and belongs to a stepper outside the drawing.
	Stepped bool
	At      float64

	Refusals bool // a click on a module makes it refuse, or relent
	Keys     bool // a click on bpf's points throws them
}

// Track draws a call of the report's hook as a token on rails: round a loop with one junction for a list, and
// along a line with a set of points for each slot for static calls. Without code it has no clock.
func Track(r *engine.Report, o TrackOptions) Figure {
	t := track{Report: r, TrackOptions: o}
	if r.Hook.Wrapper == "" {
		return apology(r.Verdict)
	}
	for _, lane := range []*engine.Lane{&r.List, &r.Static} {
		if o.Only == "" || o.Only == lane.Dispatch {
			if o.Plain {
				bare := *lane
				bare.Code, lane = nil, &bare
			}
			t.trips = append(t.trips, newTrip(r, lane))
		}
	}
	f := figure(t.summary(), t.draw, Wide)
	f.Clock, f.Lines = t.clock(), t.lines
	return f
}

type track struct {
	*engine.Report
	TrackOptions
	trips []*trip
}

// timed reports whether every lane has a trace, so that there is a clock to share.
func (t track) timed() bool {
	return !slices.ContainsFunc(t.trips, func(trip *trip) bool { return !trip.timed })
}

// moves reports whether there is a clock, of cycles or of modules.
func (t track) moves() bool { return t.Plain || t.timed() }

// loops reports whether a lane goes round a loop. Some hooks do so in either design.
func (t track) loops(trip *trip) bool { return trip.Dispatch == engine.List || t.Hook.OwnLoop }

func (t track) draw(c *canvas) {
	for _, trip := range t.trips {
		c.group(Point{0, c.height}, func(lane *canvas) {
			t.lane(lane, trip)
			c.height += lane.height
		}).Key = trip.Dispatch
	}
	if t.Bars && t.timed() {
		c.group(Point{0, c.height}, func(bars *canvas) {
			t.bars(bars)
			c.height += bars.height
		}).Key = "bars"
	}
}

// A layout is a lane's rails: where they lie, and how to draw them.
type layout struct {
	course
	base     float64 // the height of the main line
	rails    Path
	stations []station
	fixtures func(*canvas) // what is drawn over the rails
	trap     func(w wait, at Point) (spur Path, note Point)
}

func (t track) lane(c *canvas, trip *trip) {
	top := t.heading(c, trip)
	var l layout
	if t.loops(trip) {
		l = loop(c, trip, top)
	} else {
		l = t.straight(c, trip, top)
	}
	motion := trip.motion(l.course)
	c.stroke("rail", l.rails).Key = "rails"
	route := c.stroke("route", l.path)
	c.group(Point{}, l.fixtures).Key = "fixtures"
	if t.moves() {
		route.Motion = motion
		c.group(Point{}, func(c *canvas) { waits(c, trip, l, motion) }).Key = "waits"
		c.token(Point{}).Motion = motion
	} else {
		c.token(l.path.end)
	}
	for _, s := range l.stations {
		t.station(c, trip, s)
	}
	t.ends(c, trip, l.base+22)
	c.height = l.base + 50
}

// heading names a lane, and returns the height that it took. One plain lane needs no name.
func (t track) heading(c *canvas, trip *trip) float64 {
	if t.Plain && len(t.trips) == 1 {
		return 4
	}
	name, how := laneName(trip.Lane), t.how(trip)
	c.label("bold", left, Point{0, 9}, name)
	const indent = 96
	class := "soft"
	if c.narrow() {
		class = "soft fine"
	}
	if indent+TextWidth(class, how) > c.width {
		return 20 + c.paragraph(class, left, Point{0, 27}, c.width, how)
	}
	c.label(class, left, Point{indent, 9}, how)
	return 22
}

func laneName(l *engine.Lane) string {
	if l.Dispatch == engine.List {
		return "A linked list"
	}
	return "Static calls"
}

// how says in a few words how a lane reaches its modules.
func (t track) how(trip *trip) string {
	switch {
	case trip.Dispatch == engine.List:
		return "Each lap must look up where to go."
	case t.Hook.OwnLoop:
		return "This hook has a loop of its own, so it still makes laps."
	case t.Kernel.Arch == "arm64":
		return "The way is set at boot, but on arm64 each call is still indirect."
	}
	return "The way is set once, at boot."
}

// ends names the call where it starts, and its outcome where it finishes.
func (t track) ends(c *canvas, trip *trip, y float64) {
	outcome := trip.outcome(t.Hook)
	anchor, at := right, Point{c.width, y}
	if trip.refused {
		anchor, at = left, Point{0, y}
	}
	label := c.label("bold backed", anchor, at, outcome)
	if t.moves() {
		label.During = &Span{trip.total, forever}
	}
	if !trip.refused {
		c.label("soft fixed-fine", left, Point{0, y}, shorten("fixed-fine", c.width*0.4, t.Hook.Name))
	}
}

// waits shows each stall while it lasts, and the wrong guess running into its trap.
func waits(c *canvas, trip *trip, l layout, motion *Motion) {
	for _, w := range trip.waits {
		span := w.standing()
		at := motion.Position((span.From + span.To) / 2)
		spur, note := l.trap(w, at)
		if w.place == inCallback { // the token is under the program, where there is no room for a trap or a note
			_, note = l.trap(w, l.path.At(l.stops[w.visit].after))
			w.guessed = false
		}
		c.during(span, func(c *canvas) {
			c.dot("halo", at, 16)
			if w.guessed {
				c.stroke("guessed-way", spur)
				c.dot("trap", spur.end, 10)
				ghost := c.group(Point{}, func(c *canvas) { c.dot("ghost", Point{}, 4.5) })
				ghost.Motion = steady(spur, Span{span.From, mix(span.From, span.To, 0.3)})
			}
			if w.guessed && w.place == beforeCallback {
				guessNote(c, spur.end)
			}
			text := "waits " + words.Whole(w.To-w.From)
			if !c.narrow() {
				text += " cycles"
			}
			c.labelWithin("bold fine backed", note, text)
		})
	}
}

func guessNote(c *canvas, trap Point) {
	const long, short = "a wrong guess runs into a trap", "a wrong guess"
	beside := trap.plus(-18, 0)
	switch {
	case TextWidth("fine", long) < beside.X:
		c.label("soft fine", right, beside, long)
	case TextWidth("fine", short) < beside.X:
		c.label("soft fine", right, beside, short)
	default:
		c.labelWithin("soft fine backed", trap.plus(0, -20), short)
	}
}

// cyclesPerSecond is how fast a stall is played: slowly enough to feel, and fast enough to sit through.
const cyclesPerSecond = 40

func (t track) clock() *Clock {
	if !t.moves() {
		return nil
	}
	c := &Clock{Verb: "Race", Unit: "cycles", Rate: cyclesPerSecond}
	if len(t.trips) == 1 {
		c.Verb = "Run"
	}
	if t.Plain {
		c.Verb, c.Unit, c.Rate = "Run", "asked", 1
	}
	slowest := t.trips[0]
	for _, trip := range t.trips {
		if trip.total > slowest.total {
			slowest = trip
		}
		c.Frames = append(c.Frames, trip.total)
	}
	c.End, c.Still = slowest.total, slowest.total
	for _, v := range slowest.visits {
		c.Frames = append(c.Frames, v.arrives())
	}
	for _, w := range slowest.waits {
		c.Frames = append(c.Frames, mix(w.From, w.To, 0.7))
	}
	slices.Sort(c.Frames)
	if t.Stepped {
		c.Verb, c.Still = "", t.At
	}
	return c
}

func (t track) summary() string {
	text := "A call of " + t.Hook.Name + "."
	for _, trip := range t.trips {
		var names []string
		for _, v := range trip.visits {
			name := trip.Slots[v.slot].LSM
			if trip.hasPrograms(v.slot) {
				name += " (with " + words.Plural(len(trip.programs), "program") + ")"
			}
			names = append(names, name)
		}
		way := "no module is asked"
		if len(names) > 0 {
			way = "it goes to " + words.And(names)
		}
		text += " " + laneName(trip.Lane) + ": " + way + "; " + trip.outcome(t.Hook)
		if trip.timed {
			text += ", after about " + words.Whole(trip.total) + " cycles"
		}
		if len(trip.waits) > 0 {
			text += ", " + words.Whole(trip.waited()) + " of them in " + words.Plural(len(trip.waits), "wait")
		}
		text += "."
	}
	return text
}

// lines gives each lane's slots in order.
func (t track) lines() (lines []string) {
	for _, trip := range t.trips {
		var stops []string
		empty := 0
		for _, slot := range trip.Slots {
			switch {
			case slot.LSM == "":
				empty++
			case !slot.Enabled:
				stops = append(stops, slot.LSM+" (key off)")
			default:
				stops = append(stops, asked(slot.LSM, slot.Ran))
			}
		}
		if empty > 0 {
			stops = append(stops, words.Plural(empty, "empty slot"))
		}
		lines = append(lines, laneName(trip.Lane)+": "+cmp.Or(strings.Join(stops, ", "), "empty"))
	}
	return lines
}

// asked names a module in a figure's lines, and marks it if the call does not reach it.
func asked(lsm string, isReached bool) string {
	if isReached {
		return lsm
	}
	return lsm + " (not asked)"
}

func lapName(i, laps int) string { return "lap " + strconv.Itoa(i+1) + " of " + strconv.Itoa(laps) }
