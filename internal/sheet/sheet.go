// Package sheet is a figure as one value: its setting, drawings, tables and sentences, apart from how they are set.
// Package templates prints a sheet as HTML, package svg as an image, and package text as text or Markdown.
package sheet

import (
	"slices"
	"strings"
)

// A Sheet is a titled run of blocks. Its strings are plain text, never markup.
type Sheet struct {
	Title   string
	Setting []Fact // what its contents depend on
	Blocks  []Block
	Step    string // what the current step does, if the figure is stepped; a page sets it beside the stepper

	Untitled bool // a page leaves the title out, since the figure has a caption or a tab there
}

// A Fact is one part of a setting, such as the kernel or the machine.
type Fact struct {
	Text    string
	Control string // a page that has this control shows the fact there, and does not repeat it
}

// Facts writes a setting on one line.
func Facts(setting []Fact) string {
	var texts []string
	for _, fact := range setting {
		texts = append(texts, fact.Text)
	}
	return strings.Join(texts, " · ")
}

// Add appends blocks.
func (s *Sheet) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// Notes appends each sentence as a Note, but for those that are empty.
func (s *Sheet) Notes(sentences ...string) { s.Add(Each[Note](sentences...)...) }

// Each makes a block of each sentence that is not empty.
func Each[T interface {
	~string
	Block
}](sentences ...string) (blocks []Block) {
	for _, sentence := range sentences {
		if sentence != "" {
			blocks = append(blocks, T(sentence))
		}
	}
	return blocks
}

// Brief returns the sheet without its folds, as a command prints it unless it is asked to be verbose.
func (s Sheet) Brief() Sheet {
	s.Blocks = slices.DeleteFunc(slices.Clone(s.Blocks), func(b Block) bool {
		_, isFold := b.(Fold)
		return isFold
	})
	return s
}

// A Block is one part of a sheet. It calls the printer's method for its kind, so a kind that any printer
// has forgotten does not compile.
type Block interface{ PrintTo(Printer) }

// A Printer sets the blocks that every form has.
type Printer interface {
	Heading(Heading)
	Para(Para)
	Remark(Remark)
	Note(Note)
	Finding(Finding)
	List(List)
	Fold(Fold)
	Link(Link)
	Code(Code)
	Command(Command)
	Chips(Chips)
	Table(Table)
	Bars(Bars)
	Chart(Chart)
	Drawing(Drawing)
	Listing(Listing)
}

// A Page is a Printer with room and controls. Any other printer is given the same content in plainer blocks.
type Page interface {
	Printer
	Beside(Beside)
	Buttons(Buttons)
	Controls(Controls)
	Order(Order)
	Dump(Dump)
	Registers(Registers)
	Machine(Machine)
}

// Print prints blocks in order.
func Print(p Printer, blocks ...Block) {
	for _, b := range blocks {
		b.PrintTo(p)
	}
}
