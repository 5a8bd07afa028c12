package figure

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// behaviourBlocks show what B does that A does not. Each is left out if it has nothing to say.
func behaviourBlocks(d *engine.Difference) (blocks []sheet.Block) {
	if len(d.Gained)+len(d.Lost)+len(d.Moved) > 0 {
		blocks = append(blocks, sheet.Modules("A", d.Sides[0].Active), sheet.Modules("B", d.Sides[1].Active))
	}
	blocks = append(blocks, findingBlocks(serious(d.Findings), serious(d.Resolved))...)
	return append(blocks, answerBlocks(d)...)
}

// diffFolds hold what only some readers want.
func diffFolds(d *engine.Difference) []sheet.Block {
	notes := func(findings []engine.Finding) []engine.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f engine.Finding) bool { return f.Severity != "note" })
	}
	return slices.Concat(
		folded("Notes from check", findingBlocks(notes(d.Findings), notes(d.Resolved))),
		folded("Hooks and callbacks", callbackBlocks(d)),
		folded("Slots and footprint", sizeBlocks(d)),
		folded("Every operation", operationBlocks(d)),
		folded("The code of "+d.Hook.Name, hookBlocks(d)),
	)
}

// folded puts blocks in a fold, if there are any.
func folded(title string, blocks []sheet.Block) []sheet.Block {
	if len(blocks) == 0 {
		return nil
	}
	return []sheet.Block{sheet.Fold{Title: title, Blocks: blocks}}
}

// listed writes "Label: a, b.", or nothing if there are no names.
func listed(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return label + ": " + strings.Join(names, ", ") + "."
}

func findingBlocks(found, resolved []engine.Finding) (blocks []sheet.Block) {
	for _, f := range found {
		blocks = append(blocks, sheet.Finding{Severity: f.Severity, Code: f.Code, Message: "In B: " + f.Message})
	}
	for _, f := range resolved {
		isReworded := slices.ContainsFunc(found, func(now engine.Finding) bool { return now.Code == f.Code })
		if !isReworded {
			blocks = append(blocks, para("B is rid of A's %s %s: %s", f.Severity, f.Code, f.Message))
		}
	}
	return blocks
}

func answerBlocks(d *engine.Difference) (blocks []sheet.Block) {
	t := sheet.Table{Columns: sheet.Columns("hook", "in A", "in B")}
	var byStub []string
	for _, a := range d.Answers {
		row := []sheet.Cell{{Text: a.Hook, Mono: true}}
		for side, result := range a.Results {
			if a.By[side] != "" {
				result = strings.TrimSpace(result + " from " + a.By[side])
			}
			row = append(row, sheet.Cell{Text: result})
		}
		t.Add(row...)
		if a.ByStub {
			byStub = append(byStub, a.Hook)
		}
	}
	cause := listed(" bpf's idle stub is the cause in", byStub)
	if len(byStub) == len(t.Rows) {
		cause = " In each, bpf's idle stub is the cause."
	}
	if len(t.Rows) > 0 {
		blocks = append(blocks, sheet.Para("These hooks answer otherwise, though no policy objects."+cause), t)
	}
	return append(blocks, sheet.Each[sheet.Para](resultsSentence(d))...)
}

// resultsSentence names only the causes that were given.
func resultsSentence(d *engine.Difference) string {
	a, b := d.Sides[0].Report, d.Sides[1].Report
	var causes []string
	if len(a.Programs)+len(b.Programs) > 0 {
		causes = append(causes, "a BPF program")
	}
	if len(a.Scenario.Return)+len(b.Scenario.Return) > 0 {
		causes = append(causes, "what a module is told to return")
	}
	if len(d.ResultsChanged) == 0 {
		return ""
	}
	return "Because of " + strings.Join(causes, ", or ") + ", the result differs on " +
		words.Few(d.ResultsChanged) + "."
}

