package view

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Attachments are the programs on offer for the hook. Each returns a value that the verifier allows there.
func (m *Model) Attachments() []engine.Choice {
	hook := m.Report.Hook
	attach := "attach " + hook.Name + " "
	switch {
	case hook.Wrapper == "" || hook.Attach == engine.AttachRefused:
		return nil
	case hook.Type == "void":
		return Choices(attach+"0", "Attach a program")
	case hook.Attach == engine.AttachBool:
		return Choices(attach+"1", "Attach one that returns 1", attach+"0", "Attach one that returns 0")
	}
	return Choices(attach+"-1", "Attach one that denies", attach+"0", "Attach one that allows")
}

// ProgramNotes say why there is no program to attach, or why those that were attached are not there.
func (m *Model) ProgramNotes() (notes []string) {
	if m.Report.Hook.Attach == engine.AttachRefused {
		notes = append(notes, "The verifier refuses every program on "+m.Report.Hook.Name+".")
	}
	if len(m.Aside.Do) > 0 {
		notes = append(notes, "Set aside until this kernel can take it: "+strings.Join(m.Aside.Do, "; ")+".")
	}
	return notes
}

// HasActions reports whether a reboot would undo anything.
func (m *Model) HasActions() bool { return len(m.Wanted().Do) > 0 }

// CanUnhook reports whether SELinux may still be disabled at run time.
func (m *Model) CanUnhook() bool {
	allows := func(s engine.Symbol) bool { return s.Name == "SECURITY_SELINUX_DISABLE" && s.On }
	isHooked := slices.Contains(m.Report.Active, "selinux") && !slices.Contains(m.Scenario.Do, unhookSELinux)
	return isHooked && slices.ContainsFunc(m.Report.Kernel.Symbols, allows)
}

// AsSelected is the report of the selected design's whole kernel: its hook table, and which programs run there.
func (m *Model) AsSelected() *engine.Report {
	keysMatter := m.Report.Scenario.BPFKeys != "always"
	if m.Design() == m.Report.Dispatch || !keysMatter {
		r := *m.Report
		r.Dispatch = m.Design()
		return &r
	}
	s := m.Scenario
	s.Dispatch = m.Design()
	r, _ := engine.Evaluate(s) // both designs have booted already
	return &r
}

// A Program is one that has been attached since boot.
type Program struct {
	engine.Program
	Detached bool // it keeps its row, so that the next does not slide under the pointer
}

// Programs lists them by number, as they fare in the selected lane.
func (m *Model) Programs() (all []Program) {
	for _, action := range m.Scenario.Do {
		if words := strings.Fields(action); words[0] == "attach" {
			all = append(all, Program{engine.Program{Number: len(all), Hook: words[1]}, true})
		}
	}
	if all == nil {
		return nil
	}
	for _, p := range m.AsSelected().Programs {
		all[p.Number] = Program{Program: p}
	}
	return all
}
