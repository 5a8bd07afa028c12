package engine

import (
	"github.com/lsmlab/lsmlab/engine/internal/cost/calibrate"
	"github.com/lsmlab/lsmlab/engine/internal/cost/custom"
)

// A Stopwatch runs machine code on a real CPU.
type Stopwatch interface {
	// Map returns page-aligned memory below 2 GiB that can be written and executed.
	Map(size int) (memory []byte, address uint64, err error)
	// Time returns the core cycles per repetition at each entry point, and the
	// clock rate. An entry takes its number of repetitions in %rdi.
	Time(entries []uint64) (cycles []float64, ghz float64, err error)
}

// A Calibration is a fitted profile, and how well it does on sequences that it was not fitted to.
type Calibration struct {
	Profile     *Profile `json:"profile"`
	Fitted      int      `json:"fitted"` // sequences
	Trials      []Trial  `json:"trials"`
	MedianError float64  `json:"median_error"` // as a fraction
	WorstError  float64  `json:"worst_error"`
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

// Calibrate times the engine's own emitted bytes and fits a profile to them.
// like is the built-in CPU whose vulnerabilities the host shares.
func Calibrate(watch Stopwatch, name, like string) (Calibration, error) {
	kernels, err := probeKernels(like)
	if err != nil {
		return Calibration{}, err
	}
	r, err := calibrate.Run(watch, kernels)
	if err != nil {
		return Calibration{}, err
	}

	profile := &Profile{Version: custom.Version, Name: name, Like: kernels.Static.Profile.Name, GHz: r.GHz, Prices: map[string]Price{}}
	for event, fitted := range r.Prices {
		profile.Prices[event.Name()] = price(fitted)
	}
	c := Calibration{Profile: profile, Fitted: r.Fitted, MedianError: r.MedianError, WorstError: r.WorstError}
	for _, p := range r.HeldOut {
		design := List
		if p.Static {
			design = Static
		}
		c.Trials = append(c.Trials, Trial{p.Hook, p.Callbacks, design, p.Mitigations.String(), p.Predicted, p.Measured})
	}
	_, err = profile.internal()
	return c, err
}

// probeKernels boots the kernels whose timings the built-in profiles were fitted to.
func probeKernels(cpu string) (calibrate.Kernels, error) {
	list, err := boot(Scenario{Preset: "debian-6.1", CPU: cpu})
	if err != nil {
		return calibrate.Kernels{}, err
	}
	static, err := boot(Scenario{Preset: "debian-6.12", CPU: cpu})
	if err != nil {
		return calibrate.Kernels{}, err
	}
	return calibrate.Kernels{List: list.meter(), Static: static.meter()}, nil
}
