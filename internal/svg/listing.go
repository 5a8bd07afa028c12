package svg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A listing's gutter, in px. listing.css gives it the same proportions.
const (
	gutterWidth = 56
	arrowHead   = 4  // its length
	innermost   = 12 // from the code to the nearest column of arrows
	widestPitch = 7  // between columns
)

// Arrows draws a listing's jumps, to lie over its gutter. Those that are never taken lie under the rest.
func Arrows(listing sheet.Listing) drawings.Picture {
	outermost := 1
	for _, a := range listing.Arrows {
		outermost = max(outermost, a.Column)
	}
	pitch := min(widestPitch, (gutterWidth-innermost-2)/float64(outermost))
	var back, front []*drawings.Shape
	for _, a := range listing.Arrows {
		if a.Idle {
			back = append(back, arrow(a, pitch))
		} else {
			front = append(front, arrow(a, pitch))
		}
	}
	height := float64(len(listing.Rows) * leading)
	return drawings.Picture{Width: gutterWidth, Height: height, Shapes: slices.Concat(back, front)}
}

// arrow leaves a row just below its middle and arrives just above, so that a row can be both a source and a target.
func arrow(a sheet.Arrow, pitch float64) *drawings.Shape {
	const end, radius, apart = gutterWidth - 2, 4, 3
	x := gutterWidth - innermost - pitch*float64(a.Column)
	from, to := float64(a.From*leading+leading/2+apart), float64(a.To*leading+leading/2-apart)
	class := "jump"
	switch {
	case a.Current:
		class = "jump jump-now"
	case a.Idle:
		class = "jump jump-idle"
	case a.LSM != "":
		class = "jump jump-in"
	}
	path := drawings.Polyline(radius, at(end, from), at(x, from), at(x, to), at(end, to))
	head := stroke(class, at(end-arrowHead, to-3), at(end, to), at(end-arrowHead, to+3))
	return hued(a.LSM, group(0, 0, &drawings.Shape{Kind: drawings.Stroke, Class: class, Path: path}, head))
}

func (l *layout) Listing(listing sheet.Listing) {
	l.y += gap
	l.titled(listing.Title, listing.Detail)
	l.add(group(l.x, l.y, Arrows(listing).Shapes...))

	var bytes, code, c float64 // the columns' widths
	for _, row := range listing.Rows {
		bytes = max(bytes, width("fixed", sheet.Spaced(row.Bytes)))
		code = max(code, width("fixed", row.Spelt()))
		c = max(c, width("fixed", row.C))
	}
	columns := listingColumns{start: l.x + gutterWidth}
	columns.bytes = columns.start + width("fixed", strings.Repeat("0", offsetDigits)) + columnGap
	columns.code = columns.bytes + bytes + columnGap
	columns.c = columns.code + code + columnGap
	columns.cycles = columns.c + c + columnGap
	columns.end = columns.cycles + width("fixed", listing.Total) + gap
	l.right = max(l.right, columns.end)
	for _, row := range listing.Rows {
		l.listingRow(row, columns, len(listing.Total))
	}
	if listing.Total != "" {
		l.put("soft", columns.code, sheet.InAll)
		l.put("fixed bold", columns.cycles, listing.Total)
		l.y += leading
	}
}

// offsetDigits is the room for a row's offset.
const offsetDigits = 6

// listingColumns are where a listing's columns begin.
type listingColumns struct{ start, bytes, code, c, cycles, end float64 }

func (l *layout) listingRow(row sheet.Row, columns listingColumns, digits int) {
	ink, aside := "fixed", "fixed soft"
	band := func(class string) { l.add(box(class, columns.start, l.y, columns.end-columns.start, leading)) }
	switch {
	case row.Current:
		band("inked")
		ink, aside = "fixed on-ink", "fixed on-ink"
	case row.Inset:
		band("zone")
	case row.Idle:
		ink = aside
	}
	bytes := aside
	if row.Was != "" {
		bytes += " rewritten"
	}
	if row.Heading != "" {
		l.put("bold fine", columns.start+gap, row.Heading)
	} else {
		l.put(aside, columns.start, fmt.Sprintf("%+*d", offsetDigits, row.Offset))
		l.put(bytes, columns.bytes, sheet.Spaced(row.Bytes))
		l.put(ink, columns.code, row.Spelt())
		l.put(aside, columns.c, row.C)
		l.put(ink, columns.cycles, fmt.Sprintf("%*s", digits, row.Share))
	}
	l.y += leading
	l.edge(row.LSM, columns.start, l.y-leading)
}
