package figure

import (
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var footprint = &view.View{
	Name: "footprint", Title: "Bytes of dispatch", Controls: []string{"preset", "hook"}, Ignores: view.TheMachine,
	Build: buildFootprint,
}

func buildFootprint(m *view.Model) error {
	sizes, err := engine.Footprint(m.Scenario)
	if err != nil {
		return err
	}
	m.Sheet, m.Data = FootprintSheet(m.Report, sizes), sizes
	return nil
}

// FootprintSheet counts the bytes of dispatch, for the kernel and for the report's hook.
func FootprintSheet(r *engine.Report, f engine.Sizes) sheet.Sheet {
	s := sheet.Sheet{Title: "The bytes that dispatch takes in " + kernelTitle(r)}
	t := sheet.Table{Columns: sheet.Columns("bytes", "#code", "#keys", "#tables", "#in all")}
	row := func(what string, size engine.Size) { t.Add(sizeRow(what, size)...) }
	all := words.Plural(len(f.Hooks), "hook")
	row(all+", lists", f.List)
	row(all+", static calls", f.Static)
	i := slices.IndexFunc(f.Hooks, func(h engine.HookSize) bool { return h.Name == r.Hook.Name })
	if i >= 0 {
		row(r.Hook.Name+", list", f.Hooks[i].List)
		row(r.Hook.Name+", static calls", f.Hooks[i].Static)
	}
	row("one more module built", f.OneMore)
	s.Add(t, sheet.Para(oneMoreModule(f)))
	s.Notes(f.Notes...)
	s.Notes(r.Notes...)
	return s
}

func sizeRow(what string, size engine.Size) []sheet.Cell {
	cells := []sheet.Cell{{Text: what}}
	for _, n := range []int{size.Code, size.Keys, size.Tables, size.Total()} {
		cells = append(cells, whole(float64(n)))
	}
	return cells
}

func oneMoreModule(f engine.Sizes) string {
	return "With static calls, building one more module takes every hook from " +
		words.Plural(f.Slots, "slot") + " to " + strconv.Itoa(f.Slots+1) + ". That costs " +
		words.Whole(float64(f.OneMore.Total())) +
		" bytes, whether or not the module ever starts. With lists it costs only its own registrations."
}

// HookSizesSheet lists every hook's bytes in the report's design.
func HookSizesSheet(r *engine.Report, f engine.Sizes) sheet.Sheet {
	s := FootprintSheet(r, f)
	t := sheet.Table{Columns: sheet.Columns("hook", "#code", "#keys", "#tables", "#in all")}
	for _, h := range f.Hooks {
		size := h.List
		if r.Dispatch == engine.Static {
			size = h.Static
		}
		t.Add(sizeRow(h.Name, size)...)
	}
	s.Blocks = slices.Insert(s.Blocks, 2, []sheet.Block{sheet.Heading("Each hook: " + lane.Title(r.Lane())), t}...)
	return s
}
