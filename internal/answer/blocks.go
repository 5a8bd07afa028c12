package answer

import (
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A Page prints the blocks that only answers have. Any other printer is given plainer ones in their place.
type Page interface {
	Part(Part)
	Summary(Summary)
}

// A Part is a run of blocks that the page marks with the attribute data-MARK, for its styles.
type Part struct {
	Mark, Value string
	Blocks      []sheet.Block
}

func (part Part) PrintTo(p sheet.Printer) {
	if page, ok := p.(Page); ok {
		page.Part(part)
		return
	}
	sheet.Print(p, part.Blocks...)
}

// A Summary is a few labelled rows.
type Summary []Row

// A Row has modules, or machines that open when they are clicked, and then some text.
type Row struct {
	Label    string
	Modules  []string
	Machines []string
	Text     string
	Mark     string // as in Part
}

// orElse gives a row that has no modules a word in their place.
func (r Row) orElse(word string) Row {
	if len(r.Modules) == 0 {
		r.Text = word
	}
	return r
}

func (rows Summary) PrintTo(p sheet.Printer) {
	if len(rows) == 0 {
		return
	}
	if page, ok := p.(Page); ok {
		page.Summary(rows)
		return
	}
	var list sheet.List
	for _, r := range rows {
		names := strings.Join(r.Modules, ",") + strings.Join(r.Machines, ", ")
		list.Items = append(list.Items, sheet.Item{Text: r.Label + ": " + names + r.Text})
	}
	p.List(list)
}
