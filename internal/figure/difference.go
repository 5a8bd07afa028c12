package figure

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// NothingDiffers is all that a comparison of two like kernels says.
const NothingDiffers = "Nothing differs between A and B."

// A Room is how many CPUs a table of costs may set side by side.
type Room int

const (
	InText   Room = 3 // as many as fit in 72 columns
	OnScreen Room = 8
)

// DiffSheet is a whole comparison, most important first. The names say what each side is.
func DiffSheet(d *engine.Difference, names [2]string, room Room) sheet.Sheet {
	if d.Same {
		return sheet.Sheet{Title: NothingDiffers}
	}
	s := sheet.Sheet{Title: diffVerdict(d)}
	s.Add(sidesTable(d, names))
	s.Add(diffBlocks(d, room)...)
	s.Add(hookBlocks(d)...)
	s.Add(sheet.Heading("Assumptions"))
	s.Notes(diffAssumptions(d)...)
	return s
}

// diffVerdict is the comparison in one sentence.
func diffVerdict(d *engine.Difference) string {
	switch {
	case d.Same:
		return NothingDiffers
	case d.Behaviour:
		return "B behaves differently from A."
	}
	return "B behaves as A does, and differs only in the details below."
}

func sidesTable(d *engine.Difference, names [2]string) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("side", "kernel")}
	for i, side := range d.Sides {
		t.Rows = append(t.Rows, []sheet.Cell{{Text: SideNames[i]}, {Text: names[i] + " (" + sideKernel(side) + ")"}})
	}
	return t
}

// SideNames are what a comparison calls its two kernels.
var SideNames = [2]string{"A", "B"}

func sideKernel(side engine.Side) string {
	if side.Dispatch == engine.Static {
		return "Linux " + side.Release + ", static calls"
	}
	return "Linux " + side.Release + ", lists"
}

// diffBlocks are the parts that are about the whole kernel. Each is left out if it has nothing to say.
func diffBlocks(d *engine.Difference, room Room) []sheet.Block {
	return slices.Concat(
		titled("Modules", moduleBlocks(d)),
		titled("Findings", findingBlocks(d)),
		titled("Answers", answerBlocks(d)),
		titled("Hooks and callbacks", callbackBlocks(d)),
		titled("Slots and footprint", sizeBlocks(d)),
		titled("Cost", costBlocks(d, room)),
	)
}

func titled(heading sheet.Heading, blocks []sheet.Block) []sheet.Block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]sheet.Block{heading}, blocks...)
}

func moduleBlocks(d *engine.Difference) (blocks []sheet.Block) {
	changes := listing("Gained", d.Gained) + listing("Lost", d.Lost) + listing("Moved", d.Moved)
	if changes == "" {
		return nil
	}
	return []sheet.Block{
		sheet.Para(strings.TrimSpace(changes)),
		sheet.Modules("A", d.Sides[0].Active),
		sheet.Modules("B", d.Sides[1].Active),
	}
}

// listing writes "Label: a, b. ", or nothing if there are no names. A long list is cut, and the JSON has it all.
func listing(label string, names []string) string {
	const most = 24
	if len(names) == 0 {
		return ""
	}
	if len(names) > most {
		return label + ": " + strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more. "
	}
	return label + ": " + strings.Join(names, ", ") + ". "
}

// paragraphs makes a block of each text that is not empty.
func paragraphs(texts ...string) (blocks []sheet.Block) {
	for _, text := range texts {
		if text != "" {
			blocks = append(blocks, sheet.Para(strings.TrimSpace(text)))
		}
	}
	return blocks
}

