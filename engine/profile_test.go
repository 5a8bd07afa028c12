package engine_test

import (
	_ "embed"
	"math"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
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
		{`"version": 1`, `"version": 3`, `"version" is 3, and this lsmlab reads 1 to 2`},
		{`"version": 1`, `"version": 2, "machine": "zen3 srso=no"`, `"machine" is wrong: a machine's srso cannot be "no"`},
		{`"version": 1`, `"version": 2, "nanoseconds": {"ioctl": -1}`, `"nanoseconds.ioctl" is -1`},
		{`"version": 1`, `"version": 2, "nanoseconds": {"ioclt": 9}`, `unknown operation "ioclt"`},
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
