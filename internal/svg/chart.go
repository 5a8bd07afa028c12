package svg

import (
	"slices"
	"sort"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// The chart's height, and its plotting area, in px.
const (
	chartHeight = 320
	plotLeft    = 44
	plotInset   = 12 // from the right edge
	plotTop     = 42
	plotBottom  = chartHeight - 44
)

// Chart draws a chart, for a phone and for anything wider.
func Chart(c sheet.Chart) drawings.Figure {
	layOut := func(width float64) drawings.Picture {
		p := plot{Chart: c, right: width - plotInset}
		p.endX, p.endY = c.Max()
		shapes := slices.Concat(p.axes(), p.curves(), p.names())
		return drawings.Picture{Width: width, Height: chartHeight, Shapes: shapes}
	}
	return drawings.Figure{Summary: describe(c), Widths: []float64{drawings.Narrow, drawings.Medium}, LayOut: layOut}
}

// A plot maps a chart's values to px.
type plot struct {
	sheet.Chart
	right      float64
	endX, endY float64
}

func (p plot) at(x, y float64) drawings.Point {
	return at(plotLeft+x/p.endX*(p.right-plotLeft), plotBottom-y/p.endY*(plotBottom-plotTop))
}

func (p plot) axes() []*drawings.Shape {
	shapes := []*drawings.Shape{
		label("soft fine", 0, 8, p.Y),
		anchored("end", label("soft fine", p.right, chartHeight-8, p.X)),
	}
	for _, y := range ticks(p.endY, 5) {
		end := p.at(p.endX, y)
		shapes = append(shapes, stroke("hairline", at(0, end.Y), end), label("soft fine", 0, end.Y-9, compact(y)))
	}
	for _, x := range ticks(p.endX, 7) {
		shapes = append(shapes, anchored("middle", label("soft fine", p.at(x, 0).X, plotBottom+12, compact(x))))
	}
	return shapes
}

func (p plot) curves() (shapes []*drawings.Shape) {
	for i, s := range p.Series {
		var line, tops, bottoms []drawings.Point
		for _, point := range s.Points {
			line = append(line, p.at(point.X, point.Y))
			if point.High > 0 {
				tops, bottoms = append(tops, p.at(point.X, point.High)), append(bottoms, p.at(point.X, point.Low))
			}
		}
		if s.Style == sheet.Published {
			shapes = append(shapes, diamonds(line)...)
			continue
		}
		if tops != nil && s.Style != sheet.Ghost {
			slices.Reverse(bottoms)
			shapes = append(shapes, stroke("band", slices.Concat(tops, bottoms)...))
		}
		if line != nil {
			shapes = append(shapes, stroke(p.curveClass(i), line...))
		}
	}
	return shapes
}

// curveClass tells a series apart from an earlier one of the same style.
func (p plot) curveClass(i int) string {
	style := p.Series[i].Style
	class := "curve " + string(style) + "-curve"
	repeats := slices.ContainsFunc(p.Series[:i], func(s sheet.Series) bool { return s.Style == style })
	if repeats && style != sheet.Ghost {
		class += " second"
	}
	return class
}

func diamonds(centres []drawings.Point) (shapes []*drawings.Shape) {
	const r = 6
	for _, c := range centres {
		shapes = append(shapes, group(c.X, c.Y, stroke("ghost", at(0, -r), at(r, 0), at(0, r), at(-r, 0), at(0, -r))))
	}
	return shapes
}

// names sets each series' name just above its last point. Names that would collide are moved down.
func (p plot) names() (shapes []*drawings.Shape) {
	const clear, lineHeight = 13, 17
	last := func(s sheet.Series) drawings.Point {
		point := s.Points[len(s.Points)-1]
		return p.at(point.X, point.Y)
	}
	named := slices.DeleteFunc(slices.Clone(p.Series), func(s sheet.Series) bool { return len(s.Points) == 0 })
	sort.SliceStable(named, func(i, j int) bool { return last(named[i]).Y < last(named[j]).Y })
	above := 0.0
	for _, s := range named {
		end := last(s)
		y := end.Y - clear
		if y < above+lineHeight {
			y = max(min(end.Y+clear, plotBottom-clear), above+lineHeight)
		}
		above = y
		class := "bold fine backed"
		if s.Style == sheet.Ghost {
			class = "soft fine backed"
		}
		if end.X < p.right/3 {
			shapes = append(shapes, label(class, end.X+gap, y, s.Name))
		} else {
			shapes = append(shapes, anchored("end", label(class, end.X-gap, y, s.Name)))
		}
	}
	return shapes
}

func ticks(end float64, most int) (all []float64) {
	step := sheet.Step(end, most)
	for n := 0.0; n*step <= end*1.0001; n++ {
		all = append(all, n*step)
	}
	return all
}

func compact(n float64) string {
	switch {
	case n >= 1e6:
		return words.Number(n/1e6) + "M"
	case n >= 1e4:
		return words.Number(n/1e3) + "k"
	}
	return words.Number(n)
}

// describe reads a chart aloud.
func describe(c sheet.Chart) string {
	read := func(p sheet.Point) string { return words.Number(p.Y) + " at " + words.Number(p.X) }
	text := c.Y + " against " + c.X + "."
	for _, s := range c.Series {
		if n := len(s.Points); n > 0 {
			from, to := s.Points[0], s.Points[n-1]
			text += " " + s.Name + ": from " + read(from) + " to " + read(to) + "."
		}
	}
	return text
}
