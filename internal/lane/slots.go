package lane

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// Chips is the lane's slots or nodes, each with how it is reached or what became of it.
func (l Lane) Chips() sheet.Chips {
	chips := sheet.Chips{Label: Title(l.Lane), Detail: l.era(), Slots: true, Links: l.Dispatch == engine.List}
	for _, slot := range l.places() {
		chips.Items = append(chips.Items, sheet.Chip{
			LSM:      slot.LSM,
			Caption:  l.caption(slot),
			Callback: slot.Callback.Callback,
			Off:      slot.LSM != "" && !slot.Enabled,
			Skipped:  slot.Enabled && !slot.Ran && !l.Booting(),
			Here:     slot.Ran && slot.LSM == l.at(),
		})
	}
	return chips
}

// caption is what stands under a slot: its fate if that is news, or else how it is reached.
func (l Lane) caption(slot engine.Slot) string {
	isNews := !slot.Ran || slot.Returns != "" && slot.Returns != "0"
	switch {
	case slot.LSM == "":
		return "off"
	case !slot.Enabled, isNews && !l.Booting():
		return Fate(slot)
	case l.Dispatch == engine.List || l.report.Hook.OwnLoop:
		return "indirect"
	}
	return "key on"
}

// Fate says what became of a slot in one call.
func Fate(slot engine.Slot) string {
	switch {
	case slot.LSM == "":
		return "empty"
	case !slot.Enabled:
		return "key off"
	case !slot.Ran:
		return "skipped"
	case slot.Returns == "":
		return "runs"
	}
	return "returns " + slot.Returns
}

// places returns the slots at the lane's moment. During boot, a key is on if its site is a jump just then.
func (l Lane) places() []engine.Slot {
	if !l.Booting() {
		return l.Slots
	}
	slots := slices.Clone(l.Slots)
	for _, in := range l.Code.After(l.patches) {
		isSite := in.Role == engine.RoleKey && (in.Flow == engine.FlowJump || in.Flow == engine.FlowNop)
		if isSite && 0 <= in.Slot && in.Slot < len(slots) {
			slots[in.Slot].Enabled = in.Flow == engine.FlowJump
		}
	}
	return slots
}

// at names the module that the call has reached.
func (l Lane) at() string {
	if !l.Running() || l.executed == len(l.Code.Trace) {
		return ""
	}
	return l.Code.Trace[l.executed-1].LSM
}
