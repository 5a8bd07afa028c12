package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// chosen returns the machines that a comparison was asked about.
func chosen(d *engine.Difference) []engine.CPUChange {
	return slices.DeleteFunc(slices.Clone(d.Costs), func(c engine.CPUChange) bool { return !c.Chosen })
}

// subject returns what is priced, as its name and in words: the user's workload, or else one operation.
func (c *Comparison) subject() (name, phrase string) {
	if c.Counts != nil {
		return measured, "this workload"
	}
	name = telling(&c.Diff)
	return name, "one " + name
}

// costBlocks have a row for each machine, or numbers of calls where there are no cycles.
func (c *Comparison) costBlocks() []sheet.Block {
	if len(c.Diff.Costs) == 0 {
		return append(c.callBlocks(), untracedBlocks(&c.Diff)...)
	}
	return append(c.machineBlocks(), untracedBlocks(&c.Diff)...)
}

func (c *Comparison) costNotes() (notes []string) {
	d := &c.Diff
	if len(d.Unpriced) > 0 {
		notes = append(notes, "The hooks of "+words.Few(d.Unpriced)+" are unknown, so those counts are left out.")
	}
	if len(d.Costs) == 0 {
		return notes
	}
	if c.Counts == nil {
		notes = append(notes, "That is one of the operations that were traced, and others may move the other way.")
	}
	return append(notes, mitigationsInWords(d), policyNotCounted)
}

// telling returns the operation to show: the usual one, unless it does not change and another does.
func telling(d *engine.Difference) string {
	changes := map[string]float64{} // as a fraction of the larger figure
	relative := func(a, b float64) float64 { return math.Abs(b-a) / max(a, b, 1) }
	for name, was := range d.Sides[0].Calls {
		changes[name] = relative(was.Callbacks.Mean, d.Sides[1].Calls[name].Callbacks.Mean)
	}
	for _, cpu := range chosen(d) {
		for _, op := range cpu.Operations {
			changes[op.Name] += relative(op.Estimates[0].Cycles, op.Estimates[1].Cycles)
		}
	}
	best := workloadParam.Default
	if changes[best] > 0 {
		return best
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if changes[name] > changes[best] {
			best = name
		}
	}
	return best
}

func (c *Comparison) machineBlocks() []sheet.Block {
	name, subject := c.subject()
	var rows []engine.CostChange
	for _, cpu := range chosen(&c.Diff) {
		row := cpu.Counts
		if row == nil {
			i := slices.IndexFunc(cpu.Operations, func(op engine.CostChange) bool { return op.Name == name })
			row = &cpu.Operations[i]
		}
		rows = append(rows, onMachine(*row, cpu))
	}
	t, u := machinesTable(rows)
	if c.Seconds != 0 {
		t.Columns = append(t.Columns, sheet.Column{Title: "of a core", Number: true})
		for i, row := range rows {
			share := words.Signed(row.Nanoseconds, words.FinePercent(math.Abs(c.share(row))))
			t.Rows[i] = append(t.Rows[i], sheet.Cell{Text: share})
		}
	}
	lead := "Cycles of dispatch in " + subject + u.Plural()
	if caches := c.Diff.Sides[0].Report.Scenario.Caches; caches == c.Diff.Sides[1].Report.Scenario.Caches {
		lead += ", with " + caches + " caches"
	}
	return []sheet.Block{sheet.Para(lead + ". In brackets are the basis of the prices, and ranges."), t}
}

var unsaid = strings.NewReplacer("AMD ", "", "Intel ", "", ", one example", "")

// onMachine names a row for its machine, briefly. A note gives each machine in full.
func onMachine(row engine.CostChange, cpu engine.CPUChange) engine.CostChange {
	const room = 16
	row.Name = unsaid.Replace(cpu.Title)
	if letters := []rune(row.Name); len(letters) > room {
		row.Name = string(letters[:room-1]) + "…"
	}
	return row
}

func machinesTable(rows []engine.CostChange) (sheet.Table, words.Unit) {
	t, u := changesTable("machine", rows)
	for i, row := range rows {
		t.Rows[i][0].Detail = row.Basis
	}
	return t, u
}

// share is a change as a fraction of one core's time.
func (c *Comparison) share(change engine.CostChange) float64 {
	return change.Nanoseconds / 1e9 / c.Seconds
}

