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

// details are the folds that follow an answer.
func details(d engine.Diagnosis) (blocks []sheet.Block) {
	folds := []sheet.Fold{
		{Title: "Notes", Blocks: notes(d)},
		{Title: "Each module, and why", Blocks: fates(d.Modules)},
		{Title: "What the change costs", Blocks: changeCost(d.Change)},
		{Title: "What this is based on", Blocks: sources(d)},
	}
	for _, fold := range folds {
		if len(fold.Blocks) > 0 {
			blocks = append(blocks, fold)
		}
	}
	return blocks
}

// notes has the minor findings, and the signs by which the others show on a machine.
func notes(d engine.Diagnosis) (blocks []sheet.Block) {
	var symptoms []sheet.Block
	for _, f := range d.Findings {
		if f.Symptom != "" {
			symptoms = append(symptoms, sheet.Note("The symptom of "+f.Code+": "+f.Symptom))
		}
		if !matters(d, f) {
			blocks = append(blocks, briefFinding(f))
		}
	}
	if d.Change != nil && d.Change.ConfigLSM != "" {
		blocks = append(blocks,
			sheet.Para("If you build this kernel, this line makes the change its default, with no parameter:"),
			sheet.Command(d.Change.ConfigLSM))
	}
	return append(blocks, slices.Compact(symptoms)...)
}

func fates(modules []engine.Fate) []sheet.Block {
	if len(modules) == 0 {
		return nil
	}
	table := sheet.Table{Columns: sheet.Columns("module", "starts", "why")}
	for _, m := range modules {
		starts := "no"
		if m.Starts {
			starts = "yes"
		}
		table.Add(sheet.Cell{Modules: []string{m.Name}}, sheet.Cell{Text: starts}, sheet.Cell{Text: m.Reason})
	}
	return []sheet.Block{table}
}

// changeCost says what a change does to the cost of dispatch, and on whose CPU.
func changeCost(change *engine.Change) []sheet.Block {
	if change == nil || change.Cost == nil {
		return nil
	}
	c := change.Cost
	table := sheet.Table{Columns: sheet.Columns("operation", "#cycles", "#ns")}
	for i, op := range c.Workloads {
		if op.Before == op.After {
			continue
		}
		cycles, ns := withSign(op.Cycles), withSign(op.Nanoseconds)
		if c.Cheapest != nil {
			least := c.Cheapest.Workloads[i]
			cycles, ns = withSign(least.Cycles)+" to "+cycles, withSign(least.Nanoseconds)+" to "+ns
		}
		table.Add(sheet.Cell{Text: op.Name, Mono: true}, sheet.Cell{Text: cycles}, sheet.Cell{Text: ns})
	}
	if table.Rows == nil {
		return []sheet.Block{sheet.Para("The change adds no dispatch cost to the operations that lsmlab prices.")}
	}

	cpu := fmt.Sprintf("They are for %s at %g GHz.", c.Title, c.GHz)
	switch {
	case c.Cheapest != nil:
		cpu = "The CPU is not known, so each is a span from the cheapest that lsmlab models, " + c.Cheapest.Title +
			", to the dearest, " + c.Title + "."
	case c.CPUFrom == engine.CPUGuessed:
		cpu += " That is the nearest to what the machine reports."
	}
	return []sheet.Block{table, sheet.Note("These are the estimated changes in the cost of calling the modules, " +
		"for one operation. " + cpu + " The modules' own work is not counted.")}
}

// withSign writes a change with its sign, and with a decimal only where it is small.
func withSign(n float64) string {
	if -10 < n && n < 10 {
		return fmt.Sprintf("%+.1f", n)
	}
	return fmt.Sprintf("%+.0f", n)
}

// sources keeps the four kinds of fact apart, and says what each run of lines was taken for.
func sources(d engine.Diagnosis) []sheet.Block {
	blocks := []sheet.Block{Summary{
		factRow("Build", d.Facts.Build, "no CONFIG_LSM"),
		factRow("Intended line", d.Facts.Intended, "no parameter that chooses modules"),
		factRow("Running line", d.Facts.Running, "no parameter that chooses modules"),
		factRow("Observed list", d.Facts.Observed, "empty"),
		{Label: "Release", Text: cmp.Or(d.Release, "unknown")},
	}}
	blocks = append(blocks, sheet.Each[sheet.Note](d.Assumptions...)...)
	if len(d.Spans) == 0 {
		return blocks
	}

	// An answer is made to be shared, so text that was ignored is not quoted.
	var kinds tally
	for _, s := range d.Spans {
		lines := fmt.Sprintf("line %d of %s", s.First, s.Input)
		if s.Last > s.First {
			lines = fmt.Sprintf("lines %d to %d of %s", s.First, s.Last, s.Input)
		}
		kinds.add(s.Kind, lines)
	}
	var read Summary
	for _, kind := range kinds.things {
		read = append(read, Row{Label: kind, Text: strings.Join(kinds.of[kind], ", ")})
	}
	blocks = append(blocks, sheet.Heading("How the input was read"), read)
	if d.Omitted > 0 {
		blocks = append(blocks, sheet.Note("Read too, but not listed: "+words.Plural(d.Omitted, "more line")+"."))
	}
	return blocks
}

func factRow(label string, f *engine.Fact, ifEmpty string) Row {
	if f == nil {
		return Row{Label: label, Text: "unknown"}
	}
	origin := f.Origin
	if f.Partial {
		origin += ", in part"
	}
	return Row{Label: label, Text: cmp.Or(f.Text, ifEmpty) + " (" + origin + ")"}
}
