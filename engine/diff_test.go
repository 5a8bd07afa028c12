package engine_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/recorded"
)

func mustDiff(t testing.TB, a, b engine.Scenario) engine.Difference {
	t.Helper()
	d, err := engine.Diff(a, b)
	if err != nil {
		t.Fatalf("%s against %s: %v", a.Link(), b.Link(), err)
	}
	return d
}

// defaultBoot returns the recorded boot of a kernel whose line leaves the modules alone.
func defaultBoot(t *testing.T, name string) (engine.Scenario, recorded.Boot) {
	for _, k := range recorded.All().Kernels {
		for _, boot := range k.Boots {
			if k.Name == name && boot.Name == "default" {
				return k.Scenario(boot), boot
			}
		}
	}
	t.Fatalf("%s has no default boot", name)
	return engine.Scenario{}, recorded.Boot{}
}

func lacking(from, other []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(s string) bool { return slices.Contains(other, s) })
}

func TestDiffAgreesWithRecordings(t *testing.T) {
	a, was := defaultBoot(t, "debian-6.1")
	b, now := defaultBoot(t, "debian-6.12")
	d := mustDiff(t, a, b)
	hooks := func(boot recorded.Boot) []string { return slices.Sorted(maps.Keys(boot.Hooks)) }
	callbacks := func(boot recorded.Boot) (all []string) {
		for _, hook := range hooks(boot) {
			for _, callback := range boot.Hooks[hook] {
				all = append(all, hook+" "+callback)
			}
		}
		return all
	}
	flat := func(callbacks []engine.HookCallback) (all []string) {
		for _, c := range callbacks {
			all = append(all, c.Hook+" "+c.LSM+" "+c.Callback)
		}
		return all
	}
	for what, pair := range map[string][2][]string{
		"gained":            {d.Gained, lacking(now.Active, append(was.Active, "ima", "evm"))},
		"lost":              {d.Lost, lacking(was.Active, now.Active)},
		"hooks added":       {d.HooksAdded, lacking(hooks(now), hooks(was))},
		"hooks removed":     {d.HooksRemoved, lacking(hooks(was), hooks(now))},
		"callbacks added":   {flat(d.CallbacksAdded), lacking(callbacks(now), callbacks(was))},
		"callbacks removed": {flat(d.CallbacksRemoved), lacking(callbacks(was), callbacks(now))},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("%s: got %v, want %v", what, pair[0], pair[1])
		}
	}
	if d.Slots[0] != nil || *d.Slots[1] != *now.Slots || !d.Behaviour || len(d.Gained) == 0 {
		t.Errorf("slots %v, behaviour %v, gained %v", d.Slots, d.Behaviour, d.Gained)
	}
}

func TestDiffOfOneChange(t *testing.T) {
	const list = "lsm=landlock,lockdown,yama,integrity,apparmor"
	type S = engine.Scenario
	old := S{Preset: "debian-6.1", Cmdline: list}
	for _, c := range []struct {
		name      string
		a, b      S
		behaviour bool
		holds     func(d engine.Difference) bool
	}{
		{"adding bpf on 6.1", old, S{Preset: old.Preset, Cmdline: list + ",bpf"}, true, func(d engine.Difference) bool {
			return slices.Contains(d.AnswersChanged, "inode_setxattr") && slices.Equal(d.Gained, []string{"bpf"})
		}},
		{"an answer that means the same", S{Preset: "debian-6.1"}, S{Preset: "debian-6.12"}, true,
			func(d engine.Difference) bool { return len(d.AnswersChanged)+len(d.ResultsChanged) == 0 }},
		{"no module answers", old, S{Cmdline: list}, true,
			func(d engine.Difference) bool { return len(d.AnswersChanged)+len(d.ResultsChanged) == 0 }},
		{"IMA is no longer built", S{Preset: "debian-6.1"}, S{Set: []string{"IMA=n"}}, true,
			func(d engine.Difference) bool { return slices.Equal(d.Lost, []string{"ima"}) }},
		{"one module moves", S{Cmdline: "lsm=yama,landlock,apparmor,bpf"},
			S{Cmdline: "lsm=landlock,apparmor,bpf,yama"}, true,
			func(d engine.Difference) bool { return slices.Equal(d.Moved, []string{"yama"}) }},
		{"integrity is dropped", old, S{Preset: old.Preset, Cmdline: "lsm=landlock,lockdown,yama,apparmor"}, true,
			func(d engine.Difference) bool { return len(d.Lost) == 0 && d.Findings[0].Severity == "error" }},
		{"a module is built but never starts", S{}, S{Set: []string{"SECURITY_SMACK=y"}}, false,
			func(d engine.Difference) bool { return *d.Slots[1] == 12 && d.Footprint[1].Keys > d.Footprint[0].Keys }},
		{"mitigations are off", S{}, S{Cmdline: "mitigations=off"}, false,
			func(d engine.Difference) bool { return slices.ContainsFunc(d.Costs, engine.CPUChange.Differs) }},
		{"another CPU", S{}, S{CPU: "zen5"}, false,
			func(d engine.Difference) bool { return d.Costs[0].CPU == "own" && d.Costs[0].Chosen }},
		{"a program denies", S{}, S{Do: []string{"attach file_open -1"}}, true, func(d engine.Difference) bool {
			return slices.Equal(d.ResultsChanged, []string{"file_open"}) && len(d.AnswersChanged) == 0
		}},
		{"keys wait for a program", S{}, S{BPFKeys: "on-attach"}, true,
			func(d engine.Difference) bool { return len(d.CallbacksRemoved) > 200 }},
		{"a hook is defined", S{}, S{Define: []string{"LSM_HOOK(int, 0, knock, void)"}, Hook: "knock"}, true,
			func(d engine.Difference) bool {
				return slices.Equal(d.HooksAdded, []string{"knock"}) && d.Hook.Lines[0].Index == [2]int{-1, 0}
			}},
		{"another architecture", S{}, S{Preset: "amazonlinux-2023-arm64"}, true,
			func(d engine.Difference) bool { return len(d.Costs) == 0 }},
	} {
		d := mustDiff(t, c.a, c.b)
		if d.Same || d.Behaviour != c.behaviour || !c.holds(d) {
			t.Errorf("%s: %.900s", c.name, toJSON(t, d)[strings.Index(toJSON(t, d), `"gained"`):])
		}
	}
}

