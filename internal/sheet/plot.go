package sheet

import (
	"math"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Bars share one zero and one scale.
type Bars struct {
	Rows  []Bar
	Scale float64 // the least value across them, so that they can hold still between edits
}

// A Chart plots series against one pair of axes, both from zero.
type Chart struct {
	X, Y   string // the axes' labels
	Series []Series
}

func (b Bars) PrintTo(p Printer)  { p.Bars(b) }
func (c Chart) PrintTo(p Printer) { p.Chart(c) }

// A Style tells series apart by form, since hue means a module and nothing else.
type Style string

const (
	Solid     Style = "solid"     // model output; static calls
	Hatched   Style = "hatched"   // model output; the list, or whatever is compared against: grey, or dashed
	Published Style = "published" // someone's measurement: an outline, or a diamond
	Ghost     Style = "ghost"     // model output for another scenario, left in place to compare with
	Fitted    Style = "fitted"    // model output that was fitted to a published figure
)

// A Bar is one quantity.
type Bar struct {
	Group     string // heads this bar and the following ones that have none
	Detail    string // set smaller, after Group
	Label     string
	Value     float64
	Low, High float64 // its range, if High is not 0
	Text      string  // the value as it should read
	Style     Style
	Segments  []Segment // parts of Value, if it has any
	Pinned    float64   // another value to mark on it, if this is not 0
}

// A Segment is the part of a bar that is spent on one module, or on none.
type Segment struct {
	LSM   string
	Value float64
	Stall bool
}

// Max returns the end of the bars' scale.
func (b Bars) Max() (end float64) {
	end = b.Scale
	for _, bar := range b.Rows {
		end = max(end, bar.Value, bar.High)
	}
	if end == 0 {
		return 1
	}
	return end
}

// A Series is one line of a Chart. A Published one is drawn as points alone.
type Series struct {
	Name   string
	Style  Style
	Points []Point
}

// A Point has a range if High is not 0.
type Point struct{ X, Y, Low, High float64 }

// Max returns the ends of the chart's axes.
func (c Chart) Max() (x, y float64) {
	for _, s := range c.Series {
		for _, p := range s.Points {
			x, y = max(x, p.X), max(y, p.Y, p.High)
		}
	}
	return max(x, 1), max(y, 1e-9)
}

// Step returns a round interval, 1, 2 or 5 times a power of ten, that divides end into at most n parts.
func Step(end float64, n int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(end/float64(n))))
	for _, m := range [...]float64{1, 2, 5} {
		if end/(m*power) <= float64(n) {
			return m * power
		}
	}
	return 10 * power
}

// Cycles writes an estimate as "≈ 131 (98–164)".
func Cycles(e engine.Estimate) string {
	if e.High == 0 {
		return "0"
	}
	return "≈ " + words.Whole(e.Cycles) + " (" + words.Range(e.Low, e.High) + ")"
}
