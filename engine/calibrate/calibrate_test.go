package calibrate

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/internal/stopwatch"
)

// A madeUpWatch gives the timings it was told to, and runs nothing.
type madeUpWatch struct {
	timings stopwatch.Timings
	err     error
}

const madeUpAddress = 0x4000_0000

func (w madeUpWatch) Map(size int) ([]byte, uint64, error) {
	return make([]byte, size), madeUpAddress, w.err
}

func (w madeUpWatch) Time([]uint64) (stopwatch.Timings, error) { return w.timings, nil }

// watchOf gives the timings of a CPU that is exactly a profile, with a little noise.
func watchOf(t *testing.T, truth *cost.Profile) madeUpWatch {
	probes, err := loadProbes(make([]byte, memorySize), madeUpAddress)
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(4, 4))
	timed := func(n cost.Counts) float64 { return truth.Estimate(n).Cycles * (1 + 0.03*r.Float64()) }
	timings := stopwatch.Timings{GHz: 3.3}
	for _, p := range probes {
		timings.Hot = append(timings.Hot, timed(p.model.Hot()))
		timings.Cold = append(timings.Cold, timed(p.model))
	}
	return madeUpWatch{timings: timings}
}

func TestRunFindsThePrices(t *testing.T) {
	zen2, _ := cost.Named("zen2")
	host := engine.Profile{
		Name: "Host", Like: "Genoa", Machine: "zen4 spectre_v2=retpoline", Nanoseconds: map[string]float64{"ioctl": 200},
	}
	r, err := Run(watchOf(t, zen2), host)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range []Accuracy{r.Accuracy, r.Cold} {
		if a.MedianError > 0.02 || a.WorstError > 0.06 || len(a.Trials) == 0 {
			t.Errorf("%d trials are off by %v, and by %v at worst", len(a.Trials), a.MedianError, a.WorstError)
		}
	}
	for _, event := range []cost.Event{cost.Retpoline, cost.ReturnSRSO, cost.Lfence, cost.FirstLine, cost.LateLine} {
		got, want := r.Profile.Prices[event.Name()], zen2.Prices[event].Cycles
		if math.Abs(got.Cycles/want-1) > 0.05 || got.Basis != cost.Measured {
			t.Errorf("%s is fitted as %+v, want %v", event, got, want)
		}
	}

	file, _ := json.Marshal(r.Profile)
	saved, err := engine.ReadProfile(file)
	if err != nil || !reflect.DeepEqual(saved, r.Profile) || saved.Like != "zen4" || saved.Machine != host.Machine {
		t.Errorf("saved and read, %+v is %+v, %v", r.Profile, saved, err)
	}
}

func TestRunRefuses(t *testing.T) {
	for want, watch := range map[string]madeUpWatch{
		"no usable timings": {timings: stopwatch.Timings{Hot: []float64{math.Inf(1)}}},
		"more --seconds":    {timings: stopwatch.Timings{Cold: []float64{-3}}},
		"denied":            {err: errors.New("denied")},
	} {
		_, err := Run(watch, engine.Profile{Name: "Host", Like: "zen2"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHost(t *testing.T) {
	got, err := Host("vendor_id : AuthenticAMD\ncpu family : 25\nmodel : 17\nmodel name : Part: 1\nbugs : srso\n")
	want := engine.Profile{Name: "Part: 1", Like: "zen4", Machine: "zen4 retbleed=unaffected srso=affected its=unaffected"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