func TestDiffNamesTheSideAtFault(t *testing.T) {
	_, err := engine.Diff(engine.Scenario{}, engine.Scenario{Define: []string{"LSM_HOOK("}})
	_, typed := errors.AsType[*engine.DefinitionError](err)
	if !typed || !strings.HasPrefix(err.Error(), "B: line 1") {
		t.Errorf("got %v", err)
	}
	_, err = engine.Diff(engine.Scenario{}, engine.Scenario{Hook: "file_opne"})
	if err == nil || !strings.Contains(err.Error(), "unknown hook") {
		t.Errorf("got %v", err)
	}
}

// mirrored returns what Diff should give with the sides swapped, less the sentences and the order of merged lines.
func mirrored(d engine.Difference) engine.Difference {
	d.Gained, d.Lost = d.Lost, d.Gained
	d.Findings, d.Resolved = d.Resolved, d.Findings
	d.HooksAdded, d.HooksRemoved = d.HooksRemoved, d.HooksAdded
	d.CallbacksAdded, d.CallbacksRemoved = d.CallbacksRemoved, d.CallbacksAdded
	slices.Reverse(d.Sides[:])
	slices.Reverse(d.Slots[:])
	slices.Reverse(d.Footprint[:])
	for i := range d.Answers {
		slices.Reverse(d.Answers[i].Results[:])
		slices.Reverse(d.Answers[i].By[:])
	}
	for i := range d.Costs {
		cpu := &d.Costs[i]
		slices.Reverse(cpu.Mitigations[:])
		mirror(cpu.Operations)
		mirror(cpu.Untraced)
	}
	for i := range d.Hook.Lines {
		slices.Reverse(d.Hook.Lines[i].Index[:])
	}
	return d
}

func mirror(changes []engine.CostChange) {
	for i := range changes {
		c := &changes[i]
		slices.Reverse(c.Estimates[:])
		c.Cycles, c.Nanoseconds = -c.Cycles, -c.Nanoseconds
		c.Low, c.High = -c.High, -c.Low
	}
}

// unworded drops what is worded for one direction.
func unworded(t *testing.T, d engine.Difference) string {
	d.Notes, d.FootprintNote = nil, ""
	for i := range d.Costs {
		d.Costs[i].Title = ""
	}
	for i, line := range d.Hook.Lines {
		if !line.Differs() { // its text is B's
			d.Hook.Lines[i].Text, d.Hook.Lines[i].LSM = "", ""
		}
	}
	return strings.NewReplacer(":-0,", ":0,", ":-0}", ":0}").Replace(toJSON(t, d))
}

func TestDiffProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(16, 2))
	for range 12 {
		a, _ := randomScenario(t, r)
		b, _ := randomScenario(t, r)
		a.Hook, b.Hook = "", ""
		self := mustDiff(t, a, a)
		if !self.Same || self.Behaviour {
			t.Errorf("%s differs from itself", a.Link())
		}
		if unworded(t, mirrored(mustDiff(t, a, b))) != unworded(t, mustDiff(t, b, a)) {
			t.Errorf("swapping does not mirror %s and %s", a.Link(), b.Link())
		}
	}
}

func mustFootprint(t *testing.T, s engine.Scenario) engine.Sizes {
	t.Helper()
	f, err := engine.Footprint(s)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFootprintCountsTheListedCode(t *testing.T) {
	f := mustFootprint(t, engine.Scenario{})
	for _, h := range f.Hooks {
		r := evaluate(t, engine.Scenario{Hook: h.Name})
		const trampoline = 8
		list, static := length(r.List.Code.Compiled), length(r.Static.Code.Compiled)+f.Slots*trampoline
		if h.List.Code != list || h.Static.Code != static {
			t.Errorf("%s: %d and %d bytes, but the listings have %d and %d", h.Name, h.List.Code, h.Static.Code, list,
				static)
		}
		// file_ioctl has four registrations, and eleven slots with a jump label and a static call each.
		want := engine.Size{Code: static, Keys: 11 * (16 + 16), Tables: 4*24 + 11*(32+16+8)}
		if h.Name == "file_ioctl" && (h.Static != want || h.List.Tables != 8+4*40) {
			t.Errorf("file_ioctl: %+v", h)
		}
	}
	more := mustFootprint(t, engine.Scenario{Define: []string{"DEFINE_LSM(idle) = {};"}})
	if more.Static.Total()-f.Static.Total() != f.OneMore.Total() || more.List != f.List {
		t.Errorf("one more module adds %+v, but building one gives %+v from %+v", f.OneMore, more.Static, f.Static)
	}
}

// The target is 50 ms.
func BenchmarkDiff(b *testing.B) {
	measure(b, func() (engine.Difference, error) {
		return engine.Diff(engine.Scenario{Preset: "debian-6.1"}, engine.Scenario{Preset: "debian-6.12"})
	})
}
