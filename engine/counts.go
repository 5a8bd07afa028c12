package engine

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/counts"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// CountCommand counts the calls of each hook on a machine for ten seconds, for [PriceCounts].
const CountCommand = counts.Command

// ErrPerf is the error for counts that are really a profile, which [ReadPerf] reads.
var ErrPerf = counts.ErrPerf

// A CountsCost is what dispatch cost a measured workload. Its Pair is the total.
//
// A system call that was traced on several things, as read was on a file, a pipe and a socket,
// is priced at their mean. Its range runs from the cheapest one's low to the dearest one's high.
type CountsCost struct {
	Pair
	IdleBPF   Pair  `json:"idle_bpf"`   // what bpf's empty stubs add, or would add
	HasCycles bool  `json:"has_cycles"` // false but for x86-64, and then every Pair is zero
	Calls     Calls `json:"calls"`      // in the scenario's design

	OfHooks bool      `json:"of_hooks"` // security_ functions were counted, and not system calls
	Priced  []Counted `json:"priced"`   // what was counted, dearest first
	Hooks   []Counted `json:"hooks"`    // the hooks that it may fire, dearest first

	Unpriced      []string `json:"unpriced"` // names whose hooks are not known, commonest first
	UnpricedCalls float64  `json:"unpriced_calls"`
	Notes         []string `json:"notes"`

	// Tidy is the names and counts alone. It is fit to share, as prompts and the names of threads are gone.
	Tidy string `json:"-"`
}

// A Counted is a system call or a hook. Its Pair is the cost of all its calls.
type Counted struct {
	Pair
	Calls  float64 `json:"calls,omitzero"`  // if they were counted
	Traced Amount  `json:"traced,omitzero"` // otherwise, what the traces of system calls suggest
	As     string  `json:"as,omitempty"`    // the traced call whose hooks were taken, if it has another name
}

// Calls is how many calls dispatch makes. Unlike cycles, they are known for every architecture.
type Calls struct {
	Hooks     Amount `json:"hooks"`
	Callbacks Amount `json:"callbacks"`
	Indirect  Amount `json:"indirect"` // the callbacks that are reached through a pointer
}

