package svg

import (
	"slices"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// Lengths, in px.
const (
	columnGap    = 18
	widestColumn = 430
	chipHeight   = 20
	chipPadding  = 6
	chipGap      = 4
)

func (l *layout) Table(t sheet.Table) {
	var titles []sheet.Cell
	for _, column := range t.Columns {
		titles = append(titles, sheet.Cell{Text: column.Title})
	}
	widths := make([]float64, len(t.Columns))
	for _, row := range slices.Concat([][]sheet.Cell{titles}, t.Rows) {
		for i, cell := range row {
			widths[i] = max(widths[i], min(cellWidth(cell), widestColumn))
		}
	}
	l.y += gap
	l.row(t, widths, titles, "soft fine")
	for i, row := range t.Rows {
		class := ""
		if t.Totalled && i == len(t.Rows)-1 {
			class = "bold"
		}
		l.row(t, widths, row, class)
	}
}

func cellWidth(c sheet.Cell) float64 {
	total := width(cellClass(c, "bold"), c.Phrase()) + 1
	for _, lsm := range c.Modules {
		total += chipWidth(lsm) + chipGap
	}
	return total
}

func cellClass(c sheet.Cell, class string) string {
	if c.Mono {
		return "fixed " + class
	}
	return class
}

// row sets cells side by side, over a rule.
func (l *layout) row(t sheet.Table, widths []float64, cells []sheet.Cell, class string) {
	const padding = 3
	top, x := l.y+padding, l.x
	bottom := top + leading
	for i, cell := range cells {
		l.y = top
		l.cell(cell, cellClass(cell, class), x, widths[i], t.Columns[i].Number)
		bottom, x = max(bottom, l.y), x+widths[i]+columnGap
	}
	l.y, l.right = bottom+padding, max(l.right, x-columnGap)
	l.add(stroke("hairline", at(l.x, l.y), at(x-columnGap, l.y)))
}

func (l *layout) cell(c sheet.Cell, class string, x, room float64, isNumber bool) {
	for _, line := range wrap(class, room, c.Phrase()) {
		if isNumber {
			l.add(anchored("end", label(class, x+room, l.y+leading/2, line)))
		} else {
			l.put(class, x, line)
		}
		l.y += leading
	}
	if len(c.Modules) > 0 {
		l.chipRows(sheet.Modules("", c.Modules), x, room)
	}
}

func (l *layout) Chips(c sheet.Chips) {
	l.y += gap
	l.titled(c.Label, c.Detail)
	l.y += chipGap
	l.chipRows(c, l.x, measure-l.x)
}

// chipRows sets chips from left to right, in as many rows as they need.
func (l *layout) chipRows(c sheet.Chips, start, room float64) {
	pitch := float64(chipHeight)
	if c.Slots {
		pitch += leading
	}
	x := start
	link := func(words string) {
		if c.Links {
			x = l.put("soft fixed", x, words) + chipGap
		}
	}
	link("head →")
	for _, item := range c.Items {
		wide := max(chipWidth(item.LSM), width("fine", item.Caption))
		if x > start && x+wide > start+room {
			x, l.y = start, l.y+pitch+chipGap
		}
		l.add(chip(item, x, l.y, wide))
		x += wide + chipGap
		link("→")
	}
	link("NULL")
	l.y += pitch
}

func chipWidth(lsm string) float64 { return max(width("fixed", lsm), chipHeight/2) + 2*chipPadding }

func chip(c sheet.Chip, x, y, wide float64) *drawings.Shape {
	face, letters := "tag", "fixed on-tag"
	if c.LSM == "" || c.Off || c.Skipped {
		face, letters = "tag-idle", "fixed soft"
	}
	if c.Here {
		face += " here"
	}
	plate := box(face, 0, 0, wide, chipHeight)
	plate.Radius = 3
	return hued(c.LSM, group(x, y,
		plate,
		anchored("middle", label(letters, wide/2, chipHeight/2, c.LSM)),
		anchored("middle", label("soft fine", wide/2, chipHeight+leading/2, c.Caption)),
	))
}
