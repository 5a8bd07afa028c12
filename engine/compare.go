package engine

import (
	"cmp"
	"math"
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Pair is the cost of one thing in both designs.
type Pair struct {
	Name   string   `json:"name"`
	Detail string   `json:"detail,omitempty"`
	List   Estimate `json:"list"`
	Static Estimate `json:"static"`

	hot, cold meter.Designs
}

// With returns the cost of the same thing with the caches [Hot] or [Cold].
func (p Pair) With(caches string) Pair {
	chosen := p.hot
	if caches == Cold {
		chosen = p.cold
	}
	p.List, p.Static = Estimate(chosen.List), Estimate(chosen.Static)
	return p
}

// Tie reports whether the designs differ by less than the model can tell:
// a fifth of the larger cost, or three cycles.
func (p Pair) Tie() bool {
	return math.Abs(p.List.Cycles-p.Static.Cycles) < max(3, max(p.List.Cycles, p.Static.Cycles)/5)
}

func newPair(name string, p meter.Pair) Pair {
	return Pair{Name: name, List: Estimate(p.List), Static: Estimate(p.Static), hot: p.Hot, cold: p.Cold}
}

// add accumulates n times q. n may be negative.
func (p *Pair) add(n int, q Pair) {
	p.List = Estimate(cost.Estimate(p.List).Plus(n, cost.Estimate(q.List)))
	p.Static = Estimate(cost.Estimate(p.Static).Plus(n, cost.Estimate(q.Static)))
	p.hot = p.hot.Plus(n, q.hot)
	p.cold = p.cold.Plus(n, q.cold)
}

// pair prices a hook in both designs, after vary, if that is not nil, has changed its callbacks.
func (k *kernel) pair(hook string, vary meter.Variation) (Pair, error) {
	p, err := k.meter().Pair(hook, vary)
	return newPair(hook, p), err
}

// idleBPF prices what bpf's stub adds to a hook while no program is attached.
func (k *kernel) idleBPF(hook string) (Pair, error) {
	p, err := k.meter().IdleBPF(hook)
	return newPair(hook, p), err
}

// A Comparison is the chosen hook under other circumstances.
type Comparison struct {
	CPUs    []Pair `json:"cpus"`     // on each CPU, with the mitigations it gets
	IdleBPF []Pair `json:"idle_bpf"` // on each CPU, what bpf's empty stub adds
	Modules []Pair `json:"modules"`  // by number of callbacks, from 0
}

// Compare prices a scenario's hook on every CPU, and with every number of modules.
func Compare(s Scenario) (Comparison, error) {
	k, err := bootPriced(s)
	if err != nil {
		return Comparison{}, err
	}
	var c Comparison
	for n := range kconfig.Modules { // integrity apart, each is one slot
		p, err := k.pair(k.scenario.Hook, meter.Modules(n))
		if err != nil {
			return Comparison{}, err
		}
		p.Name = strconv.Itoa(n)
		c.Modules = append(c.Modules, p)
	}
	profiles := cost.Profiles
	if s.Profile != nil || s.Machine != "" {
		own := *k.profile
		own.Title = "Yours: " + own.Title
		profiles = append([]*cost.Profile{&own}, profiles...)
	}
	for _, profile := range profiles {
		m := k.meter()
		m.Profile = profile
		m.Mitigations = mitigation.Select(profile.CPU, k.Config, k.Release, k.line)
		call, callErr := m.Pair(k.scenario.Hook, nil)
		idle, idleErr := m.IdleBPF(k.scenario.Hook)
		err := cmp.Or(callErr, idleErr)
		if err != nil {
			return Comparison{}, err
		}
		row := func(priced meter.Pair) Pair {
			p := newPair(profile.Title, priced)
			p.Detail = m.Mitigations.String()
			return p
		}
		c.CPUs = append(c.CPUs, row(call))
		c.IdleBPF = append(c.IdleBPF, row(idle))
	}
	return c, nil
}

// A HookCost is one row of the all-hooks table.
type HookCost struct {
	Pair
	Modules []string `json:"modules"` // one per callback, in call order
	OwnLoop bool     `json:"own_loop"`
}

// Hooks prices every hook that is built, in order of name.
func Hooks(s Scenario) ([]HookCost, error) {
	k, err := bootPriced(s)
	if err != nil {
		return nil, err
	}
	all := []HookCost{}
	for _, h := range k.list.Hooks {
		if !h.Built {
			continue
		}
		row := HookCost{Modules: []string{}, OwnLoop: h.OwnLoop}
		row.Pair, err = k.pair(h.Name, nil)
		if err != nil {
			return nil, err
		}
		for _, c := range h.Callbacks {
			if c.On {
				row.Modules = append(row.Modules, c.LSM)
			}
		}
		all = append(all, row)
	}
	return all, nil
}
