package figure

import (
	"github.com/lsmlab/lsmlab/internal/view"
)

var idle = &view.View{
	Name: "idle", Title: "What an idle bpf costs", Controls: []string{"hook"}, NeedsCode: true,
	Ignores: view.TheMachine,
	Build:   buildIdle,
}

func buildIdle(m *view.Model) error {
	c, err := m.Compare()
	if err != nil {
		return err
	}
	title := "Cycles that bpf's empty stub adds to " + m.Report.Hook.Wrapper
	m.Sheet, m.Data = machinesSheet(title, c.IdleBPF), c.IdleBPF
	return nil
}
