package figure

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// SideNames are what a comparison calls its two kernels.
var SideNames = [2]string{"A", "B"}

// A Question is all that goes into a comparison.
type Question struct {
	Sides    [2]engine.Scenario
	Machines []engine.Scenario // as for engine.DiffOn
	Counts   []byte
	Seconds  float64 // that the counts cover; 0 if not given

	// A command knows the files that these came from, and a page does not.
	Builds      [2]string
	Definitions [2][]string
	Shared      []string // other inputs, in words
}

// CountsInWords names a workload for a question's shared inputs.
func CountsInWords(name string, seconds float64) string {
	if seconds == 0 {
		return name
	}
	return name + ", over " + words.Seconds(seconds)
}

// A Comparison is a question with its answer.
type Comparison struct {
	Question
	Diff engine.Difference
}

// Compare answers a question.
func Compare(q Question) (*Comparison, error) {
	d, err := engine.DiffOn(q.Sides[0], q.Sides[1], q.Machines, q.Counts)
	return &Comparison{q, d}, err
}

// Sheet is the page to forward: what changed, every input, and the cost. The rest is in folds.
func (c *Comparison) Sheet() sheet.Sheet {
	d := &c.Diff
	s := sheet.Sheet{Title: diffVerdict(d)}
	if !d.Same {
		s.Add(sheet.Each[sheet.Para](c.countsSentence())...)
	}
	s.Add(c.inputs())
	if d.Same {
		return s
	}
	s.Add(behaviourBlocks(d)...)
	s.Add(c.costBlocks()...)
	s.Notes(d.Notes...)
	s.Notes(c.costNotes()...)
	s.Notes(sidesNotes(d)...)
	s.Add(diffFolds(d)...)
	return s
}

// Summary is as much of the sheet as one slide holds: the verdict, the inputs on one line, and the cost.
func (c *Comparison) Summary() sheet.Sheet {
	s := sheet.Sheet{Title: diffVerdict(&c.Diff)}
	for _, row := range c.inputs().Rows {
		s.Setting = append(s.Setting, sheet.Fact{Text: row[0].Text + ": " + row[1].Text})
	}
	if !c.Diff.Same {
		s.Add(c.costBlocks()...)
	}
	for _, note := range c.Diff.Notes { // a slide hides those that are blocks
		s.Setting = append(s.Setting, sheet.Fact{Text: note})
	}
	return s
}

// diffVerdict says what changed, in a sentence.
func diffVerdict(d *engine.Difference) string {
	if d.Same {
		return "Nothing differs between A and B."
	}
	var clauses []string
	say := func(verb string, names []string) {
		if len(names) > 0 {
			clauses = append(clauses, verb+" "+words.Few(names))
		}
	}
	say("loses", d.Lost)
	say("gains", d.Gained)
	say("moves", d.Moved)
	if was, now := d.Sides[0].Dispatch, d.Sides[1].Dispatch; was != now {
		clauses = append(clauses, "has "+designName(now)+" in place of "+designName(was))
	}
	say("has", severities(d.Findings, "new "))
	say("answers otherwise on", counted(slices.Concat(d.AnswersChanged, d.ResultsChanged), "hook"))
	say("adds", counted(d.HooksAdded, "hook"))
	say("drops", counted(d.HooksRemoved, "hook"))
	if len(clauses) == 0 {
		say("is rid of", severities(d.Resolved, ""))
	}
	if len(clauses) == 0 && d.Behaviour {
		clauses = append(clauses, "has other callbacks")
	}
	switch {
	case len(clauses) > 0:
		last := len(clauses) - 1
		if last > 0 {
			clauses[last] = "and " + clauses[last]
		}
		return "B " + strings.Join(clauses, ", ") + "."
	case slices.ContainsFunc(d.Costs, engine.CPUChange.Differs):
		return "B behaves as A does, at another cost."
	}
	return "B behaves as A does, and differs only in details."
}

// counted gives "the hook knock" or "34 hooks", or nothing.
func counted(names []string, noun string) []string {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{"the " + noun + " " + names[0]}
	}
	return []string{words.Plural(len(names), noun)}
}