// An Amount is a number that may depend on what system calls were made on.
type Amount struct {
	Mean  float64 `json:"mean"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

func readCounts(data []byte) (counts.Summary, error) {
	text, err := input.Text(data)
	if err != nil {
		return counts.Summary{}, err
	}
	return counts.Read(text)
}

// PriceCounts prices what strace -c, perf trace -s or [CountCommand] printed, however it was saved.
// Only dispatch is priced, and not what policies and BPF programs then do.
func PriceCounts(s Scenario, data []byte) (CountsCost, error) {
	summary, err := readCounts(data)
	if err != nil {
		return CountsCost{}, err
	}
	k, err := boot(s)
	if err != nil {
		return CountsCost{}, err
	}
	uses := summary.Uses(k.Catalog)
	sort.SliceStable(uses, func(i, j int) bool { return uses[i].Times > uses[j].Times })
	hooks := slices.DeleteFunc(uses.Hooks(), func(hook string) bool { return !k.meter().Built(hook) })
	prices, idle, err := k.priceEach(hooks)
	if err != nil {
		return CountsCost{}, err
	}

	c := CountsCost{
		Pair:      k.total("", uses, prices),
		IdleBPF:   k.total("", uses, idle),
		HasCycles: k.noCode == nil,
		Calls:     k.calls(uses),
		OfHooks:   summary.OfHooks,
		Priced:    []Counted{},
		Hooks:     []Counted{},
		Unpriced:  []string{},
		Notes:     slices.DeleteFunc([]string{string(summary.Gap), k.unpriced()}, isEmpty),
		Tidy:      summary.String(),
	}
	for _, use := range uses {
		if len(use.Ways) == 0 {
			c.Unpriced = append(c.Unpriced, use.Name)
			c.UnpricedCalls += float64(use.Times)
			continue
		}
		total := k.total(use.Name, counts.Uses{use}, prices)
		c.Priced = append(c.Priced, Counted{Pair: total, Calls: float64(use.Times), As: use.As})
	}
	for _, hook := range hooks {
		row := Counted{Pair: k.total(hook, uses, map[string]Pair{hook: prices[hook]})}
		row.Traced = amount(uses, map[string]int{hook: 1})
		if summary.OfHooks {
			row.Calls, row.Traced = row.Traced.Mean, Amount{}
		}
		c.Hooks = append(c.Hooks, row)
	}
	dearestFirst(c.Priced, k.scenario.Dispatch)
	dearestFirst(c.Hooks, k.scenario.Dispatch)
	return c, nil
}

func isEmpty(text string) bool { return text == "" }

// priceEach prices one call of each hook, and what an idle bpf adds to it. A kernel without code has no prices.
func (k *kernel) priceEach(hooks []string) (prices, idle map[string]Pair, err error) {
	if k.noCode != nil {
		return nil, nil, nil
	}
	prices, idle = map[string]Pair{}, map[string]Pair{}
	for _, hook := range hooks {
		prices[hook], err = k.pair(hook, nil)
		if err != nil {
			return nil, nil, err
		}
		idle[hook], err = k.idleBPF(hook)
		if err != nil {
			return nil, nil, err
		}
	}
	return prices, idle, nil
}

// total prices a workload, in both designs and both states. A hook that has no price costs nothing.
func (k *kernel) total(name string, uses counts.Uses, prices map[string]Pair) Pair {
	sum := func(caches, design string) cost.Estimate {
		return uses.Total(func(hook string) cost.Estimate {
			return cost.Estimate(prices[hook].With(caches).In(design))
		})
	}
	hot := meter.Designs{List: sum(Hot, List), Static: sum(Hot, Static)}
	cold := meter.Designs{List: sum(Cold, List), Static: sum(Cold, Static)}
	return Pair{Name: name, hot: hot, cold: cold}.With(k.scenario.Caches)
}

// calls counts what dispatch does for a workload, in the scenario's design.
func (k *kernel) calls(uses counts.Uses) Calls {
	t := k.table()
	// arm64 does not patch its static calls: each goes through a pointer.
	isPatched := t.Static && k.Config.On("HAVE_STATIC_CALL") && k.Config.Architecture() != "arm64"
	hooks, callbacks, indirect := map[string]int{}, map[string]int{}, map[string]int{}
	for _, name := range uses.Hooks() {
		i, _ := k.Catalog.Index(name)
		h := &t.Hooks[i]
		if !h.Built {
			continue
		}
		hooks[name] = 1
		callbacks[name] = len(dispatch.Call(h, k.scenario.Return).Ran)
		if !isPatched || h.OwnLoop {
			indirect[name] = callbacks[name]
		}
	}
	return Calls{amount(uses, hooks), amount(uses, callbacks), amount(uses, indirect)}
}

// amount sums something over a workload, given how many of it one call of each hook has.
func amount(uses counts.Uses, each map[string]int) Amount {
	sum := uses.Total(func(hook string) cost.Estimate {
		n := float64(each[hook])
		return cost.Estimate{Cycles: n, Low: n, High: n}
	})
	return Amount{Mean: sum.Cycles, Least: sum.Low, Most: sum.High}
}

func dearestFirst(all []Counted, design string) {
	slices.SortStableFunc(all, func(a, b Counted) int {
		return cmp.Or(
			cmp.Compare(b.In(design).Cycles, a.In(design).Cycles),
			cmp.Compare(b.Calls+b.Traced.Mean, a.Calls+a.Traced.Mean),
			strings.Compare(a.Name, b.Name),
		)
	})
}

// In returns the cost in one design, [List] or [Static].
func (p Pair) In(design string) Estimate {
	if design == Static {
		return p.Static
	}
	return p.List
}
