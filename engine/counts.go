package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/counts"
	"github.com/lsmlab/lsmlab/engine/internal/input"
)

// A CountsCost is what dispatch cost a measured workload. Its Pair is the total.
//
// A system call that was traced on several things, as read was on a file, a pipe and a socket,
// is priced at their mean. Its range runs from the cheapest one's low to the dearest one's high.
type CountsCost struct {
	Pair
	OfHooks bool      `json:"of_hooks"` // security_ functions were counted, and not system calls
	Priced  []Counted `json:"priced"`   // what was counted, dearest first
	Hooks   []Counted `json:"hooks"`    // the hooks that it fires, dearest first

	Unpriced      []string `json:"unpriced"` // names whose hooks are not known, commonest first
	UnpricedCalls float64  `json:"unpriced_calls"`
	Notes         []string `json:"notes"`
}

// A Counted is a system call or a hook. Its Pair is the cost of all its calls.
type Counted struct {
	Pair
	Calls float64 `json:"calls"`        // a hook's is a mean where it depends on what a call was made on
	As    string  `json:"as,omitempty"` // the traced call whose hooks were taken, if it has another name
}

// CountCommand returns a shell command that counts the calls of each hook on a machine for ten seconds.
func CountCommand() string { return counts.Command }

// TidyCounts keeps only the names and numbers of what a tool counted, in a form that [PriceCounts] reads.
// That is fit to share, as prompts and the names of threads are gone.
func TidyCounts(data []byte) (string, error) {
	summary, err := readCounts(data)
	if err != nil {
		return "", err
	}
	return summary.String(), nil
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
	k, err := bootPriced(s)
	if err != nil {
		return CountsCost{}, err
	}
	t := tally{k: k, prices: map[string]Pair{}, calls: map[string]float64{}}
	c := CountsCost{OfHooks: summary.OfHooks, Priced: []Counted{}, Unpriced: []string{}, Notes: []string{}}
	if summary.Gap != "" {
		c.Notes = append(c.Notes, string(summary.Gap))
	}
	if k.unpriced() != "" {
		c.Notes = append(c.Notes, k.unpriced())
	}
	uses := summary.Uses(k.Catalog)
	slices.SortStableFunc(uses, func(a, b counts.Use) int { return cmp.Compare(b.Times, a.Times) })
	for _, use := range uses {
		if len(use.Ways) == 0 {
			c.Unpriced = append(c.Unpriced, use.Name)
			c.UnpricedCalls += float64(use.Times)
			continue
		}
		priced, err := t.price(use)
		if err != nil {
			return CountsCost{}, err
		}
		c.Priced = append(c.Priced, priced)
		c.add(1, priced.Pair)
	}
	c.Hooks = t.hooks()
	dearestFirst(c.Priced, k.scenario.Dispatch)
	dearestFirst(c.Hooks, k.scenario.Dispatch)
	return c, nil
}

// A tally prices each hook once, and counts its calls.
type tally struct {
	k      *kernel
	prices map[string]Pair
	calls  map[string]float64
}

func (t tally) price(use counts.Use) (Counted, error) {
	times := float64(use.Times)
	var lists, statics []Estimate
	for _, hooks := range use.Ways {
		var once Pair
		for _, hook := range hooks {
			if !t.k.meter().Built(hook) {
				continue // not built, so not called
			}
			price, known := t.prices[hook]
			if !known {
				var err error
				price, err = t.k.pair(hook, nil)
				if err != nil {
					return Counted{}, err
				}
				t.prices[hook] = price
			}
			once.add(1, price)
			t.calls[hook] += times / float64(len(use.Ways))
		}
		lists, statics = append(lists, once.List), append(statics, once.Static)
	}
	total := Pair{Name: use.Name, List: scaled(spanning(lists), times), Static: scaled(spanning(statics), times)}
	return Counted{total, times, use.As}, nil
}

func (t tally) hooks() []Counted {
	all := []Counted{}
	for _, hook := range slices.Sorted(maps.Keys(t.calls)) {
		calls, price := t.calls[hook], t.prices[hook]
		total := Pair{Name: hook, List: scaled(price.List, calls), Static: scaled(price.Static, calls)}
		all = append(all, Counted{Pair: total, Calls: cost.Round(calls)})
	}
	return all
}

// spanning returns the mean of some estimates, with a range that holds them all.
func spanning(ways []Estimate) Estimate {
	span := Estimate{Low: ways[0].Low}
	for _, e := range ways {
		span.Cycles += e.Cycles / float64(len(ways))
		span.Basis = cost.Weaker(span.Basis, e.Basis)
		span.Low, span.High = min(span.Low, e.Low), max(span.High, e.High)
	}
	return span
}

func scaled(e Estimate, n float64) Estimate {
	return Estimate{cost.Round(e.Cycles * n), cost.Round(e.Low * n), cost.Round(e.High * n), e.Basis}
}

func dearestFirst(all []Counted, dispatch string) {
	slices.SortFunc(all, func(a, b Counted) int {
		return cmp.Or(cmp.Compare(b.In(dispatch).Cycles, a.In(dispatch).Cycles), strings.Compare(a.Name, b.Name))
	})
}

// In returns the cost in one design, [List] or [Static].
func (p Pair) In(dispatch string) Estimate {
	if dispatch == Static {
		return p.Static
	}
	return p.List
}
