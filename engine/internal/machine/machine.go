// Package machine reads what a kernel says of the processor beneath it.
//
// A machine is a core, which sets the prices, and the features that its kernel was shown, which set the
// thunks. A hypervisor may hide features, so neither follows from the other.
package machine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Machine is a core, and what its kernel reports.
type Machine struct {
	Core    string // one of cost.Profiles
	Nearest bool   // the real core is another, or was not named
	mitigation.Report
}

// A field is one part of a machine's text form.
type field struct {
	name  string
	value *string
	valid []string
}

func (m *Machine) fields() []field {
	flaw := func(mitigations ...string) []string {
		return append([]string{mitigation.Unaffected, mitigation.Affected, "off"}, mitigations...)
	}
	return []field{
		{"spectre_v2", &m.Spectre, flaw(
			"retpoline", "retpoline,lfence", "ibrs", "eibrs", "eibrs,lfence", "eibrs,retpoline")},
		{"retbleed", &m.Retbleed, flaw("unret", "ibpb", "stuff")},
		{"srso", &m.SRSO, flaw("safe-ret", "microcode", "ibpb", "ibpb-vmexit")},
		{"its", &m.ITS, flaw("on", "vmexit", "stuff")},
		{"eibrs", &m.EIBRS, []string{mitigation.Yes, mitigation.No}},
	}
}

// nearly precedes a core that only stands in for the machine's own.
const nearly = "~"

// String returns the form that scenarios, links and profiles keep: "zen5 spectre_v2=retpoline srso=safe-ret".
// It holds only words that this package knows, and so nothing private.
func (m Machine) String() string {
	words := []string{m.Core}
	if m.Nearest {
		words[0] = nearly + m.Core
	}
	for _, f := range m.fields() {
		if *f.value != "" {
			words = append(words, f.name+"="+*f.value)
		}
	}
	return strings.Join(words, " ")
}

// Parse reads what String wrote.
func Parse(text string) (Machine, error) {
	var m Machine
	core, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	m.Core, m.Nearest = strings.CutPrefix(core, nearly)
	_, err := cost.Named(m.Core)
	if err != nil {
		return Machine{}, fmt.Errorf("a machine begins with its core: %w", err)
	}
	fields := m.fields()
	for word := range strings.FieldsSeq(rest) {
		name, value, _ := strings.Cut(word, "=")
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return Machine{}, fmt.Errorf("%s is no part of a machine", spell.Quote(word))
		}
		if !slices.Contains(fields[i].valid, value) {
			return Machine{}, fmt.Errorf("a machine's %s cannot be %s; choose from %s",
				name, spell.Quote(value), strings.Join(fields[i].valid, " "))
		}
		*fields[i].value = value
	}
	return m, nil
}

// With returns the machine as it would be with the given prices. Its features stay its own.
func (m Machine) With(prices *cost.Profile) (*cost.Profile, error) {
	core, err := cost.Named(m.Core)
	if err != nil {
		return nil, err
	}
	p := *prices
	p.CPU = core.CPU
	if m.Report != (mitigation.Report{}) {
		p.CPU.Report = m.Report
	}
	if m.Nearest && p.Name == core.Name && !p.Calibrated && !p.StandsIn {
		return p.AsNearest(), nil
	}
	return &p, nil
}
