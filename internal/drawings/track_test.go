package drawings

import (
	"math"
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestTrackAgreesWithItsReport(t *testing.T) {
	eachReport(t, 150, func(t *testing.T, r *engine.Report) {
		f := Track(r, TrackOptions{Bars: true})
		sound(t, f)
		for _, p := range pictures(f) {
			checkLane(t, p.Shapes[0].Shapes, &r.List)
			checkLane(t, p.Shapes[1].Shapes, &r.Static)
		}
	})
}

// checkLane follows the token through a lane's trace.
func checkLane(t *testing.T, shapes []*Shape, lane *engine.Lane) {
	var ran []string
	centres := map[string]Point{}
	for _, slot := range lane.Slots {
		if slot.Ran {
			ran = append(ran, slot.LSM)
		}
	}
	var token *Motion
	for _, s := range shapes {
		centres[s.Key] = s.At
		if s.Kind == Group && s.Motion != nil {
			token = s.Motion
		}
	}
	if got := chips(shapes, "tag"); !slices.Equal(got, ran) {
		t.Errorf("%s: the chips are %v, and %v ran", lane.Dispatch, got, ran)
	}
	now, stalls := 0.0, 0
	for _, step := range lane.Code.Trace {
		if step.Stall {
			stalls++
			if token.Distance(now+step.Cycles*0.2) != token.Distance(now+step.Cycles*0.8) {
				t.Errorf("%s: the token moves during the stall at %.1f", lane.Dispatch, now)
			}
		}
		now += step.Cycles
	}
	for _, m := range lane.Code.Moments {
		if m.Kind != engine.MomentCallback || m.Cycles == 0 {
			continue
		}
		const chipReach = 30
		callback, time := lane.Slots[m.Slot].Callback.Callback, m.Start+m.Cycles
		if token.Position(time).distance(centres[callback]) > chipReach {
			t.Errorf("%s: at %.1f the token is not at %s", lane.Dispatch, time, callback)
		}
	}
	if got := len(withClass(shapes, "halo")); got != stalls {
		t.Errorf("%s: %d waits are drawn, of %d", lane.Dispatch, got, stalls)
	}
	if end := token.Marks[len(token.Marks)-1].Time; math.Abs(end-lane.Code.Cost.Cycles) > 0.05 {
		t.Errorf("%s: the token arrives at %v, and the call costs %v", lane.Dispatch, end, lane.Code.Cost.Cycles)
	}
	turnedBack := token.Position(forever).X < margin+1
	if lane.Call.Result == -13 && !turnedBack || lane.Call.Result >= 0 && turnedBack {
		t.Errorf("%s: the result is %d, but turned back is %v", lane.Dispatch, lane.Call.Result, turnedBack)
	}
}

func TestTrackDrawsAnAttachedProgram(t *testing.T) {
	for _, line := range []string{"lsm=bpf", "lsm=bpf,landlock,apparmor,tomoyo", ""} {
		r := evaluate(t, engine.Scenario{Hook: "file_open", Cmdline: line, Do: []string{"attach file_open -1"}})
		f := Track(r, TrackOptions{Bars: true})
		sound(t, f)
		for _, p := range pictures(f) {
			for i, lane := range []*engine.Lane{&r.List, &r.Static} {
				checkLane(t, p.Shapes[i].Shapes, lane)
				if !says(p.Shapes[i].Shapes, "program") {
					t.Errorf("%q at %v px: the %s lane has no program", line, p.Width, lane.Dispatch)
				}
			}
		}
	}
}

func TestTrackHoldsUpToFourteenModulesWithoutCode(t *testing.T) {
	const slots = 14
	for n := range slots + 1 {
		r := evaluate(t, engine.Scenario{})
		r.List.Code, r.Static.Code, r.List.Slots = nil, nil, nil
		names := engine.Choices().Modules[:n]
		for _, name := range names {
			callback := engine.Callback{LSM: name, Callback: name, Enabled: true}
			r.List.Slots = append(r.List.Slots, engine.Slot{Callback: callback, Ran: true})
		}
		r.Static.Slots = slices.Concat(r.List.Slots, make([]engine.Slot, slots-n))
		f := Track(r, TrackOptions{Bars: true})
		sound(t, f)
		if f.Clock != nil {
			t.Errorf("%d modules: there is a clock, but no trace", n)
		}
		for _, p := range pictures(f) {
			if got := chips(p.Shapes, "tag"); !slices.Equal(got, slices.Concat(names, names)) {
				t.Errorf("%d modules at %v px: the chips are %v", n, p.Width, got)
			}
		}
	}
}