func callbackBlocks(d *engine.Difference) []sheet.Block {
	blocks := sheet.Each[sheet.Para](
		listed("Hooks added", d.HooksAdded),
		listed("Hooks removed", d.HooksRemoved),
		listed("Hooks with another type, default or parameters", d.HooksRedefined),
	)
	hooks := map[string][2][]string{} // by module: those that it joins, and those that it leaves
	for i, callbacks := range [2][]engine.HookCallback{d.CallbacksAdded, d.CallbacksRemoved} {
		for _, c := range callbacks {
			own := hooks[c.LSM]
			own[i] = append(own[i], []string{"+", "−"}[i]+c.Hook)
			hooks[c.LSM] = own
		}
	}
	t := sheet.Table{Columns: sheet.Columns("callbacks of", "#added", "#removed", "on")}
	for _, module := range slices.Sorted(maps.Keys(hooks)) {
		added, removed := hooks[module][0], hooks[module][1]
		on := sheet.Cell{Text: words.Few(slices.Concat(added, removed))}
		t.Add(sheet.Cell{Modules: []string{module}}, whole(float64(len(added))), whole(float64(len(removed))), on)
	}
	if len(t.Rows) > 0 {
		blocks = append(blocks, t)
	}
	if a, b := d.Sides[0].Catalog, d.Sides[1].Catalog; a != b {
		blocks = append(blocks, sheet.Note("Hooks and callbacks are those of "+a+" for A, and of "+b+" for B."))
	}
	return blocks
}

func sizeBlocks(d *engine.Difference) []sheet.Block {
	var slots [2]int
	for i, n := range d.Slots {
		slots[i] = *cmp.Or(n, new(int))
	}
	if slots[0] == slots[1] && d.Footprint[0] == d.Footprint[1] {
		return nil
	}
	return []sheet.Block{sizeTable(SideNames, slots, d.Footprint), sheet.Note(d.FootprintNote)}
}

// sizeTable sets two footprints side by side. A kernel with lists has no slots.
func sizeTable(titles [2]string, slots [2]int, sizes [2]engine.Size) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("what", "#"+titles[0], "#"+titles[1], "#change")}
	row := func(what string, was, now int) {
		change := words.Signed(float64(now-was), words.Whole(math.Abs(float64(now-was))))
		t.Add(sheet.Cell{Text: what}, whole(float64(was)), whole(float64(now)), sheet.Cell{Text: change})
	}
	if slots != [2]int{} {
		row("slots per hook", slots[0], slots[1])
	}
	a, b := sizes[0], sizes[1]
	row("bytes of code", a.Code, b.Code)
	row("bytes of keys", a.Keys, b.Keys)
	row("bytes of tables", a.Tables, b.Tables)
	row("bytes in all", a.Total(), b.Total())
	return t
}

// operationBlocks list the operations that change, on each machine.
func operationBlocks(d *engine.Difference) (blocks []sheet.Block) {
	isUnchanged := func(op engine.CostChange) bool { return op.Cycles == 0 }
	for _, cpu := range chosen(d) {
		changed := slices.DeleteFunc(slices.Clone(cpu.Operations), isUnchanged)
		if len(changed) > 0 {
			t, _ := changesTable("operation", changed)
			blocks = append(blocks, para("Cycles of dispatch on %s, by %s prices:", cpu.Title, changed[0].Basis), t)
		}
	}
	return blocks
}

// hookBlocks shows one hook in both kernels: its callbacks, and its code as a unified diff.
func hookBlocks(d *engine.Difference) (blocks []sheet.Block) {
	if !slices.ContainsFunc(d.Hook.Lines, engine.ListingLine.Differs) {
		return nil
	}
	for i, side := range d.Sides {
		lane := side.Report.Lane()
		if lane.Dispatch == "" {
			blocks = append(blocks, sheet.Para(SideNames[i]+" does not have this hook."))
			continue
		}
		chips := slotChips(lane)
		chips.Label = SideNames[i]
		blocks = append(blocks, chips)
	}
	const key = "Its code as it runs: - marks what only A has, and + what only B has."
	return append(blocks, sheet.Para(key), unified(d.Hook.Lines))
}

// unified lists the lines that differ, with two lines of context.
func unified(lines []engine.ListingLine) (code sheet.Code) {
	const context = 2
	const gap = "  …"
	for i, line := range lines {
		near := lines[max(0, i-context):min(len(lines), i+context+1)]
		sign := " "
		switch {
		case !slices.ContainsFunc(near, engine.ListingLine.Differs):
			if len(code) == 0 || code[len(code)-1].Text != gap {
				code = append(code, sheet.Line{Text: gap})
			}
			continue
		case line.Index[0] < 0:
			sign = "+"
		case line.Index[1] < 0:
			sign = "-"
		}
		code = append(code, sheet.Line{Text: sign + " " + line.Text, LSM: line.LSM})
	}
	return code
}
