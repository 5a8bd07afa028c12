package figure

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A ModuleRow is one module on the playground's first screen.
type ModuleRow struct {
	engine.Module
	Switch string // the control that builds it; empty if nothing can be changed, as in an image
	OnHook bool   // it starts, and has a callback on the chosen hook
}

// briefReasons leave out what a row's switch and buttons already say.
var briefReasons = map[string]string{
	"not-built": "not built", "listed": "in LIST", "not-listed": "not in LIST", "early": "early, before any list",
}

// ModuleRows lists every module that the release has: those that start, in order, and then the rest.
func ModuleRows(m *view.Model) (rows []ModuleRow) {
	switches := m.Controls("modules")
	for _, module := range m.Report.Modules {
		row := ModuleRow{Module: module}
		if i := slices.IndexFunc(switches, func(c view.Control) bool { return c.LSM == module.Name }); i >= 0 {
			row.Switch = switches[i].Name
		}
		row.OnHook = slices.ContainsFunc(m.Report.List.Slots, func(s engine.Slot) bool { return s.LSM == module.Name })
		if brief := briefReasons[module.Verdict]; brief != "" {
			row.Reason = strings.Replace(brief, "LIST", m.Report.Order.Source, 1)
		}
		rows = append(rows, row)
	}
	return rows
}

// OtherSwitches are those that have no module's row to stand on.
func OtherSwitches(m *view.Model) []view.Control {
	return slices.DeleteFunc(m.Controls("modules", "options", "code"), func(c view.Control) bool {
		return slices.ContainsFunc(m.Report.Modules, func(module engine.Module) bool { return module.Name == c.LSM })
	})
}

// SlotCount says how many modules are built, and how many slots that gives each hook.
func SlotCount(r *engine.Report) string {
	built := 0
	for _, module := range r.Modules {
		if module.Built {
			built++
		}
	}
	count := strconv.Itoa(built) + " are built"
	if built == 1 {
		count = "One is built"
	}
	switch slots := len(r.Static.Slots); {
	case r.Slots != nil && *r.Slots == built:
		return count + ", so each hook has " + words.Plural(built, "slot") + "."
	case r.Slots != nil:
		return count + ", and each hook has " + words.Plural(*r.Slots, "slot") + "."
	case slots > 0:
		return count + ". Static calls would have " + words.Plural(slots, "slot") + "."
	}
	return count + "."
}
