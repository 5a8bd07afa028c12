package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// Each report is told from its modules to its cost, so that a change anywhere in the chain shows in review.
func TestGoldenReports(t *testing.T) {
	var b strings.Builder
	for _, s := range []engine.Scenario{
		{},
		{Preset: "debian-6.1", Hook: "file_open", CPU: "skylake", Return: map[string]int{"apparmor": -13}},
		{Preset: "series", BPFKeys: "on-attach", Do: []string{"attach file_ioctl -1"}, CPU: "zen5", Caches: engine.Cold},
		{Preset: "fedora-43", Hook: "vm_enough_memory", CPU: "icelake", Cmdline: "lsm=bpf,selinux,typo"},
	} {
		r := evaluate(t, s)
		fmt.Fprintf(&b, "# %s\nactive: %s\n", s.Link(), strings.Join(r.Active, ","))
		fmt.Fprintf(&b, "%s: %s\n", r.Mitigations.CPU, r.Mitigations.Summary)
		for _, sentence := range append(r.Order.Remarks, r.Verdict) {
			fmt.Fprintln(&b, sentence)
		}
		tell(&b, r.Lane())
	}
	shared.Golden(t, "testdata/reports.txt", b.String())
}

// tell writes one call of a hook: its events in order, and then its sum.
func tell(b *strings.Builder, l *engine.Lane) {
	fmt.Fprintf(b, "%s, after %d patches: ran %v, skipped %v\n", l.Dispatch, len(l.Code.Patches), l.Call.Ran, l.Call.Skipped)
	for _, m := range l.Code.Moments {
		fmt.Fprintf(b, "%8.2f  %s\n", m.Cycles, m.Sentence)
	}
	c := l.Code.Cost
	for _, term := range c.Terms {
		fmt.Fprintf(b, "%8d × %s at %v\n", term.Count, term.Event, term.Price.Cycles)
	}
	fmt.Fprintf(b, "%8.2f  in all, from %v to %v, %s\n\n", c.Cycles, c.Low, c.High, c.Basis)
}
