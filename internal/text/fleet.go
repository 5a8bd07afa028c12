package text

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Fleet sets the answer of lsmlab check --each.
func Fleet(f engine.Fleet, colour bool) string {
	w := &plainAnswer{colour: colour}
	writeFleet(w, f)
	return strings.TrimPrefix(w.String(), "\n")
}

// FleetMarkdown sets the same answer for an issue thread.
func FleetMarkdown(f engine.Fleet) string {
	w := &markdownAnswer{}
	writeFleet(w, f)
	return strings.TrimPrefix(w.String(), "\n")
}

func writeFleet(w answerWriter, f engine.Fleet) {
	byName := MachinesByName(f)
	for _, g := range f.Groups {
		w.heading(GroupTitle(g))
		w.para(strings.Join(g.Machines, ", "))
		w.para(g.Summary)
		if len(g.Kconfig) > 0 {
			w.code(strings.Join(g.Kconfig, "\n"))
		}
		if len(g.Set) > 0 {
			w.code(strings.Join(g.Set, " "))
		}
		w.items(GroupRemarks(g, byName))
		if g.Recipe != nil {
			w.para("The steps for " + g.Recipe.Title + ":")
			writeRecipe(w, g.Recipe.Steps)
			writeRecipe(w, g.Recipe.Verify)
			w.para("To undo it:")
			writeRecipe(w, g.Recipe.Undo)
		} else if len(g.Set) > 0 {
			w.para("The input does not show how the command line is set. For the steps, add --steps.")
		}
	}
	writeFindings(w, "Text that belongs to no host", f.Strays)
	w.heading("In all")
	w.para(FleetSummary(f) + " For the reasons, check one machine alone.")
}

// MachinesByName indexes a fleet's machines.
func MachinesByName(f engine.Fleet) map[string]engine.Machine {
	byName := make(map[string]engine.Machine, len(f.Machines))
	for _, m := range f.Machines {
		byName[m.Name] = m
	}
	return byName
}

var needs = map[string]string{
	"parameter":  "a new line",
	"reboot":     "only a reboot",
	"rebuild":    "a rebuilt kernel",
	"impossible": "another kernel release, or a different request",
	"unknown":    "more input",
	"nothing":    "nothing",
}

// GroupTitle says how many machines a group has, and what they need.
func GroupTitle(g engine.Group) string { return machinesNeed(len(g.Machines), g.Outcome) }

func machinesNeed(n int, outcome string) string {
	if n == 1 {
		return "1 machine needs " + needs[outcome]
	}
	return fmt.Sprintf("%d machines need %s", n, needs[outcome])
}

// FleetSummary counts the machines by what they need.
func FleetSummary(f engine.Fleet) string {
	var outcomes []string
	counts := map[string]int{}
	for _, g := range f.Groups {
		if counts[g.Outcome] == 0 {
			outcomes = append(outcomes, g.Outcome)
		}
		counts[g.Outcome] += len(g.Machines)
	}
	var sentences []string
	for _, outcome := range outcomes {
		sentences = append(sentences, machinesNeed(counts[outcome], outcome)+".")
	}
	return strings.Join(sentences, " ")
}

// GroupRemarks says what else is so of a group's machines, and of which.
func GroupRemarks(g engine.Group, byName map[string]engine.Machine) []string {
	trueOf := map[string][]string{}
	for _, name := range g.Machines {
		for _, remark := range machineRemarks(byName[name]) {
			trueOf[remark] = append(trueOf[remark], name)
		}
	}
	var all []string
	if len(g.Unset) > 0 {
		all = append(all, "Parameters to remove: "+strings.Join(g.Unset, ", "))
	}
	for _, remark := range slices.Sorted(maps.Keys(trueOf)) {
		if len(trueOf[remark]) < len(g.Machines) {
			remark += " (" + strings.Join(trueOf[remark], ", ") + ")"
		}
		all = append(all, remark)
	}
	return all
}

func machineRemarks(m engine.Machine) []string {
	var all []string
	if len(m.Gained) > 0 {
		all = append(all, "Gained: "+strings.Join(m.Gained, ", "))
	}
	if len(m.Lost) > 0 {
		all = append(all, "Lost: "+strings.Join(m.Lost, ", "))
	}
	for _, code := range m.Findings {
		all = append(all, "Finding: "+code)
	}
	if m.Failed {
		all = append(all, "Fails the check")
	}
	if m.Reason != "" {
		all = append(all, "Reason: "+m.Reason)
	}
	return all
}
