package define

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/csource"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// undefine begins a line that says that a symbol is off. Links need it: their configs have only kconfig.Symbols.
const undefine = "#undef CONFIG_"

func (r *reader) readUndefines(text string) {
	for line := range strings.Lines(text) {
		symbol, undefines := strings.CutPrefix(strings.TrimSpace(line), undefine)
		if undefines {
			r.undefined[symbol] = true
		}
	}
}

// guard reduces preprocessor conditions to Kconfig symbols. A condition that
// nothing settles is taken to hold, so compiled is false for its #else, as it is under "#if 0".
func (r *reader) guard(conditions []string) (guard []string, compiled bool) {
	for _, condition := range conditions {
		if strings.HasSuffix(condition, " branch)") {
			return nil, false
		}
		terms := strings.Split(condition, "&&")
		if strings.Contains(condition, "||") {
			terms = []string{condition}
		}
		for _, term := range terms {
			symbol, mayHold := r.term(term)
			if !mayHold {
				return nil, false
			}
			if symbol != "" && symbol != "SECURITY" {
				guard = append(guard, symbol)
			}
		}
	}
	slices.Sort(guard)
	return slices.Compact(guard), true
}

// term reads one test of a condition. Its guard is empty if the build has no say in it.
func (r *reader) term(term string) (guard string, mayHold bool) {
	macro, negated, simple := csource.Term(term)
	name, isConfig := strings.CutPrefix(macro, "CONFIG_")
	isSymbol := simple && isConfig
	symbol, isRead := kconfig.Canonical(name)
	isIncludeGuard := simple && negated && strings.HasSuffix(strings.TrimRight(macro, "_"), "_H")
	switch {
	case isSymbol && isRead && negated:
		return "!" + symbol, true
	case isSymbol && isRead:
		return symbol, true
	case macro == "0" || macro == "1":
		return "", (macro == "1") != negated
	case isSymbol && r.isOff(name) && negated:
		return "", true
	case isSymbol && r.isOff(name):
		if !slices.Contains(r.Unset, name) {
			r.Unset = append(r.Unset, name)
		}
		return name, true // no build's config has it, so the guard fails there
	case isSymbol && r.config().On(name):
		return "", !negated
	case isIncludeGuard:
		return "", true
	case simple && negated:
		return "", false
	}
	r.assume("The condition " + spell.Quote(strings.TrimSpace(term)) + " is assumed to hold.")
	return "", true
}

// isOff reports whether a symbol outside kconfig.Symbols is known to be off.
func (r *reader) isOff(symbol string) bool {
	return r.undefined[symbol] || r.config().Known(symbol) && !r.config().On(symbol)
}
