package order_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/boottest"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// small has three majors, two of them exclusive, and one module built but not listed.
const small = " SECURITY_SELINUX_BOOTPARAM=y LSM=yama,selinux,apparmor,tomoyo"

// The rework of 6.19 changed the mechanics and none of these answers.
func TestCornerCases(t *testing.T) {
	for line, want := range map[string]string{
		"":                                        "yama,selinux,tomoyo,ima,evm",
		"lsm=bpf,yama,bpf":                        "bpf,yama,ima,evm",
		`lsm="nope,smack,Yama,, bpf,tomoyo"`:      "tomoyo,ima,evm",
		"lsm=evm,ima,yama,capability,lockdown":    "yama,ima,evm",
		"lsm= security=apparmor":                  "ima,evm",
		"lsm":                                     "yama,selinux,tomoyo,ima,evm",
		"lsm=yama lsm=bpf":                        "bpf,ima,evm",
		"security=selinux lsm=apparmor":           "apparmor,ima,evm",
		"security=selinux security=apparmor":      "yama,apparmor,ima,evm",
		"security=tomoyo":                         "yama,tomoyo,ima,evm",
		"security=":                               "yama,ima,evm",
		"security=none":                           "yama,ima,evm",
		"security=bpf":                            "yama,bpf,ima,evm",
		"security=evm":                            "yama,evm,ima",
		"security=selinux selinux=0":              "yama,ima,evm",
		"lsm=selinux,apparmor selinux=0":          "apparmor,ima,evm",
		"lsm=yama selinux=1 apparmor=1":           "yama,ima,evm",
		"selinux=off":                             "yama,selinux,tomoyo,ima,evm",
		"selinux=0x0 selinux=on":                  "yama,apparmor,tomoyo,ima,evm",
		"selinux=0 selinux=2":                     "yama,selinux,tomoyo,ima,evm",
		"selinux=0 apparmor=1 apparmor.enabled=N": "yama,tomoyo,ima,evm",
		"selinux=0 apparmor.enabled=N apparmor=1": "yama,apparmor,tomoyo,ima,evm",
		"selinux=0 apparmor=0 apparmor.enabled":   "yama,tomoyo,ima,evm",
		"enforcing=0 -- selinux=0 lsm=":           "yama,selinux,tomoyo,ima,evm",
	} {
		for _, kernel := range []string{"6.9", "6.12", "6.19", "7.3"} {
			o := boottest.Order(boottest.Build(t, "debian-6.12@"+kernel+small), line)
			if got := strings.Join(o.Active(), ","); got != "lockdown,capability,"+want {
				t.Errorf("%q on %s: got %s, want …%s", line, kernel, got, want)
			}
		}
	}
}

func TestReasons(t *testing.T) {
	for _, c := range []struct{ build, line, module, want string }{
		{"debian-6.12", "lsm=", "lockdown", "early: starts before any list is read"},
		{"debian-6.12", "lsm=", "capability", "always first"},
		{"debian-6.12", "lsm=", "ima", "always last, listed or not"},
		{"debian-6.12", "lsm=", "bpf", "built, but not named in lsm="},
		{"debian-6.12", "", "smack", "not built: needs CONFIG_SECURITY_SMACK"},
		{"debian-6.12", "", "selinux", "exclusive, and apparmor came first"},
		{"debian-6.12", "apparmor=0 selinux=0", "selinux", "named in CONFIG_LSM"}, // Debian has no selinux=
		{"debian-6.12", "apparmor=0 security=selinux", "apparmor", "switched off by apparmor=0"},
		{"debian-6.12", "security=apparmor", "tomoyo", "security=apparmor turns off every other major module"},
		{"debian-6.12", "apparmor.enabled=disabled", "apparmor", "named in CONFIG_LSM"},
		{"debian-6.12@6.18", "apparmor.enabled=disabled", "apparmor", "switched off by apparmor.enabled=disabled"},
		{"debian-6.12" + small, "security=bpf", "bpf", "appended after the list by security="},
		{"debian-6.1@6.3", "lsm=", "integrity", "built, but not named in lsm="},
		{"debian-6.1@6.4", "lsm=", "integrity", "always last, listed or not"},
		{"ubuntu-24.04", "lsm=apparmor,selinux,smack", "selinux", "named in lsm="},
	} {
		o := boottest.Order(boottest.Build(t, c.build), c.line)
		if got := o.Reason(o.Module(c.module)); got != c.want {
			t.Errorf("%s, %q, %s: got %q, want %q", c.build, c.line, c.module, got, c.want)
		}
	}
}

// No boot of 6.2 or 6.3 is recorded: they have the later wording and the earlier rules.
func TestLogOf62(t *testing.T) {
	const want = `legacy security=selinux
  CONFIG_LSM=selinux,bpf
boot arg lsm=capability,bpf,nope
security=selinux is ignored because it is superseded by lsm=capability,bpf,nope
  first ordered: capability (enabled)
cmdline ignored: capability (not built into kernel)
cmdline ordered: bpf (enabled)
cmdline ignored: nope (not built into kernel)
cmdline skipped: selinux (not in requested order)
initializing lsm=capability,bpf
initializing capability
initializing bpf`
	for kernel, want := range map[string]string{
		"6.2": want, "6.3": want, "6.4": strings.Replace(want,
			"cmdline ignored: capability (not built into kernel)\n", "", 1),
	} {
		o := boottest.Order(boottest.Build(t, "series@"+kernel), "lsm.debug security=selinux lsm=capability,bpf,nope")
		if got := strings.ReplaceAll(strings.Join(o.Log, "\n"), "LSM: ", ""); got != want {
			t.Errorf("%s:\n%s", kernel, got)
		}
	}
}

func TestEveryRelease(t *testing.T) {
	for _, v := range release.All() {
		o := boottest.Order(boottest.Build(t, "debian-6.12@"+v.String()), "")
		for module, since := range map[string]release.Version{"apparmor": 5_001, "lockdown": 5_004, "bpf": 5_007,
			"landlock": 5_013, "ima": 6_009, "ipe": 6_012} {
			if slices.Contains(o.Active(), module) != (v >= since) {
				t.Errorf("%s: %s came with %s, yet these are active: %s", v, module, since, o.Active())
			}
		}
		if quiet := len(o.Log) == 0; quiet != (v >= 6_019) {
			t.Errorf("%s logs %q", v, o.Log)
		}
	}
}

func TestWithoutSecurity(t *testing.T) {
	o := boottest.Order(boottest.Build(t, "debian-6.12 SECURITY=n"), "lsm=yama lsm.debug")
	if len(o.Active())+len(o.Log) > 0 {
		t.Errorf("active %q, log %q", o.Active(), o.Log)
	}
}
