package drawings

import (
	"math"
	"strings"
	"unicode/utf8"
)

// A canvas gathers the shapes of one picture, or of one group in it.
type canvas struct {
	width, height float64
	shapes        []*Shape
}

func (c *canvas) narrow() bool { return c.width < Medium }

// either chooses a length for a phone or for anything wider.
func (c *canvas) either(narrow, wide float64) float64 {
	if c.narrow() {
		return narrow
	}
	return wide
}

func (c *canvas) add(s Shape) *Shape {
	c.shapes = append(c.shapes, &s)
	return &s
}

func (c *canvas) stroke(class string, p Path) *Shape {
	return c.add(Shape{Kind: Stroke, Class: class, Path: p})
}

func (c *canvas) box(class string, corner Point, width, height float64) *Shape {
	radius := min(4, width/2, height/2)
	return c.add(Shape{Kind: Box, Class: class, At: corner, Width: width, Height: height, Radius: radius})
}

// block is a box with square corners, for lengths that are compared or joined.
func (c *canvas) block(class string, corner Point, width, height float64) *Shape {
	return c.add(Shape{Kind: Box, Class: class, At: corner, Width: width, Height: height})
}

func (c *canvas) dot(class string, centre Point, radius float64) *Shape {
	return c.add(Shape{Kind: Dot, Class: class, At: centre, Radius: radius})
}

// label sets a line of text whose middle is at the point's height.
func (c *canvas) label(class string, anchor Anchor, at Point, text string) *Shape {
	const drop = 4.5
	return c.add(Shape{Kind: Label, Class: class, Anchor: anchor, At: at.plus(0, drop), Text: text})
}

// labelWithin centres a label on a point, or as near to it as keeps the label in the picture.
func (c *canvas) labelWithin(class string, at Point, text string) *Shape {
	half := TextWidth(class, text) / 2
	return c.label(class, middle, Point{clamp(at.X, half, c.width-half), at.Y}, text)
}

// leading is the distance between lines of text.
const leading = 18

// paragraph wraps text to a width, and returns the height that it took.
func (c *canvas) paragraph(class string, anchor Anchor, at Point, width float64, text string) float64 {
	lines := Wrap(class, width, text)
	for i, words := range lines {
		c.label(class, anchor, at.plus(0, float64(i)*leading), words)
	}
	return float64(len(lines)) * leading
}

