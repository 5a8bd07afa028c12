package figure

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var slots = &view.View{
	Name: "slots", Title: "Who runs", Controls: []string{"returns"}, Narrow: true, Ignores: view.TheMachine,
	Build: buildSlots,
}

func buildSlots(m *view.Model) error {
	m.Sheet, m.Data = sheet.Sheet{Untitled: true, Blocks: outcome(m)}, CallData(m.AsSelected())
	return nil
}

// outcome is who runs in one call of the selected lane, and its result.
func outcome(m *view.Model) []sheet.Block {
	return append([]sheet.Block{lane.Selected(m).Chips()}, Result(m.Report, m.Selected())...)
}

// Result says what one call gives, and by which rule.
func Result(r *engine.Report, l *engine.Lane) []sheet.Block {
	if r.Hook.Wrapper == "" {
		return []sheet.Block{sheet.Para(r.Verdict)}
	}
	sentence := r.Hook.Name + " runs " + words.Plural(len(l.Call.Ran), "callback")
	if l.Call.Value != "" {
		sentence += " and gives " + l.Call.Value
	}
	return slices.Concat(
		sheet.Each[sheet.Para](sentence+"."),
		sheet.Each[sheet.Note](r.Hook.Rule),
		sheet.Each[sheet.Remark](l.Call.Notes...),
	)
}

// CallSheet names each callback of one call, with its fate.
func CallSheet(r *engine.Report) sheet.Sheet {
	l := r.Lane()
	s := sheet.Sheet{Title: r.Hook.Wrapper + ": " + strings.ToLower(lane.Title(l))}
	t := sheet.Table{Columns: sheet.Columns("#", "module", "callback", "in this call")}
	for i, slot := range l.Slots {
		if slot.LSM != "" {
			module := sheet.Cell{Modules: []string{slot.LSM}}
			callback := sheet.Cell{Text: slot.Callback.Callback, Mono: true}
			t.Add(sheet.Cell{Text: strconv.Itoa(i)}, module, callback, sheet.Cell{Text: lane.Fate(slot)})
		}
	}
	s.Add(slotChips(l))
	if t.Rows != nil {
		s.Add(t)
	}
	s.Add(Result(r, l)...)
	return s
}

func slotChips(l *engine.Lane) sheet.Chips {
	chips := sheet.Chips{Label: lane.Title(l), Links: l.Dispatch == engine.List}
	for _, slot := range l.Slots {
		chips.Items = append(chips.Items, sheet.Chip{LSM: slot.LSM, Off: slot.LSM != "" && !slot.Enabled})
	}
	return chips
}
