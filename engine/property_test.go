package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// x86Presets names the presets that have code.
func x86Presets() (names []string) {
	for _, p := range engine.Choices().Presets {
		if !strings.HasSuffix(p.Name, "-arm64") {
			names = append(names, p.Name)
		}
	}
	return names
}

var parameters = strings.Fields(`lsm.debug security=selinux security=smack apparmor=0 selinux=0 mitigations=off
	spectre_v2=off spectre_v2=retpoline spectre_v2=retpoline spectre_v2=retpoline,lfence retbleed=off retbleed=stuff retbleed=force,stuff retbleed=unret
	spec_rstack_overflow=off indirect_target_selection=force indirect_target_selection=stuff`)

// randomScenario returns one that evaluates, with its report.
func randomScenario(t *testing.T, r *rand.Rand) (engine.Scenario, engine.Report) {
	o := engine.Choices()
	s := engine.Scenario{
		Preset: pick(r, x86Presets()...), Kernel: pick(r, "", pick(r, o.Releases...)), CPU: pick(r, o.CPUs...).Name,
		BPFKeys: pick(r, "", "on-attach", "as-posted"), Syntax: pick(r, "", "intel"), Return: map[string]int{},
	}
	r.Shuffle(len(o.Modules), func(i, j int) { o.Modules[i], o.Modules[j] = o.Modules[j], o.Modules[i] })
	s.Cmdline = pick(r, "", "lsm="+strings.Join(o.Modules[r.IntN(6):], ","))
	for range r.IntN(4) {
		s.Cmdline = strings.TrimSpace(s.Cmdline + " " + pick(r, parameters...))
	}
	for range r.IntN(8) {
		s.Return[pick(r, o.Modules...)] = pick(r, 0, 0, 1, 2, -1, -7, -13, -22, -38, -92, -95, -95, -519, math.MaxInt32, math.MinInt32)
	}
	report := evaluate(t, s)
	try := func(trial engine.Scenario) { // the kernel refuses some switches and actions
		if next, err := engine.Evaluate(trial); err == nil && next.Hook.Wrapper != "" {
			s, report = trial, next
		}
	}
	for range r.IntN(4) {
		trial := s
		trial.Set = append(slices.Clip(s.Set), pick(r, report.Kernel.Symbols...).Name+pick(r, "=y", "=n"))
		try(trial)
	}
	special := pick(r, "getselfattr", "task_prctl", "vm_enough_memory", "inode_init_security", "inode_setxattr", "getprocattr", "sb_set_mnt_opts", "task_free")
	trial := s
	trial.Hook = pick(r, special, pick(r, slices.Sorted(maps.Keys(report.Hooks))...))
	try(trial)
	for range r.IntN(4) {
		trial, attach := s, "attach "+report.Hook.Name+pick(r, " 0", " -1", " -95", " 1")
		trial.Do = append(slices.Clip(s.Do), pick(r, attach, attach, attach, "attach capable 0", "detach 0", "disable selinux"))
		try(trial)
	}
	return s, report
}

func length(listing []engine.Instruction) (bytes int) {
	for _, in := range listing {
		if in.Offset != bytes {
			return -1
		}
		bytes += len(in.Bytes) / 2
	}
	return bytes
}

