package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A Hook is what a listing's function dispatches.
type Hook struct {
	*dispatch.Hook
	Static  bool // it has slots, not a list
	Slots   int
	Returns dispatch.Returns
}

func (h Hook) rule() catalog.Rule { return h.Hook.Rule }

// callback returns the one in a slot, or nil.
func (h Hook) callback(slot int) *dispatch.Callback {
	if h.Hook == nil || slot < 0 || slot >= len(h.Callbacks) {
		return nil
	}
	return &h.Callbacks[slot]
}

// owner names the module in a slot.
func (h Hook) owner(slot int) string {
	callback := h.callback(slot)
	if callback == nil {
		return ""
	}
	return callback.LSM
}

// position is a slot's index as a lane shows it: a list has no gap where a node was unlinked.
func (h Hook) position(slot int) int {
	if h.Static || h.callback(slot) == nil {
		return slot
	}
	position := 0
	for _, earlier := range h.Callbacks[:slot] {
		if !earlier.Removed {
			position++
		}
	}
	return position
}

// stopper returns the slot whose answer ends the chain, or code.NoSlot. The
// test is whether one more callback, after all the others, would be left out.
func (h Hook) stopper() int {
	longer := *h.Hook
	longer.Callbacks = append(slices.Clip(h.Callbacks), dispatch.Callback{On: true})
	ran := dispatch.Call(&longer, h.Returns).Ran
	if len(ran) == 0 || ran[len(ran)-1] == len(h.Callbacks) {
		return code.NoSlot
	}
	return ran[len(ran)-1]
}

// A source writes the C that a hook's instructions stand for. It is an outline, not the kernel's text.
type source struct {
	Hook
	arguments string // "(file, cmd, arg);"
	check     string
}

func (h Hook) source() source {
	var names []string
	for _, param := range h.Params {
		names = append(names, param[strings.LastIndexAny(param, " *")+1:])
	}
	return source{h, "(" + strings.Join(names, ", ") + ");", checkInC(h.rule())}
}

func checkInC(rule catalog.Rule) string {
	pass := catalog.Value(rule.Pass)
	switch rule.Kind {
	case catalog.Chain:
		return "if (rc != " + pass + ") return rc;"
	case catalog.Sticky, catalog.Tolerant:
		return "if (rc != " + pass + " && rc != 0) return rc;"
	case catalog.Vote:
		return "if (rc < " + pass + ") return 0;"
	case catalog.Sum:
		return "if (rc > 0) sum += rc;"
	}
	return "break;"
}

func (s source) key(slot int) string {
	if slot == code.NoSlot {
		return ""
	}
	return "if (key[" + strconv.Itoa(slot) + "])"
}

func (s source) walk() string {
	if s.Static {
		return "for (p = slots; p < end; p++) if (p->on)"
	}
	return "for (p = head; p; p = p->next)"
}

func (s source) call(slot int, tail bool) string {
	callee := "p->hook"
	callback := s.callback(slot)
	if callback != nil {
		callee = callback.Name
	} else if slot != code.NoSlot {
		callee = "slot[" + strconv.Itoa(slot) + "]"
	}
	switch {
	case s.Void:
		return callee + s.arguments
	case tail:
		return "return " + callee + s.arguments
	}
	return "rc = " + callee + s.arguments
}

func (s source) initial() string {
	rule := s.rule()
	if rule.Kind == catalog.Sum {
		return "sum = 0;"
	}
	return "rc = " + catalog.Value(rule.Initial) + ";"
}

func (s source) leave() string {
	if s.Void {
		return "return;"
	}
	return "return rc;"
}
