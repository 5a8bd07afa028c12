package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// CaseSheet draws a case study: the picture that its "show" parameter names, a finding, and its notes.
func CaseSheet(r engine.CaseReport) sheet.Sheet {
	s, c := sheet.Sheet{Title: r.Title}, caseView{&r}
	switch r.Name {
	case "io-uring":
		s.Add(c.uring()...)
	case "seccomp":
		s.Add(c.seccomp()...)
	case "usercopy":
		s.Add(c.usercopy()...)
	case "apparmor":
		s.Add(c.apparmor()...)
	}
	s.Notes(r.Notes...)
	s.Notes(r.Values["range"])
	return s
}

// CasesSheet lists case studies with their parameters.
func CasesSheet(all []engine.CaseReport) sheet.Sheet {
	s := sheet.Sheet{Title: "Case studies"}
	for _, r := range all {
		t := sheet.Table{Columns: sheet.Columns("parameter", "meaning")}
		for _, p := range r.Params {
			valid := map[string]string{
				"range":  strings.TrimSpace(fmt.Sprintf("%v to %v %s", p.Min, p.Max, p.Unit)),
				"choice": strings.Join(p.Choices, ", "), "toggle": "on, off", "text": "text",
			}
			meaning := fmt.Sprintf("%s (%s; default %q)", p.Label, valid[p.Kind], p.Value)
			t.Add(sheet.Cell{Text: p.Name, Mono: true}, sheet.Cell{Text: meaning})
		}
		s.Add(sheet.Heading(r.Name+" — "+r.Title), t)
	}
	return s
}

type caseView struct{ *engine.CaseReport }

// bar draws a result in the style of its basis.
func (c caseView) bar(label, name string) sheet.Bar {
	r := c.Result(name)
	b := sheet.Bar{Label: label, Value: r.Value, Text: c.Values[name], Style: sheet.Solid}
	switch r.Basis {
	case engine.BasisPublished:
		b.Style = sheet.Published
	case engine.BasisFitted:
		b.Style = sheet.Fitted
	}
	return b
}

func (c caseView) series(label, name string, style sheet.Style) sheet.Series {
	s := sheet.Series{Name: label, Style: style}
	for _, curve := range c.Curves {
		if curve.Name == name {
			for i, x := range curve.X {
				s.Points = append(s.Points, sheet.Point{X: x, Y: curve.Y[i]})
			}
		}
	}
	return s
}

// say fills each {name} in a sentence from the report's values.
func (c caseView) say(sentence string) sheet.Para {
	var b strings.Builder
	for sentence != "" {
		before, rest, _ := strings.Cut(sentence, "{")
		var name string
		name, sentence, _ = strings.Cut(rest, "}")
		b.WriteString(before + c.Values[name])
	}
	return sheet.Para(b.String())
}

// barsOf puts groups of bars on one scale.
func barsOf(groups ...[]sheet.Bar) sheet.Bars { return sheet.Bars{Rows: slices.Concat(groups...)} }
