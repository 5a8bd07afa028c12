package cost

import (
	"math"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Basis is the kind of evidence behind a price.
type Basis = string

const (
	Measured  Basis = "measured" // fitted to timings of this CPU
	Published Basis = "published"
	Derived   Basis = "derived"
	Assumed   Basis = "assumed"
)

// Bases lists them, strongest first.
var Bases = []Basis{Measured, Published, Derived, Assumed}

// MaxPrice is far above any real event, and keeps sums finite.
const MaxPrice = 1e6

// A Price is what one event costs, in core cycles.
type Price struct {
	Cycles, Low, High float64
	Basis             Basis
	Source            string
}

// A Profile is one CPU: what it is vulnerable to, and its prices.
type Profile struct {
	Name, Title string
	GHz         float64 // only to turn cycles into time
	CPU         mitigation.CPU
	Prices      [Events]Price

	Calibrated bool // the prices are a user's own
	StandsIn   bool // the real core is unknown, and this is the nearest
}

// An Estimate is a sum of prices, with the sums of their bounds.
type Estimate struct {
	Cycles, Low, High float64
	Basis             Basis // "" if nothing was priced
}

// Weaker returns the basis with less evidence behind it.
func Weaker(a, b Basis) Basis {
	if slices.Index(Bases, b) > slices.Index(Bases, a) {
		return b
	}
	return a
}

// Round keeps two decimals, which is more than any price can bear.
func Round(cycles float64) float64 { return math.Round(cycles*100) / 100 }

// Rounded returns the estimate as it is reported.
func (e Estimate) Rounded() Estimate {
	return Estimate{Round(e.Cycles), Round(e.Low), Round(e.High), e.Basis}
}

// Plus returns e with n times other added, rounded. n may be negative.
func (e Estimate) Plus(n int, other Estimate) Estimate {
	// The conversion forbids a fused multiply-add, so that every platform gets the same bits.
	plus := func(a, b float64) float64 { return Round(a + float64(float64(n)*b)) }
	basis := Weaker(e.Basis, other.Basis)
	return Estimate{plus(e.Cycles, other.Cycles), plus(e.Low, other.Low), plus(e.High, other.High), basis}
}

// Estimate prices a trace's events.
func (p *Profile) Estimate(n Counts) Estimate {
	var low, high [Events]float64
	for e, price := range &p.Prices {
		low[e], high[e] = price.Low, price.High
	}
	cycles := p.Cycles()
	total := n.Price(&cycles)
	return Estimate{total, n.Price(&low), n.Price(&high), p.basis(n, total)}
}

// basis returns the strongest basis that, with those stronger still, accounts for nine tenths of a total.
func (p *Profile) basis(n Counts, total float64) Basis {
	if n == (Counts{}) {
		return ""
	}
	covered := 0.0
	for _, basis := range Bases {
		for e := range p.Prices {
			if p.Prices[e].Basis == basis {
				covered += float64(float64(n[e]) * p.Prices[e].Cycles)
			}
		}
		if covered >= 0.9*total {
			return basis
		}
	}
	return Assumed
}

// Cycles returns the central prices.
func (p *Profile) Cycles() (cycles [Events]float64) {
	for e, price := range &p.Prices {
		cycles[e] = price.Cycles
	}
	return cycles
}