// changesTable writes every figure in one unit, with its range.
func changesTable(kind string, rows []engine.CostChange) (sheet.Table, words.Unit) {
	least := math.Inf(1)
	for _, row := range rows {
		least = min(least, max(row.Estimates[0].Cycles, row.Estimates[1].Cycles))
	}
	u := words.UnitFor(least / 10) // so that a change of a thousandth still shows
	side := func(e engine.Estimate) sheet.Cell {
		if e.High == 0 {
			return sheet.Cell{Text: "0"}
		}
		return sheet.Cell{Text: u.Count(e.Cycles), Detail: u.Count(e.Low) + "–" + u.Count(e.High)}
	}
	t := sheet.Table{Columns: sheet.Columns(kind, "#A", "#B", "#change")}
	for _, row := range rows {
		change := sheet.Cell{Text: u.Signed(row.Cycles)}
		if row.Low != row.High {
			change.Detail = u.Signed(row.Low) + " to " + u.Signed(row.High)
		}
		t.Add(sheet.Cell{Text: row.Name}, side(row.Estimates[0]), side(row.Estimates[1]), change)
	}
	return t, u
}

func (c *Comparison) callBlocks() []sheet.Block {
	name, subject := c.subject()
	t := callsTable(SideNames[:], c.Diff.Sides[0].Calls[name], c.Diff.Sides[1].Calls[name])
	return []sheet.Block{sheet.Para("Calls that dispatch makes in " + subject + ":"), t}
}

// untracedBlocks name the hooks that no total can include, and price one call of that which changes most.
func untracedBlocks(d *engine.Difference) []sheet.Block {
	if len(d.Untraced) == 0 {
		return nil
	}
	unknown := "How often a hook fires is unknown until it is traced, so no total includes " +
		words.Few(d.Untraced) + "."
	machines := chosen(d)
	if len(machines) == 0 {
		return []sheet.Block{sheet.Para(unknown)}
	}
	byChange := func(a, b engine.CostChange) int { return cmp.Compare(math.Abs(a.Cycles), math.Abs(b.Cycles)) }
	hook := slices.MaxFunc(machines[0].Untraced, byChange).Name
	var rows []engine.CostChange
	for _, cpu := range machines {
		rows = append(rows, onMachine(cpu.Untraced[slices.Index(d.Untraced, hook)], cpu))
	}
	t, _ := machinesTable(rows)
	return []sheet.Block{sheet.Para(unknown + " Cycles in each call of " + hook + ":"), t}
}

func mitigationsInWords(d *engine.Difference) string {
	var sentences []string
	for _, cpu := range chosen(d) {
		thunks := cpu.Mitigations[0]
		if cpu.Mitigations[1] != thunks {
			thunks += " in A; " + cpu.Mitigations[1] + " in B"
		}
		sentences = append(sentences, "On "+cpu.Title+": "+thunks+".")
	}
	return strings.Join(sentences, " ")
}

// countsSentence says what the change does to the user's workload on the first machine, if there is one.
func (c *Comparison) countsSentence() string {
	d := &c.Diff
	if c.Counts == nil || len(d.Costs) == 0 {
		return ""
	}
	cpu, change := d.Costs[0], *d.Costs[0].Counts
	isUnknown := change.Estimates == [2]engine.Estimate{} && len(d.Unpriced) > 0
	switch {
	case isUnknown:
		return "Nothing that was counted is known to fire a hook, so the change is unknown."
	case change.Cycles == 0 && len(d.Untraced) > 0:
		return "The change is unknown, since the counts do not cover " + words.Few(d.Untraced) + "."
	case change.Cycles == 0:
		return "On " + cpu.Title + ", dispatch costs this workload the same in both."
	}
	direction := "more"
	if change.Cycles < 0 {
		direction = "fewer"
	}
	u := words.UnitFor(max(-change.Low, change.High))
	span := u.Signed(change.Low) + " to " + u.Signed(change.High)
	text := fmt.Sprintf("On %s, B spends about %s %s cycles on dispatch for this workload (%s%s; %s prices)",
		cpu.Title, words.Roughly(math.Abs(change.Cycles)), direction, span, u.Name, change.Basis)
	if c.Seconds != 0 {
		text += ", which is " + words.FinePercent(math.Abs(c.share(change))) + " of one core"
	}
	if change.Low < 0 && change.High > 0 {
		text += ". That range includes zero, so even the direction is uncertain"
	}
	return text + "."
}

// countsData is the JSON of the same. It is nil without counts.
func (c *Comparison) countsData() object {
	d := &c.Diff
	if c.Counts == nil {
		return nil
	}
	o := object{
		"calls":    [2]engine.Calls{d.Sides[0].Calls[measured], d.Sides[1].Calls[measured]},
		"unpriced": append([]string{}, d.Unpriced...),
	}
	if len(d.Costs) == 0 {
		return o
	}
	change := *d.Costs[0].Counts
	o["sides"], o["sentence"], o["share"] = change.Estimates, c.countsSentence(), nil
	o["cycles"], o["low"], o["high"], o["basis"] = math.Round(change.Cycles), change.Low, change.High, change.Basis
	if c.Seconds != 0 {
		o["share"] = c.share(change)
	}
	return o
}
