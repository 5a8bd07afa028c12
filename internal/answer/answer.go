// Package answer words what check found, for one machine or a fleet, as a sheet. The terminal, Markdown, the page and
// its downloads all print that.
package answer

import (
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
	headline, rest, hasMore := strings.Cut(d.Verdict, ". ")
	if hasMore {
		headline += "."
	}
	s := sheet.Sheet{Title: headline, Setting: setting(d)}
	s.Add(sheet.Each[sheet.Para](rest)...)

	c := d.Change
	if c != nil && !strings.Contains(d.Verdict, c.Summary) {
		s.Add(sheet.Para(c.Summary))
	}
	if c != nil {
		s.Add(whatToSet(c.Kconfig, c.Set, c.Unset)...)
	}
	s.Add(outcome(d))
	if c != nil {
		s.Notes(c.Caveats...)
	}
	s.Add(in.problems(d)...)
	if c != nil {
		s.Add(in.steps(c)...)
	}
	s.Add(in.toBeSure(d)...)
	s.Add(details(d)...)
	return s
}

func setting(d engine.Diagnosis) (facts []sheet.Fact) {
	if d.Release != "" {
		facts = append(facts, sheet.Fact{Text: "Linux " + d.Release})
	}
	if d.Facts.Build != nil {
		facts = append(facts, sheet.Fact{Text: "build: " + d.Facts.Build.Origin})
	}
	return facts
}

// whatToSet gives the lines for a rebuild, and the parameters to boot with.
func whatToSet(kconfig, set, unset []string) (blocks []sheet.Block) {
	if len(kconfig) > 0 {
		blocks = append(blocks, sheet.Command(strings.Join(kconfig, "\n")))
	}
	if len(kconfig) > 0 && len(set) > 0 {
		blocks = append(blocks, sheet.Para("Boot with:"))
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
	label := "Active"
	if d.Active == nil {
		label = "Likely"
	}
	if d.Likely != nil {
		rows = append(rows, Row{Label: label + whichBoot(d.Facts), Modules: d.Likely, Mark: "active"}.orElse("none"))
	}
	if d.Lockdown != nil {
		mode := *d.Lockdown + whichBoot(d.Facts) + ", without Secure Boot"
		rows = append(rows, Row{Label: "Lockdown's mode", Text: mode})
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

// whichBoot says which boot a diagnosis is of, since the answer may go on to suggest another.
func whichBoot(f engine.Facts) string {
	switch {
	case f.Intended != nil:
		return " with your line"
	case f.Running != nil || f.Observed != nil:
		return " now"
	}
	return " by default"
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

// toBeSure says how to get what is missing. Where there are steps to take already, the command for that is folded.
func (in Medium) toBeSure(d engine.Diagnosis) []sheet.Block {
	isUnsure := d.Active == nil && len(d.Missing) > 0 || d.Change != nil && d.Change.Outcome == "unknown"
	if !isUnsure {
		return nil
	}
	missing := ""
	if len(d.Missing) > 0 {
		missing = "Not given: " + strings.Join(d.Missing, ", ") + ". "
	}
	const ask = "Run this on the machine, and give lsmlab its output. It only reads."
	collect := []sheet.Block{sheet.Para(missing + ask), sheet.Command(d.Collect)}
	if d.Change == nil || len(d.Change.Recipes) == 0 {
		return append([]sheet.Block{sheet.Heading("To be sure")}, collect...)
	}
	return in.reply(
		missing+"To be sure, run what lsmlab check --collect prints, and check its output.",
		sheet.Fold{Title: "To be sure", Blocks: collect},
	)
}
