package drawings

import (
	"math"
	"slices"
)

// A Point is in px from a picture's top left corner.
type Point struct{ X, Y float64 }

func (p Point) plus(x, y float64) Point { return Point{p.X + x, p.Y + y} }

func (p Point) distance(q Point) float64 {
	across, down := q.X-p.X, q.Y-p.Y
	return math.Sqrt(across*across + down*down)
}

func (p Point) toward(q Point, share float64) Point {
	return Point{mix(p.X, q.X, share), mix(p.Y, q.Y, share)}
}

func mix(from, to, share float64) float64 { return from + (to-from)*share }

func clamp(n, least, most float64) float64 { return max(least, min(n, most)) }

// A Path is a run of cubic curves. Its methods return a longer path, and leave the receiver as it was.
type Path struct {
	end    Point
	curves []curve
}

func from(p Point) Path { return Path{end: p} }

func line(x1, y1, x2, y2 float64) Path { return from(Point{x1, y1}).lineTo(Point{x2, y2}) }

func (p Path) curveTo(first, second, end Point) Path {
	return Path{end, append(slices.Clip(p.curves), newCurve(p.end, first, second, end))}
}

func (p Path) lineTo(end Point) Path {
	if end == p.end {
		return p
	}
	return p.curveTo(p.end, end, end)
}

// easeTo changes height in an S that starts and ends level.
func (p Path) easeTo(end Point) Path {
	half := (p.end.X + end.X) / 2
	return p.curveTo(Point{half, p.end.Y}, Point{half, end.Y}, end)
}

// fallTo moves sideways in an S that starts and ends upright.
func (p Path) fallTo(end Point) Path {
	half := (p.end.Y + end.Y) / 2
	return p.curveTo(Point{p.end.X, half}, Point{end.X, half}, end)
}

// bendTo rounds a corner with a quarter of an ellipse.
func (p Path) bendTo(corner, end Point) Path {
	const pull = 0.5523
	return p.curveTo(p.end.toward(corner, pull), end.toward(corner, pull), end)
}

// levelTo bends from upright to level, and uprightTo from level to upright.
func (p Path) levelTo(end Point) Path   { return p.bendTo(Point{p.end.X, end.Y}, end) }
func (p Path) uprightTo(end Point) Path { return p.bendTo(Point{end.X, p.end.Y}, end) }

// then adds another path. If that starts elsewhere, the pen is lifted between them.
func (p Path) then(next Path) Path {
	return Path{next.end, append(slices.Clip(p.curves), next.curves...)}
}

// extend is then for a path that nothing else shares. It does not copy the path.
func (p *Path) extend(next Path) {
	p.end, p.curves = next.end, append(p.curves, next.curves...)
}

func (p Path) start() Point {
	if len(p.curves) == 0 {
		return p.end
	}
	return p.curves[0].start
}

func (p Path) reversed() Path {
	back := Path{end: p.start()}
	for _, c := range slices.Backward(p.curves) {
		back.curves = append(back.curves, curve{c.end, c.second, c.first, c.start, c.length})
	}
	return back
}

// IsEmpty reports whether the path draws nothing.
func (p Path) IsEmpty() bool { return len(p.curves) == 0 }

// Length measures the path.
func (p Path) Length() (length float64) {
	for i := range p.curves {
		length += p.curves[i].length
	}
	return length
}

// At returns the point that lies a distance along the path.
func (p Path) At(distance float64) Point {
	for i := range p.curves {
		c := &p.curves[i]
		if distance < c.length {
			return c.along(max(distance, 0))
		}
		distance -= c.length
	}
	return p.end
}

// Append writes the path as SVG does.
func (p Path) Append(text []byte) []byte {
	for i := range p.curves {
		c := &p.curves[i]
		isPenLifted := i == 0 || c.start != p.curves[i-1].end
		if isPenLifted {
			text = c.start.Append(append(text, 'M'))
		}
		if c.isStraight() {
			text = c.end.Append(append(text, 'L'))
			continue
		}
		text = c.first.Append(append(text, 'C'))
		text = c.second.Append(append(text, ' '))
		text = c.end.Append(append(text, ' '))
	}
	return text
}

// Append writes the point as two numbers.
func (p Point) Append(text []byte) []byte {
	return AppendNumber(append(AppendNumber(text, p.X), ' '), p.Y)
}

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
