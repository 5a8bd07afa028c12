package book

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/recorded"
	"github.com/lsmlab/lsmlab/internal/words"
)

// recordedNumbers counts the recorded boots, in all and as KERNEL-boots.
func recordedNumbers() map[string]string {
	set, counts := recorded.All(), map[string]int{}
	for _, k := range set.Kernels {
		counts["kernels"]++
		for _, b := range k.Boots {
			counts["boots"]++
			counts[k.Name+"-boots"]++
			counts["steps"] += len(b.Steps)
			counts["functions"] += b.Functions
			counts["dumps"] += min(b.Functions, 1)
			for _, callbacks := range b.Hooks {
				counts["callbacks"] += len(callbacks)
			}
		}
	}
	for _, k := range set.Images {
		counts["newer-boots"] += len(k.Boots)
	}
	numbers := map[string]string{}
	for name, n := range counts {
		numbers[name] = words.Whole(float64(n))
	}
	return numbers
}

// fitNumbers say how far the estimates are from one set of recorded timings.
func fitNumbers(set string) (map[string]string, error) {
	var misses []float64
	inside := 0 // the estimate's range
	for _, t := range recorded.All().TimingsOn(set) {
		r, err := engine.Evaluate(t.Scenario())
		if err != nil {
			return nil, err
		}
		estimate := r.Lane().Code.Cost
		misses = append(misses, math.Abs(estimate.Cycles/t.Cycles-1))
		if estimate.Low <= t.Cycles && t.Cycles <= estimate.High {
			inside++
		}
	}
	if len(misses) == 0 {
		return nil, fmt.Errorf("no timings are named %q", set)
	}
	slices.Sort(misses)
	return map[string]string{
		"timings": strconv.Itoa(len(misses)),
		"inside":  strconv.Itoa(inside),
		"median":  words.Percent(misses[len(misses)/2]),
		"worst":   words.Percent(misses[len(misses)-1]),
	}, nil
}
