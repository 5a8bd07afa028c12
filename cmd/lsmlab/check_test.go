package main

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsmlab/lsmlab/engine"
)

func runCheck(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	c := &cli{stdin: strings.NewReader(stdin), stdout: &out, stderr: &errs}
	status = c.main(append([]string{"check"}, args...))
	return out.String(), errs.String(), status
}

func TestCheckStatus(t *testing.T) {
	for _, c := range []struct {
		stdin, args string
		status      int
		want        string
	}{
		{"", "--preset debian-13 --require bpf,apparmor --forbid smack", 0, "Active by default:"},
		{"", "--preset ubuntu-24.04 --add bpf", 0, "\n    lsm=landlock,lockdown,yama,integrity,apparmor,bpf\n"},
		{"", "--preset ubuntu-24.04 --require bpf", 1, "required-missing"},
		{"capability,bpf,smack", "- --markdown", 1, "**error** `bpf-before-major`"},
		{"lsm=yama", "-", 0, strings.ReplaceAll(engine.CollectCommand(), "\n", "\n    ")},
		{"", "--link v=1&preset=ubunto-24.04", 2, "the link cannot be read"},
		{"", "--link v=1&preset=debian-13&cmdline=%zz", 2, "the link cannot be read"},
		{"", "--link v=1&cmdline=lsm=bpf", 2, "names no build"},
		{"", "--link v=1&preset=debian-13&cmdline=" + strings.Repeat("x", 70_000), 2, "limit"},
		{"", "--preset debian-13 --cmdline lsm=yama,@name,https://example.org --markdown", 0, "`\"@name\"`"},
		{"capability,yama", "- --add bpf", 0, "add --steps"},
		{"capability,yama", "- --add bpf --steps grubby", 0, "sudo grubby"},
		{"capability,yama", "- --add bpf --steps lilo", 2, "lilo"},
		{"-CONFIG_LSM=\"smack\"\n+CONFIG_LSM=\"yama\"", "- --reading before", 0, "You chose: before"},
		{"", "--collect", 0, "uname -rm"},
		{"good morning", "-", 2, "nothing in the input was recognised"},
		{"", "no/such/file", 2, "no/such/file"},
		{"", "--preset debian-13 --add selinx", 2, `"selinux"`},
	} {
		stdout, stderr, status := runCheck(c.stdin, strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("check %s: status %d, want %d and %q in:\n%s%s", c.args, status, c.status, c.want, stdout, stderr)
		}
	}
}

func TestCheckJSONSaysNull(t *testing.T) {
	stdout, _, _ := runCheck("CONFIG_BPF_LSM=y", "-", "--json")
	var got map[string]json.RawMessage
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"active": "null", "suggestion": "null", "findings": "[]"} {
		if string(got[key]) != want {
			t.Errorf("%s is %s, want %s", key, got[key], want)
		}
	}
}

func TestCheckKeepsEscapesFromTheTerminal(t *testing.T) {
	const hostile = "lsm=yama,\x1b]0;title\a,\u009b31m,\x9b,\u202eevil,\b\b"
	for _, format := range []string{"--json", "--markdown", "--kernel=6.12"} {
		stdout, stderr, _ := runCheck("noise \a\u009b\n"+hostile, "-", "--cmdline", hostile, format)
		if strings.ContainsAny(stdout+stderr, "\x1b\a\b\u009b\u202e") || !strings.Contains(stdout, "unknown-name") {
			t.Errorf("%s:\n%q", format, stdout+stderr)
		}
	}
}

func TestThisMachine(t *testing.T) {
	files := fstest.MapFS{
		"proc/sys/kernel/osrelease": {Data: []byte("6.12.1-own\n")},
		"proc/cmdline":              {Data: []byte("vga=ask\n")},
		"boot/config-6.12.1-own":    {Data: []byte("# Symbols not listed are off.\nCONFIG_SECURITY=y\nCONFIG_BPF_LSM=y\nCONFIG_LSM=\"bpf\"\n")},
		"sys/kernel/security/lsm":   {Data: []byte("capability,bpf")},
	}
	for _, c := range []struct{ gone, active string }{
		{"", "capability,bpf"}, {"sys/kernel/security/lsm", "capability,bpf"}, {"boot/config-6.12.1-own", ""},
	} {
		delete(files, c.gone)
		inputs, err := thisMachine(files)
		if err != nil {
			t.Fatal(err)
		}
		d, err := engine.Check(engine.CheckRequest{Inputs: inputs})
		if err != nil || strings.Join(d.Active, ",") != c.active || d.Facts.Running == nil || d.Release != "6.12" || d.Failed() {
			t.Errorf("without %q: %+v, %v", c.gone, d, err)
		}
	}
	if _, err := thisMachine(fstest.MapFS{}); err == nil {
		t.Error("a machine with no /proc gives no error")
	}
}

func TestThisMachineGivesItsLockdownAndItsCPU(t *testing.T) {
	const processor = "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 25\nmodel\t\t: 17\nflags\t: fpu\n\n"
	inputs, _ := thisMachine(fstest.MapFS{
		"proc/sys/kernel/osrelease":    {Data: []byte("6.12.1-own\n")},
		"proc/cpuinfo":                 {Data: []byte(processor + processor)},
		"etc/os-release":               {Data: []byte("NAME=\"Fedora Linux\"\nID=fedora\n")},
		"sys/kernel/security/lsm":      {Data: []byte("lockdown,capability")},
		"sys/kernel/security/lockdown": {Data: []byte("[none] integrity confidentiality\n")},
	})
	d, err := engine.Check(engine.CheckRequest{Inputs: inputs, Add: []string{"bpf"}})
	if err != nil || d.Lockdown == nil || *d.Lockdown != "none" {
		t.Fatalf("%+v, %v", d, err)
	}
	if steps := d.Change.Recipes[0]; steps.Loader != "grubby" || !strings.Contains(d.Change.Cost.Title, "Zen 4") {
		t.Errorf("the steps are for %s, and the costs for %s", steps.Title, d.Change.Cost.Title)
	}
}
