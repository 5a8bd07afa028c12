package figure

import (
	"fmt"
	"math"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A CountsChange is what going from A to B does to the cost of a measured workload.
type CountsChange struct {
	Sides    [2]engine.Estimate `json:"sides"`  // each in its own design
	Cycles   float64            `json:"cycles"` // B's less A's
	Share    *float64           `json:"share"`  // of one core; nil unless the seconds are given
	Unpriced []string           `json:"unpriced"`
	Sentence string             `json:"sentence"`

	notes []string
}

// CompareCounts prices the same counts on both sides of a difference. With seconds 0 it gives no share of a core.
func CompareCounts(
	d *engine.Difference, sides [2]engine.Scenario, data []byte, seconds float64,
) (*CountsChange, error) {
	_, err := engine.TidyCounts(data) // a fault in the counts is neither side's
	if err != nil {
		return nil, err
	}
	c := &CountsChange{}
	var priced engine.CountsCost
	var shares [2]float64
	for i, s := range sides {
		priced, err = engine.PriceCounts(s, data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", SideNames[i], err)
		}
		c.Sides[i] = priced.In(d.Sides[i].Dispatch)
		shares[i] = ShareOfCore(c.Sides[i].Cycles, max(seconds, 0.001), d.Sides[i].Report.Mitigations.GHz)
	}
	c.Cycles, c.Unpriced = math.Round(c.Sides[1].Cycles-c.Sides[0].Cycles), priced.Unpriced
	if seconds != 0 {
		c.Share = new(shares[1] - shares[0])
	}
	c.Sentence = c.sentence(d)
	if len(priced.Priced) == 0 {
		c.Sentence = "Nothing that was counted could be priced, so the change is unknown."
	}
	if len(priced.Unpriced) > 0 {
		calls := sheet.Whole(priced.UnpricedCalls)
		c.notes = []string{calls + " calls could not be priced: " + some(priced.Unpriced) + "."}
	}
	if priced.OfHooks && len(d.HooksAdded) > 0 {
		c.notes = append(c.notes, "A hook that the measured kernel lacked has no count, and so no cost here.")
	}
	c.notes = append(append(c.notes, priced.Notes...), policyNotCounted)
	return c, nil
}

func (c *CountsChange) sentence(d *engine.Difference) string {
	a, b := c.Sides[0].Cycles, c.Sides[1].Cycles
	cpu := "On " + d.Sides[1].Report.Mitigations.CPU
	if d.Sides[0].Report.Mitigations.CPU != d.Sides[1].Report.Mitigations.CPU {
		cpu = "On each side's own CPU"
	}
	if c.Cycles == 0 {
		return cpu + ", dispatch costs this workload the same in both: about " + roughly(a) + " cycles."
	}
	direction := "more"
	if c.Cycles < 0 {
		direction = "fewer"
	}
	text := fmt.Sprintf("%s, B spends about %s %s cycles on dispatch for this workload (%s, against A's %s)",
		cpu, roughly(math.Abs(c.Cycles)), direction, roughly(b), roughly(a))
	if c.Share != nil {
		text += ", which is " + finePercent(math.Abs(*c.Share)) + " of one core"
	}
	return text + "."
}

// Leading puts the change at the head of a comparison's sheet. A nil change leaves the sheet as it is.
func (c *CountsChange) Leading(s sheet.Sheet) sheet.Sheet {
	if c == nil {
		return s
	}
	led := sheet.Sheet{Title: s.Title, Blocks: []sheet.Block{sheet.Para(c.Sentence)}}
	led.Notes(c.notes...)
	led.Add(s.Blocks...)
	return led
}

// DiffData is the JSON of a difference, with the change to a measured workload if there is one.
func DiffData(d *engine.Difference, c *CountsChange) any {
	return struct {
		*engine.Difference
		Counts *CountsChange `json:"counts,omitempty"`
	}{d, c}
}
