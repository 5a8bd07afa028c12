package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var order = &view.View{
	Name: "order", Title: "Boot order", Controls: []string{"cmdline", "preset"}, Narrow: true,
	Ignores: view.TheHook | view.TheMachine | view.TheAnswers | view.ThePrograms,
	Build:   buildOrder,
}

func buildOrder(m *view.Model) error {
	m.Sheet, m.Data = sheet.Sheet{Untitled: true, Blocks: Order(m.Report)}, BootData(m.Report)
	return nil
}

// Order says who starts and why, and what that assumes.
func Order(r *engine.Report) []sheet.Block {
	return slices.Concat(
		[]sheet.Block{sheet.Order{Modules: r.Modules}},
		sheet.Each[sheet.Remark](r.Order.Remarks...),
		sheet.Each[sheet.Note](r.Notes...),
	)
}

// OrderSheet is the order, with the kernel's own account of it.
func OrderSheet(r *engine.Report) sheet.Sheet {
	dispatch := "linked lists"
	if r.Slots != nil {
		dispatch = "static calls, " + words.Plural(*r.Slots, "slot") + " each"
	}
	s := sheet.Sheet{Title: kernelTitle(r)}
	s.Add(sheet.Modules("Active", r.Active), sheet.Order{Modules: r.Modules}.Table())
	s.Add(sheet.Para(words.Plural(len(r.Hooks), "hook") + ", dispatched through " + dispatch + "."))
	if len(r.Log) > 0 {
		s.Add(sheet.Heading("Kernel log"), sheet.Lines(r.Log...))
	}
	s.Notes(r.Order.Remarks...)
	s.Notes(r.Notes...)
	return s
}
