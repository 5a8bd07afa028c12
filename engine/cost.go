package engine

import (
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
)

// The states of a CPU's caches and predictors. Real work lies between them.
const (
	Hot  = "hot"  // the hook has just been called many times
	Cold = "cold" // other work has run since it was last called
)

// An Estimate is core cycles for dispatch alone, with every callback empty.
type Estimate struct {
	Cycles float64 `json:"cycles"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Basis  string  `json:"basis"` // "measured", "published", "derived" or "assumed"
}

// A Cost is an estimate with its sum, in the scenario's state.
type Cost struct {
	Estimate
	Terms []Term `json:"terms"`

	hot, cold *Cost
}

// With returns the cost of the same call with the caches [Hot] or [Cold].
func (c Cost) With(caches string) Cost {
	chosen := c.hot
	if caches == Cold {
		chosen = c.cold
	}
	if chosen != nil {
		c.Estimate, c.Terms = chosen.Estimate, chosen.Terms
	}
	return c
}

// A Term is one kind of event in a trace.
type Term struct {
	Event string `json:"event"`
	Count int    `json:"count"`
	Price Price  `json:"price"`
	Cold  bool   `json:"cold,omitempty"` // only a cold call has it
}

// price gives a call its cost, and each of its steps their cold events.
func (k *kernel) price(c *Code, x *meter.Execution) {
	counts := x.ColdCounts()
	c.Cost = Cost{hot: k.sum(counts.Hot()), cold: k.sum(counts)}.With(k.scenario.Caches)
	for i := range c.Trace {
		for _, e := range x.Met(i).All() {
			c.Trace[i].Cold = append(c.Trace[i].Cold, k.term(e, 1))
		}
	}
}

func (k *kernel) sum(counts cost.Counts) *Cost {
	c := &Cost{Estimate: Estimate(k.profile.Estimate(counts).Rounded())}
	for e := range cost.Events {
		if counts[e] > 0 {
			c.Terms = append(c.Terms, k.term(e, counts[e]))
		}
	}
	return c
}

func (k *kernel) term(e cost.Event, count int) Term {
	return Term{e.String(), count, price(k.profile.Prices[e]), e.Cold()}
}

// Pair returns the cost of the report's hook in both designs. It is zero if the lanes have no code.
func (r *Report) Pair() Pair {
	if r.List.Code == nil || r.Static.Code == nil {
		return Pair{}
	}
	in := func(caches string) meter.Designs {
		list, static := r.List.Code.Cost.With(caches), r.Static.Code.Cost.With(caches)
		return meter.Designs{List: cost.Estimate(list.Estimate), Static: cost.Estimate(static.Estimate)}
	}
	return Pair{Name: r.Hook.Name, hot: in(Hot), cold: in(Cold)}.With(r.Scenario.Caches)
}
