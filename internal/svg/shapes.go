package svg

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
)

func box(class string, x, y, width, height float64) *drawings.Shape {
	return &drawings.Shape{Kind: drawings.Box, Class: class, At: at(x, y), Width: width, Height: height}
}

func stroke(class string, points ...drawings.Point) *drawings.Shape {
	return &drawings.Shape{Kind: drawings.Stroke, Class: class, Path: drawings.Polyline(0, points...)}
}

// label sets a line of text whose middle is at a height.
func label(class string, x, y float64, words string) *drawings.Shape {
	const drop = 4.5
	return &drawings.Shape{Kind: drawings.Label, Class: class, At: at(x, y+drop), Text: words}
}

func group(x, y float64, shapes ...*drawings.Shape) *drawings.Shape {
	return &drawings.Shape{Kind: drawings.Group, At: at(x, y), Shapes: shapes}
}

func at(x, y float64) drawings.Point { return drawings.Point{X: x, Y: y} }

func hued(lsm string, s *drawings.Shape) *drawings.Shape {
	s.LSM = lsm
	return s
}

func anchored(anchor drawings.Anchor, s *drawings.Shape) *drawings.Shape {
	s.Anchor = anchor
	return s
}

func width(class, words string) float64 { return drawings.TextWidth(class, words) }

// wrap breaks words into lines. A word that is wider than a line, such as a pasted one, is broken too.
func wrap(class string, room float64, words string) (lines []string) {
	letters := max(1, int(room/width(class, "x")))
	for _, line := range drawings.Wrap(class, room, words) {
		for part := range slices.Chunk([]rune(line), letters) {
			lines = append(lines, strings.TrimSpace(string(part)))
		}
	}
	return lines
}
