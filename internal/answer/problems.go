package answer

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// candidateCode is that of the finding which quotes a candidate: a mention outside the files that lsmlab knows.
const candidateCode = "not-understood"

// matters reports whether a finding belongs in the short answer.
func matters(d engine.Diagnosis, f engine.Finding) bool {
	isUnsaidSymptom := f.Code == "symptom" && d.Likely == nil && !strings.Contains(d.Verdict, f.Message)
	return f.Severity != "note" || d.Fails(f) || isUnsaidSymptom
}

// problems gives the errors and warnings, and the points on which the reader may decide.
func (in Medium) problems(d engine.Diagnosis) (blocks []sheet.Block) {
	unsaid := slices.Clone(d.Ambiguities)
	for _, f := range d.Findings {
		if !matters(d, f) {
			continue
		}
		reply := in.remedy(d, f)
		about := slices.IndexFunc(unsaid, func(a engine.Ambiguity) bool { return isAbout(f, a) })
		if about >= 0 {
			reply = in.choice(unsaid[about])
			f.Fix = "" // the reply is the fix
			unsaid = slices.Delete(unsaid, about, about+1)
		}
		found := briefFinding(f)
		if f.Severity != "error" && d.Fails(f) {
			found.Details = append(found.Details, sheet.Detail{Label: "Gate", Text: "this fails --fail-on"})
		}
		blocks = append(append(blocks, found), reply...)
	}
	for _, a := range unsaid {
		blocks = append(blocks, sheet.Remark(howRead(a)))
		if !a.Chosen {
			blocks = append(blocks, in.choice(a)...)
		}
	}
	return blocks
}

// remedy says how to ask for what a finding's fix advises.
func (in Medium) remedy(d engine.Diagnosis, f engine.Finding) []sheet.Block {
	if f.Code == "several-machines" {
		return in.reply("To do that, add --each.", sheet.Buttons{{Label: "Each is a machine", Edits: "ui.each=on"}})
	}
	if f.Code != "drops-default" || d.Change == nil {
		return nil
	}
	var dropped []string
	for _, name := range d.Change.Active {
		if !slices.Contains(d.Likely, name) && strings.Contains(f.Message, " "+name) {
			dropped = append(dropped, name)
		}
	}
	if dropped == nil {
		return nil
	}
	return in.reply(
		"To leave them out on purpose, add --remove "+strings.Join(dropped, ",")+".",
		sheet.Buttons{{Label: "Remove " + strings.Join(dropped, ", "), Edits: "leave=" + strings.Join(dropped, "+")}},
	)
}

func isAbout(f engine.Finding, a engine.Ambiguity) bool {
	if a.Line > 0 {
		return f.Code == candidateCode && f.Line == a.Line && f.Input == a.Input
	}
	return f.Code == "ambiguous" && strings.Contains(f.Message, a.Why)
}

// briefFinding has a finding's place and its fix.
func briefFinding(f engine.Finding) sheet.Finding {
	found := sheet.Finding{Severity: f.Severity, Code: f.Code, Message: f.Message}
	add := func(label, text string, verbatim bool) {
		found.Details = append(found.Details, sheet.Detail{Label: label, Text: text, Verbatim: verbatim})
	}
	if f.Line > 0 {
		add("In", fmt.Sprintf("line %d of %s", f.Line, f.Input), false)
	}
	if !strings.Contains(f.Message, f.Token) {
		add("At", f.Token, true)
	}
	if f.Fix != "" {
		add("Fix", f.Fix, false)
	}
	return found
}

// howRead words an ambiguity of which no warning speaks: one that is settled, or that leaves the list as it is.
func howRead(a engine.Ambiguity) string {
	taken := a.Readings[slices.IndexFunc(a.Readings, func(r engine.Reading) bool { return r.Taken })].Label
	how := "The guess is: "
	if a.Chosen {
		how = "You chose: "
	}
	return a.Why + " " + how + taken + "."
}

// choice lets the reader settle an ambiguity.
func (in Medium) choice(a engine.Ambiguity) []sheet.Block {
	if a.Line > 0 {
		applies, ignored := a.Readings[0].ID, a.Readings[1].ID
		return in.reply(
			"To confirm it, add --reading "+applies+", or --reading applies for all such lines. "+
				"To rule it out, add --reading "+ignored+".",
			sheet.Buttons{
				{Label: "It applies", Edits: choosing(applies)},
				{Label: "It does not", Edits: choosing(ignored)},
			},
		)
	}

	var flags sheet.List
	var buttons sheet.Buttons
	for _, r := range a.Readings {
		item := "--reading " + r.ID + ": " + r.Label
		if len(r.Likely) > 0 {
			item += "; gives " + strings.Join(r.Likely, ",")
		}
		flags.Items = append(flags.Items, sheet.Item{Text: item})
		buttons = append(buttons, sheet.Button{Label: r.Label, Edits: choosing(r.ID), Primary: r.Taken})
	}
	if in == OnPage {
		return []sheet.Block{buttons}
	}
	return []sheet.Block{flags}
}

func choosing(reading string) string { return "reading=" + url.QueryEscape(reading) }
