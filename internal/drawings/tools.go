package drawings

// These are for package svg, which lays out charts, tables and listings in the same shapes.

// TextWidth estimates the width of a label that has the given class.
func TextWidth(class, text string) float64 { return textWidth(class, text) }

// Wrap breaks text into lines of at most a width, unless one word is wider.
func Wrap(class string, width float64, text string) []string { return wrap(class, width, text) }

// Hatching is the lines that shade a rectangle.
func Hatching(corner Point, width, height float64) Path { return hatching(corner, width, height) }

// Polyline joins points by straight lines. Its corners are rounded to a radius, which may be 0.
func Polyline(radius float64, points ...Point) Path {
	p := from(points[0])
	for i, corner := range points[1:] {
		isLast := i+2 == len(points)
		if radius == 0 || isLast {
			p = p.lineTo(corner)
			continue
		}
		near := func(other Point) Point { return corner.toward(other, min(0.5, radius/corner.distance(other))) }
		p = p.lineTo(near(points[i])).bendTo(corner, near(points[i+2]))
	}
	return p
}
