package advice

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestGates(t *testing.T) {
	for _, c := range []struct{ preset, paste, require, forbid, want string }{
		{"debian-13", "", "bpf apparmor", "selinux smack", ""},
		{"ubuntu-24.04", "", "bpf", "apparmor", "required-missing forbidden-active"},
		{"", `CONFIG_LSM="bpf"`, "bpf", "", "required-missing"},
		{"", "CONFIG_LSM=\"bpf\"\nCONFIG_BPF_LSM=y", "bpf", "yama", ""},
		{"rhel-9.2", "lockdown,capability,yama,selinux", "bpf", "", "required-missing"},
		{"ubuntu-24.04", "", "ima evm", "", ""},
		{"ubuntu-24.04", "", "", "ima", "forbidden-active"},
		{"", "6.1.0-9-amd64\ncapability,yama", "", "ima", "forbidden-active"},
		{"", "capability,yama", "", "ima", "forbidden-active"},
		{"", "6.12.9-amd64\ncapability,yama", "", "ima", ""},
		{"ubuntu-24.04", "flags: <<apparmor=0>>", "yama", "bpf", ""},
		{"ubuntu-24.04", "flags: <<apparmor=0>>", "apparmor", "", "required-missing"},
		{"ubuntu-24.04", "GRUB_CMDLINE_LINUX=$(cat x)", "lockdown", "ipe", ""},
		{"ubuntu-24.04", "GRUB_CMDLINE_LINUX=$(cat x)", "yama", "bpf", "required-missing forbidden-active"},
		{"", "CONFIG_SECURITY_SELINUX=y\nCONFIG_LSM=\"selinux,smack\"", "selinux", "smack", ""},
		{"", "CONFIG_SECURITY_SELINUX=y\nCONFIG_LSM=\"smack,selinux\"", "selinux", "", "required-missing"},
		{"", "CONFIG_LSM=\"smack,apparmor,selinux\"", "", "selinux", "forbidden-active"},
		{"ubuntu-24.04", "It should read:\nBOOT_IMAGE=/v lsm=apparmor,bpf", "bpf", "", "required-missing"},
		{"ubuntu-24.04", "It reads:\n$ cat /proc/cmdline\nBOOT_IMAGE=/v lsm=apparmor,bpf", "bpf", "", ""},
		{"", "It should print:\ncapability,yama,bpf", "bpf", "", "required-missing"},
		{"ubuntu-24.04", "BOOT_IMAGE=/v lsm=yama,bpf,apparmor\nTry lsm=yama,apparmor,bpf", "yama", "",
			"bpf-before-major"},
	} {
		q := Question{Require: strings.Fields(c.require), Forbid: strings.Fields(c.forbid)}
		if d := ask(t, c.preset, c.paste, q); codes(d, "error") != c.want {
			t.Errorf("%+v: got %q", c, codes(d, "error"))
		}
	}
}

// wrap puts a parameter within one to three layers of made-up syntax or prose.
func wrap(r *rand.Rand, text string) string {
	one := func(of ...string) string { return of[r.IntN(len(of))] }
	key := func() string {
		return one("boot_flags", "cmdline", "args", "kernel", "x", "params", "kargs", "--set", "Value", "title",
			"KERNEL_ARGS",
			"linux", "label", "index", "echo", "set", "extraKernelArgs", "CONFIG_FOO", "a.b/c", "kernel.x", "config",
			"flags")
	}
	brackets := [][2]string{
		{`"`, `"`}, {"'", "'"}, {"<<", ">>"}, {"[", "]"}, {"(", ")"}, {"{", "}"}, {"`", "`"}, {`["`, `"]`}, {`\"`,
			`\"`}, {"«", "»"},
		{"<v>", "</v>"}, {"%q{", "}"}, {"|", "|"}, {"", ";"}, {"", ""}, {"\n  ", "\n"}, {"\n- ", ""}, {"-D", ""},
		{`"""`, `"""`},
		{"quiet ", ""}, {"/", "/"}, {"@", "@"}, {"$(", ")"}, {`\n`, `\n`}, {"", "."}, {"#{", "}"},
	}
	surroundings := [][2]string{
		{"<!--\n", "\n-->"}, {"/*\n\n", "\n\n*/"}, {"// ", ""}, {"; ", ""}, {"I forgot to add ", " to the line"},
		{"Never use\n", ""},
		{"", "\nwas a mistake"}, {"Is this right?\n```\n", "\n```"}, {"$ cat notes.md\n", ""}, {"append ", "?"},
		{"* ", ""},
	}
	if r.IntN(8) == 0 { // a known form, but quoted by other text
		surroundings = [][2]string{
			{"forbidden: |\n  GRUB_CMDLINE_LINUX='", "'"}, {"Not this:\noptions root=/dev/sda ", ""},
			{"Or root=/dev/sda ro ", ""}, {"<!--\nBOOT_IMAGE=/v ro ", "\n-->"}, {"It should read:\nBOOT_IMAGE=/v ", ""},
		}
		s := surroundings[r.IntN(len(surroundings))]
		return s[0] + text + s[1]
	}
	for range 1 + r.IntN(3) {
		if r.IntN(3) == 0 {
			s := surroundings[r.IntN(len(surroundings))]
			return s[0] + text + s[1]
		}
		b := brackets[r.IntN(len(brackets))]
		text = key() + one("=", " = ", ": ", " ", " => ", " += ", ":", " <- ", "\t") + b[0] + text + b[1]
	}
	return text
}

// However a parameter is wrapped, it never makes a gate pass, nor is a harmful one passed over.
func TestAWrappedParameterSettlesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(12, 1))
	one := func(of ...string) string { return of[r.IntN(len(of))] }
	for range 800 {
		machine := one("", "lockdown,capability,landlock,yama,apparmor\n", "$ cat /proc/cmdline\nBOOT_IMAGE=/v ro\n",
			"6.8.0-52-generic\n")
		helps := machine + wrap(r, one("lsm=landlock,yama,apparmor,bpf", "lsm=lockdown,capability,apparmor,bpf"))
		a := ask(t, "ubuntu-24.04", helps, Question{Require: []string{"bpf"}})
		if codes(a, "error") == "" || slices.Contains(a.Active, "bpf") {
			t.Errorf("bpf is taken to be sure:\n%s", helps)
		}

		harms := machine + wrap(r, one("apparmor=0", "lsm=yama,bpf", "lsm=bpf", "security=selinux",
			"apparmor.enabled=0"))
		a = ask(t, "ubuntu-24.04", harms, Question{Require: []string{"apparmor"}})
		if codes(a, "error") == "" || slices.Contains(a.Active, "apparmor") {
			t.Errorf("apparmor is taken to be sure:\n%s", harms)
		}
	}
}

func TestTheUserSettlesACandidate(t *testing.T) {
	for reading, want := range map[string]string{
		"applies":    "lockdown,capability,landlock,yama",
		"line-2":     "lockdown,capability,landlock,yama",
		"ignored":    "lockdown,capability,landlock,yama,apparmor",
		"not-line-2": "lockdown,capability,landlock,yama,apparmor",
	} {
		a := ask(t, "ubuntu-24.04", "pool {\n  flags <- <<apparmor=0>>\n}", Question{Readings: []string{reading}})
		if activeText(a) != want || codes(a, "error", "warning") != "" {
			t.Errorf("%s: %s, with %q", reading, activeText(a), codes(a, "error", "warning"))
		}
	}
}
