package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/perf"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// PerfCommand prints a report of the whole machine for [ReadPerf], after ten seconds.
const PerfCommand = perf.Command

// A Perf is what security modules take of a real profile.
// Each share is a percentage of all samples, and counts those that fell in the functions themselves.
type Perf struct {
	Event  string  `json:"event"`  // what was sampled; empty if the report does not say
	Listed float64 `json:"listed"` // what the report's rows add up to

	Wrappers float64            `json:"wrappers"` // the security_ functions that dispatch hooks
	Modules  map[string]float64 `json:"modules"`  // each module's callbacks
	Stubs    float64            `json:"stubs"`    // the part of bpf's that is its empty stubs
	Helpers  map[string]float64 `json:"helpers"`  // each module's other functions, as far as their names tell
	Programs float64            `json:"programs"` // BPF programs of every type, and their trampolines
	Thunks   float64            `json:"thunks"`   // retpolines and return thunks, which the whole kernel shares

	Symbols []PerfSymbol `json:"symbols"` // those behind the shares, hottest first
	Notes   []string     `json:"notes"`

	// Tidy is a report of those symbols alone. It is fit to share, since it names no command or user's function.
	Tidy string `json:"-"`
}

// A PerfSymbol is one of the kernel's functions.
type PerfSymbol struct {
	Name    string  `json:"name"`
	Share   float64 `json:"share"`
	Kind    string  `json:"kind"` // "wrapper", "callback", "stub", "helper", "program", "thunk" or "unknown"
	Module  string  `json:"module,omitempty"`
	Hook    string  `json:"hook,omitempty"`
	Meaning string  `json:"meaning"`           // what it is, in a phrase
	Setting string  `json:"setting,omitempty"` // what would change its share
}

// ReadPerf explains what perf report or perf top printed. It knows the functions of every release,
// and the scenario adds those of its image or its definitions.
func ReadPerf(s Scenario, data []byte) (Perf, error) {
	if bytes.HasPrefix(data, []byte(perf.Magic)) {
		return Perf{}, errors.New("this is perf's recording; give what perf report --stdio prints of it")
	}
	text, err := input.Text(data)
	if err != nil {
		return Perf{}, err
	}
	profile, err := perf.Read(text)
	if err != nil {
		return Perf{}, err
	}
	k, err := boot(s)
	if err != nil {
		return Perf{}, err
	}
	index := perf.NewIndex(k.Catalog)
	if name, isCut := index.Cut(profile); isCut {
		const advice = "the report's symbols are cut short, as %s is; make it with --stdio, and without -w"
		return Perf{}, fmt.Errorf(advice, spell.Quote(name))
	}

	p := Perf{Event: profile.Event, Listed: cost.Round(profile.Listed), Symbols: []PerfSymbol{}}
	p.Modules, p.Helpers = map[string]float64{}, map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(profile.Kernel)) {
		symbol, ok := index.Find(name)
		if !ok {
			continue
		}
		p.add(symbol, profile.Kernel[name])
		described := k.describeSymbol(name, symbol)
		described.Share = cost.Round(profile.Kernel[name])
		p.Symbols = append(p.Symbols, described)
	}
	sort.SliceStable(p.Symbols, func(i, j int) bool { return p.Symbols[i].Share > p.Symbols[j].Share })
	p.Notes = append([]string{}, profile.Caveats()...)
	p.Tidy = profile.Tidy(index)
	return p, nil
}

func (p *Perf) add(symbol perf.Symbol, share float64) {
	plus := func(sum float64) float64 { return cost.Round(sum + share) }
	switch symbol.Kind {
	case perf.Wrapper:
		p.Wrappers = plus(p.Wrappers)
	case perf.Stub:
		p.Stubs = plus(p.Stubs)
		p.Modules[symbol.Module] = plus(p.Modules[symbol.Module])
	case perf.Callback:
		p.Modules[symbol.Module] = plus(p.Modules[symbol.Module])
	case perf.Helper:
		p.Helpers[symbol.Module] = plus(p.Helpers[symbol.Module])
	case perf.Program:
		p.Programs = plus(p.Programs)
	case perf.Thunk:
		p.Thunks = plus(p.Thunks)
	}
}

// ExplainSymbol says what a name from a profile or a stack trace is, such as security_file_open+0x2a.
// It reports false for one that has nothing to do with security modules, and for a scenario that does not boot.
func ExplainSymbol(s Scenario, name string) (PerfSymbol, bool) {
	k, err := boot(s)
	if err != nil {
		return PerfSymbol{}, false
	}
	name = perf.Function(strings.TrimSpace(name))
	symbol, ok := perf.NewIndex(k.Catalog).Find(name)
	return k.describeSymbol(name, symbol), ok
}

func (k *kernel) describeSymbol(name string, s perf.Symbol) PerfSymbol {
	described := PerfSymbol{Name: name, Kind: string(s.Kind), Module: s.Module, Hook: s.Hook, Meaning: s.Meaning}
	switch s.Kind {
	case perf.Wrapper:
		described.Setting = "fewer modules in lsm=; before 6.12, a kernel with static calls"
	case perf.Callback, perf.Stub, perf.Helper:
		described.Setting = k.settingOf(s.Module)
	case perf.Program:
		described.Setting = "detaching programs"
	case perf.Thunk:
		described.Setting = s.Off
	}
	return described
}

// settingOf says what stops a module.
func (k *kernel) settingOf(name string) string {
	releases := catalog.Names()
	newest := catalog.Named(releases[len(releases)-1])
	m := cmp.Or(k.Catalog.Module(name), newest.Module(name))
	switch {
	case m == nil || m.First:
		return "nothing: it always runs"
	case m.Last || m.Early:
		return "its policy, or CONFIG_" + m.Symbol + "=n"
	case m.EarlyIf != "":
		return "lsm= without " + name + ", if it does not start early"
	}
	return "lsm= without " + name
}
