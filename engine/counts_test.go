package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func priceCounts(t *testing.T, s engine.Scenario, text string) engine.CountsCost {
	t.Helper()
	c, err := engine.PriceCounts(s, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func oneCall(t *testing.T, s engine.Scenario, hook string) engine.Estimate {
	s.Hook = hook
	r := evaluate(t, s)
	return r.Lane().Code.Cost.Estimate
}

func expectCycles(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-6*want+0.1 {
		t.Errorf("%s is %v cycles, and should be %v", what, got, want)
	}
}

// The hooks here are copied from the traces by hand, and each is priced by a report of its own.
func TestCountsTotalWorkedOutAlone(t *testing.T) {
	s := engine.Scenario{Preset: "debian-6.12", CPU: "skylake"}
	c := priceCounts(t, s, "calls syscall\n1000 stat\n300 read\n50 futex\n7 gettid\n")
	search, getattr := oneCall(t, s, "inode_permission"), oneCall(t, s, "inode_getattr")
	permission, receive := oneCall(t, s, "file_permission"), oneCall(t, s, "socket_recvmsg")

	// read was traced on a file, a pipe and a socket, and only the last fires socket_recvmsg.
	want := 1000*(3*search.Cycles+getattr.Cycles) + 300*permission.Cycles + 100*receive.Cycles
	expectCycles(t, "the total", c.Static.Cycles, want)
	expectCycles(t, "its low", c.Static.Low, 1000*(3*search.Low+getattr.Low)+300*permission.Low)
	expectCycles(t, "its high", c.Static.High, 1000*(3*search.High+getattr.High)+300*(permission.High+receive.High))
	if !slices.Equal(c.Unpriced, []string{"gettid"}) || c.UnpricedCalls != 7 || c.Priced[0].As != "newfstatat" {
		t.Errorf("unpriced: %v; priced: %v", c.Unpriced, c.Priced)
	}
}

func TestCountsOfHooksFromAnotherRelease(t *testing.T) {
	const counted = "@[kprobe:security_bprm_check]: 10\n@[kprobe:security_current_getsecid_subj]: 5\n" +
		"@[kprobe:security_compute_av]: 3\n"
	s := engine.Scenario{Preset: "fedora-43"}
	c := priceCounts(t, s, counted)
	want := 10*oneCall(t, s, "bprm_check_security").Cycles + 5*oneCall(t, s, "current_getlsmprop_subj").Cycles
	expectCycles(t, "the total", c.Static.Cycles, want)
	if !c.OfHooks || !slices.Equal(c.Unpriced, []string{"security_compute_av"}) {
		t.Errorf("unpriced: %v", c.Unpriced)
	}
}

func TestCountsOfAWebServer(t *testing.T) {
	c := priceCounts(t, engine.Scenario{}, string(shared.Read(t, "users/strace-web-server.txt")))
	calls, byHook := c.UnpricedCalls, 0.0
	for _, call := range c.Priced {
		calls += call.Calls
	}
	for _, hook := range c.Hooks {
		byHook += hook.Static.Cycles
	}
	expectCycles(t, "the sum over hooks", byHook, c.Static.Cycles)
	if calls != 76833 || len(c.Notes) > 0 || byHook == 0 || c.Unpriced[0] != "gettid" {
		t.Errorf("%v calls were read; notes: %v; unpriced: %v", calls, c.Notes, c.Unpriced)
	}
}

func TestHooksOfSystemCallsAreNotCounts(t *testing.T) {
	c := priceCounts(t, engine.Scenario{}, "calls syscall\n1000 openat\n")
	for _, hook := range c.Hooks {
		mayNotFire := hook.Traced.Least == 0 && hook.Static.Low == 0
		if hook.Calls != 0 || mayNotFire != slices.Contains(createOnly, hook.Name) {
			t.Errorf("%s: %v calls, and by the traces %v", hook.Name, hook.Calls, hook.Traced)
		}
	}
}

// createOnly are the hooks that openat fires only when it creates a file.
var createOnly = []string{"path_mknod", "inode_create", "inode_alloc_security", "inode_init_security", "d_instantiate"}

func TestCountsGiveCallsOnEveryArchitecture(t *testing.T) {
	const line, counted = "lsm=selinux,bpf", "@[security_file_open]: 10"
	const arm = "amazonlinux-2023-arm64"
	for _, c := range []struct {
		preset, dispatch string
		indirect         float64
	}{
		{"debian-6.1", engine.List, 20},
		{"debian-6.1", engine.Static, 0},
		{arm, engine.List, 20},
		{arm, engine.Static, 20},
	} {
		got := priceCounts(t, engine.Scenario{Preset: c.preset, Dispatch: c.dispatch, Cmdline: line}, counted)
		calls := [3]float64{got.Calls.Hooks.Mean, got.Calls.Callbacks.Mean, got.Calls.Indirect.Mean}
		hasCycles := c.preset != arm
		if calls != [3]float64{10, 20, c.indirect} || got.HasCycles != hasCycles || (got.List.Cycles > 0) != hasCycles {
			t.Errorf("%v: %v, and %v cycles", c, calls, got.List.Cycles)
		}
	}
}

func TestCountsPriceAnIdleBPFAndBothStates(t *testing.T) {
	const counted = "calls syscall\n1000 stat\n300 read\n"
	with := priceCounts(t, engine.Scenario{Cmdline: "lsm=apparmor,bpf"}, counted)
	without := priceCounts(t, engine.Scenario{Cmdline: "lsm=apparmor"}, counted)
	cold := priceCounts(t, engine.Scenario{Cmdline: "lsm=apparmor", Caches: engine.Cold}, counted)
	expectCycles(t, "what bpf adds", with.IdleBPF.List.Cycles, with.List.Cycles-without.List.Cycles)
	expectCycles(t, "the cold total", without.With(engine.Cold).Static.Cycles, cold.Static.Cycles)
}

// perf gave the wrappers and callbacks 250 to 280 ms of this grep.
func TestCountsOfARealGrepAreNearWhatPerfSaw(t *testing.T) {
	s, err := engine.ReadMachine(shared.Read(t, "recordings/in-kernel/machine.txt"))
	if err != nil {
		t.Fatal(err)
	}
	const ghz = 3.62
	c := priceCounts(t, s, string(shared.Read(t, "recordings/in-kernel/grep.strace")))
	if ms := c.Static.Cycles / ghz / 1e6; ms < 280/1.5 || ms > 250*1.5 {
		t.Errorf("the estimate is %.0f ms", ms)
	}
}
