// Package drawings lays out the book's pictures: a report goes in, and shapes come out.
// It holds geometry and no markup; package svg turns the shapes into SVG.
package drawings

// A Figure is one drawing, laid out for several widths so that its text never has to shrink.
type Figure struct {
	Summary string          // what the drawing shows, in sentences
	Lines   func() []string // the rest of what it shows, for a form that cannot draw; nil if Summary says it all
	Widths  []float64       // those that it is laid out for, narrowest first
	LayOut  func(width float64) Picture
	Clock   *Clock // nil if nothing in it moves
	Steps   int    // for a drawing that the reader steps through, its last step; the first is 0
}

// The widths that pictures are laid out for, in px.
const (
	Narrow = 358 // a phone
	Medium = 680 // the book's text
	Wide   = 960 // the book's widest figures
)

// Widest returns the picture for an export or a slide.
func (f Figure) Widest() Picture { return f.LayOut(f.Widths[len(f.Widths)-1]) }

// A Picture is a figure at one width.
type Picture struct {
	Width, Height float64
	Shapes        []*Shape // back to front
}

// A Kind says which of a shape's fields give its geometry.
type Kind int

const (
	Stroke Kind = iota // Path
	Box                // At is its top left corner; Width, Height, Radius
	Dot                // At is its centre; Radius
	Label              // At is on its baseline; Text, Anchor
	Group              // Shapes, moved to At and turned by Angle
)

// An Anchor says which part of a label lies at its position.
type Anchor string

const (
	left   Anchor = ""
	middle Anchor = "middle"
	right  Anchor = "end"
)

// A Shape is one mark in a picture.
type Shape struct {
	Kind  Kind
	Class string // its looks, from web/static/css/shapes.css
	LSM   string // the module whose hue it has
	Key   string // its identity from one edit to the next, so that it glides to its new place

	At                    Point
	Width, Height, Radius float64
	Angle                 float64 // in degrees, clockwise
	Path                  Path
	Text                  string
	Anchor                Anchor
	Shapes                []*Shape

	Tip   string   // what pointing at it says
	Edit  string   // what a click on it does, as "NAME=VALUE&…"
	Drops []string // if it can be dragged, the edit for dropping it on each shape that can, in order

	During *Span   // it is seen only then
	Motion *Motion // a Stroke is drawn as far as this has come, and a Group travels with it
	Morph  *Morph  // a Stroke changes into another
}

// pointedAt sets one of a figure's lines, with an arrow in its margin if it is the current one.
func pointedAt(line string, isCurrent bool) string {
	if isCurrent {
		return "-> " + line
	}
	return "   " + line
}

// within brings an index into a slice of some length.
func within(index, length int) int { return max(0, min(index, length-1)) }

// figure lays a drawing out for a phone and for the text, and for any further widths.
func figure(summary string, draw func(*canvas), further ...float64) Figure {
	layOut := func(width float64) Picture {
		c := &canvas{width: width}
		draw(c)
		return Picture{Width: width, Height: c.height, Shapes: c.shapes}
	}
	return Figure{Summary: summary, Widths: append([]float64{Narrow, Medium}, further...), LayOut: layOut}
}