// agrees checks the patched bytes, as the interpreter ran them, against the dispatch model.
func agrees(r *engine.Report, l *engine.Lane) error {
	var ran []string
	last := l.Code.Trace[len(l.Code.Trace)-1]
	cycles := 0.0
	for _, step := range l.Code.Trace {
		if step.Offset == 0 && slices.ContainsFunc(l.Slots, func(s engine.Slot) bool { return s.Callback.Callback == step.Function }) {
			ran = append(ran, step.Function)
		}
		if cycles += step.Cycles; step.Sentence == "" || step.Text == "" {
			return fmt.Errorf("the step %+v is not explained", step)
		}
	}
	for n := range l.Code.Patches {
		if got, want := length(l.Code.After(n+1)), length(l.Code.Compiled); got != want || want <= 0 {
			return fmt.Errorf("patch %d takes the function from %d bytes to %d", n, want, got)
		}
	}
	switch c := l.Code.Cost; {
	case !slices.Equal(ran, l.Call.Ran):
		return fmt.Errorf("the code ran %s, the model %s", ran, l.Call.Ran)
	case r.Hook.Type == "int" && last.RAX != strconv.Itoa(l.Call.Result):
		return fmt.Errorf("the code returns %s, the model %d", last.RAX, l.Call.Result)
	case math.Abs(cycles-c.Cycles) > 0.01 || c.Low > c.Cycles || c.High < c.Cycles:
		return fmt.Errorf("the steps take %v cycles, the estimate is %+v", cycles, c.Estimate)
	}
	return nil
}

func TestCodeAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	r, seen := rand.New(rand.NewPCG(3, 3)), map[string]bool{}
	for range 700 {
		s, report := randomScenario(t, r)
		for _, l := range []*engine.Lane{&report.List, &report.Static} {
			if err := agrees(&report, l); err != nil {
				t.Fatalf("%s of %s: %v", l.Dispatch, s.Link(), err)
			}
		}
		if s.BPFKeys == "" {
			equal(t, "the two designs on "+s.Link(), report.Static.Call, report.List.Call)
		}
		seen[report.Mitigations.Indirect], seen[report.Mitigations.Return] = true, true
	}
	if len(seen) != 4+6 {
		t.Errorf("only these mitigations came up: %v", seen)
	}
}

func TestEveryHookOfEveryCatalog(t *testing.T) {
	t.Parallel()
	for _, s := range []engine.Scenario{{Preset: "ubuntu-24.04"}, {Kernel: "5.10"}, {Kernel: "5.15"}, {Kernel: "6.6"}, {Kernel: "6.9"}, {Kernel: "7.1"}} {
		all, err := engine.Hooks(s)
		if err != nil || len(all) != len(evaluate(t, s).Hooks) {
			t.Fatalf("%+v: %d hooks, %v", s, len(all), err)
		}
		for i := 0; i < len(all); i += 7 {
			s.Hook = all[i].Name
			r := evaluate(t, s)
			equal(t, s.Link(), all[i].Pair, r.Pair())
		}
	}
}

func TestEveryReleaseEvaluates(t *testing.T) {
	t.Parallel()
	for _, kernel := range engine.Choices().Releases {
		for _, preset := range []string{"series", "ubuntu-24.04", "fedora-43"} {
			r := evaluate(t, engine.Scenario{Preset: preset, Kernel: kernel})
			if err := agrees(&r, r.Lane()); err != nil || r.Kernel.Release != kernel {
				t.Errorf("%s on %s: release %s, %v", preset, kernel, r.Kernel.Release, err)
			}
		}
	}
}

func TestRareCalls(t *testing.T) {
	for name, s := range map[string]engine.Scenario{
		"the longest":       {CPU: "skylake", Cmdline: "retbleed=stuff", Do: slices.Repeat([]string{"attach file_ioctl 0"}, 38)},
		"a shared callback": {Preset: "ubuntu-25.04", Cmdline: "lsm=smack", Hook: "mmap_addr", Return: map[string]int{"smack": -1}},
	} {
		r := evaluate(t, s)
		if err := agrees(&r, r.Lane()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func toJSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

func TestEvaluateSharesNothing(t *testing.T) {
	s := engine.Scenario{Do: []string{"attach file_ioctl -1"}, Set: []string{"SECURITY_SMACK=y"}}
	want := toJSON(t, evaluate(t, s))
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			r, err := engine.Evaluate(s)
			if err != nil || toJSON(t, r) != want {
				t.Errorf("the report differs: %v", err)
				return
			}
			r.Hook.Params[0], r.Active[0], r.Hooks["capable"][0].LSM = "spoilt", "spoilt", "spoilt"
		})
	}
	wg.Wait()
}
