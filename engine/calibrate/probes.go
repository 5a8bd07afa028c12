package calibrate

import (
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/recipe"
)

// A shape is a hook with some number of empty callbacks.
type shape struct {
	hook      string
	callbacks int
	heldOut   bool // it tries the fit, and is no part of it
}

// The probes are each shape, under each of these mitigations, in both designs.
var (
	// Each design is timed as built for a kernel that had it.
	presets = []string{"debian-6.1", "debian-6.12"}

	shapes = []shape{
		{"file_ioctl", 1, false},
		{"file_ioctl", 4, false},
		{"file_open", 2, false},
		{"sb_mount", 3, false},
		{"task_free", 5, false},
		{"capable", 3, true},
		{"inode_permission", 2, true},
		{"ptrace_access_check", 5, true},
	}
	selections = []mitigation.Selection{
		{Indirect: mitigation.Plain, Return: mitigation.Ret},
		{Indirect: mitigation.Lfence, Return: mitigation.Ret},
		{Indirect: mitigation.ITS, Return: mitigation.ITSReturn},
		{Indirect: mitigation.Retpoline, Return: mitigation.Ret},
		{Indirect: mitigation.Retpoline, Return: mitigation.Retbleed},
		{Indirect: mitigation.Retpoline, Return: mitigation.SRSO},
		{Indirect: mitigation.Retpoline, Return: mitigation.CallDepth},
	}
)

// probeSize holds a program's text, and then its data.
const probeSize = 2 * asm.DataOffset

// memorySize is the room that loadProbes needs.
var memorySize = len(presets) * len(shapes) * len(selections) * probeSize

// A probe is one sequence to time.
type probe struct {
	shape
	static      bool
	mitigations mitigation.Selection
	function    uint64

	// These are the events of a cold call. As in the recorded timings, a hot call's price covers its loop too.
	model cost.Counts // of the model's code, which is what estimates price
	timed cost.Counts // of the code that is timed, which is in GCC's layout, as an image's will be
}

// loadProbes writes every probe into memory, which lies at address.
func loadProbes(memory []byte, address uint64) ([]probe, error) {
	var probes []probe
	for _, name := range presets {
		m, table, err := boot(name)
		if err != nil {
			return nil, err
		}
		for _, shape := range shapes {
			for _, m.Mitigations = range selections {
				at := len(probes) * probeSize
				p, err := load(m, table, shape, memory[at:], address+uint64(at))
				if err != nil {
					return nil, err
				}
				probes = append(probes, p)
			}
		}
	}
	return probes, nil
}

// boot binds a preset's hooks in its own design.
func boot(name string) (meter.Meter, *dispatch.Table, error) {
	b, err := recipe.Recipe{Preset: name}.Build()
	if err != nil {
		return meter.Meter{}, nil, err
	}
	modules := order.Boot(b.Catalog, b.Release, b.Config, cmdline.Parse(""))
	table := dispatch.Bind(b, modules, b.Catalog.Static, dispatch.Always)
	return meter.Meter{Options: emit.OptionsOf(b.Config, b.Release)}, table, nil
}

func load(m meter.Meter, table *dispatch.Table, s shape, memory []byte, address uint64) (probe, error) {
	h, err := table.Hook(s.hook)
	if err != nil {
		return probe{}, err
	}
	h = h.WithModules(s.callbacks)
	model, err := m.Execute(table, h)
	if err != nil {
		return probe{}, err
	}
	m.Options.GCC, m.Options.Apart = true, true
	program := m.Compiler(address).Hook(table, h, nil)
	timed, err := m.Launch(program)
	if err != nil {
		return probe{}, err
	}
	copy(memory, program.Text.Bytes)
	copy(memory[asm.DataOffset:], program.Data.Bytes)
	return probe{s, table.Static, m.Mitigations, program.Wrapper.Address, model.ColdCounts(), timed.ColdCounts()}, nil
}
