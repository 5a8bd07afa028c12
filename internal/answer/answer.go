// Package answer words what check found, for one machine or a fleet, as a sheet. The terminal, Markdown, the page and
// its downloads all print that.
package answer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A Medium is where an answer is read. The answer is the same in each, but the reader replies in another way.
type Medium int

const (
	InTerminal Medium = iota // with flags
	OnPage                   // with controls
)

// reply returns the words that name a flag, or else the controls that a page has in its place.
func (in Medium) reply(flag string, controls ...sheet.Block) []sheet.Block {
	if in == OnPage {
		return controls
	}
	return []sheet.Block{sheet.Para(flag)}
}

// Machine has the verdict, the line, the warnings and the steps. All else is folded.
func (in Medium) Machine(d engine.Diagnosis) sheet.Sheet {
	verdict := cmp.Or(d.Verdict, "This is what the input shows.")
	headline, rest, hasMore := strings.Cut(verdict, ". ")
	if hasMore {
		headline += "."
	}
	s := sheet.Sheet{Title: headline, Setting: setting(d)}
	s.Add(sheet.Each[sheet.Para](rest)...)

	c := d.Change
	if c != nil && !strings.Contains(verdict, c.Summary) {
		s.Add(sheet.Para(c.Summary))
	}
	if c != nil {
		s.Add(whatToSet(c.Kconfig, c.Set, c.Unset)...)
	}
	s.Add(outcome(d))
	s.Add(in.problems(d)...)
	if c != nil {
		s.Notes(c.Caveats...)
		s.Add(in.steps(c)...)
	}
	s.Add(toBeSure(d)...)
	s.Add(details(d)...)
	return s
}

func setting(d engine.Diagnosis) (facts []sheet.Fact) {
	if d.Release != "" {
		facts = append(facts, sheet.Fact{Text: "Linux " + d.Release})
	}
	if d.Facts.Build != nil {
		facts = append(facts, sheet.Fact{Text: "build from " + d.Facts.Build.Origin})
	}
	return facts
}

// whatToSet gives the lines for a rebuild, and the parameters to boot with.
func whatToSet(kconfig, set, unset []string) (blocks []sheet.Block) {
	if len(kconfig) > 0 {
		blocks = append(blocks, sheet.Command(strings.Join(kconfig, "\n")))
	}
	if len(kconfig) > 0 && len(set) > 0 {
		blocks = append(blocks, sheet.Para("Boot that kernel with:"))
	}
	if len(set) > 0 {
		blocks = append(blocks, Part{Mark: "suggestion", Blocks: []sheet.Block{sheet.Command(strings.Join(set, " "))}})
	}
	if len(unset) > 0 {
		blocks = append(blocks, sheet.Para("Parameters to remove: "+strings.Join(unset, ", ")+"."))
	}
	return blocks
}

// outcome says which modules start, and what the change does to that.
func outcome(d engine.Diagnosis) Summary {
	var rows Summary
	if d.Likely != nil {
		rows = append(rows, Row{Label: listLabel(d), Modules: d.Likely, Mark: "active"}.orElse("none"))
	}
	if d.Lockdown != nil {
		rows = append(rows, Row{Label: "Lockdown's mode", Text: *d.Lockdown + ", without Secure Boot"})
	}

	c := d.Change
	changesList := c != nil && (c.Verify != "" || len(c.Gained)+len(c.Lost) > 0)
	if !changesList {
		return rows
	}
	if c.Before == nil {
		return append(rows, Row{Label: "Gained and lost", Text: "unknown"})
	}
	if len(c.Gained) > 0 {
		rows = append(rows, Row{Label: "Gained", Modules: c.Gained})
	}
	lost := Row{Label: "Lost", Modules: c.Lost}.orElse("nothing")
	if c.From == engine.FromDefault {
		lost.Text += " (counted from the build's default)"
	}
	rows = append(rows, lost)
	if len(c.Moved) > 0 {
		rows = append(rows, Row{Label: "Moved", Modules: c.Moved})
	}
	return rows
}

// listLabel says how sure the list of modules is, and of which boot.
func listLabel(d engine.Diagnosis) string {
	label := "Active"
	if d.Active == nil {
		label = "Likely"
	}
	switch {
	case d.Facts.Intended != nil:
		return label + " with your line"
	case d.Facts.Running != nil || d.Facts.Observed != nil:
		return label + " now"
	}
	return label + " by default"
}

// matters reports whether a finding belongs in the short answer.
func matters(d engine.Diagnosis, f engine.Finding) bool {
	isUnsaidSymptom := f.Code == "symptom" && !strings.Contains(d.Verdict, f.Message)
	return f.Severity != "note" || d.Fails(f) || isUnsaidSymptom
}

