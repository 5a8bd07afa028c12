package engine

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Wrapper is one security_* function. Its address and its bytes are in hex.
type Wrapper struct {
	Name     string `json:"name"`
	Address  string `json:"address"`
	Compiled string `json:"compiled"`
	Running  string `json:"running"`        // once boot, and the scenario's actions, have patched it
	Real     bool   `json:"real,omitempty"` // it is a kernel image's, with the padding that follows it there
	Code     *Code  `json:"-"`              // its listing; nil for a part that the compiler split off
}

// Wrappers returns every security_* function in the scenario's design, in order of name. They are the
// image's own if the scenario has one with that design. Otherwise they are the model's, which lays
// each out alone, so that their addresses overlap.
func Wrappers(s Scenario) ([]Wrapper, error) {
	k, err := boot(s)
	if err != nil {
		return nil, err
	}
	isReal := k.meter().HasReal(k.table())
	if !isReal && k.noCode != nil {
		return nil, k.noCode
	}
	byName, err := k.listedWrappers(isReal)
	if err != nil {
		return nil, err
	}
	if isReal {
		functions, err := k.meter().RealFunctions()
		if err != nil {
			return nil, err
		}
		for _, f := range slices.Backward(functions) { // of two with one name, the first is kept
			compiled, running := hex.EncodeToString(f.Compiled), hex.EncodeToString(f.Running)
			address := fmt.Sprintf("%#x", f.Address)
			byName[f.Name] = Wrapper{f.Name, address, compiled, running, true, byName[f.Name].Code}
		}
	}
	inOrder := func(a, b Wrapper) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(byName), inOrder), nil
}

// listedWrappers lists the wrapper of every hook that is built, either the image's or the model's.
func (k *kernel) listedWrappers(isReal bool) (map[string]Wrapper, error) {
	byName := map[string]Wrapper{}
	table := k.table()
	for i := range table.Hooks {
		h := &table.Hooks[i]
		// Of hooks that share a wrapper, its namesake's listing marks the slots that a reader expects.
		_, isListed := byName[h.Wrapper]
		if !h.Built || isListed && h.Wrapper != "security_"+h.Name {
			continue
		}
		call, err := k.meter().Follow(table, h)
		if err != nil {
			return nil, err
		}
		if call.Listed == nil || call.Listed.Real != isReal {
			continue
		}
		c := k.code(call, table, h)
		address := fmt.Sprintf("%#x", call.Listed.Function.Address)
		byName[h.Wrapper] = Wrapper{h.Wrapper, address, bytesOf(c.Compiled), bytesOf(c.Running), isReal, c}
	}
	return byName, nil
}

func bytesOf(listing []Instruction) string {
	var digits strings.Builder
	for _, in := range listing {
		digits.WriteString(in.Bytes)
	}
	return digits.String()
}
