package text

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Table lays a table out in lines. If it is too wide, its cells' details go beneath them, and its last column wraps.
func Table(t sheet.Table) []string {
	lines := layOut(t)
	isTooWide := func(line string) bool { return width(line) > Width }
	if len(lines) == len(t.Rows)+1 && !slices.ContainsFunc(lines, isTooWide) {
		return lines
	}
	stacked := sheet.Table{Columns: t.Columns}
	for _, cells := range t.Rows {
		above, beneath := slices.Clone(cells), make([]sheet.Cell, len(cells))
		for i, c := range cells {
			above[i].Detail = ""
			if c.Detail != "" {
				beneath[i].Text = "(" + c.Detail + ")"
			}
		}
		stacked.Add(above...)
		if slices.ContainsFunc(beneath, func(c sheet.Cell) bool { return c.Text != "" }) {
			stacked.Add(beneath...)
		}
	}
	return layOut(stacked)
}

func layOut(t sheet.Table) []string {
	rows, widths := make([][]string, 1, len(t.Rows)+1), make([]int, len(t.Columns))
	for _, c := range t.Columns {
		rows[0] = append(rows[0], c.Title)
	}
	for _, cells := range t.Rows {
		var row []string
		for _, c := range cells {
			row = append(row, Safe(c.Words()))
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		line := "  "
		for i, cell := range row {
			switch {
			case t.Columns[i].Number:
				line += strings.Repeat(" ", widths[i]-width(cell)) + cell + "  "
			case i < len(row)-1:
				line += pad(cell, widths[i]+2)
			case width(line) > Width-20 && width(line)+width(cell) > Width:
				line = strings.TrimRight(line, " ") + "\n" + Wrap(cell, "      ", "      ")
			default:
				line = Wrap(cell, line, pad("", width(line)))
			}
		}
		lines = append(lines, strings.Split(strings.TrimRight(line, " \n"), "\n")...)
	}
	return lines
}

// tabulate turns a chart into a table of at most about sixteen rows.
func tabulate(c sheet.Chart) sheet.Table {
	t := sheet.Table{Columns: []sheet.Column{{Title: c.X, Number: true}}}
	var xs []float64
	for _, s := range c.Series {
		t.Columns = append(t.Columns, sheet.Column{Title: s.Name, Number: true})
		for i, point := range s.Points {
			if i%(len(s.Points)/17+1) == 0 || i == len(s.Points)-1 {
				xs = append(xs, point.X)
			}
		}
	}
	slices.Sort(xs)
	for _, x := range slices.Compact(xs) {
		row := []sheet.Cell{{Text: words.Number(x)}}
		for _, s := range c.Series {
			var ys []string
			for _, p := range s.Points {
				if p.X == x {
					ys = append(ys, words.Number(p.Y))
				}
			}
			row = append(row, sheet.Cell{Text: strings.Join(ys, ", ")})
		}
		t.Add(row...)
	}
	return t
}
