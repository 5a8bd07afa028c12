// Package custom reads and checks a user's own CPU profile, as calibration writes it.
package custom

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/workload"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
)

// Version is the format of profile files. Format 1 lacks the machine, the times and the cold events.
const Version = 2

// A Profile is some prices, by event's name, and the built-in CPU that gives the rest.
type Profile struct {
	Version int
	Name    string
	Like    string
	GHz     float64
	Prices  map[string]cost.Price

	Machine     string             // as package machine writes it
	Nanoseconds map[string]float64 // by operation
}

// longestOperation is a second, in nanoseconds.
const longestOperation = 1e9

// numberFields are the names of a price's three numbers.
var numberFields = [...]string{"cycles", "low", "high"}

func badField(field, problem string) error {
	return fmt.Errorf("the profile's field %s %s", spell.Quote(strings.TrimSuffix(field, ".")), problem)
}

// Resolve checks the profile and lays it over the CPU that it is like.
func (p *Profile) Resolve() (*cost.Profile, error) {
	like, err := cost.Named(p.Like)
	switch {
	case p.Version < 1 || p.Version > Version:
		return nil, badField("version", fmt.Sprintf("is %d, and this lsmlab reads 1 to %d", p.Version, Version))
	case err != nil:
		return nil, badField("like", "names an "+err.Error())
	case p.Name == "" || len(p.Name) > 100:
		return nil, badField("name", "must have from 1 to 100 bytes")
	case !(0.1 <= p.GHz && p.GHz <= 100):
		return nil, badField("ghz", "must be from 0.1 to 100")
	case len(p.Prices) == 0:
		return nil, badField("prices", "is missing or empty")
	}

	err = p.checkHost()
	if err != nil {
		return nil, err
	}

	profile := *like
	profile.StandsIn = false
	profile.Title = p.Name
	profile.GHz = p.GHz
	profile.Calibrated = true
	var events []string
	for e := range cost.Events {
		events = append(events, e.Name())
	}
	for _, name := range slices.Sorted(maps.Keys(p.Prices)) {
		event := slices.Index(events, name)
		if event < 0 {
			return nil, badField("prices", "has an "+spell.Unknown("event", name, events).Error())
		}
		err := checkPrice("prices."+name+".", p.Prices[name])
		if err != nil {
			return nil, err
		}
		profile.Prices[event] = p.Prices[name]
	}
	return &profile, nil
}

// checkHost checks what the profile says of the machine that was timed.
func (p *Profile) checkHost() error {
	for _, name := range slices.Sorted(maps.Keys(p.Nanoseconds)) {
		if !slices.Contains(workload.Names(), name) {
			return badField("nanoseconds", "has an "+spell.Unknown("operation", name, workload.Names()).Error())
		}
		n := p.Nanoseconds[name]
		if !(1 <= n && n <= longestOperation) {
			return badField("nanoseconds."+name, fmt.Sprintf("is %v, and must be from 1 to %.0f", n, longestOperation))
		}
	}
	if p.Machine == "" {
		return nil
	}
	_, err := machine.Parse(p.Machine)
	if err != nil {
		return badField("machine", "is wrong: "+err.Error())
	}
	return nil
}

func checkPrice(path string, p cost.Price) error {
	for i, n := range [...]float64{p.Cycles, p.Low, p.High} {
		if !(0 <= n && n <= cost.MaxPrice) { // NaN fails too
			return badField(path+numberFields[i], fmt.Sprintf("is %v, and must be from 0 to %.0f", n, cost.MaxPrice))
		}
	}
	switch {
	case p.Low > p.Cycles:
		return badField(path+"low", "is above its cycles")
	case p.High < p.Cycles:
		return badField(path+"high", "is below its cycles")
	case !slices.Contains(cost.Bases, p.Basis):
		return badField(path+"basis", "must be measured, published, derived or assumed")
	}
	return nil
}