// Wrap breaks text into lines of at most a width, unless one word is wider.
func Wrap(class string, width float64, text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && TextWidth(class, lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// TextWidth estimates a label's width, since fonts are the reader's. The sizes are shapes.css's.
func TextWidth(class, text string) float64 {
	const fixedShare = 0.602
	size, share := 14.0, 0.52
	for look := range strings.FieldsSeq(class) {
		switch look {
		case "fine":
			size = 12.5
		case "bold":
			share = max(share, 0.56)
		case "fixed":
			size, share = 13, fixedShare
		case "fixed-fine":
			size, share = 11.5, fixedShare
		case "fixed-large":
			size, share = 22, fixedShare
		}
	}
	return float64(utf8.RuneCountInString(text)) * size * share
}

// shorten cuts text that would be wider than a width.
func shorten(class string, width float64, text string) string {
	letters := []rune(text)
	fit := int(width / TextWidth(class, "x"))
	if len(letters) <= fit {
		return text
	}
	return string(letters[:max(fit-1, 1)]) + "…"
}

// group draws shapes around an origin, so that they move, appear and are clicked as one.
func (c *canvas) group(origin Point, draw func(*canvas)) *Shape {
	inner := &canvas{width: c.width}
	draw(inner)
	return c.add(Shape{Kind: Group, At: origin, Shapes: inner.shapes})
}

// during draws shapes that are seen only for a span of the clock.
func (c *canvas) during(s Span, draw func(*canvas)) { c.group(Point{}, draw).During = &s }

// arrow is a stroke with a head at its end.
func (c *canvas) arrow(class string, p Path) {
	const length, spread = 8.0, 4.0
	c.stroke(class, p)
	tip, behind := p.end, p.At(p.Length()-length)
	angle := math.Atan2(tip.Y-behind.Y, tip.X-behind.X)
	sin, cos := math.Sincos(angle)
	base := tip.plus(-length*cos, -length*sin)
	head := from(tip).lineTo(base.plus(spread*sin, -spread*cos)).lineTo(base.plus(-spread*sin, spread*cos)).lineTo(tip)
	if strings.Contains(class, "faint") {
		c.stroke("tip faint-tip", head)
	} else {
		c.stroke("tip", head)
	}
}

// hatch shades a rectangle. Hatching means time spent waiting, and nothing else.
func (c *canvas) hatch(corner Point, width, height float64) {
	c.stroke("shade", Hatching(corner, width, height))
}

// Hatching is the lines that shade a rectangle.
func Hatching(corner Point, width, height float64) Path {
	const pitch = 6
	var lines Path
	for along := float64(pitch); along < width+height; along += pitch {
		upper := corner.plus(min(along, width), max(0, along-width))
		lower := corner.plus(max(0, along-height), min(along, height))
		lines.curves = append(lines.curves, newCurve(upper, upper, lower, lower))
	}
	return lines
}

// cross marks what is thrown away.
func (c *canvas) cross(class string, centre Point, radius float64) {
	falling := from(centre.plus(-radius, -radius)).lineTo(centre.plus(radius, radius))
	rising := from(centre.plus(-radius, radius)).lineTo(centre.plus(radius, -radius))
	c.stroke(class, falling.then(rising))
}

// bracket spans from one x to another, with its ends turned up or down by some px.
func (c *canvas) bracket(start, end, y, turn float64) {
	c.stroke("faint", from(Point{start, y + turn}).lineTo(Point{start, y}).
		lineTo(Point{end, y}).lineTo(Point{end, y + turn}))
}

// sign is a box with words in its middle.
func (c *canvas) sign(face, letters string, centre Point, width float64, text string) *Shape {
	return c.group(centre, func(c *canvas) {
		c.box(face, Point{-width / 2, -chipHeight / 2}, width, chipHeight)
		c.label(letters, middle, Point{0, -0.5}, text)
	})
}

// apology is a figure with nothing to draw, which says why.
func apology(why string) Figure {
	return figure(why, func(c *canvas) { c.height = c.paragraph("soft", left, Point{0, 10}, c.width, why) + 4 })
}

// token is the call itself.
func (c *canvas) token(at Point) *Shape {
	return c.group(at, func(c *canvas) { c.dot("token", Point{}, 7.5) })
}

const (
	chipHeight  = 26
	longestName = 14 // letters of a module's name that a chip shows
)

func chipText(c *canvas) string {
	if c.narrow() {
		return "fixed-fine"
	}
	return "fixed"
}

func (c *canvas) chipWidth(lsm string) float64 {
	letters := clamp(float64(utf8.RuneCountInString(lsm)), 3, longestName)
	return math.Ceil(letters*TextWidth(chipText(c), "x") + c.either(10, 20))
}

// chip is a module's name on its hue.
func (c *canvas) chip(lsm string, centre Point, width float64) *Shape {
	return c.plaque("tag", "on-tag", lsm, centre, width, chipHeight)
}

// idleChip is a module that takes no part.
func (c *canvas) idleChip(lsm string, centre Point, width float64) *Shape {
	return c.plaque("tag-idle", "soft", lsm, centre, width, chipHeight)
}

func (c *canvas) plaque(face, letters, lsm string, centre Point, width, height float64) *Shape {
	class := chipText(c) + " " + letters
	g := c.group(centre, func(c *canvas) {
		c.box(face, Point{-width / 2, -height / 2}, width, height)
		c.label(class, middle, Point{0, -0.5}, shorten(class, width-2, lsm))
	})
	g.LSM = lsm
	return g
}
