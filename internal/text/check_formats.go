package text

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A plainAnswer is for a terminal.
type plainAnswer struct {
	strings.Builder
	colour       bool
	afterHeading bool
}

func (w *plainAnswer) styled(sgr, lines string) { w.WriteString(styled(w.colour, sgr, lines)) }

// gap puts a blank line between blocks, but not under a heading.
func (w *plainAnswer) gap() {
	if !w.afterHeading {
		w.WriteString("\n")
	}
	w.afterHeading = false
}

func (w *plainAnswer) heading(s string) {
	w.WriteString("\n")
	w.styled("1", Wrap(s, "", ""))
	w.afterHeading = true
}

func (w *plainAnswer) para(s string) {
	w.gap()
	w.WriteString(Wrap(s, "  ", "  "))
}

func (w *plainAnswer) code(s string) {
	w.gap()
	w.WriteString("    " + strings.ReplaceAll(Safe(s), "\n", "\n    ") + "\n")
}

func (w *plainAnswer) items(items []string) {
	if len(items) > 0 {
		w.gap()
	}
	for _, item := range items {
		w.WriteString(Wrap(item, "  - ", "    "))
	}
}

func (w *plainAnswer) table(rows [][]string) {
	var t sheet.Table
	for _, title := range rows[0] {
		t.Columns = append(t.Columns, sheet.Column{Title: title})
	}
	for _, row := range rows[1:] {
		var cells []sheet.Cell
		for _, cell := range row {
			cells = append(cells, sheet.Cell{Text: cell})
		}
		t.Rows = append(t.Rows, cells)
	}
	w.gap()
	w.WriteString(strings.Join(Table(t), "\n") + "\n")
}

func (w *plainAnswer) finding(f engine.Finding) {
	w.gap()
	w.styled(severityStyles[f.Severity], "  "+f.Severity+": "+f.Code+"\n")
	w.WriteString(Wrap(f.Message, "    ", "    "))
	for _, part := range [...][2]string{{"In:", Where(f)}, {"At:", f.Token}, {"Symptom:", f.Symptom}, {"Fix:", f.Fix}} {
		if part[1] != "" {
			w.WriteString(Wrap(part[1], "    "+part[0]+" ", "      "))
		}
	}
}

// A markdownAnswer is GitHub's Markdown, in which the user's text stays text.
type markdownAnswer struct{ strings.Builder }

func (w *markdownAnswer) heading(s string) { w.WriteString("\n### " + escape(s) + "\n") }
func (w *markdownAnswer) para(s string)    { w.WriteString("\n" + escape(s) + "\n") }

func (w *markdownAnswer) code(s string) {
	f := fence(s, 3)
	w.WriteString("\n" + f + "\n" + Safe(s) + "\n" + f + "\n")
}

func (w *markdownAnswer) items(items []string) {
	if len(items) > 0 {
		w.WriteString("\n")
	}
	for _, item := range items {
		w.WriteString("- " + escape(item) + "\n")
	}
}

func (w *markdownAnswer) table(rows [][]string) {
	w.WriteString("\n")
	for i, row := range rows {
		for _, cell := range row {
			// Even within a code span, a bar would end the cell.
			w.WriteString("| " + escape(strings.ReplaceAll(cell, "|", "¦")) + " ")
		}
		w.WriteString("|\n")
		if i == 0 {
			w.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
}

func (w *markdownAnswer) finding(f engine.Finding) {
	w.WriteString("\n- **" + f.Severity + "** " + codeSpan(f.Code) + ": " + escape(f.Message) + "\n")
	if f.Line > 0 {
		w.WriteString("  - In: " + escape(Where(f)) + "\n")
	}
	if f.Token != "" {
		w.WriteString("  - At: " + codeSpan(f.Token) + "\n")
	}
	if f.Symptom != "" {
		w.WriteString("  - Symptom: " + codeSpan(f.Symptom) + "\n")
	}
	if f.Fix != "" {
		w.WriteString("  - Fix: " + escape(f.Fix) + "\n")
	}
}

func (w *markdownAnswer) link(title, url string) {
	url = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", "\n", "").Replace(Safe(url))
	w.WriteString("\n[" + title + "](" + url + ")\n")
}