func findingBlocks(d *engine.Difference) (blocks []sheet.Block) {
	for _, f := range d.Findings {
		blocks = append(blocks, sheet.Para("New "+f.Severity+", "+f.Code+": "+f.Message))
	}
	var gone []string
	for _, f := range d.Resolved {
		reworded := slices.ContainsFunc(d.Findings, func(now engine.Finding) bool { return now.Code == f.Code })
		if !reworded {
			gone = append(gone, f.Code+" ("+f.Severity+")")
		}
	}
	return append(blocks, paragraphs(listing("Found in A only", slices.Compact(gone)))...)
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
		t.Rows = append(t.Rows, row)
		if a.ByStub {
			byStub = append(byStub, a.Hook)
		}
	}
	if len(t.Rows) > 0 {
		blocks = append(blocks, sheet.Para("These hooks answer otherwise, though no policy objects."), t)
	}
	switch len(byStub) {
	case 0:
	case len(t.Rows):
		blocks = append(blocks, sheet.Para("In each, bpf's idle stub makes the difference."))
	default:
		blocks = append(blocks, paragraphs(listing("bpf's idle stub makes the difference in", byStub))...)
	}
	byPolicy := listing("A BPF program, or what a module is told to return, changes the result of", d.ResultsChanged)
	return append(blocks, paragraphs(byPolicy)...)
}

func callbackBlocks(d *engine.Difference) []sheet.Block {
	blocks := paragraphs(
		listing("Hooks added", d.HooksAdded),
		listing("Hooks removed", d.HooksRemoved),
		listing("Hooks with another type, default or parameters", d.HooksRedefined),
	)
	var modules []string
	hooks := map[string][]string{} // by module, each with its sign
	counts := map[string][2]int{}
	for i, callbacks := range [][]engine.HookCallback{d.CallbacksAdded, d.CallbacksRemoved} {
		for _, c := range callbacks {
			if hooks[c.LSM] == nil {
				modules = append(modules, c.LSM)
			}
			hooks[c.LSM] = append(hooks[c.LSM], []string{"+", "−"}[i]+c.Hook)
			count := counts[c.LSM]
			count[i]++
			counts[c.LSM] = count
		}
	}
	if modules == nil {
		return blocks
	}
	slices.Sort(modules)
	t := sheet.Table{Columns: sheet.Columns("callbacks of", "added", "removed", "on")}
	t.Columns[1].Number, t.Columns[2].Number = true, true
	for _, module := range modules {
		const most = 4
		on := strings.Join(hooks[module][:min(most, len(hooks[module]))], " ")
		if len(hooks[module]) > most {
			on += " …"
		}
		added, removed := float64(counts[module][0]), float64(counts[module][1])
		t.Rows = append(t.Rows, []sheet.Cell{{Modules: []string{module}}, whole(added), whole(removed), {Text: on}})
	}
	return append(blocks, t)
}

// withSign writes a change as a whole number, with its sign.
func withSign(n float64) string {
	text := sheet.Whole(n)
	if n > 0 && text != "0" {
		return "+" + text
	}
	return text
}

func numberColumns(first string, rest ...string) []sheet.Column {
	all := []sheet.Column{{Title: first}}
	for _, title := range rest {
		all = append(all, sheet.Column{Title: title, Number: true})
	}
	return all
}

func sizeBlocks(d *engine.Difference) []sheet.Block {
	var slots [2]int
	for i, n := range d.Slots {
		slots[i] = *cmp.Or(n, new(int))
	}
	if slots[0] == slots[1] && d.Footprint[0] == d.Footprint[1] {
		return nil
	}
	return []sheet.Block{sizeTable(SideNames, slots, d.Footprint)}
}

// sizeTable sets two footprints side by side. A kernel with lists has no slots.
func sizeTable(titles [2]string, slots [2]int, sizes [2]engine.Size) sheet.Table {
	t := sheet.Table{Columns: numberColumns("what", titles[0], titles[1], "change")}
	row := func(what string, was, now int) {
		change := sheet.Cell{Text: withSign(float64(now - was))}
		t.Rows = append(t.Rows, []sheet.Cell{{Text: what}, whole(float64(was)), whole(float64(now)), change})
	}
	a, b := sizes[0], sizes[1]
	if slots != [2]int{} {
		row("slots per hook", slots[0], slots[1])
	}
	row("bytes of code", a.Code, b.Code)
	row("bytes of keys", a.Keys, b.Keys)
	row("bytes of tables", a.Tables, b.Tables)
	row("bytes in all", a.Total(), b.Total())
	return t
}

