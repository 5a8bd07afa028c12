package sheet

type (
	// A Heading starts a part.
	Heading string
	// A Para says what the figure shows.
	Para string
	// A Remark is something unexpected, which must not be missed.
	Remark string
	// A Note is a caveat or a source, set smaller.
	Note string
)

// A Finding is something wrong with a machine, or worth knowing about it.
type Finding struct {
	Severity string // "error", "warning" or "note"
	Code     string
	Message  string
	Details  []Detail
}

// A Detail is a labelled part of a finding, such as its place or its fix.
type Detail struct {
	Label, Text string
	Verbatim    bool // it is quoted from a file or a program
}

// A List is items in order, such as steps to take.
type List struct {
	Numbered bool
	Items    []Item
}

// An Item is a sentence, and what goes with it.
type Item struct {
	Text   string
	Blocks []Block
}

// A Fold is detail. A page shows it when the reader opens it, and a command when it is asked to be verbose.
type Fold struct {
	Title  string
	Blocks []Block
}

// A Link leads to a page of the site. Text and images, which do not know where the site is, leave it out.
type Link struct {
	Title   string
	Address string // from the site's root
}

// Code is set as written, in a fixed-width face. Text folds a line that is too long.
type Code []Line

// A Line is one line of Code.
type Line struct {
	Text   string
	LSM    string // the module that it belongs to, if any
	Marked bool   // changed, or executed
}

// A Command is text to be copied, so no printer breaks its lines.
type Command string

func (h Heading) PrintTo(p Printer) { p.Heading(h) }
func (s Para) PrintTo(p Printer)    { p.Para(s) }
func (r Remark) PrintTo(p Printer)  { p.Remark(r) }
func (n Note) PrintTo(p Printer)    { p.Note(n) }
func (f Finding) PrintTo(p Printer) { p.Finding(f) }
func (l List) PrintTo(p Printer)    { p.List(l) }
func (f Fold) PrintTo(p Printer)    { p.Fold(f) }
func (l Link) PrintTo(p Printer)    { p.Link(l) }
func (c Code) PrintTo(p Printer)    { p.Code(c) }
func (c Command) PrintTo(p Printer) { p.Command(c) }

// Lines makes code of plain lines.
func Lines(lines ...string) (code Code) {
	for _, line := range lines {
		code = append(code, Line{Text: line})
	}
	return code
}
