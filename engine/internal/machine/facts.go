package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// Facts gathers lines of /proc/cpuinfo, of lscpu and of the vulnerabilities files. The zero value has none.
type Facts struct {
	values map[string]string // by cpuinfo's key, or by the file's name
	rival  string            // a key that had two values

	listsAll bool // it has files that nobody would pick out, so one that is missing does not exist
}

// Flaws names the files under /sys/devices/system/cpu/vulnerabilities that bear on thunks.
var Flaws = []string{"spectre_v2", "retbleed", "spec_rstack_overflow", "indirect_target_selection"}

// cpuKeys gives cpuinfo's key for each of its own and of lscpu's. lscpu's flags are
// left out: it wraps them, so that one which is not seen may yet be there.
var cpuKeys = map[string]string{
	"vendor_id": "vendor_id", "Vendor ID": "vendor_id",
	"cpu family": "cpu family", "CPU family": "cpu family",
	"model": "model", "Model": "model",
	"model name": "model name", "Model name": "model name",
	"stepping": "stepping", "Stepping": "stepping",
	"flags": "flags", "bugs": "bugs",
	"Architecture": "architecture", "CPU implementer": "implementer",
}

// Add takes one line, with or without the file's name that grep puts first. It reports whether the line was of use.
func (f *Facts) Add(line string) bool {
	line = strings.TrimPrefix(strings.TrimSpace(line), "/proc/cpuinfo:")
	label, value, _ := strings.Cut(line, ":")
	label, value = strings.TrimSpace(label), strings.TrimSpace(value)
	key, isOfCPU := cpuKeys[label]
	switch {
	case isOfCPU && value != "":
		f.set(key, value)
		return true
	case isState(line):
		return f.report(flawOf(line), line)
	}
	if !isState(value) {
		return false
	}
	file := label[strings.LastIndexByte(label, '/')+1:]
	file = strings.TrimPrefix(file, "Vulnerability ") // as lscpu has it
	return f.report(strings.ToLower(strings.ReplaceAll(file, " ", "_")), value)
}

// report takes the text of the vulnerabilities file of that name. It reports whether that was of use.
func (f *Facts) report(file, state string) bool {
	switch {
	case file == "l1tf":
		f.listsAll = true
	case slices.Contains(Flaws, file):
		f.set(file, mitigationIn(file, state))
	default:
		return false
	}
	return true
}

func (f *Facts) set(key, value string) {
	if f.values == nil {
		f.values = map[string]string{}
	}
	old := f.values[key]
	identifies := key == "cpu family" || key == "model" || slices.Contains(Flaws, key)
	if old == "" {
		f.values[key] = value
	} else if identifies && value != "" && value != old {
		f.rival = key
	}
}

// Name returns the processor's name, or "".
func (f *Facts) Name() string { return f.values["model name"] }

// The reasons why facts make no machine.
var (
	ErrNoFacts = errors.New("it names no processor and no mitigation; " +
		"give what lsmlab check --collect gathers, or lscpu's output")
	ErrNotX86 = errors.New("its processor is not x86-64, the only kind that has prices")
)

// Machine returns the machine that the facts describe. line is the command line that it booted with, if known.
func (f *Facts) Machine(line string) (Machine, error) {
	architecture := f.values["architecture"]
	if f.values["implementer"] != "" || architecture != "" && architecture != "x86_64" {
		return Machine{}, ErrNotX86
	}
	if f.rival != "" {
		return Machine{}, fmt.Errorf("it gives two values for %s, so it is of more than one machine", f.rival)
	}
	m := Machine{Report: f.features()}
	for i, flaw := range []*string{&m.Spectre, &m.Retbleed, &m.SRSO, &m.ITS} {
		reported := f.values[Flaws[i]]
		if reported != "" {
			*flaw = reported
		}
	}
	m.Core, m.Nearest = f.core(m.Report)
	if m.Core == "" {
		return Machine{}, ErrNoFacts
	}
	m.forgetWhatWasAsked(cmdline.Parse(line))
	if f.listsAll && m.Spectre != "" {
		// A kernel does nothing about a flaw that was found after it was built.
		for _, flaw := range []*string{&m.Retbleed, &m.SRSO, &m.ITS} {
			*flaw = cmp.Or(*flaw, mitigation.Unaffected)
		}
	}
	return m, nil
}

// features reads cpuinfo's flags and bugs, which list all that the kernel was shown.
func (f *Facts) features() (r mitigation.Report) {
	choose := func(key, word, present, absent string) string {
		switch {
		case f.values[key] == "":
			return ""
		case slices.Contains(strings.Fields(f.values[key]), word):
			return present
		}
		return absent
	}
	r.EIBRS = choose("flags", "ibrs_enhanced", mitigation.Yes, mitigation.No)
	r.Retbleed = choose("bugs", "retbleed", mitigation.Affected, mitigation.Unaffected)
	r.SRSO = choose("bugs", "srso", mitigation.Affected, mitigation.Unaffected)
	r.ITS = choose("bugs", "its", mitigation.Affected, mitigation.Unaffected)
	return r
}

// forgetWhatWasAsked drops each mitigation that the machine's command line chose, so that it goes when that line does.
func (m *Machine) forgetWhatWasAsked(line cmdline.Line) {
	words := line.Words()
	asked := func(parameter, value string) bool {
		isAllOff := value == "off" && mitigation.AllOff(line)
		return isAllOff || slices.Contains(words, parameter+"="+value)
	}
	if asked("spectre_v2", m.Spectre) || m.Spectre == "off" && slices.Contains(words, "nospectre_v2") {
		if strings.HasPrefix(m.Spectre, "eibrs") {
			m.EIBRS = mitigation.Yes
		}
		m.Spectre = mitigation.Affected
	}
	if asked("retbleed", m.Retbleed) {
		m.Retbleed = mitigation.Affected
	}
	if asked("spec_rstack_overflow", m.SRSO) && m.SRSO != "safe-ret" {
		m.SRSO = mitigation.Affected
	}
	if asked("indirect_target_selection", m.ITS) {
		m.ITS = mitigation.Affected
	}
}
