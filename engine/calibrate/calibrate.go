// Package calibrate fits a CPU's prices to timings of the generator's own code.
// It is exported only for lsmlab calibrate, and is not an API.
package calibrate

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/custom"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
	"github.com/lsmlab/lsmlab/internal/stopwatch"
)

// A Stopwatch runs machine code on a real CPU, as [stopwatch.Stopwatch] does.
type Stopwatch interface {
	Map(size int) (memory []byte, address uint64, err error)
	Time(functions []uint64) (stopwatch.Timings, error)
}

// A Result is a fitted profile, and how well it does on sequences that it was not fitted to.
type Result struct {
	Profile  *engine.Profile `json:"profile"`
	Fitted   int             `json:"fitted"` // sequences
	Accuracy                 // of hot calls
	Cold     Accuracy        `json:"cold"`
}

// An Accuracy is the trials in one state of the caches, and their errors as fractions.
type Accuracy struct {
	Trials      []Trial `json:"trials"`
	MedianError float64 `json:"median_error"`
	WorstError  float64 `json:"worst_error"`

	spread float64 // the error that covers nine trials in ten
}

// A Trial is one sequence held out of the fit.
type Trial struct {
	Hook        string  `json:"hook"`
	Callbacks   int     `json:"callbacks"`
	Dispatch    string  `json:"dispatch"`
	Mitigations string  `json:"mitigations"`
	Predicted   float64 `json:"predicted"`
	Measured    float64 `json:"measured"`
}

// Host returns a profile without prices for the machine that a text describes, as [engine.ReadMachine] reads it.
func Host(text string) (engine.Profile, error) {
	s, err := engine.ReadMachine([]byte(text))
	if err != nil {
		return engine.Profile{}, err
	}
	m, err := machine.Parse(s.Machine)
	if err != nil {
		return engine.Profile{}, machine.ErrNotX86
	}
	var facts machine.Facts
	for line := range strings.Lines(text) {
		facts.Add(line)
	}
	return engine.Profile{Name: cmp.Or(facts.Name(), "this CPU"), Like: m.Core, Machine: s.Machine}, nil
}

// Run times every probe, hot and cold, and returns host with the prices and the clock rate that fit.
func Run(watch Stopwatch, host engine.Profile) (Result, error) {
	like, err := cost.Named(host.Like)
	if err != nil {
		return Result{}, err
	}
	memory, address, err := watch.Map(memorySize)
	if err != nil {
		return Result{}, err
	}
	probes, err := loadProbes(memory, address)
	if err != nil {
		return Result{}, err
	}
	var functions []uint64
	for _, p := range probes {
		functions = append(functions, p.function)
	}
	timings, err := watch.Time(functions)
	if err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(slices.Concat(timings.Hot, timings.Cold), unusable) {
		return Result{}, errors.New("the clock gave no usable timings; try more --seconds, or a quieter machine")
	}

	hot := state{probes, timings.Hot, cost.Counts.Hot}
	cold := state{probes, timings.Cold, func(n cost.Counts) cost.Counts { return n }}
	prices := cost.Fit(hot.samples(), cold.samples())
	r := Result{Profile: &host, Accuracy: hot.try(prices), Cold: cold.try(prices)}
	r.Fitted = len(probes) - len(r.Trials)

	host.Version, host.Like, host.GHz = custom.Version, like.Name, cost.Round(timings.GHz)
	host.Prices = map[string]engine.Price{}
	for e := range cost.Events {
		isTimed := slices.ContainsFunc(probes, func(p probe) bool { return p.model[e] > 0 })
		if isTimed {
			host.Prices[e.Name()] = r.price(e, prices[e])
		}
	}
	return r, nil
}

// unusable is true of NaN too.
func unusable(cycles float64) bool { return !(0 < cycles && cycles < cost.MaxPrice) }

func (r Result) price(e cost.Event, cycles float64) engine.Price {
	spread := r.spread
	if e.Cold() {
		spread = 2 * r.Cold.spread // these events make up about half of a cold call, and most of its error
	}
	p := cost.Around(cycles, min(max(spread, 0.1), 0.9), "fitted by lsmlab calibrate")
	estimate := engine.Estimate{Cycles: p.Cycles, Low: p.Low, High: p.High, Basis: p.Basis}
	return engine.Price{Estimate: estimate, Source: p.Source}
}

// A state is the probes, as timed in one state of the caches.
type state struct {
	probes []probe
	cycles []float64
	events func(cold cost.Counts) cost.Counts
}

func (s state) samples() (samples []cost.Sample) {
	for i, p := range s.probes {
		if !p.heldOut {
			samples = append(samples,
				cost.Sample{Counts: s.events(p.model), Cycles: s.cycles[i]},
				cost.Sample{Counts: s.events(p.timed), Cycles: s.cycles[i]})
		}
	}
	return samples
}

func (s state) try(prices [cost.Events]float64) Accuracy {
	var trials []Trial
	var misses []float64
	for i, p := range s.probes {
		if !p.heldOut {
			continue
		}
		design := engine.List
		if p.static {
			design = engine.Static
		}
		events := s.events(p.model)
		predicted, measured := cost.Round(events.Price(&prices)), cost.Round(s.cycles[i])
		trials = append(trials, Trial{p.hook, p.callbacks, design, p.mitigations.String(), predicted, measured})
		misses = append(misses, math.Abs(predicted/measured-1))
	}
	slices.Sort(misses)
	return Accuracy{trials, misses[len(misses)/2], misses[len(misses)-1], misses[len(misses)*9/10]}
}
