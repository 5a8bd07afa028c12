package text

import (
	"html"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A markdown printer writes GitHub's Markdown, in which the user's text stays text.
type markdown struct {
	strings.Builder
	site   string // the site's root, ending in a slash
	indent string // of the list item that is being printed
}

// Markdown prints a sheet for a bug or a review. Its links lead to the site that has the given root.
func Markdown(s sheet.Sheet, site string) string {
	p := &markdown{site: site}
	p.WriteString("**" + escape(s.Title) + "**\n")
	sheet.Print(p, sheet.Each[sheet.Para](sheet.Facts(s.Setting))...)
	sheet.Print(p, s.Blocks...)
	sheet.Print(p, sheet.Each[sheet.Para](s.Step)...)
	return p.String()
}

// block writes lines of Markdown, after a blank one.
func (p *markdown) block(lines ...string) {
	p.WriteString("\n")
	for _, line := range lines {
		p.WriteString(p.indent + line + "\n")
	}
}

func (p *markdown) fenced(code string) {
	code = Safe(code)
	mark := fence(code, 3)
	p.block(strings.Split(mark+"\n"+code+"\n"+mark, "\n")...)
}

// asText sets what Markdown cannot draw as the text printer does.
func (p *markdown) asText(block sheet.Block) {
	var text printer
	block.PrintTo(&text)
	p.fenced(strings.Trim(text.String(), "\n"))
}

func (p *markdown) Heading(h sheet.Heading) { p.block("### " + escape(string(h))) }
func (p *markdown) Para(s sheet.Para)       { p.block(escape(string(s))) }
func (p *markdown) Remark(r sheet.Remark)   { p.block("> " + escape(string(r))) }
func (p *markdown) Note(n sheet.Note)       { p.block("- " + escape(string(n))) }
func (p *markdown) Command(c sheet.Command) { p.fenced(string(c)) }
func (p *markdown) Code(c sheet.Code)       { p.asText(c) }
func (p *markdown) Bars(b sheet.Bars)       { p.asText(b) }
func (p *markdown) Drawing(d sheet.Drawing) { p.asText(d) }
func (p *markdown) Listing(l sheet.Listing) { p.asText(l) }
func (p *markdown) Chart(c sheet.Chart)     { sheet.Print(p, sheet.Para(c.Y+":"), tabulate(c)) }

func (p *markdown) Chips(c sheet.Chips) {
	p.block(escape(labelled(c)) + codeSpan(chips(c)))
}

func (p *markdown) Finding(f sheet.Finding) {
	lines := []string{"- **" + f.Severity + "** " + codeSpan(f.Code) + ": " + escape(f.Message)}
	for _, d := range f.Details {
		text := escape(d.Text)
		if d.Verbatim {
			text = codeSpan(d.Text)
		}
		lines = append(lines, "  - "+escape(d.Label)+": "+text)
	}
	p.block(lines...)
}

func (p *markdown) List(l sheet.List) {
	outer := p.indent
	for i, item := range l.Items {
		mark := "- "
		if l.Numbered {
			mark = strconv.Itoa(i+1) + ". "
		}
		p.block(mark + escape(item.Text))
		p.indent = outer + pad("", width(mark))
		sheet.Print(p, item.Blocks...)
		p.indent = outer
	}
}

func (p *markdown) Fold(f sheet.Fold) {
	title := strings.ReplaceAll(Safe(f.Title), "\n", " ")
	p.block("<details><summary><code>" + html.EscapeString(title) + "</code></summary>")
	sheet.Print(p, f.Blocks...)
	p.block("</details>")
}

// inAddress escapes what would end a link's address.
var inAddress = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", "\n", "")

func (p *markdown) Link(l sheet.Link) {
	p.block("[" + escape(l.Title) + "](" + inAddress.Replace(Safe(p.site+l.Address)) + ")")
}

func (p *markdown) Table(t sheet.Table) {
	var titles, rule string
	for _, column := range t.Columns {
		titles += markdownCell(column.Title)
		if column.Number {
			rule += "|--:"
		} else {
			rule += "|---"
		}
	}
	lines := []string{titles + "|", rule + "|"}
	for _, cells := range t.Rows {
		var row string
		for _, cell := range cells {
			row += markdownCell(cell.Words())
		}
		lines = append(lines, row+"|")
	}
	p.block(lines...)
}

// markdownCell replaces bars, which would end the cell even within a code span.
func markdownCell(text string) string {
	return "| " + escape(strings.ReplaceAll(text, "|", "¦")) + " "
}
