package drawings

import (
	"math"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestColdCallAddsUpToItsReport(t *testing.T) {
	eachReport(t, 40, func(t *testing.T, hot *engine.Report) {
		if hot.List.Code == nil {
			return
		}
		s := hot.Scenario
		s.Caches = engine.Cold
		r := evaluate(t, s)
		sound(t, ColdCall(r))
		for _, lane := range []*engine.Lane{&r.List, &r.Static} {
			call, cost := newColdCall(lane), lane.Code.Cost
			near := func(what string, got, want float64) {
				if math.Abs(got-want) > 0.05 {
					t.Errorf("%s: %s is drawn as %.2f cycles, want %.2f", lane.Dispatch, what, got, want)
				}
			}
			near("a hot call", call.hot, cost.With(engine.Hot).Cycles)
			near("a cold call", call.cold, cost.Cycles)
			rows := call.causes[1:]
			for _, term := range cost.Terms {
				if term.Cold && term.Price.Cycles > 0 {
					near(term.Event, rows[0].cycles(), float64(term.Count)*term.Price.Cycles)
					rows = rows[1:]
				}
			}
		}
	})
}
