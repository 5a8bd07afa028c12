package engine_test

import (
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestAMaintainerGetsTheConfigLine(t *testing.T) {
	r, err := engine.Evaluate(engine.Scenario{Preset: "ubuntu-25.04"})
	if err != nil {
		t.Fatal(err)
	}
	d := mustCheck(t, engine.CheckRequest{Inputs: pasted(r.Kernel.Config), Add: []string{"bpf"}})
	if d.Change.ConfigLSM != `CONFIG_LSM="landlock,lockdown,yama,integrity,apparmor,bpf"` || codes(d, "warning") != "" {
		t.Errorf("%q, with warnings %q", d.Change.ConfigLSM, codes(d, "warning"))
	}
	d = mustCheck(t, engine.CheckRequest{Inputs: pasted(r.Kernel.Config), Add: []string{"selinux"}, Remove: []string{"apparmor"}})
	if codes(d, "warning") != "default-security-differs" {
		t.Errorf("the config still chooses AppArmor, but the warnings are %q", codes(d, "warning"))
	}
}

// With the CPU unknown, the span runs from the cheapest CPU to the dearest, for every operation.
func TestCostSpansTheCPUs(t *testing.T) {
	for _, preset := range []string{"ubuntu-24.04", "ubuntu-25.04"} {
		req := engine.CheckRequest{Scenario: engine.Scenario{Preset: preset}, Add: []string{"bpf"}}
		span := mustCheck(t, req).Change.Cost
		for _, cpu := range engine.Choices().CPUs {
			req.Scenario.CPU = cpu.Name
			c := mustCheck(t, req).Change.Cost
			if c.CPU != cpu.Name || c.CPUFrom != engine.CPUGiven || c.Cheapest != nil {
				t.Fatalf("%+v", c)
			}
			for i, w := range c.Workloads {
				least, most := span.Cheapest.Workloads[i].Cycles, span.Workloads[i].Cycles
				if w.Cycles < least || w.Cycles > most || w.Nanoseconds != w.Cycles/c.GHz {
					t.Errorf("%s, %s on %s: %+v is not within %v to %v", preset, w.Name, cpu.Name, w, least, most)
				}
			}
		}
	}
}