// severities counts the errors and the warnings.
func severities(findings []engine.Finding, adjective string) (counts []string) {
	tally := map[string]int{}
	for _, f := range findings {
		tally[f.Severity]++
	}
	for _, severity := range []string{"error", "warning"} {
		if tally[severity] > 0 {
			counts = append(counts, words.Plural(tally[severity], adjective+severity))
		}
	}
	return counts
}

func serious(findings []engine.Finding) []engine.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f engine.Finding) bool { return f.Severity == "note" })
}

// inputs lists what each side was given, and then what both were.
func (c *Comparison) inputs() sheet.Table {
	facts := [2][]string{c.facts(0), c.facts(1)}
	t := sheet.Table{Columns: sheet.Columns("side", "inputs")}
	var shared []string
	for i, side := range c.Diff.Sides {
		release := "Linux " + side.Release
		if c.Sides[i].Kernel != "" {
			release = "as " + release
		}
		own := []string{c.buildName(i) + " (" + release + ", " + designName(side.Dispatch) + ")"}
		for _, fact := range facts[i] {
			switch {
			case !slices.Contains(facts[1-i], fact):
				own = append(own, fact)
			case i == 0:
				shared = append(shared, fact)
			}
		}
		t.Add(sheet.Cell{Text: SideNames[i]}, sheet.Cell{Text: strings.Join(own, "; ")})
	}
	shared = append(shared, c.Shared...)
	if len(shared) > 0 {
		t.Add(sheet.Cell{Text: "both"}, sheet.Cell{Text: strings.Join(shared, "; ")})
	}
	return t
}

func (c *Comparison) buildName(side int) string {
	return cmp.Or(c.Builds[side], view.BuildName(c.Sides[side]))
}

// facts words all that a side was given besides its build and its machine.
func (c *Comparison) facts(side int) (facts []string) {
	for _, fact := range view.Setting(c.Diff.Sides[side].Report, view.TheHook|view.TheDefinitions) {
		isShownElsewhere := slices.Contains([]string{"preset", "kernel", "cpu"}, fact.Control)
		if !isShownElsewhere {
			facts = append(facts, fact.Text)
		}
	}
	for _, file := range c.Definitions[side] {
		facts = append(facts, "the definitions in "+file)
	}
	// Those that came in a link have no file.
	if own := c.Sides[side].Define; len(own) > len(c.Definitions[side]) {
		text := SideNames[side] + "'s own definitions"
		if slices.Equal(own, c.Sides[1-side].Define) {
			text = "the same definitions"
		}
		facts = append(facts, text)
	}
	return facts
}

// sidesNotes says what each kernel's figures rest on. What holds for both is said once.
func sidesNotes(d *engine.Difference) (notes []string) {
	for i, side := range d.Sides {
		for _, note := range side.Notes {
			switch {
			case !slices.Contains(d.Sides[1-i].Notes, note):
				notes = append(notes, SideNames[i]+": "+note)
			case i == 0:
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Address leads from the site's root to the same comparison in the playground.
func (c *Comparison) Address() string {
	b := c.Diff.Sides[1]
	link := b.Link
	if b.Report.Hook.Wrapper != "" && c.Sides[1].Hook == "" {
		link += "&hook=" + url.QueryEscape(c.Diff.Hook.Name)
	}
	settings := map[string]string{view.FirstParam.Name: c.Diff.Sides[0].Link, panelParam.Name: "compare"}
	var others []string
	for _, cpu := range chosen(&c.Diff) {
		if cpu.CPU != "own" && cpu.CPU != b.Report.Scenario.CPU {
			others = append(others, cpu.CPU)
		}
	}
	if others != nil {
		settings[machinesParam.Name] = strings.Join(others, ",")
	}
	if tidy, err := tidyMeasurement(c.Sides[1], c.Counts); err == nil {
		settings[countsParam.Name] = tidy
	}
	if c.Seconds != 0 {
		settings[secondsParam.Name] = strconv.FormatFloat(c.Seconds, 'f', -1, 64)
	}
	return "playground/#" + link + view.Query(settings)
}

// Data is the comparison's JSON.
func (c *Comparison) Data() any {
	return struct {
		*engine.Difference
		Counts object `json:"counts,omitempty"`
	}{&c.Diff, c.countsData()}
}
