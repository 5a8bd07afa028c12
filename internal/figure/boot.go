package figure

import (
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var boot = &view.View{
	Name: "boot", Title: "Boot patching", Controls: []string{view.Stepper}, Timeline: view.BootTimeline,
	Build: buildBoot,
}

func buildBoot(m *view.Model) error {
	if m.Selected().Listed() == nil {
		return m.NoCode()
	}
	l := lane.Selected(m)
	m.Sheet = sheet.Sheet{Title: "How boot rewrites " + m.Report.Hook.Wrapper, Untitled: true}
	m.Sheet.Add(sheet.Beside{Parts: [][]sheet.Block{{l.Layout()}, {l.Dump()}}, Stepped: true})
	m.Data = CodeData(m.AsSelected(), "")
	return nil
}
