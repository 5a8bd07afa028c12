package engine_test

import (
	"bytes"
	"compress/gzip"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func pasted(text string) []engine.Input { return []engine.Input{{Data: []byte(text)}} }

func mustCheck(t testing.TB, req engine.CheckRequest) engine.Diagnosis {
	t.Helper()
	d, err := engine.Check(req)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// codes lists the findings of the given severities, in order.
func codes(d engine.Diagnosis, severities ...string) string {
	var all []string
	for _, f := range d.Findings {
		if slices.Contains(severities, f.Severity) {
			all = append(all, f.Code)
		}
	}
	return strings.Join(all, " ")
}

func activeText(d engine.Diagnosis) string {
	if d.Active == nil {
		return "?"
	}
	return strings.Join(d.Active, ",")
}

func suggestionText(d engine.Diagnosis) string {
	if d.Suggestion == nil {
		return ""
	}
	return *d.Suggestion
}

func TestCheckFindings(t *testing.T) {
	for _, c := range []struct {
		name, preset, paste string
		active              string // "?" for unknown; empty if not of interest
		serious             string // errors and warnings, in order
		note, mentions      string
		suggestion          string
	}{
		{name: "bpf typed first", preset: "rhel-9.2", paste: "lsm=yama,integrity,bpf,selinux",
			active: "lockdown,capability,yama,bpf,selinux", serious: "bpf-before-major", mentions: "audit_log_subj_ctx", suggestion: "lsm=yama,integrity,selinux,bpf"},
		{name: "bpf typed first, no build", paste: "lsm=bpf,smack",
			active: "?", serious: "bpf-before-major", note: "integrity-unlisted", suggestion: "lsm=integrity,smack,bpf"},
		{name: "security= appends behind bpf", preset: "arch-6.17", paste: "security=selinux",
			serious: "bpf-before-major", mentions: "Nobody typed", suggestion: "lsm=landlock,lockdown,yama,integrity,selinux,bpf"},
		{name: "securityfs alone", paste: "capability,yama,bpf,selinux,ima",
			active: "capability,yama,bpf,selinux,ima", serious: "bpf-before-major", suggestion: "lsm=yama,selinux,bpf"},
		{name: "banners alone", paste: "LSM support for eBPF active\nSELinux:  Initializing.", active: "?", serious: "bpf-before-major"},
		{name: "TOMOYO may follow bpf", preset: "debian-13", paste: "lsm=landlock,yama,apparmor,bpf,tomoyo,ipe"},
		{name: "lsm= replaces", preset: "fedora-43", paste: "lsm=bpf",
			serious: "drops-default", mentions: "yama, selinux, landlock and ipe", suggestion: "lsm=yama,selinux,bpf,landlock,ipe"},
		{name: "lsm= replaces, no build", paste: "lsm=bpf", active: "?", serious: "drops-default"},
		{name: "built but not listed", preset: "ubuntu-25.04", note: "built-not-listed", mentions: "never run"},
		{name: "integrity is invisible", preset: "ubuntu-22.04", paste: "lsm=lockdown,capability,landlock,yama,apparmor",
			serious: "integrity-required", mentions: "panic", suggestion: "lsm=lockdown,capability,landlock,yama,integrity,apparmor"},
		{name: "integrity is last from 6.4", preset: "azurelinux-3", paste: "lsm=landlock,lockdown,yama,safesetid,selinux"},
		{name: "not built comes first", preset: "centos-stream-10", paste: "security=apparmor apparmor=1 lsm=yama,apparmor,selinux,bpf,landlock",
			serious: "not-built security-ignored", mentions: "no parameter can", suggestion: "lsm=yama,selinux,bpf,landlock"},
		{name: "security= is ignored", preset: "ubuntu-25.04", paste: "security=smack lsm=landlock,yama,apparmor",
			serious: "security-ignored", mentions: "security=smack lsm=landlock", suggestion: "lsm=landlock,yama,apparmor,smack"},
		{name: "curly quotes in the build", preset: "fedora-43", paste: `CONFIG_LSM="“yama,selinux,bpf”"`,
			active: "lockdown,capability,selinux,ima,evm", serious: "unknown-name unknown-name", mentions: "U+201D", suggestion: "lsm=yama,selinux,bpf"},
		{name: "a space in the list", preset: "rhel-9.2", paste: "lsm=integrity,selinux, yama,bpf",
			active: "lockdown,capability,selinux", serious: "ignored-parameter drops-default", suggestion: "lsm=integrity,selinux,yama,bpf"},
		{name: "a no-break space", preset: "centos-stream-10", paste: "lsm=yama,landlock,selinux,bpf\u00a0quiet",
			serious: "unknown-name drops-default", mentions: "U+00A0", suggestion: "lsm=yama,landlock,selinux,bpf"},
		{name: "upper case", preset: "ubuntu-25.04", paste: "lsm=landlock,yama,AppArmor", serious: "unknown-name drops-default", suggestion: "lsm=landlock,yama,apparmor"},
		{name: "single quotes", preset: "ubuntu-25.04", paste: "lsm='yama,landlock,apparmor'",
			serious: "unknown-name unknown-name drops-default", suggestion: "lsm=yama,landlock,apparmor"},
		{name: "after --", preset: "ubuntu-25.04", paste: "quiet -- lsm=bpf", serious: "ignored-parameter", suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "a lookalike", preset: "ubuntu-25.04", paste: "LSM=bpf", serious: "ignored-parameter", suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "given twice", preset: "ubuntu-25.04", paste: "lsm=landlock,yama,apparmor lsm=bpf",
			serious: "ignored-parameter drops-default", suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "exclusive in the build", preset: "talos-6.18", note: "exclusive-conflict"},
		{name: "exclusive on the line", preset: "debian-13", paste: "lsm=landlock,yama,apparmor,selinux,tomoyo,bpf,ipe", serious: "exclusive-conflict",
			suggestion: "lsm=landlock,yama,apparmor,tomoyo,bpf,ipe"},
		{name: "apparmor=0 promotes", preset: "debian-6.1", paste: "apparmor=0", serious: "switched-off bpf-skips-xattr-check",
			mentions: "way for selinux", suggestion: "lsm=landlock,lockdown,yama,integrity,tomoyo,bpf"},
		{name: "selinux=0 is not a parameter", preset: "talos-6.18", paste: "selinux=0", serious: "ignored-parameter", mentions: "BOOTPARAM",
			suggestion: "lsm=yama,safesetid,integrity,bpf,lockdown,landlock"},
		{name: "apparmor=1 does not list", preset: "arch-6.17", paste: "apparmor=1", serious: "ignored-parameter",
			suggestion: "lsm=landlock,lockdown,yama,integrity,apparmor,bpf"},
		{name: "late lockdown", preset: "arch-6.17", paste: `CONFIG_LSM="yama"`, note: "built-not-listed", mentions: "early lockdown"},
		{name: "the parameter never arrived", preset: "ubuntu-24.04", paste: "GRUB_CMDLINE_LINUX=lsm=landlock,yama,apparmor,bpf\nlockdown,capability,landlock,yama,apparmor",
			active: "lockdown,capability,landlock,yama,apparmor,bpf", serious: "observed-differs bpf-skips-xattr-check", mentions: "/proc/cmdline"},
		{name: "it never arrived, no build", paste: "capability,yama,smack\nGRUB_CMDLINE_LINUX=lsm=yama,smack,bpf", active: "?", serious: "observed-differs"},
		{name: "it arrived", preset: "ubuntu-24.04", paste: "GRUB_CMDLINE_LINUX=lsm=landlock,yama,apparmor,bpf\nlockdown,capability,landlock,yama,apparmor,bpf",
			serious: "bpf-skips-xattr-check"},
		{name: "a vendor's module", preset: "rhel-9.2", paste: "lockdown,capability,yama,selinux,bpf,acme", serious: "observed-differs", mentions: "vendor"},
		{name: "listed or not", preset: "fedora-43", note: "obsolete-name", mentions: "without being listed"},
		{name: "active but cannot attach", preset: "debian-13", paste: "# CONFIG_DEBUG_INFO_BTF is not set", serious: "cannot-attach"},
		{name: "no securityfs", preset: "rhel-9.2", paste: "cat: /sys/kernel/security/lsm: No such file or directory",
			active: "lockdown,capability,yama,selinux,bpf", note: "symptom"},
		{name: "grep LSM", paste: "CONFIG_BPF_LSM=y\nCONFIG_LSM=\"yama,selinux,smack,bpf\"", active: "?"},
		{name: "grep LSM and securityfs", paste: "CONFIG_LSM=\"yama,selinux,smack,bpf\"\ncapability,smack,bpf", active: "capability,smack,bpf"},
		{name: "no framework", paste: "# CONFIG_SECURITY is not set", serious: "not-built"},
		{name: "too old", paste: "Linux old 4.14.301 #1 SMP x86_64 GNU/Linux\ncapability,selinux", active: "capability,selinux", serious: "kernel-too-old", mentions: "5.1"},
		{name: "the image names the release", paste: "BOOT_IMAGE=/vmlinuz-5.10.0-9-amd64 ro lsm=yama,apparmor", active: "?",
			serious: "integrity-required", suggestion: "lsm=yama,integrity,apparmor"},
		{name: "a diff", preset: "ubuntu-25.04", paste: "-CONFIG_LSM=\"apparmor\"\n+CONFIG_LSM=\"apparmor,bpf\"",
			active: "?", serious: "ambiguous"},
		{name: "another kernel's config", preset: "debian-6.1", paste: "5.10.0-21-amd64", serious: "release-differs bpf-skips-xattr-check"},
	} {
		t.Run(c.name, func(t *testing.T) {
			req := engine.CheckRequest{Scenario: engine.Scenario{Preset: c.preset}}
			if c.paste != "" {
				req.Inputs = pasted(c.paste)
			}
			d := mustCheck(t, req)
			if got := activeText(d); c.active != "" && got != c.active {
				t.Errorf("active: %s, want %s", got, c.active)
			}
			if got := codes(d, "error", "warning"); got != c.serious {
				t.Errorf("findings: %q, want %q", got, c.serious)
			}
			if got := suggestionText(d); got != c.suggestion {
				t.Errorf("suggestion: %q, want %q", got, c.suggestion)
			}
			var all string
			for _, f := range d.Findings {
				all += strings.Join([]string{f.Message, f.Token, f.Symptom, f.Fix}, "\n") + "\n"
			}
			if !strings.Contains(codes(d, "note"), c.note) || !strings.Contains(all, c.mentions) {
				t.Errorf("want a note %q and the words %q in:\n%s\n%s", c.note, c.mentions, codes(d, "note"), all)
			}
		})
	}
}

func TestCheckChanges(t *testing.T) {
	for _, c := range []struct{ preset, paste, add, remove, want string }{
		{"ubuntu-24.04", "", "bpf", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf"},
		{"ubuntu-24.04", "", "selinux", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,selinux"},
		{"debian-13", "", "bpf", "", "nothing"},
		{"debian-6.1", "", "", "apparmor", "parameter lsm=landlock,lockdown,yama,integrity,tomoyo,bpf"},
		{"debian-6.1", "apparmor=0 security=selinux", "apparmor", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,tomoyo,bpf -apparmor -security"},
		{"talos-6.18", "", "apparmor", "", "parameter lsm=yama,safesetid,integrity,apparmor,bpf,lockdown,landlock"},
		{"debian-13", "", "", "lockdown", "rebuild # CONFIG_SECURITY_LOCKDOWN_LSM is not set"},
		{"rhel-9.2", "", "smack", "", "rebuild CONFIG_SECURITY_SMACK=y CONFIG_LSM="},
		{"ubuntu-25.04", "CONFIG_CMDLINE_BOOL=y\nCONFIG_CMDLINE=\"quiet\"\nCONFIG_CMDLINE_OVERRIDE=y", "bpf", "", "rebuild CONFIG_LSM="},
		{"arch-6.17", "CONFIG_CMDLINE_BOOL=y\nCONFIG_CMDLINE=\"apparmor=0\"", "apparmor", "", "parameter lsm=landlock,lockdown,yama,integrity,apparmor,bpf apparmor=1"},
		{"debian-6.1", "", "ipe", "", "impossible"},
		{"debian-6.1", "", "", "capability", "impossible"},
		{"", "lockdown,capability,yama,apparmor,acme", "bpf", "", "parameter lsm=lockdown,yama,integrity,apparmor,acme,bpf"},
		{"", "CONFIG_LSM=\"yama,selinux,apparmor\"", "bpf", "", "parameter lsm=yama,integrity,selinux,apparmor,bpf"},
		{"", "CONFIG_BPF_LSM=y", "bpf", "", "unknown"},
	} {
		req := engine.CheckRequest{Scenario: engine.Scenario{Preset: c.preset}, Add: strings.Fields(c.add), Remove: strings.Fields(c.remove)}
		if c.paste != "" {
			req.Inputs = pasted(c.paste)
		}
		d := mustCheck(t, req)
		got := strings.Join(slices.Concat([]string{d.Change.Outcome}, d.Change.Set, d.Change.Kconfig), " ")
		for _, name := range d.Change.Unset {
			got += " -" + name
		}
		if got != c.want && !(d.Change.Outcome == "rebuild" && strings.HasPrefix(got, c.want)) || (d.Suggestion != nil) != (d.Change.Outcome == "parameter") {
			t.Errorf("%s %q +%s -%s: %s, want %s", c.preset, c.paste, c.add, c.remove, got, c.want)
		}
	}
}

func TestCheckPricesAChange(t *testing.T) {
	c := mustCheck(t, engine.CheckRequest{Scenario: engine.Scenario{Preset: "ubuntu-24.04"}, Add: []string{"bpf"}}).Change
	if c.Cost == nil || c.Cost.Dispatch != engine.List || c.Scenario.Preset != "ubuntu-24.04" {
		t.Fatalf("got cost %+v for %+v", c.Cost, c.Scenario)
	}
	c.Scenario.CPU = c.Cost.CPU
	all, err := engine.Workloads(*c.Scenario)
	if err != nil {
		t.Fatal(err)
	}
	for i, w := range c.Cost.Workloads {
		if w.After != all[i].List {
			t.Errorf("%s: %v, but Workloads says %v", w.Name, w.After, all[i].List)
		}
		if w.Before.Cycles > 0 && w.After.Cycles <= w.Before.Cycles {
			t.Errorf("%s: bpf's stubs take it from %v to %v", w.Name, w.Before, w.After)
		}
	}
}

func TestCheckPolicy(t *testing.T) {
	for _, c := range []struct{ preset, paste, require, forbid, want string }{
		{"debian-13", "", "bpf apparmor", "selinux smack", ""},
		{"ubuntu-24.04", "", "bpf", "apparmor", "required-missing forbidden-active"},
		{"", `CONFIG_LSM="bpf"`, "bpf", "", "required-missing"},
		{"", "CONFIG_LSM=\"bpf\"\nCONFIG_BPF_LSM=y", "bpf", "yama", ""},
		{"rhel-9.2", "lockdown,capability,yama,selinux", "bpf", "", "required-missing"},
	} {
		req := engine.CheckRequest{Scenario: engine.Scenario{Preset: c.preset}, Require: strings.Fields(c.require), Forbid: strings.Fields(c.forbid)}
		if c.paste != "" {
			req.Inputs = pasted(c.paste)
		}
		if d := mustCheck(t, req); codes(d, "error") != c.want || d.Failed() != (c.want != "") {
			t.Errorf("%+v: got %q", c, codes(d, "error"))
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	var bomb bytes.Buffer
	w, _ := gzip.NewWriterLevel(&bomb, gzip.BestSpeed)
	w.Write(make([]byte, engine.MaxInput+1))
	w.Close()
	for _, c := range []struct {
		want string
		req  engine.CheckRequest
	}{
		{"16 MiB", engine.CheckRequest{Inputs: []engine.Input{{Data: make([]byte, engine.MaxInput+1)}}}},
		{"once unpacked", engine.CheckRequest{Inputs: []engine.Input{{Data: bomb.Bytes()}}}},
		{"not text", engine.CheckRequest{Inputs: pasted("\x7fELF\x02\x01\x01\x00\x03")}},
		{"not text", engine.CheckRequest{Inputs: pasted("\x89\xfe\x03\x91\xf0\x04")}},
		{"empty", engine.CheckRequest{Inputs: pasted("\n")}},
		{"nothing in the input", engine.CheckRequest{Inputs: pasted("Shall I compare thee\nto a summer's day?"), Scenario: engine.Scenario{Preset: "debian-13"}}},
		{"longer than the limit", engine.CheckRequest{Inputs: pasted("lsm=" + strings.Repeat("yama,", 9000))}},
		{"nothing to check", engine.CheckRequest{}},
		{`nearest is "apparmor"`, engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"aparmor"}}},
		{"both added and removed", engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"bpf"}, Remove: []string{"bpf"}}},
		{"cannot run together", engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"smack", "selinux"}}},
		{"unknown reading", engine.CheckRequest{Inputs: pasted("lsm=yama"), Readings: []string{"before"}}},
	} {
		if _, err := engine.Check(c.req); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestCheckStockConfigs(t *testing.T) {
	for _, path := range shared.Glob(t, "configs/*.config") {
		name := path[strings.LastIndex(path, "configs/"):]
		d := mustCheck(t, engine.CheckRequest{Inputs: []engine.Input{{Name: name, Data: shared.Read(t, name)}}})
		if d.Active == nil || d.Failed() || d.Suggestion != nil || len(d.Spans) != 1 || strings.Contains(name, "debian13") && codes(d, "warning") != "" {
			t.Errorf("%s: active %s, findings %q, %d spans", name, activeText(d), codes(d, "error", "warning"), len(d.Spans))
		}
	}
}

func TestCheckObservedLists(t *testing.T) {
	for line := range strings.Lines(string(shared.Read(t, "configs/OBSERVED.tsv"))) {
		f := strings.Split(line, "\t")
		if len(f) < 5 || !strings.HasSuffix(f[2], ".config") {
			continue
		}
		d := mustCheck(t, engine.CheckRequest{Inputs: []engine.Input{{Data: []byte(f[4])}, {Data: shared.Read(t, "configs/"+f[2])}}})
		patched := strings.HasPrefix(f[2], "google-cos") || strings.HasPrefix(f[2], "oracle8.7")
		if activeText(d) != f[4] || strings.Contains(codes(d, "warning"), "observed-differs") != patched {
			t.Errorf("%s: predicted %s, observed %s; warnings %q", f[2], activeText(d), f[4], codes(d, "warning"))
		}
	}
}

// The command's grep must leave enough of a whole config to give the same modules, and the same advice.
func TestCollectKeepsWhatMatters(t *testing.T) {
	if _, err := exec.LookPath("grep"); err != nil {
		t.Skip("needs grep")
	}
	_, filter, _ := strings.Cut(engine.CollectCommand(), "2>/dev/null |")
	for _, path := range shared.Glob(t, "configs/*.config") {
		whole := shared.Read(t, path[strings.LastIndex(path, "configs/"):])
		cmd := exec.Command("sh", "-c", filter)
		cmd.Stdin = bytes.NewReader(whole)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		header := strings.Fields(string(whole[bytes.Index(whole, []byte("# Linux/")):]))
		arch := map[bool]string{true: "aarch64", false: "x86_64"}[header[1] == "Linux/arm64"]
		transcript := "me@host:~$ " + engine.CollectCommand() + "\n" + header[2] + " " + arch + "\n" + string(out)

		want := mustCheck(t, engine.CheckRequest{Inputs: pasted(string(whole)), Add: []string{"bpf"}})
		got := mustCheck(t, engine.CheckRequest{Inputs: pasted(transcript), Add: []string{"bpf"}})
		if activeText(got) != activeText(want) || got.Change.Outcome != want.Change.Outcome || suggestionText(got) != suggestionText(want) {
			t.Errorf("%s: %s, %s %s; the whole config gives %s, %s %s", path, activeText(got), got.Change.Outcome, suggestionText(got),
				activeText(want), want.Change.Outcome, suggestionText(want))
		}
	}
	for line := range strings.Lines(engine.CollectCommand()) {
		if len(line) > 84 {
			t.Errorf("too long to read before running it: %s", line)
		}
	}
}
