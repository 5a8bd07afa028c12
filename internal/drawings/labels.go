package drawings

import (
	"cmp"
	"slices"
)

// A spot is a label, and its position in the whole picture.
type spot struct {
	Point
	text string
}

// Labels returns the words that are in sight at the figure's still, row by row, for a form that cannot draw.
func (f Figure) Labels() (rows [][]string) {
	const sameRow = leading / 2
	all := labelsIn(f.Widest().Shapes, Point{}, f.Still())
	slices.SortStableFunc(all, func(a, b spot) int { return cmp.Compare(a.Y, b.Y) })
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].Y-all[0].Y < sameRow {
			end++
		}
		slices.SortStableFunc(all[:end], func(a, b spot) int { return cmp.Compare(a.X, b.X) })
		var row []string
		for _, label := range all[:end] {
			row = append(row, label.text)
		}
		rows, all = append(rows, row), all[end:]
	}
	return rows
}

func labelsIn(shapes []*Shape, origin Point, time float64) (all []spot) {
	for _, s := range shapes {
		if !s.IsSeen(time) {
			continue
		}
		own := s.Place(time)
		at := origin.plus(own.X, own.Y)
		if s.Text != "" {
			all = append(all, spot{at, s.Text})
		}
		all = append(all, labelsIn(s.Shapes, at, time)...)
	}
	return all
}

// Still is the moment that is drawn until the figure is played.
func (f Figure) Still() float64 {
	if f.Clock == nil {
		return 0
	}
	return f.Clock.Still
}

// IsSeen reports whether a shape is in sight at a moment.
func (s *Shape) IsSeen(time float64) bool { return s.During == nil || s.During.Holds(time) }

// Place returns where a shape is at a moment.
func (s *Shape) Place(time float64) Point {
	if s.Kind == Group && s.Motion != nil {
		return s.Motion.Position(time)
	}
	return s.At
}
