package machine

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// isState reports whether a text begins as those of the vulnerabilities files do.
func isState(text string) bool {
	for _, start := range []string{"Mitigation", "Vulnerable", "Not affected"} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// A phrase is part of a file's text, in lower case, and the mitigation that it stands for.
type phrase struct{ text, mitigation string }

// phrases holds each file's, in the order in which they are tried.
var phrases = map[string][]phrase{
	"spectre_v2": {
		{"ibrs + lfence", "eibrs,lfence"},
		{"eibrs+lfence", "eibrs,lfence"},
		{"ibrs + retpoline", "eibrs,retpoline"},
		{"enhanced", "eibrs"},
		{"eibrs with", "eibrs"},
		{"lfence", "retpoline,lfence"},
		{"full amd retpoline", "retpoline,lfence"},
		{"minimal", "off"}, // only assembly had retpolines
		{"retpoline", "retpoline"},
		{"mitigation: ibrs", "ibrs"},
		{"indirect branch restricted", "ibrs"},
	},
	"retbleed": {
		{"untrained", "unret"},
		{"ibpb", "ibpb"},
		{"stuffing", "stuff"},
		{"ibrs", mitigation.Affected},
	},
	"spec_rstack_overflow": {
		{"no safe ret", "microcode"},
		{"safe ret", "safe-ret"},
		{"vmexit", "ibpb-vmexit"},
		{"reduced speculation", "ibpb-vmexit"},
		{"context switch", "ibpb-vmexit"}, // which likewise costs a system call nothing
		{"ibpb", "ibpb"},
		{"mitigation: microcode", "microcode"},
		{"smt disabled", mitigation.Unaffected},
	},
	"indirect_target_selection": {
		{"aligned", "on"},
		{"stuffing", "stuff"},
		{"kvm: not affected", "vmexit"},
		{"kvm not affected", "vmexit"},
	},
}

// mitigationIn returns what a file's text says, as a mitigation.Report has it.
func mitigationIn(file, state string) string {
	state = strings.ToLower(state)
	state = strings.Replace(state, "mitigation;", "mitigation:", 1) // lscpu changes the colon
	state, _, _ = strings.Cut(state, ";")
	if file == "spectre_v2" {
		state, _, _ = strings.Cut(state, ",") // what follows is of other attacks
	}
	if strings.HasPrefix(state, "not affected") {
		return mitigation.Unaffected
	}
	for _, p := range phrases[file] {
		if strings.Contains(state, p.text) {
			return p.mitigation
		}
	}
	if strings.HasPrefix(state, "vulnerable") {
		return "off"
	}
	return mitigation.Affected // by a mitigation that is not known here, so the default is the best guess
}

// flawOf returns the file that a text must have come from, or "". cat prints no names.
func flawOf(state string) string {
	state = strings.ToLower(state)
	has := func(phrase string) bool { return strings.Contains(state, phrase) }
	switch {
	case has("untrained return thunk"):
		return "retbleed"
	case has("aligned branch"), has("stuffing rsb"):
		return "indirect_target_selection"
	case has("safe ret"):
		return "spec_rstack_overflow"
	case has("retpoline"), has("stibp"), has("rsb filling"), has("pbrsb"):
		return "spectre_v2"
	}
	return ""
}
