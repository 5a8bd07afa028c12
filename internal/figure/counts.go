package figure

import (
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// dearest is how many system calls, and how many hooks, the sheet lists.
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
	default:
		s.Add(sheet.Para("Cycles are modelled for x86-64 only, so these are numbers of calls."), callsTable(c.Calls))
	}
	isTheKernels := func(note string) bool { return slices.Contains(r.Notes, note) }
	s.Add(sheet.Each[sheet.Remark](slices.DeleteFunc(slices.Clone(c.Notes), isTheKernels)...)...)
	certain := slices.DeleteFunc(slices.Clone(c.Hooks), mayNotFire)
	if len(certain) > 0 {
		s.Add(countsTable(r, c, "hook", certain))
	}
	s.Add(sheet.Each[sheet.Para](guessesSentence(r, c))...)
	if len(c.Hooks) > 0 && !c.OfHooks && c.HasCycles {
		s.Add(countsTable(r, c, "system call", c.Priced))
	}
	s.Notes(unpricedSentence(c), tracesCaveat(c), policyNotCounted)
	s.Notes(r.Notes...)
	return s
}

func countsSentence(r *engine.Report, c engine.CountsCost, seconds float64) string {
	e, ghz := c.In(r.Dispatch), r.Mitigations.GHz
	milliseconds := func(cycles float64) string { return sheet.Number(cycles / ghz / 1e6) }
	text := "With " + designName(r.Dispatch) + " and " + r.Scenario.Caches + " caches, calling the security modules " +
		"takes about " + milliseconds(e.Cycles) + " ms at " + sheet.Number(ghz) + " GHz (" +
		milliseconds(e.Low) + " to " + milliseconds(e.High) + "; " + e.Basis + " prices)."
	if seconds != 0 {
		share := func(cycles float64) string { return finePercent(Share(cycles, seconds*1e9, ghz)) }
		text += " Over " + inSeconds(seconds) + " that is " + share(e.Cycles) +
			" of one core (" + share(e.Low) + " to " + share(e.High) + ")."
	}
	return text + " Real work lies between hot and cold."
}

func countsBars(c engine.CountsCost) (bars sheet.Bars) {
	for _, caches := range []string{engine.Hot, engine.Cold} {
		total := c.With(caches)
		total.Name, total.Detail = "Cycles with "+caches+" caches", total.Static.Basis+" prices"
		bars.Rows = append(bars.Rows, pairBars(total)...)
	}
	for i := range bars.Rows {
		b := &bars.Rows[i]
		b.Text = "≈ " + roughly(b.Value) + " (" + roughSpan(b.Low, b.High) + ")"
	}
	return bars
}

func idleSentence(r *engine.Report, c engine.CountsCost) string {
	e := c.IdleBPF.In(r.Dispatch)
	cycles := "about " + roughly(e.Cycles) + " cycles (" + roughSpan(e.Low, e.High) + ")"
	if slices.Contains(r.Active, "bpf") && r.Scenario.BPFKeys == "always" {
		return "Of the " + r.Scenario.Caches + " total, bpf's idle stubs take " + cycles + "."
	}
	return "An idle bpf, with its stubs on every hook, would add " + cycles + "."
}

func callsTable(c engine.Calls) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("calls", "#in all")}
	for i, amount := range amounts(c) {
		t.Add(sheet.Cell{Text: callKinds[i]}, amountCell(amount))
	}
	return t
}

// callKinds name what amounts returns.
var callKinds = [3]string{"hooks", "callbacks", "indirect calls"}

func amounts(c engine.Calls) [3]engine.Amount {
	return [3]engine.Amount{c.Hooks, c.Callbacks, c.Indirect}
}

// amountCell gives a range for what is only a guess.
func amountCell(a engine.Amount) sheet.Cell {
	if a.Least == a.Most {
		return sheet.Cell{Text: roughly(a.Mean)}
	}
	return sheet.Cell{Text: roughSpan(a.Least, a.Most)}
}

