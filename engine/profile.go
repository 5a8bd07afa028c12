package engine

import (
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/custom"
)

// A Profile is a CPU's prices, as lsmlab calibrate fits them and as files store them.
type Profile struct {
	Version int              `json:"version"`
	Name    string           `json:"name"`
	Like    string           `json:"like"` // the built-in CPU whose vulnerabilities, and missing prices, it shares
	GHz     float64          `json:"ghz"`
	Prices  map[string]Price `json:"prices"` // by event: "branch", "retpoline", …

	Machine     string             `json:"machine,omitempty"`     // the one that was timed, as in [Scenario]
	Nanoseconds map[string]float64 `json:"nanoseconds,omitempty"` // what each [Workload] took there
}

// A Price is what one event costs, in core cycles.
type Price struct {
	Estimate
	Source string `json:"source"`
}

func price(p cost.Price) Price {
	return Price{Estimate{p.Cycles, p.Low, p.High, p.Basis}, p.Source}
}

// ReadProfile reads a profile file. An error names the field at fault.
func ReadProfile(data []byte) (*Profile, error) {
	p, err := custom.Read(data)
	if err != nil {
		return nil, err
	}
	return publicProfile(p), nil
}

func publicProfile(p *custom.Profile) *Profile {
	prices := make(map[string]Price, len(p.Prices))
	for event, own := range p.Prices {
		prices[event] = price(own)
	}
	return &Profile{p.Version, p.Name, p.Like, p.GHz, prices, p.Machine, p.Nanoseconds}
}

func (p *Profile) custom() *custom.Profile {
	prices := make(map[string]cost.Price, len(p.Prices))
	for event, own := range p.Prices {
		prices[event] = cost.Price{
			Cycles: own.Cycles, Low: own.Low, High: own.High, Basis: own.Basis, Source: own.Source,
		}
	}
	return &custom.Profile{
		Version: p.Version, Name: p.Name, Like: p.Like, GHz: p.GHz, Prices: prices,
		Machine: p.Machine, Nanoseconds: p.Nanoseconds,
	}
}

// internal checks a profile and lays it over the CPU that it is like.
func (p *Profile) internal() (*cost.Profile, error) { return p.custom().Resolve() }
