package figure

import (
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// compare says what each of two kernels is, and then how they differ. B is the state's own scenario, and A is a link.
var compare = &view.View{
	Name: "compare", Title: "Compare two kernels", Controls: []string{"a-preset", "a-cmdline", "preset", "cmdline"},
	Ignores: view.TheKernel, // it names both sides itself
	Fields:  bothSidesFields, Edits: compareEdits, Settle: settleCompare,
	Build: buildCompare,
}

func buildCompare(m *view.Model) error {
	a, damage := view.First(m.State)
	d, err := engine.Diff(a, m.Report.Scenario)
	if err != nil {
		return err
	}
	var counts *CountsChange
	if text := pastedCounts(m.State); text != "" {
		// The counts were read when they were pasted, so this fails only for a side with no code, which has no costs.
		counts, _ = CompareCounts(&d, [2]engine.Scenario{a, m.Scenario}, []byte(text), secondsParam.Of(m.State))
	}
	names := [2]string{view.Describe(a), view.Describe(m.Scenario)}
	m.Sheet, m.Data = counts.Leading(DiffSheet(&d, names, InText)), DiffData(&d, counts)

	head := chooseFirst(m, &d)
	if damage != nil {
		m.Refuse(view.FirstParam.Name, damage)
		head = append(head, sheet.Remark(view.Sentenced(damage)))
	}
	m.Sheet.Blocks = slices.Concat(head, m.Sheet.Blocks, sideTracks(m, &d))
	return nil
}

// chooseFirst offers the ways to set A, if the figure has controls.
func chooseFirst(m *view.Model, d *engine.Difference) []sheet.Block {
	buttons := sheet.Buttons{
		{Label: "Make A what B is now", Edits: "pin="},
		{Label: "Swap them", Edits: "swap="},
		{Label: "Copy as Markdown", Markdown: "playground/#" + CompareLink(d)},
	}
	switch {
	case m.InPlayground:
		return []sheet.Block{sheet.Controls{"a-preset", "a-cmdline", "a"}, buttons}
	case m.Shows("a-preset"):
		return []sheet.Block{buttons}
	}
	return nil
}

// sideTracks draws the hook on each side that has it, both on one scale.
func sideTracks(m *view.Model, d *engine.Difference) (blocks []sheet.Block) {
	options := drawings.TrackOptions{Bars: true}
	for _, side := range d.Sides {
		if code := side.Report.Lane().Code; code != nil {
			options.Scale = max(options.Scale, code.Cost.High)
		}
	}
	for i, side := range d.Sides {
		r := side.Report
		if d.Same || r.Hook.Wrapper == "" {
			continue
		}
		options.Only = r.Dispatch
		blocks = append(blocks, sheet.Heading(d.Hook.Name+" in "+SideNames[i]), m.Drawing(drawings.Track(r, options)))
		if view.Priced(r) {
			blocks = append(blocks, sheet.Note(ranges(r.Lane())))
		}
	}
	return blocks
}

// CompareLink returns the link that opens a comparison in the playground.
func CompareLink(d *engine.Difference) string {
	link := d.Sides[1].Link
	if d.Sides[1].Report.Hook.Wrapper != "" && !strings.Contains(link, "&hook=") {
		link += "&hook=" + url.QueryEscape(d.Hook.Name)
	}
	return link + view.Query(map[string]string{view.FirstParam.Name: d.Sides[0].Link, panelParam.Name: "compare"})
}
