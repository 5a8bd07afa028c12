package advice

import (
	"strings"
	"testing"
)

// The first rows are as Debian's 6.1 and 7.3 behaved when they were booted.
func TestLockdownsMode(t *testing.T) {
	const idle = "[none] integrity confidentiality"
	for _, c := range []struct{ preset, paste, want string }{
		{"debian-6.1", "", "none"},
		{"debian-6.1", "lockdown=integrity", "integrity"},
		{"debian-6.1", "lockdown=confidential", "none"},
		{"debian-6.1", "lockdown=confidentiality lockdown=integrity", "confidentiality"},
		{"debian-6.1", "lsm=apparmor,integrity lockdown=integrity", "integrity"},
		{"debian-6.1", "quiet -- lockdown=integrity", "none"},
		{"debian-6.1", "CONFIG_LOCK_DOWN_KERNEL_FORCE_INTEGRITY=y\nlockdown=none", "integrity"},
		{"debian-6.1", "I might use lockdown=integrity", ""},
		{"arch-6.17", "lsm=yama lockdown=integrity", ""},
		{"nixos-6.12", "lockdown=integrity", ""},
		{"", "lockdown,capability\nBOOT_IMAGE=/v ro", ""},
		{"", "lockdown,capability\n" + idle, "none"},
		{"ubuntu-24.04", "lockdown,capability,landlock,yama,apparmor", ""},
		{"ubuntu-24.04", "BOOT_IMAGE=/v ro\nnone [integrity] confidentiality", "none"},
	} {
		if a := ask(t, c.preset, c.paste, Question{}); a.Mode != c.want {
			t.Errorf("%s %q: got %q, want %q", c.preset, c.paste, a.Mode, c.want)
		}
	}
}

func TestAddingLockdownSetsAMode(t *testing.T) {
	for _, c := range []struct{ preset, paste, want string }{
		{"debian-13", "", "parameter lockdown=integrity"},
		{"debian-13", "BOOT_IMAGE=/v lockdown=on", "parameter lockdown=integrity"},
		{"debian-13", "BOOT_IMAGE=/v lockdown=confidentiality", "nothing"},
		{"debian-13", "BOOT_IMAGE=/v ro\nGRUB_CMDLINE_LINUX=lockdown=integrity", "reboot lockdown=integrity"},
		{"arch-6.17", `CONFIG_LSM="yama"`, "parameter lsm=lockdown,yama lockdown=integrity"},
		{"nixos-6.12", "", "rebuild lsm=landlock,lockdown,yama,bpf lockdown=integrity"},
	} {
		change := ask(t, c.preset, c.paste, Question{Add: []string{"lockdown"}}).Change
		if got := strings.Join(append([]string{string(change.Outcome)}, change.Set...), " "); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.preset, c.paste, got, c.want)
		}
	}
}

func TestSecureBootIsNamedWhereItWouldRaiseTheMode(t *testing.T) {
	for preset, want := range map[string]bool{"ubuntu-24.04": true, "debian-13": true, "arch-6.17": false} {
		if verdict := ask(t, preset, "", Question{}).Verdict; strings.Contains(verdict, "Secure Boot") != want {
			t.Errorf("%s: %s", preset, verdict)
		}
	}
}
