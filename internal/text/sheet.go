package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A printer sets a sheet's blocks as lines of text.
type printer struct {
	strings.Builder
	colour bool
	indent string      // of the list item that is being printed
	last   sheet.Block // the block before
	said   string      // the last paragraph, since a drawing's summary may also be its sentence
}

// Sheet prints a sheet. With colour, headings are bold and notes dim.
func Sheet(s sheet.Sheet, colour bool) string {
	p := &printer{colour: colour}
	p.wrapped(bold, "", s.Title)
	if len(s.Setting) > 0 {
		p.wrapped(dim, "", sheet.Facts(s.Setting))
	}
	sheet.Print(p, s.Blocks...)
	sheet.Print(p, sheet.Each[sheet.Para](s.Step)...)
	return p.String()
}

// A terminal's styles.
const (
	plain = ""
	bold  = "1"
	dim   = "2"
)

var severityStyles = map[string]string{"error": "1;31", "warning": "33", "note": dim}

func styled(colour bool, style, lines string) string {
	if !colour || style == plain {
		return lines
	}
	return "\x1b[" + style + "m" + strings.TrimSuffix(lines, "\n") + "\x1b[0m\n"
}

// begin puts a blank line before a block, unless it follows its heading, is one of a run of notes, or is in a list.
func (p *printer) begin(block sheet.Block) {
	_, afterHeading := p.last.(sheet.Heading)
	_, afterNote := p.last.(sheet.Note)
	_, isNote := block.(sheet.Note)
	isJoined := afterHeading || afterNote && isNote || p.indent != ""
	if !isJoined {
		p.WriteString("\n")
	}
	p.last = block
}

// wrapped writes a paragraph that hangs from a mark, such as a bullet.
func (p *printer) wrapped(style, mark, paragraph string) {
	lines := Wrap(paragraph, p.indent+mark, p.indent+pad("", width(mark)))
	p.WriteString(styled(p.colour, style, lines))
}

func (p *printer) line(s string) { p.WriteString(strings.Join(Fold(p.indent+s), "\n") + "\n") }

func (p *printer) Heading(h sheet.Heading) {
	p.begin(h)
	p.wrapped(bold, "", string(h))
}

func (p *printer) Para(para sheet.Para) {
	if string(para) == p.said {
		return
	}
	p.said = string(para)
	p.begin(para)
	p.wrapped(plain, "", string(para))
}

func (p *printer) Remark(r sheet.Remark) {
	p.begin(r)
	p.wrapped(plain, "! ", string(r))
}

func (p *printer) Note(n sheet.Note) {
	p.begin(n)
	p.wrapped(dim, "- ", string(n))
}

func (p *printer) Finding(f sheet.Finding) {
	p.begin(f)
	p.wrapped(severityStyles[f.Severity], "", f.Severity+": "+f.Code)
	p.wrapped(plain, "  ", f.Message)
	for _, d := range f.Details {
		p.wrapped(plain, "  ", d.Label+": "+d.Text)
	}
}

func (p *printer) List(l sheet.List) {
	p.begin(l)
	outer := p.indent
	for i, item := range l.Items {
		mark := "- "
		if l.Numbered {
			mark = strconv.Itoa(i+1) + ". "
		}
		p.wrapped(plain, mark, item.Text)
		p.indent = outer + pad("", width(mark))
		sheet.Print(p, item.Blocks...)
		p.indent = outer
	}
	p.last = l
}

func (p *printer) Fold(f sheet.Fold) {
	p.Heading(sheet.Heading(f.Title))
	sheet.Print(p, f.Blocks...)
}

func (p *printer) Link(sheet.Link) {}

func (p *printer) Code(code sheet.Code) {
	p.begin(code)
	for _, l := range code {
		if l.Marked {
			p.line("* " + l.Text)
		} else {
			p.line("  " + l.Text)
		}
	}
}

func (p *printer) Command(c sheet.Command) {
	p.begin(c)
	for line := range strings.SplitSeq(Safe(string(c)), "\n") {
		p.WriteString(p.indent + "    " + line + "\n")
	}
}

func (p *printer) Chips(c sheet.Chips) {
	p.begin(c)
	p.WriteString(Wrap(labelled(c)+chips(c), p.indent, p.indent+"  "))
}

// labelled is what stands before a row of chips.
func labelled(c sheet.Chips) string {
	if c.Label == "" {
		return ""
	}
	return detailed(c.Label, c.Detail) + ": "
}

func detailed(title, detail string) string {
	if detail == "" {
		return title
	}
	return title + " (" + detail + ")"
}

func chips(c sheet.Chips) string {
	var words []string
	for _, chip := range c.Items {
		switch {
		case chip.LSM == "":
			words = append(words, "[-]")
		case chip.Here:
			words = append(words, "*["+chip.LSM+": "+chip.Caption+"]")
		case chip.Caption != "":
			words = append(words, "["+chip.LSM+": "+chip.Caption+"]")
		case chip.Off:
			words = append(words, "["+chip.LSM+": off]")
		default:
			words = append(words, "["+chip.LSM+"]")
		}
	}
	if c.Links {
		return strings.Join(slices.Concat([]string{"head"}, words, []string{"NULL"}), " -> ")
	}
	return strings.Join(words, " ")
}

func (p *printer) Table(t sheet.Table) {
	p.begin(t)
	for _, l := range Table(t) {
		p.line(l)
	}
}

var fills = map[sheet.Style]string{sheet.Solid: "#", sheet.Hatched: "/", sheet.Published: "o", sheet.Fitted: "~"}

func (p *printer) Bars(b sheet.Bars) {
	p.begin(b)
	labels, texts := 0, 0
	for _, bar := range b.Rows {
		labels, texts = max(labels, width(bar.Label)), max(texts, width(bar.Text))
	}
	room := max(8, Width-6-labels-texts)
	for _, bar := range b.Rows {
		if bar.Group != "" {
			p.wrapped(plain, "", detailed(bar.Group, bar.Detail))
		}
		length := int(math.Round(max(0, bar.Value) / b.Max() * float64(room)))
		p.line("  " + pad(bar.Label, labels+2) + pad(strings.Repeat(fills[bar.Style], length), room+2) + bar.Text)
	}
}

func (p *printer) Chart(c sheet.Chart) { sheet.Print(p, sheet.Heading(c.Y+":"), tabulate(c)) }

// Drawing gives what the drawing says of itself.
func (p *printer) Drawing(d sheet.Drawing) {
	p.Para(sheet.Para(d.Summary))
	if d.Lines != nil {
		p.Code(sheet.Lines(d.Lines()...))
	}
}

func (p *printer) Listing(l sheet.Listing) {
	sheet.Print(p, sheet.Each[sheet.Heading](detailed(l.Title, l.Detail))...)
	p.Code(listing(l))
}

// listing has no room for the C. It marks the current row, and puts ' after bytes that boot has rewritten.
func listing(l sheet.Listing) (code sheet.Code) {
	for _, row := range l.Rows {
		bytes := row.Bytes
		if row.Was != "" {
			bytes += "'"
		}
		text := fmt.Sprintf("%*s%+5d  %-15s %s", len(l.Total), row.Share, row.Offset, bytes, row.Spelt())
		if row.Heading != "" {
			text = row.Heading + ":"
		}
		code = append(code, sheet.Line{Text: text, LSM: row.LSM, Marked: row.Current})
	}
	if l.Total != "" {
		code = append(code, sheet.Line{Text: l.Total + " " + sheet.InAll})
	}
	return code
}
