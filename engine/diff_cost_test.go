package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

const someCounts = "calls syscall\n1000 openat\n1000 close\n300 read\n7 gettid\n"

func diffOn(t *testing.T, a, b engine.Scenario, counts string, cpus ...string) engine.Difference {
	t.Helper()
	var machines []engine.Scenario
	for _, cpu := range cpus {
		machines = append(machines, engine.Scenario{CPU: cpu})
	}
	d, err := engine.DiffOn(a, b, machines, []byte(counts))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDiffCostsAreEachKernelsOwn(t *testing.T) {
	sides := [2]engine.Scenario{{Dispatch: engine.List}, {Caches: engine.Cold}}
	for _, cpu := range diffOn(t, sides[0], sides[1], someCounts).Costs {
		for side, design := range []string{engine.List, engine.Static} {
			s := sides[side]
			s.CPU = cpu.CPU
			workloads, err := engine.Workloads(s)
			if err != nil {
				t.Fatal(err)
			}
			expectNear := func(got engine.CostChange, want engine.Pair) {
				if math.Abs(got.Estimates[side].Cycles-want.In(design).Cycles) > 1e-3*want.In(design).Cycles {
					t.Errorf("%s on %s: %v, want %v", got.Name, cpu.CPU, got.Estimates[side], want.In(design))
				}
			}
			for i, w := range workloads {
				expectNear(cpu.Operations[i], w.Pair)
			}
			expectNear(*cpu.Counts, priceCounts(t, s, someCounts).Pair)
		}
	}
}

func TestDiffCountsIMAAlikeOnBothSides(t *testing.T) {
	old := engine.Scenario{Preset: "debian-6.1"}
	with := diffOn(t, old, engine.Scenario{}, someCounts)
	old.Set = []string{"IMA=n", "EVM=n"}
	gaining := diffOn(t, old, engine.Scenario{}, someCounts)
	callbacks := func(d engine.Difference) float64 { return d.Sides[1].Calls["open_close"].Callbacks.Mean }

	// In 6.12, ima is on file_post_open and file_release, and evm on file_release.
	if !slices.Equal(with.Gained, []string{"ipe"}) || callbacks(gaining)-callbacks(with) != 3 {
		t.Errorf("gained %v; %v callbacks, against %v", with.Gained, callbacks(with), callbacks(gaining))
	}
	if len(gaining.Gained) != 3 || with.Costs[0].Counts.Cycles >= gaining.Costs[0].Counts.Cycles {
		t.Errorf("gained %v; %v, against %v", gaining.Gained, with.Costs[0].Counts, gaining.Costs[0].Counts)
	}
}

func TestDiffPutsTheNamedMachinesFirst(t *testing.T) {
	d := diffOn(t, engine.Scenario{}, engine.Scenario{Cmdline: "lsm=apparmor"}, someCounts, "genoa", "zen2", "zen4")
	var chosen []string
	for _, cpu := range d.Costs {
		if cpu.Chosen {
			chosen = append(chosen, cpu.CPU)
		}
		// Fewer callbacks cannot cost more, whatever the error in the prices that both sides share.
		if change := cpu.Counts; change.Low > change.Cycles || change.Cycles > change.High || change.High >= 0 {
			t.Errorf("%s: %+v", cpu.CPU, change)
		}
	}
	if !slices.Equal(chosen, []string{"zen4", "zen2"}) || !slices.Equal(d.Unpriced, []string{"gettid"}) {
		t.Errorf("chosen: %v; unpriced: %v", chosen, d.Unpriced)
	}
}

func TestDiffPricesOneCallOfAHookThatWasNeverTraced(t *testing.T) {
	b := engine.Scenario{Define: []string{"LSM_HOOK(int, 0, knock, void)"}}
	for _, counts := range []string{someCounts, "@[security_capable]: 1"} {
		d := diffOn(t, engine.Scenario{}, b, counts)
		if !slices.Equal(d.Untraced, []string{"knock"}) {
			t.Fatalf("untraced: %v", d.Untraced)
		}
		expectCycles(t, "one call", d.Costs[0].Untraced[0].Cycles, oneCall(t, b, "knock").Cycles)
	}
}

func TestDiffCountsCallsWhereItHasNoCycles(t *testing.T) {
	a := engine.Scenario{Preset: "amazonlinux-2023-arm64", Cmdline: "lsm=selinux"}
	b := engine.Scenario{Preset: a.Preset, Cmdline: "lsm=selinux,bpf"}
	d := diffOn(t, a, b, "@[security_file_open]: 10")
	was, now := d.Sides[0].Calls["counts"], d.Sides[1].Calls["counts"]
	if len(d.Costs) != 0 || now.Hooks.Mean != 10 || was.Indirect.Mean != 10 || now.Indirect.Mean != 20 {
		t.Errorf("from %v to %v, with %d costs", was, now, len(d.Costs))
	}
}
