package figure

import (
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var macro = &view.View{
	Name: "macro", Title: "One LSM_HOOK line", Controls: []string{"hook"}, Narrow: true, Ignores: view.TheMachine,
	Build: aboutHook(macroSheet),
}

// macroSheet shows the three things that one LSM_HOOK line expands to.
func macroSheet(r *engine.Report) sheet.Sheet {
	h := r.Hook
	s := sheet.Sheet{Title: "The hook " + h.Name + " in Linux " + r.Kernel.Release}
	if h.Wrapper == "" {
		s.Add(sheet.Para(r.Verdict))
		return s
	}
	row := "struct hlist_head " + h.Name + ";"
	if r.Slots != nil {
		row = fmt.Sprintf("struct lsm_static_call %s[%d];", h.Name, *r.Slots)
	}
	body := "{ }"
	if h.Type != "void" {
		body = "{ return " + h.Default + "; }"
	}
	stub := sheet.Lines("noinline "+h.Type+" bpf_lsm_"+h.Name+"("+parameters(h)+")", body)
	stub[0].LSM, stub[1].LSM = "bpf", "bpf"
	s.Add(sheet.Heading("The line"), sheet.Lines(Declaration(h)),
		sheet.Heading("As a member: the type of a callback"), sheet.Lines(h.Type+" (*"+h.Name+")("+parameters(h)+");"),
		sheet.Heading("As a row of the table: where callbacks are kept"), sheet.Lines(row),
		sheet.Heading("As a stub: a place for BPF programs to attach"), stub)
	return s
}

// Declaration writes a hook as its LSM_HOOK line.
func Declaration(h engine.Hook) string {
	value := h.Default
	if h.Type == "void" {
		value = "LSM_RET_VOID"
	}
	return "LSM_HOOK(" + h.Type + ", " + value + ", " + h.Name + ", " + parameters(h) + ")"
}

func parameters(h engine.Hook) string {
	if len(h.Params) == 0 {
		return "void"
	}
	return strings.Join(h.Params, ", ")
}
