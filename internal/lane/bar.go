package lane

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Bar is the lane's cost, or during a call the part of it spent so far.
func (l Lane) Bar() sheet.Bar {
	c := l.Code.Cost
	bar := sheet.Bar{Label: Title(l.Lane), Value: c.Cycles, Low: c.Low, High: c.High, Pinned: l.Pinned}
	bar.Style, bar.Text, bar.Segments = sheet.Solid, sheet.Cycles(c.Estimate), Segments(l.Code.Trace)
	if l.Dispatch == engine.List {
		bar.Style = sheet.Hatched
	}
	if l.Running() {
		bar.Segments, bar.Text = l.progress()
	}
	bar.Text += " cycles"
	if l.Pinned > 0 {
		bar.Text += "; A: " + words.Whole(l.Pinned)
	}
	return bar
}

// progress is what the call has spent so far, as segments and in words.
func (l Lane) progress() ([]sheet.Segment, string) {
	begun := slices.Clone(l.Code.Trace[:l.executed])
	begun[len(begun)-1].Cycles -= max(0, cycles(begun)-l.elapsed)
	total := l.Code.Cost.Estimate
	if l.elapsed > total.Cycles-0.01 {
		return Segments(begun), "done in " + sheet.Cycles(total)
	}
	return Segments(begun), words.Whole(l.elapsed) + " of " + sheet.Cycles(total)
}

// Bars sets the lanes' costs on the model's scale, which holds still between edits.
func Bars(m *view.Model, lanes ...Lane) sheet.Bars {
	bars := sheet.Bars{Scale: m.Scale}
	for _, l := range lanes {
		bars.Rows = append(bars.Rows, l.Bar())
	}
	return bars
}

// Segments splits a trace by module, and by work or stall.
func Segments(trace []engine.Step) (all []sheet.Segment) {
	for _, step := range trace {
		if last := len(all) - 1; last >= 0 && all[last].LSM == step.LSM && all[last].Stall == step.Stall {
			all[last].Value += step.Cycles
		} else if step.Cycles > 0 {
			all = append(all, sheet.Segment{LSM: step.LSM, Value: step.Cycles, Stall: step.Stall})
		}
	}
	return all
}
