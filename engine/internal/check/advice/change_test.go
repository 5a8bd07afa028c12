package advice

import (
	"slices"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	for _, c := range []struct{ preset, paste, add, remove, want string }{
		{"ubuntu-24.04", "", "bpf", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf"},
		{"ubuntu-24.04", "", "selinux", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,selinux"},
		{"debian-13", "", "bpf", "", "nothing"},
		{"debian-6.1", "", "", "apparmor", "parameter lsm=landlock,lockdown,yama,integrity,tomoyo,bpf"},
		{"debian-6.1", "apparmor=0 security=selinux", "apparmor", "",
			"parameter lsm=landlock,lockdown,yama,integrity,apparmor,tomoyo,bpf -apparmor -security"},
		{"talos-6.18", "", "apparmor", "", "parameter lsm=yama,safesetid,integrity,apparmor,bpf,lockdown,landlock"},
		{"debian-13", "", "", "lockdown", "rebuild # CONFIG_SECURITY_LOCKDOWN_LSM is not set"},
		{"rhel-9.2", "", "smack", "", "rebuild CONFIG_SECURITY_SMACK=y CONFIG_LSM="},
		{"ubuntu-25.04", "CONFIG_CMDLINE_BOOL=y\nCONFIG_CMDLINE=\"quiet\"\nCONFIG_CMDLINE_OVERRIDE=y", "bpf", "",
			"rebuild CONFIG_LSM="},
		{"arch-6.17", "CONFIG_CMDLINE_BOOL=y\nCONFIG_CMDLINE=\"apparmor=0\"", "apparmor", "",
			"parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf apparmor=1"},
		{"debian-6.1", "", "ipe", "", "impossible"},
		{"debian-6.1", "", "", "capability", "impossible"},
		{"", "lockdown,capability,yama,apparmor,acme", "bpf", "",
			"parameter lsm=lockdown,yama,integrity,apparmor,acme,bpf"},
		{"", "CONFIG_LSM=\"yama,selinux,apparmor\"", "bpf", "", "parameter lsm=yama,integrity,selinux,apparmor,bpf"},
		{"", "CONFIG_BPF_LSM=y", "bpf", "", "unknown"},
		{"ubuntu-24.04", "", "ima evm", "", "nothing"},
		{"ubuntu-24.04", "", "", "evm", "rebuild # CONFIG_EVM is not set"},
		{"", "6.12.1\n# CONFIG_SECURITY is not set", "selinux", "",
			"rebuild CONFIG_SECURITY=y CONFIG_SECURITY_SELINUX=y CONFIG_SECURITY_NETWORK=y CONFIG_LSM="},
		{"ubuntu-25.04", "# CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS is not set", "bpf", "",
			"parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf CONFIG_FUNCTION_TRACER=y CONFIG_DYNAMIC_FTRACE=y"},
		{"ubuntu-25.04", "I took apparmor=0 off it", "bpf", "",
			"parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf -apparmor"},
		{"debian-13", "BOOT_IMAGE=/v lsm=yama,apparmor\nI once tried lsm=yama,selinux", "bpf", "",
			"parameter lsm=landlock,yama,apparmor,tomoyo,ipe,bpf"},
		{"ubuntu-25.04", "BOOT_IMAGE=/v ro\nI forgot lsm=landlock,yama,apparmor,bpf", "bpf", "",
			"parameter lsm=landlock,yama,apparmor,bpf"},
	} {
		q := Question{Add: strings.Fields(c.add), Remove: strings.Fields(c.remove)}
		d := ask(t, c.preset, c.paste, q)
		got := strings.Join(slices.Concat([]string{string(d.Change.Outcome)}, d.Change.Set, d.Change.Kconfig), " ")
		for _, name := range d.Change.Unset {
			got += " -" + name
		}
		if got != c.want && !(d.Change.Outcome == "rebuild" && strings.HasPrefix(got, c.want)) {
			t.Errorf("%s %q +%s -%s: %s, want %s", c.preset, c.paste, c.add, c.remove, got, c.want)
		}
	}
}

func TestWhatComesWithAChange(t *testing.T) {
	const ubuntuRuns = "$ cat /sys/kernel/security/lsm\nlockdown,capability,landlock,yama,apparmor\n"
	for _, c := range []struct {
		name, preset, paste, add, remove string
		want                             string // the outcome, the parameters, and the modules gained and lost
		says, neverSays                  string // in the summary, the caveats and the findings
	}{
		{name: "NixOS has its own list", preset: "nixos-6.12", remove: "bpf", want: "parameter lsm=landlock,yama -bpf"},
		{name: "NixOS as it runs", preset: "nixos-6.12",
			paste: "init=/nix/store/x/init root=fstab lsm=landlock,yama,bpf", add: "bpf", want: "nothing"},
		{name: "SELinux has a policy on Fedora", preset: "fedora-43", paste: "BOOT_IMAGE=/v ro selinux=0",
			add:  "selinux",
			want: "parameter lsm=lockdown,yama,integrity,selinux,bpf,landlock,ipe +selinux", says: "fixfiles",
			neverSays: "enforcing=0"},
		{name: "and none on Ubuntu", preset: "ubuntu-24.04", add: "selinux",
			want: "parameter lsm=landlock,lockdown,yama,integrity,apparmor,selinux +selinux", says: "enforcing=0",
			neverSays: "in place of"},
		{name: "a module that takes over /proc/PID/attr", preset: "ubuntu-24.04",
			paste: "lsm=landlock,yama,selinux,apparmor", add: "selinux",
			want: "reboot lsm=landlock,yama,selinux,apparmor +selinux", says: "selinux in place of apparmor"},
		{name: "security= is not for adding", preset: "fedora-43", paste: "security=landlock",
			want: "parameter lsm=lockdown,yama,integrity,selinux,bpf,landlock,ipe", says: "warning switched-off"},
		{name: "a draft's switch is honoured, and its loss is said", preset: "ubuntu-24.04", paste: ubuntuRuns +
			"GRUB_CMDLINE_LINUX=apparmor=0", add: "bpf",
			want: "parameter lsm=landlock,lockdown,yama,integrity,bpf +bpf -apparmor",
			says: "because the line has apparmor=0"},
		{name: "a draft that loses is never \"nothing\"", preset: "ubuntu-24.04", paste: ubuntuRuns +
			"GRUB_CMDLINE_LINUX=apparmor=0", add: "yama",
			want: "reboot apparmor=0 -apparmor", neverSays: "Change nothing"},
		{name: "a running line that dropped the defaults", preset: "ubuntu-24.04", paste: "BOOT_IMAGE=/v ro lsm=bpf",
			want: "parameter lsm=landlock,yama,apparmor,bpf +landlock +yama +apparmor", says: "This also starts"},
		{name: "two machines", paste: "capability,yama,apparmor\ncapability,yama,selinux", add: "bpf",
			want: "unknown", says: "disagree"},
		{name: "a draft and nothing to count from", paste: "GRUB_CMDLINE_LINUX=lsm=bpf", add: "bpf", want: "unknown",
			neverSays: "already"},
		{name: "listed, but not known to be built", paste: `CONFIG_LSM="yama,bpf"`, add: "bpf", want: "unknown",
			neverSays: "Change nothing"},
		{name: "a symptom against the build's default", preset: "ubuntu-24.04",
			paste: "apparmor module is not loaded.", add: "apparmor", want: "unknown"},
		{name: "active, but nothing can attach", preset: "debian-13", paste: "# CONFIG_DEBUG_INFO_BTF is not set",
			add:  "bpf",
			want: "rebuild CONFIG_DEBUG_INFO_BTF=y", neverSays: "Change nothing"},
		{name: "nor can it on an old arm64", preset: "amazonlinux-2023-arm64", add: "bpf", want: "impossible",
			says: "6.4"},
		{name: "the stub displaces the xattr check", preset: "ubuntu-22.04", add: "bpf",
			want: "parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf +bpf",
			says: "warning bpf-skips-xattr-check"},
		{name: "but not from 6.11", preset: "ubuntu-25.04", add: "bpf",
			want: "parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf +bpf", neverSays: "xattr"},
		{name: "nor beside SELinux", preset: "azurelinux-3", paste: "CONFIG_BPF_LSM=y", add: "bpf", neverSays: "xattr"},
		{name: "another kernel than the one that runs", preset: "ubuntu-25.04",
			paste: "6.8.0-52-generic\nlockdown,capability,landlock,yama,apparmor,tomoyo",
			want:  "parameter lsm=landlock,lockdown,yama,integrity,apparmor,tomoyo +ima +evm",
			says:  "warning kernel-differs"},
	} {
		q := Question{Add: strings.Fields(c.add), Remove: strings.Fields(c.remove)}
		d := ask(t, c.preset, c.paste, q)
		if d.Change == nil {
			t.Errorf("%s: no change", c.name)
			continue
		}
		got := slices.Concat([]string{string(d.Change.Outcome)}, d.Change.Set, d.Change.Kconfig)
		for _, name := range d.Change.Gained {
			got = append(got, "+"+name)
		}
		for _, name := range d.Change.Lost {
			got = append(got, "-"+name)
		}
		text := d.Change.Summary + "\n" + strings.Join(d.Change.Caveats, "\n") + "\n" + "warning " +
			strings.ReplaceAll(codes(d, "warning"), " ", "\nwarning ")
		isWrong := c.want != "" && strings.Join(got, " ") != c.want
		if isWrong || !strings.Contains(text, c.says) || c.neverSays != "" && strings.Contains(text, c.neverSays) {
			t.Errorf("%s: %s\n%s", c.name, strings.Join(got, " "), text)
		}
	}
}
