package drawings

import (
	"math"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// queueClock is how many nanoseconds of the cores' life are drawn.
const queueClock = 1000

// A crowd is some cores that share one cache line.
type crowd struct {
	title, opens   string
	cores, waiting int
	hop, transfer  float64 // nanoseconds from one move of the line to the next, and that a move takes
}

// Queue draws a cache line passing between cores, before and after AppArmor stopped taking one reference.
// How many cores wait, and how often the line moves, are the model's averages; whose turn it is, is made up.
func Queue(r *engine.CaseReport) Figure {
	cores, work := r.Result("cores").Value, r.Result("work").Value
	transfer := r.Result("transfer").Value
	gather := func(title, key string, writes float64) crowd {
		perNanosecond := r.Result(key).Value / 1e3
		waiting := int(math.Round(max(0, cores-perNanosecond*work))) // Little's law
		hop := 1 / (perNanosecond * writes)
		return crowd{title, r.Values[key], int(cores), waiting, hop, min(transfer, hop)}
	}
	crowds := []crowd{gather("Four writes", "before", 4), gather("Two writes", "after", 2)}
	summary := "When apparmor makes four writes for each open, " + strconv.Itoa(crowds[0].waiting) + " of " +
		r.Values["cores"] + " are waiting, and they make " + crowds[0].opens + " opens per second. With two, " +
		strconv.Itoa(crowds[1].waiting) + " are waiting, and they make " + crowds[1].opens + "."
	f := figure(summary, func(c *canvas) {
		radius := c.either(74, 118)
		for i, crowd := range crowds {
			crowd.draw(c, Point{c.width * (0.25 + 0.5*float64(i)), radius + 42}, radius)
		}
		c.height = 2*radius + 102
	})
	f.Clock = &Clock{Verb: "Run", Unit: "ns", End: queueClock, Still: crowds[0].transfer / 2, Rate: 110}
	for time := 200.0; time <= queueClock; time += 200 {
		f.Clock.Frames = append(f.Clock.Frames, time)
	}
	return f
}

// holder returns the core that takes the line on some move. A stride that shares no factor with the count visits all.
func (w crowd) holder(move int) int {
	stride := max(1, w.cores*3/8)
	for gcd(stride, w.cores) != 1 {
		stride++
	}
	return move * stride % w.cores
}

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

func (w crowd) draw(c *canvas, centre Point, radius float64) {
	place := func(core int, radius float64) Point {
		sin, cos := math.Sincos(2 * math.Pi * float64(core) / float64(w.cores))
		return centre.plus(radius*sin, -radius*cos)
	}
	size := min(c.either(16, 24), 2*math.Pi*radius/float64(w.cores)*0.72)
	core := func(c *canvas, number int, waits bool) *Shape {
		g := c.group(place(number, radius), func(c *canvas) {
			corner := Point{-size / 2, -size / 2}
			if !waits {
				c.block("core", corner, size, size)
				return
			}
			c.block("lapse", corner, size, size)
			c.hatch(corner, size, size)
			c.block("border", corner, size, size)
		})
		g.Angle = 360 * float64(number) / float64(w.cores)
		return g
	}
	for number := range w.cores {
		core(c, number, false)
	}
	moves := int(queueClock/w.hop) + 1
	for move := 1; move <= moves+w.waiting && w.waiting > 0; move++ {
		core(c, w.holder(move), true).During = &Span{float64(move-w.waiting) * w.hop, float64(move) * w.hop}
	}
	inside := radius - size/2 - 4
	m := &Motion{Path: from(place(0, inside)), Marks: []Mark{{0, 0}}}
	trail := c.stroke("hairline", Path{})
	for move := 1; move <= moves && w.cores > 1; move++ {
		leaves, before := float64(move-1)*w.hop, m.Path.Length()
		leg := from(m.Path.end).lineTo(place(w.holder(move), inside))
		m.Path = m.Path.then(leg)
		m.Marks = append(m.Marks, Mark{leaves, before}, Mark{leaves + w.transfer*0.99, m.Path.Length()})
		c.during(Span{leaves, leaves + w.hop}, func(c *canvas) { c.arrow("", leg) })
	}
	trail.Path = m.Path
	name, width := "cache line", 70.0
	if c.narrow() {
		name, width = "line", 34
	}
	token := c.sign("tag", "on-tag fine", centre, width, name)
	token.LSM = "apparmor"
	if w.cores > 1 {
		token.At, token.Motion = Point{}, m
	}
	c.label("bold", middle, Point{centre.X, 10}, w.title+" per open")
	c.label("bold", middle, centre.plus(0, radius+30), w.opens+" opens/s")
	c.label("soft fine", middle, centre.plus(0, radius+50), words.Plural(w.waiting, "core")+" waiting")
}
