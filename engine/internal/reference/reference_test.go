package reference

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func TestCallsAreTheRecording(t *testing.T) {
	var recorded map[string][]struct {
		Call, Of string
		Hooks    []string
	}
	shared.JSON(t, "recordings/syscalls.json", &recorded)
	for kernel, version := range map[string]string{"debian-6.1": OlderTrace, "debian-6.12": NewerTrace} {
		calls, tracedOn := Calls(catalog.Named(version))
		if tracedOn != version || len(calls) != len(recorded[kernel]) {
			t.Fatalf("%s: %d calls, traced on %s", kernel, len(calls), tracedOn)
		}
		for i, want := range recorded[kernel] {
			got := calls[i]
			if got.Name != want.Call || got.MadeOn != want.Of || !slices.Equal(got.Hooks, want.Hooks) {
				t.Errorf("%s: got %v, want %v", kernel, got, want)
			}
		}
	}
}

func TestCallsFollowARenamedHook(t *testing.T) {
	for version, want := range map[string]string{
		"5.10.265": "task_getsecid", "5.15.215": "task_getsecid_subj", "6.18.9": "current_getlsmprop_subj",
	} {
		calls, _ := Calls(catalog.Named(version))
		open := calls[0].Hooks
		if open[len(open)-1] != want {
			t.Errorf("%s: openat fires %v, which should end in %s", version, open, want)
		}
	}
}

func TestEveryModuleHasItsPurpose(t *testing.T) {
	for _, name := range catalog.Names() {
		for _, m := range catalog.Named(name).Modules {
			if !strings.HasSuffix(Purpose(m.Name), ".") {
				t.Errorf("%s: %s has no sentence", name, m.Name)
			}
		}
	}
}

func TestEveryHookSaysWhenItFires(t *testing.T) {
	sentences := Fires()
	unused := maps.Clone(sentences)
	for _, name := range catalog.Every() {
		for _, h := range catalog.Named(name).Hooks {
			s := sentences[h.Name]
			if !strings.HasSuffix(s, ".") {
				t.Errorf("%s: %s has %q, and no sentence", name, h.Name, s)
			}
			delete(unused, h.Name)
		}
	}
	for name := range unused {
		t.Errorf("no catalog has %s", name)
	}
	for _, name := range slices.Concat(renamed...) {
		if !catalog.Defines(name) {
			t.Errorf("no catalog has the other name %s", name)
		}
	}
}

func TestSentencesSayWhatAPolicyWouldMiss(t *testing.T) {
	sentences := Fires()
	for hook, missed := range map[string]string{
		"bprm_check_security":       "ld.so",
		"file_open":                 "O_PATH",
		"key_post_create_or_update": "KEYCTL_UPDATE",
		"socket_recvmsg":            "later messages of one recvmmsg",
		"socket_sendmsg":            "sendmmsg that repeats",
		"task_kill":                 "the kernel's own signals",
	} {
		_, exceptions, _ := strings.Cut(sentences[hook], "It does not fire")
		if !strings.Contains(exceptions, missed) {
			t.Errorf("%s: %q does not except %s", hook, sentences[hook], missed)
		}
	}
}

func TestKinAreOfTracedCalls(t *testing.T) {
	calls, _ := Calls(catalog.Named(NewerTrace))
	for name := range kin {
		if !slices.ContainsFunc(calls, func(c Call) bool { return c.Name == name }) {
			t.Errorf("%s was not traced", name)
		}
	}
}
