package advice

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
)

// A Program is something that people ask for by name, and that works by attaching BPF programs to hooks.
// To add or require one is to add or require bpf, with all that attaching needs.
type Program struct {
	Name, Title string
	Note        string // what its own documents add
}

// Programs are those that are known by name.
var Programs = []Program{
	{"tetragon", "Tetragon", finding.TetragonNeeds},
	{"kubearmor", "KubeArmor", finding.KubeArmorNeeds},
	{"restrictfilesystems", "systemd's RestrictFileSystems=", finding.RestrictFileSystemsNeeds},
}

func programNamed(name string) (Program, bool) {
	name = strings.TrimSuffix(strings.ToLower(name), "=")
	i := slices.IndexFunc(Programs, func(p Program) bool { return p.Name == name })
	if i < 0 {
		return Program{}, false
	}
	return Programs[i], true
}

// withModules returns the question with bpf in the place of each program.
func (q Question) withModules() Question {
	replace := func(names []string) (modules []string, programs []Program) {
		for _, name := range names {
			p, isProgram := programNamed(name)
			if isProgram {
				name, programs = "bpf", append(programs, p)
			}
			modules = append(modules, name)
		}
		return modules, programs
	}
	q.Add, q.added = replace(q.Add)
	q.Require, q.required = replace(q.Require)
	return q
}

// mustAttach reports whether bpf is wanted for programs to attach to, and not merely to be active.
func (q Question) mustAttach() bool { return slices.Contains(q.Add, "bpf") || q.required != nil }

// checkPrograms holds the answer to what the programs need, beyond bpf's being active.
func (m *machine) checkPrograms() {
	for _, p := range slices.Concat(m.added, m.required) {
		m.report(finding.ProgramNeeds, p.Name, finding.With{"program": p.Title, "note": p.Note})
	}
	for _, p := range m.required {
		for _, need := range attachNeeds {
			with := finding.With{"program": p.Title, "symbol": need.symbol}
			lacks := func(other *machine) bool { return !other.known.On(need.symbol) }
			switch {
			case m.isKnownOff(need.symbol) && m.known.On("BPF_LSM"):
				m.report(finding.ProgramCannotAttach, p.Name, with)
			case slices.ContainsFunc(m.readings, lacks) && !m.isKnownOff(need.symbol):
				m.report(finding.ProgramUnknown, p.Name, with)
			}
		}
	}
}
