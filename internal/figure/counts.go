package figure

import (
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// dearest is how many hooks the sheet lists. The JSON has them all, and the system calls too.
const dearest = 8

// CheckSeconds refuses a length of time that is not 0, for "not given", or plausible.
func CheckSeconds(seconds float64) error {
	if seconds != 0 && !(0.001 <= seconds && seconds <= 1e9) {
		return errors.New("the time over which the calls were counted must be from 0.001 to 1,000,000,000 seconds")
	}
	return nil
}

// CountsSheet prices a measured workload. With seconds 0 it gives no share of a core.
func CountsSheet(r *engine.Report, c engine.CountsCost, seconds float64) sheet.Sheet {
	s := sheet.Sheet{Title: "What dispatch costs this workload"}
	switch {
	case len(c.Priced) == 0:
		s.Add(sheet.Para("Nothing that was counted could be priced, so the cost is unknown."))
	case len(c.Hooks) == 0:
		s.Add(sheet.Para("The calls that could be priced fire no hook, so dispatch costs them nothing."))
	case c.HasCycles:
		s.Add(sheet.Para(countsSentence(r, c, seconds)), countsBars(c), sheet.Para(idleSentence(r, c)))
		s.Add(hookCosts(r, c)...)
	default:
		s.Add(sheet.Para("Cycles are modelled for x86-64 only, so these are numbers of calls."))
		s.Add(callsTable([]string{"in all"}, c.Calls))
	}
	isTheKernels := func(note string) bool { return slices.Contains(r.Notes, note) }
	s.Add(sheet.Each[sheet.Remark](slices.DeleteFunc(slices.Clone(c.Notes), isTheKernels)...)...)
	if !c.OfHooks {
		s.Notes(asTraced)
	}
	s.Notes(unpricedSentence(c), policyNotCounted)
	s.Notes(r.Notes...)
	return s
}

func countsSentence(r *engine.Report, c engine.CountsCost, seconds float64) string {
	e, ghz := c.In(r.Dispatch), r.Mitigations.GHz
	milliseconds := func(cycles float64) string { return words.Fine(cycles/ghz/1e6, 3) }
	text := "With " + designName(r.Dispatch) + " and " + r.Scenario.Caches + " caches, calling the security modules " +
		"takes about " + milliseconds(e.Cycles) + " ms at " + words.Number(ghz) + " GHz (" +
		milliseconds(e.Low) + " to " + milliseconds(e.High) + "; " + e.Basis + " prices)."
	if seconds != 0 {
		share := func(cycles float64) string { return words.FinePercent(Share(cycles, seconds*1e9, ghz)) }
		text += " Over " + words.Seconds(seconds) + " that is " + share(e.Cycles) +
			" of one core (" + share(e.Low) + " to " + share(e.High) + ")."
	}
	return text + " Real work lies between hot and cold."
}

func countsBars(c engine.CountsCost) sheet.Bars {
	bars := hotAndColdBars("Cycles", c.Pair)
	for i := range bars.Rows {
		b := &bars.Rows[i]
		b.Text = "≈ " + words.Roughly(b.Value) + " (" + words.RoughSpan(b.Low, b.High) + ")"
	}
	return bars
}

func idleSentence(r *engine.Report, c engine.CountsCost) string {
	e := c.IdleBPF.In(r.Dispatch)
	cycles := "about " + words.Roughly(e.Cycles) + " cycles (" + words.RoughSpan(e.Low, e.High) + ")"
	if slices.Contains(r.Active, "bpf") && r.Scenario.BPFKeys == "always" {
		return "Of the " + r.Scenario.Caches + " total, bpf's idle stubs take " + cycles + "."
	}
	return "An idle bpf, with its stubs on every hook, would add " + cycles + "."
}

// callsTable has a titled column for each kernel.
func callsTable(titles []string, kernels ...engine.Calls) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("calls")}
	t.Rows = [][]sheet.Cell{{{Text: "hooks"}}, {{Text: "callbacks"}}, {{Text: "indirect calls"}}}
	for i, calls := range kernels {
		t.Columns = append(t.Columns, sheet.Column{Title: titles[i], Number: true})
		for row, amount := range []engine.Amount{calls.Hooks, calls.Callbacks, calls.Indirect} {
			t.Rows[row] = append(t.Rows[row], amountCell(amount))
		}
	}
	return t
}

// amountCell gives a range for what is only a guess.
func amountCell(a engine.Amount) sheet.Cell {
	if a.Least == a.Most {
		return sheet.Cell{Text: words.Roughly(a.Mean)}
	}
	return sheet.Cell{Text: words.RoughSpan(a.Least, a.Most)}
}

// hookCosts lists the dearest hooks. It sets apart those that only some of a system call's traces have,
// as only an open that creates a file has inode_create.
func hookCosts(r *engine.Report, c engine.CountsCost) []sheet.Block {
	t := sheet.Table{Columns: sheet.Columns("hook", "#calls, if as traced", "#cycles", "#of all")}
	var guessed []string
	guessedShare := 0.0
	for _, hook := range c.Hooks {
		cycles := hook.In(r.Dispatch).Cycles
		share := cycles / max(c.In(r.Dispatch).Cycles, 1)
		calls := amountCell(hook.Traced)
		if c.OfHooks {
			t.Columns[1].Title, calls = "calls", whole(hook.Calls)
		}
		switch {
		case !c.OfHooks && hook.Traced.Least == 0:
			guessed = append(guessed, hook.Name)
			guessedShare += share
		case len(t.Rows) < dearest:
			ofAll := sheet.Cell{Text: words.Percent(share)}
			t.Add(hookCell(r, hook.Name), calls, sheet.Cell{Text: words.Roughly(cycles)}, ofAll)
		}
	}
	if guessed == nil {
		return []sheet.Block{t}
	}
	return []sheet.Block{t, para("Whether %s fired at all depends on what the calls were made on, which the counts "+
		"do not say. That guess is %s of the total.", words.Few(guessed), words.Percent(guessedShare))}
}

func unpricedSentence(c engine.CountsCost) string {
	why := " were not traced, so their hooks are unknown: "
	switch {
	case len(c.Unpriced) == 0:
		return ""
	case c.OfHooks:
		why = " are of functions that call no hook of this release: "
	}
	return words.Whole(c.UnpricedCalls) + " calls" + why + strings.Join(c.Unpriced, ", ") + "."
}

const policyNotCounted = "Only dispatch is estimated. What policies and BPF programs then do is not counted, " +
	"and may cost far more."

const asTraced = "Each system call stands for the hooks that a successful one of its kind fired, with a path " +
	"three deep. Where it matters what a call was made on, a figure is a mean and its range holds each traced case."

// CountsData is the JSON of a measured workload.
func CountsData(r *engine.Report, c engine.CountsCost, seconds float64) any {
	o := object{
		"of_hooks": c.OfHooks, "calls": c.Calls, "unpriced": c.Unpriced, "unpriced_calls": c.UnpricedCalls,
		"notes": c.Notes, "seconds": nil, "share": nil,
	}
	if !c.HasCycles {
		return withKernel(r, o)
	}
	o["priced"], o["hooks"], o["idle_bpf"] = c.Priced, c.Hooks, c.IdleBPF
	if seconds != 0 {
		o["seconds"], o["share"] = seconds, Share(c.In(r.Dispatch).Cycles, seconds*1e9, r.Mitigations.GHz)
	}
	return withEstimate(r, c.Pair, o)
}
