package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Diagnosis sets the answer of lsmlab check. Lines meant to be copied stay whole, however long.
func Diagnosis(d engine.Diagnosis, colour bool) string {
	w := &plainAnswer{colour: colour}
	writeAnswer(w, d)
	writeSpans(w, d)
	return strings.TrimPrefix(w.String(), "\n")
}

// DiagnosisMarkdown sets the same answer for an issue thread. It leaves out
// the text that was ignored. playground, if not empty, is the URL to link to.
func DiagnosisMarkdown(d engine.Diagnosis, playground string) string {
	w := &markdownAnswer{}
	writeAnswer(w, d)
	if playground != "" && d.Scenario != nil {
		w.link("Open this machine in lsmlab", playground+"#"+d.Scenario.Link())
	}
	return strings.TrimPrefix(w.String(), "\n")
}

// An answerWriter sets an answer in one format. Any string may hold the user's text.
type answerWriter interface {
	heading(string)
	para(string)
	code(string)
	items([]string)
	table(rows [][]string) // the first row has the titles
	finding(engine.Finding)
}

func writeAnswer(w answerWriter, d engine.Diagnosis) {
	switch {
	case d.Active != nil && len(d.Active) == 0:
		w.heading("No security module is active")
	case d.Active != nil:
		w.heading("Active modules" + forLine(d))
		w.code(strings.Join(d.Active, ","))
	case len(d.Likely) > 0:
		w.heading("Likely modules" + forLine(d) + "; the input does not settle it")
		w.code(strings.Join(d.Likely, ","))
	default:
		w.heading("The input does not say which modules are active")
	}
	observed := d.Facts.Observed
	if observed != nil && !observed.Partial && observed.Text == strings.Join(d.Active, ",") {
		w.para("This is the list that the running kernel reports.")
	}

	writeGate(w, d)

	notes := slices.IndexFunc(d.Findings, func(f engine.Finding) bool { return f.Severity == "note" })
	if notes < 0 {
		notes = len(d.Findings)
	}
	writeFindings(w, "Findings", d.Findings[:notes])
	if d.Change != nil {
		writeChange(w, d.Change)
	}
	writeFindings(w, "Notes", d.Findings[notes:])
	for _, a := range d.Ambiguities {
		writeAmbiguity(w, a)
	}
	if len(d.Modules) > 0 {
		rows := [][]string{{"module", "starts", "why"}}
		for _, m := range d.Modules {
			starts := "no"
			if m.Starts {
				starts = "yes"
			}
			rows = append(rows, []string{m.Name, starts, m.Reason})
		}
		w.heading("Each module")
		w.table(rows)
	}
	writeFacts(w, d)
	if d.Active == nil || d.Change != nil && d.Change.Outcome == "unknown" {
		w.heading("To be sure")
		if len(d.Missing) > 0 {
			w.para("Not given: " + strings.Join(d.Missing, ", ") + ".")
		}
		w.para("Run this on the machine, and check its output. It only reads.")
		w.code(d.Collect)
	}
}

// writeGate names the findings that fail the check only because --fail-on does.
func writeGate(w answerWriter, d engine.Diagnosis) {
	var codes []string
	for _, f := range d.Findings {
		if f.Severity != "error" && d.Fails(f) && !slices.Contains(codes, f.Code) {
			codes = append(codes, f.Code)
		}
	}
	if codes != nil {
		w.para("Under --fail-on, these findings fail the check: " + strings.Join(codes, ", ") + ".")
	}
}

func forLine(d engine.Diagnosis) string {
	if d.Facts.Intended != nil {
		return " with the intended command line"
	}
	return ""
}

// Where names the line that a finding is about, or is empty.
func Where(f engine.Finding) string {
	if f.Line == 0 {
		return ""
	}
	return fmt.Sprintf("line %d of %s", f.Line, f.Input)
}

func writeFindings(w answerWriter, title string, findings []engine.Finding) {
	if len(findings) > 0 {
		w.heading(title)
	}
	for _, f := range findings {
		w.finding(f)
	}
}

func writeAmbiguity(w answerWriter, a engine.Ambiguity) {
	w.heading("More than one reading")
	w.para(a.Why + " Choose with --reading.")
	var items []string
	for _, r := range a.Readings {
		item := r.ID
		if r.Taken {
			item += " (taken)"
		}
		item += ": " + r.Label
		if len(r.Likely) > 0 {
			item += "; gives " + strings.Join(r.Likely, ",")
		}
		items = append(items, item)
	}
	w.items(items)
}

func writeFacts(w answerWriter, d engine.Diagnosis) {
	var items []string
	for _, f := range []struct {
		kind, partial, empty string
		*engine.Fact
	}{
		{"Build", "a fragment", "no CONFIG_LSM", d.Facts.Build},
		{"Intended line", "not all evaluated", "no parameter that matters", d.Facts.Intended},
		{"Running line", "", "no parameter that matters", d.Facts.Running},
		{"Observed", "incomplete", "nothing", d.Facts.Observed},
	} {
		switch {
		case f.Fact == nil:
			items = append(items, f.kind+": unknown")
		case f.Partial:
			items = append(items, f.kind+" ("+f.Origin+"; "+f.partial+"): "+cmp.Or(f.Text, f.empty))
		default:
			items = append(items, f.kind+" ("+f.Origin+"): "+cmp.Or(f.Text, f.empty))
		}
	}
	w.heading("Based on")
	w.items(slices.Concat(items, []string{"Release: " + cmp.Or(d.Release, "unknown")}, d.Assumptions))
}

// spansShown is as many runs of lines as a terminal needs; --json has more.
const spansShown = 24

func writeSpans(w answerWriter, d engine.Diagnosis) {
	if len(d.Spans) == 0 {
		return
	}
	var items []string
	for _, s := range d.Spans[:min(len(d.Spans), spansShown)] {
		item := fmt.Sprintf("%s:%d", s.Input, s.First)
		if s.Last > s.First {
			item += fmt.Sprintf("-%d", s.Last)
		}
		item += ": " + s.Kind
		if s.Excerpt != "" {
			item += ": " + s.Excerpt
		}
		items = append(items, item)
	}
	if len(d.Spans) > spansShown {
		items = append(items, "and more, which --json lists")
	}
	if d.Omitted > 0 {
		items = append(items, fmt.Sprintf("%d further lines were read too, and are not listed", d.Omitted))
	}
	w.heading("How the input was read")
	w.items(items)
}
