package aid_test

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

func TestOnlyTheMovedNameMoves(t *testing.T) {
	const typed = "lockdown,yama,Typo,integrity,apparmor,selinux,tomoyo,bpf"
	s := engine.Scenario{Cmdline: "quiet lsm=" + typed}
	for want, edit := range map[string]func() (engine.Scenario, error){
		"lockdown,bpf,yama,Typo,integrity,apparmor,selinux,tomoyo":          func() (engine.Scenario, error) { return aid.WithMoved(s, "bpf", "yama") },
		"lockdown,yama,Typo,integrity,tomoyo,apparmor,selinux,bpf":          func() (engine.Scenario, error) { return aid.WithMoved(s, "apparmor", "tomoyo") },
		"lockdown,yama,Typo,integrity,selinux,apparmor,tomoyo,bpf":          func() (engine.Scenario, error) { return aid.WithStarted(s, "selinux") },
		"landlock,lockdown,yama,Typo,integrity,apparmor,selinux,tomoyo,bpf": func() (engine.Scenario, error) { return aid.WithStarted(s, "landlock") },
		"lockdown,Typo,integrity,apparmor,selinux,tomoyo,bpf":               func() (engine.Scenario, error) { return aid.WithStopped(s, "yama") },
	} {
		got, err := edit()
		if err != nil || got.Cmdline != "quiet lsm="+want {
			t.Errorf("got %q, %v; want %s", got.Cmdline, err, want)
		}
	}
}

func TestWithSymbolForgetsWhatNoLongerMatters(t *testing.T) {
	var s engine.Scenario
	for _, c := range [][3]string{
		{"SECURITY_SMACK", "y", "SECURITY_SMACK=y"},
		{"SECURITY_YAMA", "y", "SECURITY_SMACK=y"},
		{"INTEGRITY", "n", "SECURITY_SMACK=y INTEGRITY=n"},
		{"SECURITY_SMACK", "n", "INTEGRITY=n"},
		{"INTEGRITY", "y", ""}, // switched straight back, it brings ima and evm with it
		{"INTEGRITY", "n", "INTEGRITY=n"},
		{"SECURITY_YAMA", "n", "INTEGRITY=n SECURITY_YAMA=n"},
		{"INTEGRITY", "y", "INTEGRITY=n SECURITY_YAMA=n INTEGRITY=y"}, // now they stay off
	} {
		var err error
		if s, err = aid.WithSymbol(s, c[0], c[1]); err != nil || strings.Join(s.Set, " ") != c[2] {
			t.Fatalf("%s=%s: %q, %v", c[0], c[1], s.Set, err)
		}
	}
}

// Linux 5.4 has no such symbol of its own, but the machine shows that a vendor backported it.
func TestWithSymbolSwitchesWhatTheMachineProves(t *testing.T) {
	s := engine.Scenario{Config: `CONFIG_LSM="yama,bpf"`, Kernel: "5.4", Machine: "zen3 srso=safe-ret"}
	for _, c := range [][2]string{{"n", "MITIGATION_SRSO=n"}, {"y", ""}} {
		var err error
		if s, err = aid.WithSymbol(s, "MITIGATION_SRSO", c[0]); err != nil || strings.Join(s.Set, " ") != c[1] {
			t.Fatalf("MITIGATION_SRSO=%s: %q, %v", c[0], s.Set, err)
		}
	}
}
