package sheet

import (
	"cmp"
	"strings"
)

// A Table has rows as long as its Columns.
type Table struct {
	Columns  []Column
	Rows     [][]Cell
	Totalled bool // its last row is the sum of the others
}

// A Column heads a table.
type Column struct {
	Title  string
	Number bool // right-aligned
}

// A Cell is text, or a row of modules.
type Cell struct {
	Text    string
	Detail  string // set smaller, after the text or beneath it: a number's range
	Mono    bool
	Modules []string
	Link    string // a scenario to open in the playground, from Scenario.Link
}

func (t Table) PrintTo(p Printer) { p.Table(t) }

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Words is the cell as text.
func (c Cell) Words() string { return c.Phrase() + strings.Join(c.Modules, " ") }

// Phrase is the cell's text and its detail, on one line.
func (c Cell) Phrase() string {
	if c.Detail == "" {
		return c.Text
	}
	return c.Text + " (" + c.Detail + ")"
}

// Columns heads a table. A title that starts with # heads a column of numbers.
func Columns(titles ...string) (all []Column) {
	for _, title := range titles {
		bare, isNumber := strings.CutPrefix(title, "#")
		all = append(all, Column{Title: cmp.Or(bare, "#"), Number: isNumber})
	}
	return all
}
