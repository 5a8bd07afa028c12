package figure

import (
	"cmp"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var bytes = stepped(&view.View{
	Name: "bytes", Title: "A static call's five bytes", Controls: []string{"slot"}, Ignores: view.TheMachine,
	Params: []view.Parameter{slotParam}, Fields: view.Fields{"slot": view.One(slotField)},
}, drawBytes)

var slotParam = view.Whole("slot", "Slot", 0, 63, 0)

func drawBytes(m *view.Model) drawings.Figure {
	return drawings.Bytes(m.Report, slotParam.Of(m.State), m.Step())
}

func slotField(m *view.Model) view.Control {
	var slots []engine.Choice
	for i, slot := range m.Report.Static.Slots {
		owner := cmp.Or(slot.LSM, "empty")
		slots = append(slots, engine.Choice{Name: strconv.Itoa(i), Title: strconv.Itoa(i) + ": " + owner})
	}
	chosen := min(slotParam.Of(m.State), len(slots)-1)
	return view.Menu(slotParam.FieldName(), "Slot", strconv.Itoa(chosen), slots)
}
