package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

func TestErrors(t *testing.T) {
	type S = engine.Scenario
	for _, c := range []struct {
		S
		want string
	}{
		{S{Hook: "file_iotcl"}, `unknown hook "file_iotcl"; the nearest is "file_ioctl"`},
		{S{Hook: "getselfattr", Kernel: "6.1"}, `unknown hook "getselfattr"; the nearest is "getprocattr". Other releases have it, but the catalog in use, 6.1.195, does not`},
		{S{Preset: "ubuntu24.04"}, `unknown preset "ubuntu24.04"; the nearest is "ubuntu-24.04"`},
		{S{Preset: "../presets.tsv"}, `unknown preset "../presets.tsv"; the nearest is "series"`},
		{S{Kernel: "6.20"}, `unknown release "6.20"; the nearest is "6.19" (known: 5.1 to 7.3)`},
		{S{Kernel: "6,12"}, `unknown release "6,12"; the nearest is "6.12" (known: 5.1 to 7.3)`},
		{S{CPU: "zen9"}, `unknown CPU "zen9"; choose from skylake, cascadelake, icelake, sapphirerapids, zen2, zen3, zen4, zen5, zen5-guest, or a product such as milan or genoa`},
		{S{Dispatch: "lists"}, `unknown dispatch "lists"; the nearest is "list" (choose from list, static)`},
		{S{BPFKeys: "attach"}, `unknown bpf-keys policy "attach"; the nearest is "on-attach" (choose from always, on-attach, as-posted)`},
		{S{Syntax: "at&t"}, `unknown syntax "at&t"; the nearest is "att" (choose from att, intel)`},
		{S{Set: []string{"SECURITY_YAMMA=y"}}, `unknown symbol "SECURITY_YAMMA"; the nearest is "SECURITY_YAMA"`},
		{S{Kernel: "5.4", Set: []string{"BPF_LSM=y"}}, "CONFIG_BPF_LSM does not exist in 5.4"},
		{S{Return: map[string]int{"aparmor": 0}}, `unknown module "aparmor"; the nearest is "apparmor"`},
		{S{Config: "hello"}, "this is not a kernel config: no line has the form CONFIG_NAME=value"},
		{S{Preset: "series", Config: "CONFIG_IMA=y"}, "give a preset or a config, not both"},
		{S{Cmdline: "a\x00"}, "the command line contains a NUL byte"},
		{S{Cmdline: strings.Repeat("a", 8193)}, "the command line is longer than the limit of 8192 bytes"},
		{S{Do: make([]string, 65)}, "a scenario holds at most 64 actions and 64 switches"},
	} {
		if _, err := engine.Evaluate(c.S); err == nil || err.Error() != c.want {
			t.Errorf("got  %v\nwant %s", err, c.want)
		}
	}
}

func TestWhatTheReportSays(t *testing.T) {
	type S = engine.Scenario
	const arm64 = "CONFIG_ARM64=y\nCONFIG_LSM=\"bpf\""
	for _, c := range []struct {
		S
		want string
	}{
		{S{Cmdline: "lsm=aparmor"}, `"aparmor" is no module's name, so the kernel ignores it. Did you mean apparmor?`},
		{S{Cmdline: "lsm=yama security=apparmor"}, "security= is ignored whenever lsm= is given."},
		{S{Preset: "debian-6.1", Cmdline: "lsm=yama"}, "the kernel panics when an IMA policy first"},
		{S{Cmdline: "lsm=bpf,apparmor"}, "bpf comes before apparmor"},
		{S{Preset: "debian-6.1", Cmdline: "lsm=bpf", Hook: "inode_setxattr"}, "without bpf's empty stub the result would be 1. Any answer replaces the wrapper's fallback"},
		{S{Cmdline: "lsm=bpf,apparmor", Hook: "getprocattr"}, "without bpf's empty stub the result would be 0."},
		{S{Cmdline: "lsm=yama", Do: []string{"attach file_ioctl -1"}}, "so the program does not run."},
		{S{Hook: "task_prctl"}, "cycles lost: this hook has its own loop"},
		{S{Cmdline: "lsm=landlock, yama,bpf"}, `A space ends lsm=, so "yama,bpf" is not part of the list.`},
		{S{Hook: "security_vm_enough_memory_mm"}, "vm_enough_memory has its own loop"},
		{S{Hook: "ib_pkey_access"}, "The hook ib_pkey_access is not built: it needs CONFIG_SECURITY_INFINIBAND."},
		{S{Set: []string{"SECURITY=n"}}, "it needs CONFIG_SECURITY."},
		{S{Set: []string{"CFI=y"}}, "kCFI, whose checks on indirect calls are not modelled"},
		{S{Kernel: "6.18", Cmdline: "mitigations=auto,no_user_kernel"}, "if KVM is built, as is assumed"},
		{S{Config: arm64}, `Code and cycles are modelled for x86-64 only, and this config is for "arm64".`},
	} {
		r := evaluate(t, c.S)
		said := append(append(r.Order.Remarks, r.Verdict, r.Mitigations.WhyIndirect), r.Lane().Call.Notes...)
		if code := r.Lane().Code; code != nil {
			said = append(said, code.Notes...)
		}
		if all := strings.Join(said, " "); !strings.Contains(all, c.want) {
			t.Errorf("%+v: want %q in %q", c.S, c.want, all)
		}
	}
	if r := evaluate(t, S{Config: arm64}); *r.Slots != 2 || len(r.Static.Slots) != 2 || r.Static.Code != nil {
		t.Errorf("another architecture gets slots but no code, not %+v", r.Static)
	}
}

func TestOffersOnlyWhatTheReleaseHas(t *testing.T) {
	const backport = "# Linux/x86 4.18.0 Kernel Configuration\nCONFIG_LSM=\"yama,bpf\""
	for _, c := range []struct {
		engine.Scenario
		bpf bool
	}{
		{engine.Scenario{Kernel: "5.6"}, false},
		{engine.Scenario{Kernel: "5.7", Set: []string{"BPF_LSM=n"}}, true},
		{engine.Scenario{Config: backport, Set: []string{"BPF_LSM=n"}}, true},
	} {
		r, err := engine.Evaluate(c.Scenario)
		if err != nil {
			t.Fatal(err)
		}
		module := slices.ContainsFunc(r.Modules, func(m engine.Module) bool { return m.Name == "bpf" })
		symbol := slices.ContainsFunc(r.Kernel.Symbols, func(s engine.Symbol) bool { return s.Name == "BPF_LSM" })
		if module != c.bpf || symbol != c.bpf {
			t.Errorf("%s: lists bpf: %v, offers BPF_LSM: %v", c.Link(), module, symbol)
		}
	}
}

func TestReference(t *testing.T) {
	all := aid.Reference()
	history := all[slices.IndexFunc(all, func(h aid.HookHistory) bool { return h.Name == "vm_enough_memory" })].Releases
	first, last := history[0], history[len(history)-1]
	equal(t, "defaults", []string{first.Release, first.Default, last.Release, last.Default}, []string{"5.10", "1", "7.3", "0"})
	equal(t, "first callback", last.Callbacks[0].Callback, "cap_vm_enough_memory")
}

func TestCheckLimitsLines(t *testing.T) {
	half := engine.Input{Data: []byte("lsm=yama" + strings.Repeat("\n", 500_001))}
	if _, err := engine.Check(engine.CheckRequest{Inputs: []engine.Input{half, half}}); err == nil || err.Error() != "the input has more than the limit of 1000000 lines" {
		t.Error(err)
	}
}
