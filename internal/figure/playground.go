package figure

import (
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// Playground names the view that links open by default.
const Playground = "playground"

var playground = &view.View{
	Name: Playground, Title: "Playground", WholePage: true, AboutHook: true,
	Params: playgroundParams,
	Fields: merged(workloadFields, compareFields, view.Fields{"show": view.One(showField)}),
	Edits:  merged(workloadEdits, compareEdits, view.Edits{"show": showTab}),
	Settle: settlePlayground,
	Build:  buildPlayground,
}

// A Workbench is the body of the playground: its open tab.
type Workbench struct {
	Tab   string      // one of its own tabs, or the name of a panel
	Open  *view.Model // the view that the tab shows; nil on the tab of machine code, which has Lanes
	Lanes []CodeLane
	Aside []sheet.Block // beside the lanes: the bytes that boot rewrites, or the registers during a call
}

// A CodeLane is one design on the tab of machine code.
type CodeLane struct {
	Dispatch   string
	Selected   bool
	Slots      sheet.Chips
	Code, Cost []sheet.Block
}

// PrintTo gives a page its layout, and any other printer the open tab alone.
func (w Workbench) PrintTo(p sheet.Printer) {
	if page, ok := p.(Templates); ok {
		page.Playground(w)
		return
	}
	if w.Open != nil {
		sheet.Print(p, w.Open.Sheet.Blocks...)
	}
	for _, l := range w.Lanes {
		p.Chips(l.Slots)
		sheet.Print(p, slices.Concat(l.Code, l.Cost)...)
	}
	sheet.Print(p, w.Aside...)
}

// buildPlayground builds the open tab. Its JSON is always the whole report, which programs rely on.
func buildPlayground(m *view.Model) error {
	w := Workbench{Tab: tab(m.State)}
	hasListing := m.Report.List.Listed() != nil || m.Report.Static.Listed() != nil
	if w.Tab == CodeTab && hasListing && !m.Slide() {
		w.listCode(m)
	} else {
		w.Open = m.Embed(openTab(m.State, m.Report))
		m.Sheet = w.Open.Sheet
	}
	m.Sheet.Blocks, m.Data = []sheet.Block{w}, m.Report
	return nil
}

// listCode lists both lanes. Boot rewrites each on a timeline of its own, so then it lists only the selected one.
func (w *Workbench) listCode(m *view.Model) {
	listed := lane.Both(m)
	switch {
	case m.Timeline() == view.BootTimeline && m.Selected().Listed() != nil:
		listed = []lane.Lane{lane.Selected(m)}
		w.Aside = []sheet.Block{listed[0].Dump()}
	case m.Now() != nil:
		w.Aside = []sheet.Block{lane.Registers(m)}
	}
	for _, l := range listed {
		w.Lanes = append(w.Lanes, codeLane(m, l))
	}
	m.Sheet.Title = "The machine code of " + m.Report.Hook.Wrapper
	if m.Steps() > 0 {
		m.Sheet.Step = m.Sentence()
	}
}

func codeLane(m *view.Model, l lane.Lane) CodeLane {
	c := CodeLane{Dispatch: l.Dispatch, Selected: l.Selected, Slots: l.Chips()}
	if l.Code == nil {
		c.Code = sheet.Each[sheet.Note]("There is no listing of this design: " + m.Report.Verdict)
		return c
	}
	listing := l.Layout()
	listing.Title, listing.Detail = "", "" // its slots have them
	c.Code = append([]sheet.Block{listing}, sheet.Each[sheet.Note](l.Code.Notes...)...)
	if l.Priced() && !l.Booting() {
		bars := lane.Bars(m, l)
		bars.Rows[0].Label = ""
		c.Cost = []sheet.Block{bars}
	}
	return c
}

// Inside returns the open tab's model, as a part of the playground's.
func (w Workbench) Inside(m *view.Model) *view.Model {
	open := *w.Open
	open.ID, open.Site, open.Drafts = m.ID, m.Site, m.Drafts
	return &open
}

// PanelControls are a panel's own. The playground has those of the scenario already.
func PanelControls(panel *view.Model) []view.Control {
	names := slices.DeleteFunc(slices.Clone(panel.Entry.Controls), func(name string) bool {
		return !playground.HasParam(name)
	})
	return panel.Controls(names...)
}

// Summary says in a line what boots, and what the hook costs.
func Summary(m *view.Model) string {
	active := sheet.Plural(len(m.Report.Active), "module") + " active"
	if !m.HasCode() {
		return active + "."
	}
	list, static := m.Report.List.Code.Cost.Cycles, m.Report.Static.Code.Cost.Cycles
	return fmt.Sprintf("%s; list ≈ %s cycles, static ≈ %s.", active, sheet.Whole(list), sheet.Whole(static))
}
