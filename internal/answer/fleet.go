package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Fleet counts the machines by what they need, and then gives each group its line, its warnings and its steps.
func (in Medium) Fleet(f engine.Fleet) sheet.Sheet {
	s := sheet.Sheet{Title: fleetVerdict(f)}
	s.Add(sheet.Para(fleetNeeds(f.Groups)))
	for _, stray := range f.Strays {
		s.Add(briefFinding(stray))
	}
	if slices.ContainsFunc(f.Machines, hasCandidate) {
		s.Add(sheet.Remark("Some machines' parameters are in text that is no file that lsmlab knows."))
		s.Add(in.reply(
			"If they all apply, add --reading applies.",
			sheet.Buttons{{Label: "They all apply", Edits: choosing("applies")}},
		)...)
	}

	byName := map[string]engine.Machine{}
	for _, m := range f.Machines {
		byName[m.Name] = m
	}
	said := map[string]bool{}
	var later []sheet.Block
	for i, g := range f.Groups {
		var machines []engine.Machine
		for _, name := range g.Machines {
			machines = append(machines, byName[name])
		}
		title := fmt.Sprintf("Group %d: %s", i+1, machinesNeed(len(machines), g.Outcome))
		blocks := []sheet.Block{sheet.Heading(title), groupSummary(g, machines)}
		blocks = append(blocks, whatToSet(g.Kconfig, g.Set, g.Unset)...)
		blocks = append(blocks, groupProblems(machines, said)...)

		// Steps would push the other groups out of sight, so a page folds them and a terminal has them last.
		switch {
		case g.Recipe != nil && in == OnPage:
			blocks = append(blocks, sheet.Fold{Title: "Steps for " + g.Recipe.Title, Blocks: recipe(*g.Recipe, nil)})
		case g.Recipe != nil:
			later = append(later, sheet.Heading(fmt.Sprintf("Steps for group %d, on %s", i+1, g.Recipe.Title)))
			later = append(later, recipe(*g.Recipe, nil)...)
		case len(g.Set) > 0:
			const unknown = "The input does not show how the command line is set. For the steps, "
			blocks = append(blocks, in.reply(unknown+"add --steps.", sheet.Note(unknown+"choose a system."))...)
		}
		s.Add(Part{Mark: "group", Value: g.Outcome, Blocks: blocks})
	}
	s.Add(later...)
	s.Add(machineTable(f.Machines))
	return s
}

func hasCandidate(m engine.Machine) bool { return slices.Contains(m.Findings, candidateCode) }

func fleetVerdict(f engine.Fleet) string {
	failed, unknown := 0, 0
	for _, m := range f.Machines {
		if m.Failed {
			failed++
		}
		if m.Outcome == "unknown" {
			unknown++
		}
	}
	all := words.Plural(len(f.Machines), "machine")
	switch {
	case failed == 1:
		return "1 of " + all + " fails the check."
	case failed > 1:
		return fmt.Sprintf("%d of %s fail the check.", failed, all)
	case len(f.Strays) > 0:
		return "The check fails, since some text belongs to no host."
	case unknown > 0:
		return fmt.Sprintf("No error was found, but the input does not settle %d of %s.", unknown, all)
	}
	return "No error was found in " + all + "."
}

var needs = map[string]string{
	"parameter":  "a new line",
	"reboot":     "only a reboot",
	"rebuild":    "a rebuilt kernel",
	"impossible": "another kernel release, or a different request",
	"unknown":    "more input",
	"nothing":    "nothing",
}

func machinesNeed(n int, outcome string) string {
	if n == 1 {
		return "1 machine needs " + needs[outcome]
	}
	return fmt.Sprintf("%d machines need %s", n, needs[outcome])
}

// fleetNeeds adds up the groups of each outcome, which stand together.
func fleetNeeds(groups []engine.Group) string {
	var sentences []string
	count := 0
	for i, g := range groups {
		count += len(g.Machines)
		if i == len(groups)-1 || groups[i+1].Outcome != g.Outcome {
			sentences = append(sentences, machinesNeed(count, g.Outcome)+".")
			count = 0
		}
	}
	return strings.Join(sentences, " ")
}

// groupSummary names the machines, and says what is so of them: of which, if it is not so of all.
func groupSummary(g engine.Group, machines []engine.Machine) Summary {
	var gained, lost, reasons tally
	var failed []string
	for _, m := range machines {
		gained.add(strings.Join(m.Gained, ","), m.Name)
		lost.add(strings.Join(m.Lost, ","), m.Name)
		reasons.add(m.Reason, m.Name)
		if m.Failed {
			failed = append(failed, m.Name)
		}
	}
	on := func(names []string) string {
		if len(names) == len(machines) {
			return ""
		}
		return " (" + strings.Join(names, ", ") + ")"
	}

	rows := Summary{{Label: "Machines", Machines: g.Machines, Mark: "machines"}}
	addModules := func(label string, t tally) {
		for _, list := range t.things {
			if list != "" {
				rows = append(rows, Row{Label: label, Modules: strings.Split(list, ","), Text: on(t.of[list])})
			}
		}
	}
	addModules("Gained", gained)
	addModules("Lost", lost)
	for _, reason := range reasons.things {
		if reason != "" {
			rows = append(rows, Row{Label: "Reason", Text: reason + on(reasons.of[reason])})
		}
	}
	if failed != nil {
		rows = append(rows, Row{Label: "Result", Text: "fails the check" + on(failed)})
	}
	if g.Outcome != "nothing" && g.Outcome != "unknown" { // or the heading has said it
		rows = append(rows, Row{Label: "To do", Text: g.Summary})
	}
	return rows
}

// groupProblems gives each kind of finding once, in the words of the first machine that has it.
// Words that an earlier group has said are not said again.
func groupProblems(machines []engine.Machine, said map[string]bool) (blocks []sheet.Block) {
	var kinds tally
	first := map[string]engine.Finding{}
	for _, m := range machines {
		for _, f := range m.Problems {
			kind := f.Severity + " " + f.Code
			kinds.add(kind, m.Name)
			first[kind] = cmp.Or(first[kind], f)
		}
	}
	for _, kind := range kinds.things {
		f, names := first[kind], kinds.of[kind]
		found := briefFinding(f)
		if said[f.Message] {
			found.Message, found.Details = "As above.", nil
		}
		said[f.Message] = true

		on := names[0]
		switch {
		case len(names) == 1:
		case len(names) == len(machines):
			on += ", and likewise on the others"
		default:
			on += ", and likewise on " + strings.Join(names[1:], ", ")
		}
		found.Details = slices.Insert(found.Details, 0, sheet.Detail{Label: "On", Text: on})
		blocks = append(blocks, found)
	}
	return blocks
}

func machineTable(machines []engine.Machine) sheet.Fold {
	table := sheet.Table{Columns: sheet.Columns("machine", "Linux", "active")}
	for _, m := range machines {
		active := sheet.Cell{Modules: m.Active}
		if m.Active == nil {
			active.Text = "unknown"
		}
		table.Add(sheet.Cell{Text: m.Name, Mono: true}, sheet.Cell{Text: m.Release}, active)
	}
	return sheet.Fold{Title: "Each machine's modules", Blocks: []sheet.Block{table}}
}
