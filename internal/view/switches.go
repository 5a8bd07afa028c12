package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// flip moves a Kconfig switch. The scenario's Set lists the user's intentions, and moving a switch back withdraws its
// intention rather than adding the opposite. So undoing switches in any order gives the kernel that there was before,
// with the symbols that depended on them.
func flip(s *State, symbol, position string) (notice string, err error) {
	on := position == "on" || position == "y"
	if !on && position != "off" && position != "n" {
		return "", fmt.Errorf("CONFIG_%.64s must be on or off, not %.64q", symbol, position)
	}
	k := switchboard{s.Scenario, symbol, on}
	isOwn := func(entry string) bool { return strings.HasPrefix(strings.TrimPrefix(entry, "CONFIG_"), symbol+"=") }
	intention := symbol + "=" + yn(on)
	rest := slices.DeleteFunc(slices.Clone(s.Scenario.Set), isOwn)
	undoes := len(rest) < len(s.Scenario.Set) && !slices.Contains(s.Scenario.Set, intention)
	added := append(slices.Clip(rest), intention)
	_, refusal := k.gives(added)

	var set []string
	switch {
	case k.agrees(rest):
		set = rest
	case refusal != nil && undoes && !on:
		set, notice = rest, words.Sentence(refusal)+" It will go off with that."
	case undoes && k.agrees(nil):
		set = k.agreeing(rest)
	default:
		set = added
	}
	// Switches that do not fit this release stay aside.
	unfit := slices.DeleteFunc(slices.Clone(s.Aside.Set), func(entry string) bool {
		return isOwn(entry) || slices.Contains(s.Scenario.Set, entry)
	})
	s.Scenario.Set, s.Aside.Set = set, nil
	if len(unfit) > 0 {
		s.Aside.Set = slices.Concat(set, unfit)
	}
	return notice, nil
}

// A switchboard tries lists of intentions, to see whether they leave one switch where the user has put it.
type switchboard struct {
	scenario engine.Scenario
	symbol   string
	on       bool
}

func (k switchboard) gives(set []string) (agrees bool, err error) {
	s := k.scenario
	s.Set, s.Do, s.Hook = set, nil, ""
	r, err := engine.Evaluate(s)
	isAsPut := func(symbol engine.Symbol) bool { return symbol.Name == k.symbol && symbol.On == k.on }
	return slices.ContainsFunc(r.Kernel.Symbols, isAsPut), err
}

func (k switchboard) agrees(set []string) bool {
	agrees, err := k.gives(set)
	return agrees && err == nil
}

// agreeing withdraws the intentions that would hold the switch the other way.
func (k switchboard) agreeing(set []string) (kept []string) {
	for _, entry := range set {
		trial := append(slices.Clip(kept), entry)
		if k.agrees(trial) {
			kept = trial
		}
	}
	return kept
}

// followed names the switches that Kconfig's depends and selects moved along with one.
func followed(before, after *engine.Report, flipped string) string {
	var moved []string
	for _, symbol := range after.Kernel.Symbols {
		wasOtherwise := func(old engine.Symbol) bool { return old.Name == symbol.Name && old.On != symbol.On }
		if symbol.Name != flipped && slices.ContainsFunc(before.Kernel.Symbols, wasOtherwise) {
			moved = append(moved, symbol.Name+"="+yn(symbol.On))
		}
	}
	if moved == nil {
		return ""
	}
	return "Kconfig's rules also set " + strings.Join(moved, ", ") + "."
}

func yn(on bool) string {
	if on {
		return "y"
	}
	return "n"
}