// countsTable lists the dearest of the hooks or the system calls.
func countsTable(r *engine.Report, c engine.CountsCost, kind string, rows []engine.Counted) sheet.Table {
	wereCounted := c.OfHooks || kind != "hook"
	t := sheet.Table{Columns: sheet.Columns(kind, "#calls")}
	if !wereCounted {
		t.Columns[1].Title = "calls, if as traced"
	}
	if c.HasCycles {
		t.Columns = append(t.Columns, sheet.Columns("#cycles", "#of all")...)
	}
	for _, row := range rows[:min(len(rows), dearest)] {
		cells := []sheet.Cell{{Text: row.Name, Mono: true}, whole(row.Calls)}
		if kind == "hook" {
			cells[0] = hookCell(r, row.Name)
		}
		if !wereCounted {
			cells[1] = amountCell(row.Traced)
		}
		cycles := row.In(r.Dispatch).Cycles
		if c.HasCycles && cycles == 0 {
			break
		}
		if c.HasCycles {
			share := sheet.Percent(cycles / c.In(r.Dispatch).Cycles)
			cells = append(cells, sheet.Cell{Text: roughly(cycles)}, sheet.Cell{Text: share})
		}
		t.Add(cells...)
	}
	return t
}

// mayNotFire reports whether only some of a system call's traces have a hook, as only an open that creates has some.
func mayNotFire(hook engine.Counted) bool { return hook.Traced.Least == 0 && hook.Traced.Most > 0 }

func guessesSentence(r *engine.Report, c engine.CountsCost) string {
	var names []string
	cycles := 0.0
	for _, hook := range c.Hooks {
		if mayNotFire(hook) {
			names = append(names, hook.Name)
			cycles += hook.In(r.Dispatch).Cycles
		}
	}
	if names == nil {
		return ""
	}
	sentence := "Whether " + few(names) + " fired at all depends on what the calls were made on, " +
		"which the counts do not say."
	if cycles > 0 {
		sentence += " That guess is " + sheet.Percent(cycles/c.In(r.Dispatch).Cycles) + " of the total."
	}
	return sentence
}

func unpricedSentence(c engine.CountsCost) string {
	why := " were not traced, so their hooks are unknown: "
	switch {
	case len(c.Unpriced) == 0:
		return ""
	case c.OfHooks:
		why = " are of functions that call no hook of this release: "
	}
	return sheet.Whole(c.UnpricedCalls) + " calls" + why + strings.Join(c.Unpriced, ", ") + "."
}

const policyNotCounted = "Only dispatch is estimated. What policies and BPF programs then do is not counted, " +
	"and may cost far more."

func tracesCaveat(c engine.CountsCost) string {
	if c.OfHooks {
		return ""
	}
	caveat := "Each system call stands for the hooks that a successful one fired, with a path three deep. " +
		"Where it matters what a call was made on, a figure is a mean and its range holds each traced case."
	var kin []string
	for _, call := range c.Priced {
		if call.As != "" {
			kin = append(kin, call.Name+" as "+call.As)
		}
	}
	if len(kin) > 0 {
		caveat += " Some are taken as a call that enters the same code: " + strings.Join(kin, ", ") + "."
	}
	return caveat
}

// CountsData is the JSON of a measured workload.
func CountsData(r *engine.Report, c engine.CountsCost, seconds float64) any {
	o := object{
		"of_hooks": c.OfHooks, "calls": c.Calls, "priced": c.Priced, "hooks": c.Hooks,
		"unpriced": c.Unpriced, "unpriced_calls": c.UnpricedCalls, "notes": c.Notes,
		"seconds": nil, "share": nil,
	}
	if !c.HasCycles {
		o["priced"], o["hooks"] = withoutCycles(c.Priced), withoutCycles(c.Hooks)
		return withKernel(r, o)
	}
	o["idle_bpf"] = c.IdleBPF
	if seconds != 0 {
		o["seconds"], o["share"] = seconds, Share(c.In(r.Dispatch).Cycles, seconds*1e9, r.Mitigations.GHz)
	}
	return withEstimate(r, c.Pair, o)
}

func withoutCycles(rows []engine.Counted) []object {
	all := []object{}
	for _, row := range rows {
		o := object{"name": row.Name, "calls": row.Calls}
		if row.Traced != (engine.Amount{}) {
			o = object{"name": row.Name, "traced": row.Traced}
		}
		all = append(all, o)
	}
	return all
}
