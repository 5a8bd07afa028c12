package advice

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// ask answers a question about a paste on a preset. Either may be empty.
func ask(t testing.TB, name, text string, q Question) *Answer {
	t.Helper()
	p := &paste.Paste{}
	if text != "" {
		p.Sources = []paste.Source{{Name: "paste", Text: text}}
	}
	if name != "" {
		config, _ := preset.Config(name)
		parsed, err := kconfig.Parse(config)
		if err != nil {
			t.Fatal(err)
		}
		p.Build = &paste.Config{Config: parsed, Origin: name, Preset: name}
	}
	a, err := Advise(p, q)
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	for _, f := range a.Findings {
		if !slices.Contains(finding.Codes, f.Code) || strings.Contains(f.Message+f.Fix+a.Verdict, "{") {
			t.Errorf("an unlisted code, or a sentence that is not filled in: %+v; %s", f, a.Verdict)
		}
	}
	return a
}

// codes lists the findings of the given severities, in order.
func codes(a *Answer, severities ...string) string {
	var all []string
	for _, f := range a.Findings {
		if strings.Contains(commas(severities), string(f.Severity)) {
			all = append(all, f.Code)
		}
	}
	return strings.Join(all, " ")
}

func activeText(a *Answer) string {
	if a.Active == nil {
		return "?"
	}
	return commas(a.Active)
}

