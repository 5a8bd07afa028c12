package drawings

import (
	"encoding/hex"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

func TestJourneyAgreesWithItsReport(t *testing.T) {
	eachReport(t, 40, func(t *testing.T, r *engine.Report) {
		calls, err := aid.SystemCalls(r.Scenario)
		if err != nil {
			t.Fatal(err)
		}
		hooks := calls[slices.IndexFunc(calls, func(c aid.SystemCall) bool { return c.Name == "execve" })].Hooks
		var asked, seen []string
		fired := 0
		for _, hook := range hooks {
			fired++
			for _, c := range r.Hooks[hook] {
				ran := hook != r.Hook.Name || slices.Contains(r.Lane().Call.Ran, c.Callback)
				if c.Enabled && ran && !slices.Contains(seen, hook) {
					asked = append(asked, c.LSM)
				}
			}
			seen = append(seen, hook)
			if hook == r.Hook.Name && r.Lane().Call.Result < 0 {
				break
			}
		}
		f := Journey(r, Errand{"execve()", "it runs", hooks})
		sound(t, f)
		if got := chips(f.Widest().Shapes, "tag"); !slices.Equal(got, asked) || f.Clock.End != float64(fired) {
			t.Errorf("it asks %v at %v hooks, want %v at %d", got, f.Clock.End, asked, fired)
		}
	})
}

func TestLineupAgreesWithItsReport(t *testing.T) {
	eachReport(t, 60, func(t *testing.T, r *engine.Report) {
		f := Lineup(r)
		sound(t, f)
		var started, listed []string
		for _, m := range r.Modules {
			if m.Starts {
				started = append(started, m.Name)
			}
			if m.Starts && m.Movable && m.Verdict != "appended" {
				listed = append(listed, m.Name)
			}
		}
		shapes := f.Widest().Shapes
		if got := chips(shapes, "tag"); !slices.Equal(got, started) {
			t.Errorf("the order is drawn as %v, want %v", got, started)
		}
		if got := chips(shapes, "card"); !slices.Equal(got, listed) {
			t.Errorf("the names that find a place are %v, want %v", got, listed)
		}
	})
}

func TestDraggingTheLoserOfAnExclusivePairMakesItWin(t *testing.T) {
	shapes := Lineup(evaluate(t, engine.Scenario{Cmdline: "quiet lsm=yama,selinux,apparmor"})).Widest().Shapes
	loser := shapes[slices.IndexFunc(shapes, func(s *Shape) bool { return s.Key == "written apparmor" })]
	edit, _ := url.ParseQuery(loser.Drops[1])
	if got := edit.Get("cmdline"); got != "quiet lsm=yama,apparmor,selinux" {
		t.Errorf("the line becomes %q", got)
	}
}

func TestLineupTakesAnyNames(t *testing.T) {
	for _, list := range []string{"", ",,", strings.Repeat("yama,", 300), strings.Repeat("x", 500)} {
		sound(t, Lineup(evaluate(t, engine.Scenario{Cmdline: "lsm=" + list})))
	}
}

func TestNodesCallWhatRan(t *testing.T) {
	eachReport(t, 60, func(t *testing.T, r *engine.Report) {
		var called []string
		for step, p := range walk(r) {
			sound(t, Nodes(r, step))
			if p.line == lineCall {
				called = append(called, r.List.Slots[p.node].Callback.Callback)
			}
		}
		if !slices.Equal(called, r.List.Call.Ran) {
			t.Errorf("the walk calls %v, and %v ran", called, r.List.Call.Ran)
		}
	})
}

func TestPredictorLearnsAndIsMisled(t *testing.T) {
	want := []attempt{{"", "a"}, {"a", "a"}, {"a", "b"}, {"b", "b"}, {attacker, "b"}, {"b", "b"}}
	if got := attempts("a", "b", "ctcpc"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	eachReport(t, 20, func(t *testing.T, r *engine.Report) { sound(t, Predictor(r, "ctcp")) })
}

func TestStacksEndWithTheTracesOwnTops(t *testing.T) {
	drawn := 0
	eachReport(t, 80, func(t *testing.T, r *engine.Report) {
		for wayBack, lane := range map[bool]engine.Lane{false: r.List, true: r.Static} {
			s := stacks{Report: r, steps: wrongGuess(lane.Code.Trace, wayBack)}
			for s.now = range s.steps {
				sound(t, Stacks(r, wayBack, s.now))
				s.replay()
				step := s.steps[min(s.now, len(s.steps)-2)]
				if s.memory[len(s.memory)-1] != step.Stack || s.guess[len(s.guess)-1] != step.Predictor {
					t.Errorf("step %d draws %v and %v, want tops %s and %s",
						s.now, s.memory, s.guess, step.Stack, step.Predictor)
				}
				drawn++
			}
		}
	})
	if drawn == 0 {
		t.Error("no scenario had a wrong guess")
	}
}

func TestCoilHasEverySlot(t *testing.T) {
	eachReport(t, 40, func(t *testing.T, r *engine.Report) {
		f := Coil(r)
		sound(t, f)
		shapes := f.Widest().Shapes
		filled, empty := len(chips(shapes, "tag")), len(withClass(shapes, "switch-off"))
		if filled != len(r.List.Slots) || filled+empty != len(r.Static.Slots) {
			t.Errorf("%d filled and %d empty, for %d callbacks in %d slots",
				filled, empty, len(r.List.Slots), len(r.Static.Slots))
		}
	})
}

func TestBytesAreTheListingsOwn(t *testing.T) {
	eachReport(t, 40, func(t *testing.T, r *engine.Report) {
		if r.Hook.OwnLoop {
			return
		}
		sites := callSites(r.Static.Code)
		if len(sites) != len(r.Static.Slots) {
			t.Errorf("%d calls are found, for %d slots", len(sites), len(r.Static.Slots))
		}
		for _, s := range sites {
			last := len(s.versions) - 1
			sound(t, Bytes(r, s.slot, 0))
			f := Bytes(r, s.slot, last)
			sound(t, f)
			var drawn, running string
			for _, label := range withClass(f.Widest().Shapes, "fixed-large") {
				drawn += label.Text
			}
			for _, in := range r.Static.Code.Running {
				if s.offset <= in.Offset && in.Offset < s.offset+callLength {
					running += in.Bytes
				}
			}
			if drawn != running {
				t.Errorf("slot %d is drawn as %s, and runs as %s", s.slot, drawn, running)
			}
			code, _ := hex.DecodeString(running)
			bytes, _ := distance(code)
			if filled := r.Static.Slots[s.slot].LSM != ""; filled != says(f.Widest().Shapes, bytesAway(bytes)) {
				t.Errorf("slot %d: filled is %v, but its arrow says otherwise", s.slot, filled)
			}
		}
	})
}

func study(t *testing.T, name string, params map[string]string) *engine.CaseReport {
	t.Helper()
	r, err := engine.Case(name, params, engine.Scenario{})
	if err != nil {
		t.Fatal(err)
	}
	return &r
}

func TestCommandIsToScale(t *testing.T) {
	for _, device := range []string{"50", "94", "3000"} {
		for _, modules := range []string{"1", "6"} {
			r := study(t, "io-uring", map[string]string{"device": device, "modules": modules})
			f := Command(r)
			sound(t, f)
			shapes := f.Widest().Shapes
			got := withClass(shapes, "inked")[0].Width / withClass(shapes, "plate")[0].Width
			want := r.Result("dispatch-list").Value / r.Result("device").Value
			if got/want < 0.999 || got/want > 1.001 {
				t.Errorf("%s ns, %s modules: dispatch is %v of the device, want %v", device, modules, got, want)
			}
		}
	}
}

func TestLookupsLightWhatRan(t *testing.T) {
	for number := range Numbers {
		work := func(show string) *engine.CaseReport {
			params := map[string]string{"allow": "0-40 socket:1 42-45", "call": strconv.Itoa(number), "show": show}
			return study(t, "seccomp", params)
		}
		chain, tree := work("chain"), work("tree")
		f := Lookups(chain, tree, number)
		sound(t, f)
		comparisons := 0
		for _, r := range []*engine.CaseReport{chain, tree} {
			tests := decode(r.Listings[0])
			for i := prologue; i < len(tests); i++ {
				ofArgument := i > prologue && tests[i-1].opcode == 0x20
				if tests[i].ran && !ofArgument && (tests[i].opcode == opEqual || tests[i].opcode == opAtLeast) {
					comparisons++
				}
			}
		}
		if got := len(withClass(f.Widest().Shapes, "inked")); got != comparisons {
			t.Errorf("call %d: %d nodes are lit, for %d comparisons", number, got, comparisons)
		}
	}
}

func TestBypassEntersTheFunctionOnlyIfTheTraceDoes(t *testing.T) {
	for _, key := range []string{"callee", "caller"} {
		for _, checks := range []string{"on", "off"} {
			r := study(t, "usercopy", map[string]string{"key": key, "boot": "hardened_usercopy=" + checks})
			f := Bypass(r)
			sound(t, f)
			if entered := len(r.Listings[1].Ran) > 0; entered != says(f.Widest().Shapes, "call") {
				t.Errorf("key in the %s, checks %s: entered is %v, but is drawn otherwise", key, checks, entered)
			}
		}
	}
}

func TestQueueAlwaysHoldsTheModelsAverage(t *testing.T) {
	for cores, waiting := range map[int]int{1: 0, 4: 0, 24: 8 + 2, 64: 48 + 31} {
		f := Queue(study(t, "apparmor", map[string]string{"cores": strconv.Itoa(cores)}))
		sound(t, f)
		for time := 1.0; time < f.Clock.End; time += 97 {
			got := 0
			for _, s := range f.Widest().Shapes {
				if s.During != nil && s.During.Holds(time) && len(withClass(s.Shapes, "shade")) > 0 {
					got++
				}
			}
			if got != waiting {
				t.Errorf("%d cores, at %v ns: %d wait in the two rings, want %d", cores, time, got, waiting)
			}
		}
	}
}
