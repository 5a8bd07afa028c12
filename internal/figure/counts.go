package figure

import (
	"errors"
	"math"
	"strconv"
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

// ShareOfCore is the fraction of one core's time that some cycles take.
func ShareOfCore(cycles, seconds, ghz float64) float64 { return Share(cycles, seconds*1e9, ghz) }

// roughly writes a number to three significant digits, since the estimates are good to no more.
func roughly(n float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 2, 64), 64)
	for _, unit := range []struct {
		size float64
		name string
	}{{1e12, " trillion"}, {1e9, " billion"}, {1e6, " million"}} {
		if math.Abs(rounded) >= unit.size {
			return sheet.Number(rounded/unit.size) + unit.name
		}
	}
	return sheet.Whole(rounded)
}

// finePercent keeps two significant digits, however small the share.
func finePercent(fraction float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*fraction, 'e', 1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}

// CountsSheet prices a measured workload. With seconds 0 it gives no share of a core.
func CountsSheet(r *engine.Report, c engine.CountsCost, seconds float64) sheet.Sheet {
	s := sheet.Sheet{Title: "What dispatch costs this workload on " + r.Mitigations.CPU}
	switch {
	case len(c.Priced) == 0:
		s.Add(sheet.Para("Nothing that was counted could be priced, so the cost is unknown."))
	case len(c.Hooks) == 0:
		s.Add(sheet.Para("The calls that could be priced fire no hook, so dispatch costs them nothing."))
	default:
		s.Add(sheet.Para(countsSentence(r, c, seconds)), countsBars(c))
	}
	if len(c.Hooks) > 0 {
		s.Add(sheet.Heading("The hooks that cost most"), countsTable(r, c, "hook", c.Hooks))
	}
	if len(c.Hooks) > 0 && !c.OfHooks {
		s.Add(sheet.Heading("The system calls that cost most"), countsTable(r, c, "call", c.Priced))
	}
	if len(c.Unpriced) > 0 {
		why := " were not traced, so their hooks are unknown: "
		if c.OfHooks {
			why = " are of functions that call no hook of this release: "
		}
		list := strings.Join(c.Unpriced, ", ")
		s.Add(sheet.Heading("Not priced"), sheet.Para(sheet.Whole(c.UnpricedCalls)+" calls"+why+list+"."))
	}
	s.Notes(c.Notes...)
	s.Notes(countsCaveats(c)...)
	return s
}

func countsSentence(r *engine.Report, c engine.CountsCost, seconds float64) string {
	e, ghz := c.In(r.Dispatch), r.Mitigations.GHz
	text := "With " + designName(r.Dispatch) + ", as on this kernel, calling the security modules takes about " +
		roughly(e.Cycles) + " cycles, or " + sheet.Number(e.Cycles/ghz/1e6) + " ms at " + sheet.Number(ghz) + " GHz."
	if seconds == 0 {
		return text
	}
	share := func(cycles float64) string { return finePercent(ShareOfCore(cycles, seconds, ghz)) }
	return text + " Over " + strconv.FormatFloat(seconds, 'f', -1, 64) + " s that is " + share(e.Cycles) +
		" of one core (" + share(e.Low) + " to " + share(e.High) + ")."
}

func countsBars(c engine.CountsCost) sheet.Bars {
	total := c.Pair
	total.Name = "Cycles in all"
	bars := pairBars(total)
	for i := range bars {
		b := &bars[i]
		b.Text = "≈ " + roughly(b.Value) + " (" + roughly(b.Low) + " to " + roughly(b.High) + ")"
	}
	return sheet.Bars{Rows: bars}
}

func countsTable(r *engine.Report, c engine.CountsCost, kind string, rows []engine.Counted) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns(kind, "#calls", "#cycles", "#of all")}
	for _, row := range rows[:min(len(rows), dearest)] {
		cycles := row.In(r.Dispatch).Cycles
		if cycles == 0 {
			break
		}
		name := sheet.Cell{Text: row.Name, Mono: true}
		if kind == "hook" {
			name = hookCell(r, row.Name)
		}
		share := sheet.Percent(cycles / c.In(r.Dispatch).Cycles)
		t.Rows = append(t.Rows, []sheet.Cell{name, whole(row.Calls), {Text: roughly(cycles)}, {Text: share}})
	}
	return t
}

const policyNotCounted = "Only dispatch is estimated. What policies and BPF programs then do is not counted, " +
	"and may cost far more."

func countsCaveats(c engine.CountsCost) []string {
	if c.OfHooks {
		return []string{policyNotCounted}
	}
	caveats := []string{
		"Each call is priced as a successful one was traced, with a path three deep. " +
			"Where it matters what a call was made on, the figure is a mean and the range holds each traced case.",
	}
	var kin []string
	for _, call := range c.Priced {
		if call.As != "" {
			kin = append(kin, call.Name+" as "+call.As)
		}
	}
	if len(kin) > 0 {
		caveats = append(caveats, "Some are priced as a call that enters the same code: "+strings.Join(kin, ", ")+".")
	}
	return append(caveats, policyNotCounted)
}

// CountsData is the JSON of a measured workload.
func CountsData(r *engine.Report, c engine.CountsCost, seconds float64) any {
	o := withEstimate(r, c.Pair, object{
		"of_hooks": c.OfHooks, "priced": c.Priced, "hooks": c.Hooks,
		"unpriced": c.Unpriced, "unpriced_calls": c.UnpricedCalls, "notes": c.Notes,
		"seconds": nil, "share": nil,
	})
	if seconds != 0 {
		o["seconds"], o["share"] = seconds, ShareOfCore(c.In(r.Dispatch).Cycles, seconds, r.Mitigations.GHz)
	}
	return o
}
