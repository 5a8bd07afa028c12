package browser

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

// These tests make seeded edits one after another, so each drawing is what the morph has made of the one before.

func seededLine(r *rand.Rand) string {
	names := []string{"landlock", "yama", "apparmor", "selinux", "tomoyo", "bpf", "ipe"}
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	mitigations := []string{"", " mitigations=off", " spec_rstack_overflow=off"}[r.IntN(3)]
	return "lsm=" + strings.Join(names[:1+r.IntN(len(names))], ",") + mitigations
}

func reportOf(t *testing.T, s engine.Scenario) engine.Report {
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// underToken gives the module that a lane's token is on, when the clock shows a time.
const underToken = `((lane, time) => {
	const slider = $("[data-time]"), group = $$(".picture > [data-key=" + lane + "]").find(g => g.checkVisibility());
	slider.value = time;
	slider.dispatchEvent(new Event("input", {bubbles: true}));
	const token = $(":scope > [data-marks] > .token", group).getBoundingClientRect();
	const x = token.x + token.width / 2, y = token.y + token.height / 2;
	const holds = box => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
	return $$(".tag", group).find(tag => holds(tag.getBoundingClientRect()))?.parentNode.textContent ?? "";
})`

func TestTheTrackAgreesWithItsReport(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	b.open("playground/")
	r := rand.New(rand.NewPCG(14, 1))
	for range 12 {
		s := engine.Scenario{
			Cmdline: seededLine(r),
			Hook:    []string{"file_open", "capable", "ptrace_access_check", "vm_enough_memory"}[r.IntN(4)],
			CPU:     []string{"zen2", "zen5", "icelake"}[r.IntN(3)],
		}
		b.set("[name=cpu]", s.CPU)
		b.set("[name=hook]", s.Hook)
		b.set("[name=cmdline]", s.Cmdline)
		b.until(`$(".mirror").textContent.trim() == ` + quote(s.Cmdline))

		report := reportOf(t, s)
		for _, lane := range []engine.Lane{report.List, report.Static} {
			for _, m := range lane.Code.Moments {
				if m.Kind != engine.MomentCallback {
					continue
				}
				got := eval[string](b, fmt.Sprintf("%s(%q, %v)", underToken, lane.Dispatch, m.Start+m.Cycles))
				if got != m.LSM {
					t.Errorf("%+v, %s: while %s runs, the token is on %q", s, lane.Dispatch, m.LSM, got)
				}
			}
			b.untilText(".picture [data-key=bars]", fmt.Sprintf("≈ %.0f cycles", lane.Code.Cost.Cycles))
		}
	}
}

func TestTheLineupAgreesWithItsReport(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	b.open("learn/loading/")
	const started = `$$('#figure1 .for-text [data-key^="started "]')
		.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y).map(e => e.textContent)`
	r := rand.New(rand.NewPCG(14, 2))
	for range 12 {
		line := seededLine(r)
		b.set("#figure1 [name=cmdline]", line)
		b.until(`$("#figure1 .mirror").textContent.trim() == ` + quote(line))
		want := reportOf(t, engine.Scenario{Cmdline: line}).Active
		if got := eval[[]string](b, started); !slices.Equal(got, want) {
			t.Errorf("%s: the drawing starts %v, and the report %v", line, got, want)
		}
	}
}
