package engine_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func readPerf(t *testing.T, s engine.Scenario, text string) engine.Perf {
	t.Helper()
	p, err := engine.ReadPerf(s, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func shares(p engine.Perf) string {
	return fmt.Sprint(p.Wrappers, p.Modules, p.Stubs, p.Helpers, p.Programs, p.Thunks)
}

const busyServer = `# Samples: 9K of event 'cycles'
# Children  Self  Command  Symbol
  60.00%  60.00%  secret   [.] secret_function
  30.00%  20.00%  secret   [k] do_syscall_64
  14.00%   3.00%  secret   [k] security_file_permission
   1.00%   1.00%  sh       [k] security_file_permission
   5.00%   5.00%  secret   [k] srso_return_thunk
   6.00%   4.00%  secret   [k] selinux_file_permission
   2.00%   2.00%  secret   [k] security_compute_av
   2.50%   2.50%  secret   [k] bpf_prog_0123456789abcdef_secret
   1.50%   1.50%  secret   [k] bpf_lsm_file_permission
   1.00%   1.00%  secret   [k] bpf_inode_storage_free
`

func TestPerfShares(t *testing.T) {
	p := readPerf(t, engine.Scenario{}, busyServer)
	if got := shares(p); got != "4 map[bpf:2.5 selinux:4] 1.5 map[selinux:2] 2.5 5" {
		t.Error(got)
	}
	if hottest := p.Symbols[0]; hottest.Setting != "spec_rstack_overflow=off" || len(p.Notes) > 0 {
		t.Errorf("the hottest is %v; notes: %v", hottest, p.Notes)
	}
}

func TestPerfIsSharedWithoutTheUsersNames(t *testing.T) {
	p := readPerf(t, engine.Scenario{}, busyServer)
	again := readPerf(t, engine.Scenario{}, p.Tidy)
	if strings.Contains(p.Tidy, "secret") || shares(again) != shares(p) || !reflect.DeepEqual(again.Notes, p.Notes) {
		t.Errorf("%s\nis read as %s, with %v", p.Tidy, shares(again), again.Notes)
	}
}

func TestPerfKnowsTheUsersModule(t *testing.T) {
	const source = `LSM_HOOK_INIT(file_open, watch_open), DEFINE_LSM(warden) = { .name = "warden" };`
	p := readPerf(t, engine.Scenario{Define: []string{source}}, "2.00% [k] watch_open")
	if p.Modules["warden"] != 2 {
		t.Errorf("modules: %v", p.Modules)
	}
}

func TestPerfOfARealKernel(t *testing.T) {
	p := readPerf(t, engine.Scenario{}, string(shared.Read(t, "recordings/in-kernel/ioctl.perf")))
	if got := shares(p); got != "7.28 map[bpf:0.82 landlock:1.68] 0.82 map[] 0 0.3" || len(p.Notes) > 0 {
		t.Errorf("%s; notes: %v", got, p.Notes)
	}
}

func TestPerfRefusesItsRecording(t *testing.T) {
	_, err := engine.ReadPerf(engine.Scenario{}, []byte("PERFILE2h\x00\x00\x00"))
	if err == nil || !strings.Contains(err.Error(), "perf report --stdio") {
		t.Error(err)
	}
}
