package engine

import "github.com/lsmlab/lsmlab/engine/internal/cost"

// CountEvents lets external tests see the events behind a cost.
func CountEvents(s Scenario) (cost.Counts, error) { return countEvents(s, false) }

// CountEventsInGCCLayout is CountEvents for the code that calibration times.
func CountEventsInGCCLayout(s Scenario) (cost.Counts, error) { return countEvents(s, true) }

func countEvents(s Scenario, asGCC bool) (cost.Counts, error) {
	k, err := boot(s)
	if err != nil {
		return cost.Counts{}, err
	}
	k.options.GCC = asGCC
	h, err := k.table().Hook(s.Hook)
	if err != nil {
		return cost.Counts{}, err
	}
	return k.meter().Count(k.table(), h)
}
