package cost

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryPriceHasItsEvidence(t *testing.T) {
	if len(Profiles) != 9 {
		t.Errorf("there are %d profiles", len(Profiles))
	}
	for _, profile := range Profiles {
		for e, p := range profile.Prices {
			ranged := 0 <= p.Low && p.Low <= p.Cycles && p.Cycles <= p.High && p.Low < p.High
			if !ranged || !slices.Contains(Bases, p.Basis) || p.Source == "" {
				t.Errorf("%s, %s: %+v", profile.Name, Event(e), p)
			}
			if p.Basis == Assumed && p.High < 2*p.Low {
				t.Errorf("%s, %s: an assumed price with a range as narrow as a measured one: %+v", profile.Name,
					Event(e), p)
			}
		}
	}
}

// synthetic times random sequences of the events up to Retpoline.
func synthetic(truth [Events]float64, noise float64) (samples []Sample) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var s Sample
		for e := range Retpoline + 1 {
			s.Counts[e] = r.IntN(2 + int(40/(1+truth[e])))
		}
		s.Counts[Call]++
		s.Cycles = s.Counts.Price(&truth) * (1 + noise*(2*r.Float64()-1))
		samples = append(samples, s)
	}
	return samples
}

func TestFit(t *testing.T) {
	prior := Generic.Cycles()
	truth := prior
	copy(truth[:], []float64{0.4, 0.3, 2, 1, 5, 22, 48})
	for noise, tolerance := range map[float64]float64{0: 0.05, 0.05: 0.15} {
		for e, got := range Fit(synthetic(truth, noise), nil) {
			if Event(e).Cold() {
				break
			}
			unseen := Event(e) > Retpoline
			if math.Abs(got-truth[e]) > tolerance*max(truth[e], 1) || unseen && got != prior[e] {
				t.Errorf("with %v of noise, %s is fitted as %.2f, want %v", noise, Event(e), got, truth[e])
			}
		}
	}
}

func TestFitNeverGoesNegative(t *testing.T) {
	// More NOPs take less time.
	samples := []Sample{{Counts{Call: 10}, 20}, {Counts{Call: 10, Nop: 50}, 10}}
	got := Fit(samples, nil)[Nop]
	if got != 0 {
		t.Errorf("a NOP is priced at %v", got)
	}
}
