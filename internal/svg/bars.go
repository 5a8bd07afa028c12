package svg

import (
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// Lengths, in px.
const (
	barHeight   = 15
	barPitch    = 27
	shortestBar = 200
)

func (l *layout) Bars(b sheet.Bars) {
	var labels, amounts float64
	for _, row := range b.Rows {
		labels, amounts = max(labels, width("", row.Label)), max(amounts, width("", row.Text))
	}
	start := l.x + labels + gap
	room := max(shortestBar, measure-start-gap-amounts)
	l.y += gap
	for _, row := range b.Rows {
		l.titled(row.Group, row.Detail)
		l.put("soft", l.x, row.Label)
		l.add(group(start, l.y+2, bar(row, room/b.Max())...))
		l.put("", start+room+gap, row.Text)
		l.y += barPitch
	}
}

// bar draws a quantity at so many px to its unit, with its range beneath it.
func bar(b sheet.Bar, scale float64) []*drawings.Shape {
	span := func(class string, from, length float64) *drawings.Shape {
		return box(class, from*scale, 0, max(0, length)*scale, barHeight)
	}
	shapes := []*drawings.Shape{span(BarClass(b), 0, b.Value)}
	from := 0.0
	for _, s := range b.Segments {
		part := hued(s.LSM, span("segment", from, s.Value))
		shapes = append(shapes, part)
		if s.Stall {
			lines := drawings.Hatching(part.At, part.Width, part.Height)
			shapes = append(shapes, &drawings.Shape{Kind: drawings.Stroke, Class: "shade", Path: lines})
		}
		from += s.Value
	}
	if b.Segments != nil {
		shapes = append(shapes, span("border", 0, b.Value))
	}
	if b.High > b.Low {
		const y = barHeight + 5
		low, high := max(0, b.Low)*scale, max(0, b.High)*scale
		shapes = append(shapes, stroke("range", at(low, y-2), at(low, y), at(high, y), at(high, y-2)))
	}
	if b.Pinned > 0 {
		shapes = append(shapes, stroke("pinned", at(b.Pinned*scale, -3), at(b.Pinned*scale, barHeight+6)))
	}
	return shapes
}

// BarClass is the look of a bar's whole length. One that has segments lets them show.
func BarClass(b sheet.Bar) string {
	if b.Segments != nil {
		return "blank"
	}
	return string(b.Style) + "-bar"
}