func costBlocks(d *engine.Difference, room Room) []sheet.Block {
	if !slices.ContainsFunc(d.Costs, engine.CPUChange.Differs) {
		return nil
	}
	chosen := d.Costs[slices.IndexFunc(d.Costs, func(c engine.CPUChange) bool { return c.Chosen })]
	own := sheet.Table{Columns: numberColumns("operation", "A", "B", "change", "in ns")}
	for _, op := range chosen.Operations {
		was, now := math.Round(op.Estimates[0].Cycles), math.Round(op.Estimates[1].Cycles)
		if was == now {
			continue
		}
		cycles := sheet.Cell{Text: withSign(now - was)}
		time := sheet.Cell{Text: withSign(op.Nanoseconds)}
		own.Rows = append(own.Rows, []sheet.Cell{{Text: op.Name, Mono: true}, whole(was), whole(now), cycles, time})
	}
	blocks := []sheet.Block{sheet.Para("On " + chosen.Title + ", no operation changes by a whole cycle.")}
	if len(own.Rows) > 0 {
		const lead = "Estimated cycles of dispatch in each operation that changes, on "
		blocks = []sheet.Block{sheet.Para(lead + chosen.Title + "."), own}
	}

	others := slices.DeleteFunc(slices.Clone(d.Costs), func(c engine.CPUChange) bool {
		return c.Chosen || !slices.ContainsFunc(c.Operations, isWholeCycle)
	})
	if len(others) > 0 {
		blocks = append(blocks, sheet.Para("The change on the other CPUs where there is one, as cycles/ns."))
	}
	for cpus := range slices.Chunk(others, int(room)) {
		blocks = append(blocks, changeTable(cpus))
	}
	return blocks
}

// isWholeCycle reports whether a change survives rounding.
func isWholeCycle(c engine.CostChange) bool { return math.Round(c.Cycles) != 0 }

func changeTable(cpus []engine.CPUChange) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("operation")}
	for _, cpu := range cpus {
		t.Columns = append(t.Columns, sheet.Column{Title: cpu.CPU, Number: true})
	}
	for i, op := range cpus[0].Operations {
		row := []sheet.Cell{{Text: op.Name, Mono: true}}
		changes := false
		for _, cpu := range cpus {
			change := cpu.Operations[i]
			changes = changes || isWholeCycle(change)
			text := withSign(change.Cycles) + "/" + withSign(change.Nanoseconds)
			row = append(row, sheet.Cell{Text: text})
		}
		if changes {
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// hookBlocks shows one hook in both kernels: its callbacks, and its code as a unified diff.
func hookBlocks(d *engine.Difference) []sheet.Block {
	if !slices.ContainsFunc(d.Hook.Lines, engine.ListingLine.Differs) {
		return nil
	}
	blocks := []sheet.Block{sheet.Heading("One hook: " + d.Hook.Name)}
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
	return append(blocks, sheet.Para(key), unified(d))
}

// unified lists the lines that differ, with two lines of context.
func unified(d *engine.Difference) (code sheet.Code) {
	const context = 2
	const gap = "  …"
	lines := d.Hook.Lines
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

// diffAssumptions says what the comparison rests on. What both sides assume is said once.
func diffAssumptions(d *engine.Difference) (notes []string) {
	for i, side := range d.Sides {
		for _, note := range side.Notes {
			shared := slices.Contains(d.Sides[1-i].Notes, note)
			switch {
			case !shared:
				notes = append(notes, SideNames[i]+": "+note)
			case i == 0:
				notes = append(notes, note)
			}
		}
	}
	catalogs := d.Sides[0].Catalog
	if d.Sides[1].Catalog != catalogs {
		catalogs += " for A, and of " + d.Sides[1].Catalog + " for B"
	}
	notes = append(notes, "Hooks and callbacks are those of "+catalogs+".")
	notes = append(notes, d.Notes...)
	if len(d.Costs) > 0 {
		notes = append(notes, dispatchOnly)
	}
	return notes
}