func suggestionText(a *Answer) string {
	if a.Change == nil || a.Change.Outcome != Parameter {
		return ""
	}
	return a.Change.Set[0]
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		name, preset, paste string
		active              string // "?" for unknown; empty if not of interest
		serious             string // errors and warnings, in order
		note, mentions      string
		suggestion          string
	}{
		{name: "bpf typed first", preset: "rhel-9.2", paste: "lsm=yama,integrity,bpf,selinux",
			active: "lockdown,capability,yama,bpf,selinux", serious: "bpf-before-major",
			mentions: "audit_log_subj_ctx", suggestion: "lsm=yama,integrity,selinux,bpf"},
		{name: "bpf typed first, no build", paste: "lsm=bpf,smack",
			active: "?", serious: "bpf-before-major", note: "integrity-unlisted",
			suggestion: "lsm=integrity,smack,bpf"},
		{name: "security= appends behind bpf", preset: "arch-6.17", paste: "security=selinux",
			serious: "bpf-before-major", mentions: "Nobody typed",
			suggestion: "lsm=landlock,lockdown,yama,integrity,selinux,bpf"},
		{name: "securityfs alone", paste: "capability,yama,bpf,selinux,ima",
			active: "capability,yama,bpf,selinux,ima", serious: "bpf-before-major", suggestion: "lsm=yama,selinux,bpf"},
		{name: "banners alone", paste: "LSM support for eBPF active\nSELinux:  Initializing.", active: "?",
			serious: "bpf-before-major"},
		{name: "TOMOYO may follow bpf", preset: "debian-13", paste: "lsm=landlock,yama,apparmor,bpf,tomoyo,ipe"},
		{name: "lsm= replaces", preset: "fedora-43", paste: "lsm=bpf",
			serious: "drops-default", mentions: "yama, selinux, landlock and ipe",
			suggestion: "lsm=yama,selinux,bpf,landlock,ipe"},
		{name: "lsm= replaces, no build", paste: "lsm=bpf", active: "?", serious: "drops-default"},
		{name: "built but not listed", preset: "ubuntu-25.04", note: "built-not-listed", mentions: "never run"},
		{name: "integrity is invisible", preset: "ubuntu-22.04",
			paste:   "lsm=lockdown,capability,landlock,yama,apparmor",
			serious: "integrity-required", mentions: "panic",
			suggestion: "lsm=lockdown,capability,landlock,yama,integrity,apparmor"},
		{name: "integrity is last from 6.4", preset: "azurelinux-3",
			paste: "lsm=landlock,lockdown,yama,safesetid,selinux"},
		{name: "not built comes first", preset: "centos-stream-10",
			paste:   "security=apparmor apparmor=1 lsm=yama,apparmor,selinux,bpf,landlock",
			serious: "not-built security-ignored", mentions: "no parameter can",
			suggestion: "lsm=yama,selinux,bpf,landlock"},
		{name: "security= is ignored", preset: "ubuntu-25.04", paste: "security=smack lsm=landlock,yama,apparmor",
			serious: "security-ignored", mentions: "security=smack lsm=landlock",
			suggestion: "lsm=landlock,yama,apparmor,smack"},
		{name: "curly quotes in the build", preset: "fedora-43", paste: `CONFIG_LSM="“yama,selinux,bpf”"`,
			active: "lockdown,capability,selinux,ima,evm", serious: "unknown-name unknown-name", mentions: "U+201D",
			suggestion: "lsm=yama,selinux,bpf"},
		{name: "a space in the list", preset: "rhel-9.2", paste: "lsm=integrity,selinux, yama,bpf",
			active: "lockdown,capability,selinux", serious: "ignored-parameter drops-default",
			suggestion: "lsm=integrity,selinux,yama,bpf"},
		{name: "a no-break space", preset: "centos-stream-10", paste: "lsm=yama,landlock,selinux,bpf\u00a0quiet",
			serious: "unknown-name drops-default", mentions: "U+00A0", suggestion: "lsm=yama,landlock,selinux,bpf"},
		{name: "upper case", preset: "ubuntu-25.04", paste: "lsm=landlock,yama,AppArmor",
			serious: "unknown-name drops-default", suggestion: "lsm=landlock,yama,apparmor"},
		{name: "single quotes", preset: "ubuntu-25.04", paste: "lsm='yama,landlock,apparmor'",
			serious: "unknown-name unknown-name drops-default", suggestion: "lsm=yama,landlock,apparmor"},
		{name: "after --", preset: "ubuntu-25.04", paste: "quiet -- lsm=bpf", serious: "ignored-parameter",
			suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "a lookalike", preset: "ubuntu-25.04", paste: "LSM=bpf", serious: "ignored-parameter",
			suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "given twice", preset: "ubuntu-25.04", paste: "lsm=landlock,yama,apparmor lsm=bpf",
			serious: "ignored-parameter drops-default", suggestion: "lsm=landlock,yama,apparmor,bpf"},
		{name: "exclusive in the build", preset: "talos-6.18", note: "exclusive-conflict"},
		{name: "exclusive on the line", preset: "debian-13",
			paste: "lsm=landlock,yama,apparmor,selinux,tomoyo,bpf,ipe", serious: "exclusive-conflict",
			suggestion: "lsm=landlock,yama,apparmor,tomoyo,bpf,ipe"},
		{name: "apparmor=0 promotes", preset: "debian-6.1", paste: "apparmor=0",
			serious:  "switched-off bpf-skips-xattr-check",
			mentions: "way for selinux", suggestion: "lsm=landlock,lockdown,yama,integrity,tomoyo,bpf"},
		{name: "selinux=0 is not a parameter", preset: "talos-6.18", paste: "selinux=0", serious: "ignored-parameter",
			mentions:   "BOOTPARAM",
			suggestion: "lsm=yama,safesetid,integrity,bpf,lockdown,landlock"},
		{name: "apparmor=1 does not list", preset: "arch-6.17", paste: "apparmor=1", serious: "ignored-parameter",
			suggestion: "lsm=landlock,lockdown,yama,integrity,apparmor,bpf"},
		{name: "late lockdown", preset: "arch-6.17", paste: `CONFIG_LSM="yama"`, note: "built-not-listed",
			mentions: "early lockdown"},
		{name: "the parameter never arrived", preset: "ubuntu-24.04",
			paste:   "GRUB_CMDLINE_LINUX=lsm=landlock,yama,apparmor,bpf\nlockdown,capability,landlock,yama,apparmor",
			active:  "lockdown,capability,landlock,yama,apparmor,bpf",
			serious: "observed-differs bpf-skips-xattr-check", mentions: "/proc/cmdline"},
		{name: "it never arrived, no build", paste: "capability,yama,smack\nGRUB_CMDLINE_LINUX=lsm=yama,smack,bpf",
			active: "?", serious: "observed-differs"},
		{name: "it arrived", preset: "ubuntu-24.04",
			paste:   "GRUB_CMDLINE_LINUX=lsm=landlock,yama,apparmor,bpf\nlockdown,capability,landlock,yama,apparmor,bpf",
			serious: "bpf-skips-xattr-check"},
		{name: "a vendor's module", preset: "rhel-9.2", paste: "lockdown,capability,yama,selinux,bpf,acme",
			serious: "observed-differs", mentions: "vendor"},
		{name: "listed or not", preset: "fedora-43", note: "obsolete-name", mentions: "without being listed"},
		{name: "active but cannot attach", preset: "debian-13", paste: "# CONFIG_DEBUG_INFO_BTF is not set",
			serious: "cannot-attach"},
		{name: "no securityfs", preset: "rhel-9.2", paste: "cat: /sys/kernel/security/lsm: No such file or directory",
			active: "lockdown,capability,yama,selinux,bpf", note: "symptom"},
		{name: "grep LSM", paste: "CONFIG_BPF_LSM=y\nCONFIG_LSM=\"yama,selinux,smack,bpf\"", active: "?"},
		{name: "grep LSM and securityfs", paste: "CONFIG_LSM=\"yama,selinux,smack,bpf\"\ncapability,smack,bpf",
			active: "capability,smack,bpf"},
		{name: "no framework", paste: "# CONFIG_SECURITY is not set", serious: "not-built"},
		{name: "too old", paste: "Linux old 4.14.301 #1 SMP x86_64 GNU/Linux\ncapability,selinux",
			active: "capability,selinux", serious: "kernel-too-old", mentions: "5.1"},
		{name: "the image names the release", paste: "BOOT_IMAGE=/vmlinuz-5.10.0-9-amd64 ro lsm=yama,apparmor",
			active:  "?",
			serious: "integrity-required", suggestion: "lsm=yama,integrity,apparmor"},
		{name: "a diff", preset: "ubuntu-25.04", paste: "-CONFIG_LSM=\"apparmor\"\n+CONFIG_LSM=\"apparmor,bpf\"",
			active: "?", serious: "ambiguous"},
		{name: "another kernel's config", preset: "debian-6.1", paste: "5.10.0-21-amd64",
			serious: "release-differs bpf-skips-xattr-check"},
	} {
		t.Run(c.name, func(t *testing.T) {
			q := Question{}
			d := ask(t, c.preset, c.paste, q)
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
