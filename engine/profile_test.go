package engine_test

import (
	_ "embed"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
)

// storedProfile is in the first format, which every later release must read. Never edit it.
//
//go:embed testdata/profile-v1.json
var storedProfile string

func readProfile(t testing.TB) *engine.Profile {
	p, err := engine.ReadProfile([]byte(storedProfile))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestStoredProfile(t *testing.T) {
	r := evaluate(t, engine.Scenario{Profile: readProfile(t)})
	equal(t, "CPU", r.Mitigations.CPU+", "+r.Mitigations.Return, "A made-up CPU, srso_alias_return_thunk")
	equal(t, "GHz", r.Mitigations.GHz, 2.5)
	for _, term := range r.List.Code.Cost.Terms {
		equal(t, term.Event, term.Price.Source, "made up")
	}
}

func TestProfileRefusals(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"cycles": 2,`, `"cycles": -2,`, `"prices.call.cycles" is -2, and must be from 0 to 1000000`},
		{`"cycles": 2,`, `"cycles": 1e999,`, `"prices.call.cycles" cannot be the number 1e999`},
		{`"cycles": 2,`, `"cycles": NaN,`, `"prices.call.cycles"`},
		{`"high": 3`, `"high": -Infinity`, `"prices.call.high"`},
		{`"cycles": 2,`, `"cycles": "2",`, `"prices.call.cycles" cannot be the string`},
		{`"cycles": 2,`, `"cycles": null,`, `"prices.call.cycles" is missing`},
		{`"low": 30`, `"low": 41`, `"prices.retpoline_srso.low" is above its cycles`},
		{`"high": 3`, `"high": 1`, `"prices.call.high" is below its cycles`},
		{`"assumed"`, `"guessed"`, `"prices.call.basis" must be measured, published, derived or assumed`},
		{`"nop": {`, `"nop": 1, "lfence": {`, `"prices.nop" cannot be the number`},
		{`"branch"`, `"brunch"`, `"prices" has an unknown event "brunch"; the nearest is "branch"`},
		{`"prices"`, `"costs"`, `"prices" is missing or empty`},
		{`"version": 1`, `"version": 2`, `"version" is 2, and this lsmlab reads version 1`},
		{`"zen3"`, `"zen33"`, `"like" names an unknown CPU "zen33"; choose from skylake`},
		{`2.5`, `0`, `"ghz" must be from 0.1 to 100`},
		{`2.5`, `[]`, `"ghz" cannot be the array`},
		{`A made-up CPU`, ``, `"name" must have from 1 to 100 bytes`},
		{storedProfile, `[]`, "not a JSON object"},
		{storedProfile, ``, "not valid JSON at byte 0"},
		{`made up`, strings.Repeat("x", 64<<10), "larger than the limit of 64 KiB"},
	} {
		_, err := engine.ReadProfile([]byte(strings.Replace(storedProfile, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %s", c.new, err, c.want)
		}
	}
	p := readProfile(t)
	p.Prices["call"] = engine.Price{Estimate: engine.Estimate{High: math.NaN(), Basis: "assumed"}}
	_, err := engine.Evaluate(engine.Scenario{Profile: p})
	if err == nil || !strings.Contains(err.Error(), `"prices.call.high" is NaN`) {
		t.Errorf("a profile that was never a file: %v", err)
	}
}

// A madeUpWatch gives the timings it was told to, and runs nothing.
type madeUpWatch struct {
	cycles []float64
	err    error
}

func (w madeUpWatch) Map(size int) ([]byte, uint64, error) {
	return make([]byte, size), 0x4000_0000, w.err
}

func (w madeUpWatch) Time([]uint64) ([]float64, float64, error) { return w.cycles, 3.3, nil }

func TestCalibrate(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(4, 4))
	truth := engine.ProbeCycles(t, "zen2")
	for i := range truth {
		truth[i] *= 1 + 0.03*r.Float64()
	}
	c, err := engine.Calibrate(madeUpWatch{cycles: truth}, "Host", "icelake")
	if err != nil || c.MedianError > 0.02 || c.WorstError > 0.06 || len(c.Trials) == 0 ||
		c.Fitted+len(c.Trials) != len(truth) {
		t.Fatalf("%+v, %v", c, err)
	}
	zen2, _ := cost.Named("zen2")
	for _, event := range []cost.Event{cost.Retpoline, cost.ReturnSRSO, cost.Lfence} {
		got, want := c.Profile.Prices[event.Name()], zen2.Prices[event].Cycles
		if math.Abs(got.Cycles/want-1) > 0.05 || got.Basis != "measured" {
			t.Errorf("%s is fitted as %+v, want %v", event, got, want)
		}
	}
	saved, err := engine.ReadProfile([]byte(toJSON(t, c.Profile)))
	equal(t, "the profile, saved and read", saved, c.Profile)
	equal(t, "its error", err, nil)

	truth[3] = math.Inf(1)
	for want, watch := range map[string]madeUpWatch{
		"no usable timings": {cycles: truth}, "for the 112": {}, "denied": {err: errors.New("denied")},
	} {
		_, err := engine.Calibrate(watch, "Host", "zen2")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
