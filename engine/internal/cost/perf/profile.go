package perf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Profile is where one event's samples fell. Every share is a percentage of all of them.
type Profile struct {
	Event  string             // empty if the text does not say
	Kernel map[string]float64 // the samples that fell in each function itself
	Listed float64            // what the rows add up to, in user space too

	notes []string // on how the text was read
}

func (p Profile) functions() []string { return slices.Sorted(maps.Keys(p.Kernel)) }

// isAddress knows both ways in which perf prints a sample that it cannot name.
func isAddress(function string) bool {
	return strings.HasPrefix(function, "0x") || len(function) == 16 && isHex(function)
}

// inKernel returns the share of the kernel's functions that have a name, and of those that have only an address.
func (p Profile) inKernel() (named, unnamed float64) {
	for _, function := range p.functions() {
		if isAddress(function) {
			unnamed += p.Kernel[function]
		} else {
			named += p.Kernel[function]
		}
	}
	return named, unnamed
}

// checkNames refuses a profile in which the hooks could not be seen, however much they cost.
func (p Profile) checkNames() error {
	named, unnamed := p.inKernel()
	switch {
	case len(p.Kernel) == 0:
		return errors.New("no sample is in the kernel; perf sees it only as root, " +
			"or with kernel.perf_event_paranoid below 2, and not with an event that ends in :u")
	case unnamed > named:
		return errors.New("most of the kernel's samples have an address and no name; " +
			"run perf as root, on the kernel that was recorded, or give it --kallsyms")
	}
	return nil
}

// Caveats says how the text was read, and what it may hide.
func (p Profile) Caveats() []string {
	caveats := slices.Clone(p.notes)
	if p.Event != "" && !isTime(p.Event) {
		caveats = append(caveats, "These are shares of "+p.Event+", which may not be shares of time.")
	}
	const whole = 98 // a whole report falls short of 100, by its rows of 0.00%
	if p.Listed < whole {
		const part = "The rows cover only %.1f%% of the samples, so the shares may be larger than they seem here."
		caveats = append(caveats, fmt.Sprintf(part, p.Listed))
	}
	if _, unnamed := p.inKernel(); unnamed >= 1 {
		const hidden = "%.1f%% of the samples are in the kernel and have no name. BPF programs may be among them."
		caveats = append(caveats, fmt.Sprintf(hidden, unnamed))
	}
	return caveats
}

// Tidy writes a report that Read takes. It has the functions that the index knows, and one row for all the others.
func (p Profile) Tidy(index Index) string {
	var text []byte
	if p.Event != "" {
		text = fmt.Appendf(text, "# Samples: of event '%s'\n", p.Event)
	}
	row := func(function string, share float64) { text = fmt.Appendf(text, "%.2f%% [k] %s\n", share, function) }
	_, unnamed := p.inKernel()
	others := p.Listed - unnamed
	for _, function := range p.functions() {
		if _, known := index.Find(function); !known {
			continue
		}
		share := p.Kernel[function]
		others -= share
		if isProgram(function) {
			function = function[:len(programPrefix)+tagLength] // its name is its author's
		}
		row(function, share)
	}
	row("0x0", unnamed)
	row("others", max(others, 0))
	return string(text)
}
