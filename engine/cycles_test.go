package engine_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/internal/recorded"
)

// A timed is one recorded timing, as the events of the model's code and of the real code that was timed.
type timed struct {
	hook, caches string
	model, real  cost.Sample
}

func timings(t *testing.T, cpu string) (all []timed) {
	// Package kernelimage's tests write this file from Debian's images: one line for each timing.
	data, err := os.ReadFile("testdata/real-events-" + cpu + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(data), "\n")
	for i, timing := range recorded.All().TimingsOn(cpu) {
		model, err := engine.CountEvents(timing.Scenario())
		if err != nil {
			t.Fatal(err)
		}
		var byName map[string]int
		err = json.Unmarshal([]byte(lines[i]), &byName)
		if err != nil {
			t.Fatal(err)
		}
		var real cost.Counts
		for e := range cost.Events {
			real[e] = byName[e.String()]
		}
		all = append(all, timed{
			hook:   timing.Hook,
			caches: timing.Caches,
			model:  cost.Sample{Counts: model, Cycles: timing.Cycles},
			real:   cost.Sample{Counts: real, Cycles: timing.Cycles},
		})
	}
	return all
}

// fitWithout fits prices to the timings of every hook but one.
func fitWithout(all []timed, hook string) [cost.Events]float64 {
	var hot, cold []cost.Sample
	for _, timing := range all {
		switch {
		case timing.hook == hook:
		case timing.caches == engine.Cold:
			cold = append(cold, timing.model, timing.real)
		default:
			hot = append(hot, timing.model, timing.real)
		}
	}
	return cost.Fit(hot, cold)
}

// allTimings returns a CPU's timings in every state that was recorded.
func allTimings(t *testing.T, cpu string) []timed {
	if cpu == "zen5" {
		return append(timings(t, cpu), timings(t, "zen5-cold")...)
	}
	return timings(t, cpu)
}

// Each price that the recorded timings bear on is their fit, and nothing else.
func TestProfilesAreTheFit(t *testing.T) {
	for _, cpu := range []string{"zen2", "zen5"} {
		all := allTimings(t, cpu)
		profile, _ := cost.Named(cpu)
		for e, want := range fitWithout(all, "") {
			seen := slices.ContainsFunc(all, func(timing timed) bool { return timing.model.Counts[e] > 0 })
			got := profile.Prices[e].Cycles
			if seen && math.Abs(got-want) > 0.006 {
				t.Errorf("%s, %s: the profile has %v, the fit %.2f", cpu, cost.Event(e).Name(), got, want)
			}
		}
	}
}

// An accuracy is the median and the worst error, in percent, to one decimal.
type accuracy struct{ median, worst float64 }

func accuracyOf(misses []float64) accuracy {
	slices.Sort(misses)
	percent := func(miss float64) float64 { return math.Round(miss*1000) / 10 }
	return accuracy{percent(misses[len(misses)/2]), percent(misses[len(misses)-1])}
}

// These are the figures in docs/cost.md.
func TestPublishedAccuracy(t *testing.T) {
	for _, c := range []struct {
		cpu, caches   string
		real, heldOut bool
		published     accuracy
	}{
		{"zen2", engine.Hot, false, false, accuracy{2.5, 13.6}},
		{"zen2", engine.Hot, true, false, accuracy{1.4, 19.8}},
		{"zen2", engine.Hot, false, true, accuracy{2.3, 20.7}},
		{"zen2", engine.Hot, true, true, accuracy{2.0, 24.4}},
		{"zen5", engine.Hot, false, false, accuracy{2.5, 9.7}},
		{"zen5", engine.Hot, true, false, accuracy{1.7, 15.4}},
		{"zen5", engine.Hot, false, true, accuracy{2.8, 15.1}},
		{"zen5", engine.Hot, true, true, accuracy{2.5, 20.5}},
		{"zen5", engine.Cold, false, true, accuracy{4.6, 15.5}},
		{"zen5", engine.Cold, true, true, accuracy{3.0, 13.7}},
	} {
		all := allTimings(t, c.cpu)
		profile, _ := cost.Named(c.cpu)
		prices := map[string][cost.Events]float64{} // by hook
		var misses []float64
		for _, timing := range all {
			if timing.caches != c.caches {
				continue
			}
			own, known := prices[timing.hook]
			if !known && c.heldOut {
				own = fitWithout(all, timing.hook)
			} else if !known {
				own = profile.Cycles()
			}
			prices[timing.hook] = own

			sample := timing.model
			if c.real {
				sample = timing.real
			}
			misses = append(misses, math.Abs(sample.Counts.Price(&own)/sample.Cycles-1))
		}
		got := accuracyOf(misses)
		if got != c.published {
			t.Errorf("%+v: the accuracy is %+v", c, got)
		}
	}
}

func TestTimingsLieInTheirRanges(t *testing.T) {
	for _, cpu := range []string{"zen2", "zen5", "zen5-cold"} {
		for _, timing := range recorded.All().TimingsOn(cpu) {
			r := evaluate(t, timing.Scenario())
			equal(t, "callbacks", len(r.Lane().Call.Ran), timing.Callbacks)
			c := r.Lane().Code.Cost
			if timing.Cycles < c.Low || timing.Cycles > c.High || c.High > 2*c.Low {
				t.Errorf("%+v: the range %v to %v misses it, or is too wide", timing, c.Low, c.High)
			}
		}
	}
}

// Calibration stands in for timing a real kernel, so its code must take the branches that Debian's does.
func TestCalibrationTakesRealKernelsBranches(t *testing.T) {
	all := timings(t, "zen2")
	for i, timing := range recorded.All().TimingsOn("zen2") {
		got, err := engine.CountEventsInGCCLayout(timing.Scenario())
		if err != nil {
			t.Fatal(err)
		}
		want := all[i].real.Counts
		for _, counts := range []*cost.Counts{&got, &want} {
			counts[cost.Instruction], counts[cost.Nop] = 0, 0
		}
		if got != want {
			t.Errorf("%+v: the events are %v, and the real bytes' are %v", timing, got, want)
		}
	}
}
