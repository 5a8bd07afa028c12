package sheet

import "github.com/lsmlab/lsmlab/internal/drawings"

// A Drawing is a picture, at the moment that its clock has as its still.
type Drawing struct{ drawings.Figure }

// Beside sets runs of blocks side by side, where there is room.
type Beside struct {
	Parts   [][]Block
	Stepped bool // the first part is a listing, which scrolls to follow a stepper
}

// Buttons are a page's alone.
type Buttons []Button

// A Button makes some edits, or copies the figure.
type Button struct {
	Label   string
	Edits   string // "NAME=VALUE&…"
	Primary bool

	// Markdown, if it is set, makes the button copy the sheet as Markdown, with a link to this address on the site.
	Markdown string
}

// Controls names fields that a page sets among the blocks. What they hold belongs in the setting too.
type Controls []string

func (d Drawing) PrintTo(p Printer) { p.Drawing(d) }

func (b Beside) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Beside(b)
		return
	}
	for _, part := range b.Parts {
		Print(p, part...)
	}
}

func (b Buttons) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Buttons(b)
	}
}

func (c Controls) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Controls(c)
	}
}