// problems gives the errors and warnings, and the points on which the reader is asked to decide.
func (in Medium) problems(d engine.Diagnosis) (blocks []sheet.Block) {
	open := slices.Clone(d.Ambiguities)
	for _, f := range d.Findings {
		if !matters(d, f) {
			continue
		}
		found := briefFinding(f)
		if f.Severity != "error" && d.Fails(f) {
			found.Details = append(found.Details, sheet.Detail{Label: "Gate", Text: "this fails --fail-on"})
		}
		blocks = append(blocks, found)

		about := slices.IndexFunc(open, func(a engine.Ambiguity) bool {
			return f.Code == "not-understood" && a.Line == f.Line && a.Input == f.Input
		})
		if about >= 0 {
			blocks = append(blocks, in.confirm(open[about])...)
			open = slices.Delete(open, about, about+1)
		}
	}
	for _, a := range open {
		blocks = append(blocks, in.ambiguity(a)...)
	}
	return blocks
}

// briefFinding has a finding's place and its fix.
func briefFinding(f engine.Finding) sheet.Finding {
	found := sheet.Finding{Severity: f.Severity, Code: f.Code, Message: f.Message}
	if f.Line > 0 {
		found.Details = append(found.Details, atLine(f.Input, f.Line, f.Token))
	} else if !strings.Contains(f.Message, f.Token) {
		found.Details = append(found.Details, sheet.Detail{Label: "At", Text: f.Token, Verbatim: true})
	}
	if f.Fix != "" {
		found.Details = append(found.Details, sheet.Detail{Label: "Fix", Text: f.Fix})
	}
	return found
}

func atLine(input string, line int, text string) sheet.Detail {
	place := fmt.Sprintf("line %d of %s", line, input)
	if text == "" {
		return sheet.Detail{Label: "In", Text: place}
	}
	return sheet.Detail{Label: "In " + place, Text: text, Verbatim: true}
}

// confirm lets the reader say whether a candidate applies.
func (in Medium) confirm(a engine.Ambiguity) []sheet.Block {
	applies, ignored := a.Readings[0].ID, a.Readings[1].ID
	return in.reply(
		"If that line applies, add --reading "+applies+"; if not, --reading "+ignored+".",
		sheet.Buttons{
			{Label: "It applies", Edits: choosing(applies), Primary: true},
			{Label: "It does not", Edits: choosing(ignored)},
		},
	)
}

func choosing(reading string) string { return "reading=" + url.QueryEscape(reading) }

func (in Medium) ambiguity(a engine.Ambiguity) []sheet.Block {
	var readings sheet.List
	var buttons sheet.Buttons
	for _, r := range a.Readings {
		item := r.ID
		if r.Taken {
			item += " (taken)"
		}
		item += ": " + r.Label
		if len(r.Likely) > 0 {
			item += "; gives " + strings.Join(r.Likely, ",")
		}
		readings.Items = append(readings.Items, sheet.Item{Text: item})
		buttons = append(buttons, sheet.Button{Label: r.Label, Edits: choosing(r.ID), Primary: r.Taken})
	}
	return append([]sheet.Block{sheet.Remark(a.Why), readings}, in.reply("Choose with --reading.", buttons)...)
}

// steps gives those for the machine's own system, or else asks which that is.
func (in Medium) steps(c *engine.Change) []sheet.Block {
	if len(c.Recipes) == 0 {
		return nil
	}
	r := c.Recipes[0]
	if !r.Detected {
		var names []string
		for _, r := range c.Recipes {
			names = append(names, r.Loader)
		}
		return slices.Concat(
			[]sheet.Block{sheet.Heading("Steps"), sheet.Para("The input does not show how the command line is set.")},
			in.reply("For the steps, add --steps and one of: "+strings.Join(names, ", ")+".", sheet.Controls{"steps"}),
		)
	}

	title := "Steps for " + r.Title
	opening := []sheet.Block{sheet.Heading(title), sheet.Controls{"steps"}, sheet.Note("That is from " + r.Clue + ".")}
	if in == InTerminal {
		opening = []sheet.Block{sheet.Heading(title + ", from " + r.Clue)}
	}
	return append(opening, recipe(r, c.Active)...)
}

// recipe gives the steps and their undoing. The list that they promise is nil if the machines' lists differ.
func recipe(r engine.Recipe, promised []string) []sheet.Block {
	steps := numbered(slices.Concat(r.Steps, r.Verify))
	if len(promised) > 0 {
		last := &steps.Items[len(steps.Items)-1]
		last.Blocks = append(last.Blocks, Summary{{Label: "Expect", Modules: promised}})
	}
	return []sheet.Block{steps, sheet.Heading("To undo"), numbered(r.Undo)}
}

func numbered(steps []engine.RecipeStep) sheet.List {
	list := sheet.List{Numbered: true}
	for _, step := range steps {
		list.Items = append(list.Items, sheet.Item{Text: step.Text, Blocks: sheet.Each[sheet.Command](step.Code)})
	}
	return list
}

// toBeSure says how to get what is missing, unless a choice of reading is all that is.
func toBeSure(d engine.Diagnosis) []sheet.Block {
	isUnsure := d.Active == nil && len(d.Missing) > 0 || d.Change != nil && d.Change.Outcome == "unknown"
	if !isUnsure {
		return nil
	}
	ask := "Run this on the machine, and check its output. It only reads."
	if len(d.Missing) > 0 {
		ask = "Not given: " + strings.Join(d.Missing, ", ") + ". " + ask
	}
	return []sheet.Block{sheet.Heading("To be sure"), sheet.Para(ask), sheet.Command(d.Collect)}
}
