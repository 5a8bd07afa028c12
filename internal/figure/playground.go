package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// Playground names the view that links open by default.
const Playground = "playground"

var playground = &view.View{
	Name: Playground, Title: "Playground", WholePage: true, AboutHook: true, Tells: true,
	Params: playgroundParams,
	Fields: merged(workloadFields, compareFields, view.Fields{"show": view.One(showField)}),
	Edits: merged(workloadEdits, compareEdits, view.Edits{
		"show": show, "file": openMeasurement, "define": annotateExample, exampleEdit: openExample,
	}),
	Settle: settlePlayground,
	Build:  buildPlayground,
}

// A Workbench is the body of the playground: its open tab.
type Workbench struct {
	Tab    string
	Panels []*view.Model // the views that the tab shows; none on the tab of machine code, which has Lanes
	Sought string        // the panel that was asked for, if any
	Lanes  []CodeLane
	Aside  []sheet.Block // beside the lanes: the bytes that boot rewrites, or the registers during a call
	Notes  []string      // on what the listings are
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
	for i, panel := range w.printed() {
		if i > 0 {
			p.Heading(sheet.Heading(panel.Sheet.Title))
		}
		sheet.Print(p, panel.Sheet.Blocks...)
	}
	for _, l := range w.Lanes {
		p.Chips(l.Slots)
		sheet.Print(p, slices.Concat(l.Code, l.Cost)...)
	}
	sheet.Print(p, slices.Concat(w.Aside, sheet.Each[sheet.Note](w.Notes...))...)
}

// printed is what a download holds: the panel that was asked for, or else the whole tab.
func (w Workbench) printed() []*view.Model {
	for _, panel := range w.Panels {
		if panel.View == w.Sought {
			return []*view.Model{panel}
		}
	}
	return w.Panels
}

// buildPlayground builds the open tab. Its JSON is always the whole report, which programs rely on.
func buildPlayground(m *view.Model) error {
	w := Workbench{Tab: tab(m.State), Sought: panelParam.Of(m.State)}
	hasListing := m.Report.List.Listed() != nil || m.Report.Static.Listed() != nil
	if w.Tab == CodeTab && hasListing && !m.Slide() {
		w.listCode(m)
	} else {
		w.embedPanels(m)
		m.Sheet = w.printed()[0].Sheet
		if len(w.printed()) > 1 {
			m.Sheet.Setting = nil // the playground's own covers them all
		}
	}
	m.Sheet.Blocks, m.Data = []sheet.Block{w}, m.Report
	return nil
}

// embedPanels builds the open tab's views. Of those that lack code, only the first is kept to say so.
func (w *Workbench) embedPanels(m *view.Model) {
	names := panels[w.Tab]
	if names == nil || m.Slide() || w.Tab == HooksTab && w.Sought != define.Name {
		names = []string{foremost(m.State)}
	}
	for _, name := range names {
		panel := m.Embed(panelState(m.State, m.Report, name))
		_, lacksCode := panel.Lack.(view.NoCodeError)
		if w.Panels == nil || !lacksCode {
			w.Panels = append(w.Panels, panel)
		}
	}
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
	w.Notes = lane.Notes(listed)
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
	c.Code = []sheet.Block{listing}
	if l.Priced() && !l.Booting() {
		bars := lane.Bars(m, l)
		bars.Rows[0].Label = ""
		c.Cost = []sheet.Block{bars}
	}
	return c
}

// Inside returns a panel's model, as a part of the playground's.
func Inside(m, panel *view.Model) *view.Model {
	inside := *panel
	inside.ID, inside.Site, inside.Drafts = m.ID, m.Site, m.Drafts
	inside.Spare = m.Spare
	return &inside
}

// PanelControls are a panel's own. The playground has those of the scenario already.
func PanelControls(panel *view.Model) []view.Control {
	names := slices.DeleteFunc(slices.Clone(panel.Entry.Controls), func(name string) bool {
		return !playground.HasParam(name) && playground.Fields[name] == nil
	})
	return panel.Controls(names...)
}
