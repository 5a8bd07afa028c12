package figure

import (
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var unroll = &view.View{
	Name: "unroll", Title: "Counting and unrolling", Controls: []string{"modules"}, Ignores: view.TheMachine,
	Build: aboutHook(unrollSheet),
}

// unrollSheet shows the count of built modules, and the C that it unrolls into.
func unrollSheet(r *engine.Report) sheet.Sheet {
	h, slots := r.Hook, r.Static.Slots
	s := sheet.Sheet{Title: fmt.Sprintf("MAX_LSM_COUNT is %d", len(slots))}
	counted := sheet.Chips{Label: "Counted"}
	for _, m := range r.Modules {
		if m.Counted {
			counted.Items = append(counted.Items, sheet.Chip{LSM: m.Name})
		}
	}
	if h.Wrapper == "" || h.OwnLoop {
		s.Add(counted, sheet.Para(r.Verdict))
		return s
	}
	var code sheet.Code
	add := func(lsm, format string, args ...any) {
		code = append(code, sheet.Line{Text: fmt.Sprintf(format, args...), LSM: lsm})
	}
	for _, slot := range slots {
		add(slot.LSM, "if (static_branch_unlikely(&%s))", slot.Key)
		if h.Type == "void" {
			add(slot.LSM, "    static_call(%s)(…);", slot.StaticCall)
		} else {
			add(slot.LSM, "    if ((rc = static_call(%s)(…)) != %s) goto out;", slot.StaticCall, h.Default)
		}
	}
	s.Add(counted, sheet.Heading(h.Wrapper+", unrolled"), code)
	return s
}
