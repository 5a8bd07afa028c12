package build

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// resolve takes a preset's name, or a config with ";" for its line ends.
func resolve(t *testing.T, source, kernel string) (*Build, error) {
	t.Helper()
	text, err := preset.Config(source)
	if err != nil {
		text = strings.ReplaceAll(source, ";", "\n")
	}
	config, err := kconfig.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return Resolve(config, kernel)
}

func header(version string) string { return "# Linux/x86 " + version + " Kernel Configuration;" }

func TestResolve(t *testing.T) {
	const bpf = `CONFIG_LSM="yama,bpf";`
	for _, c := range []struct{ name, config, kernel, catalog, holds, note string }{
		{"its own catalog", "debian-6.1", "", "6.1.195", "BPF_LSM !SECURITY_IPE", ""},
		{"the nearest", "ubuntu-25.04", "", "6.12.122", "", "no catalog for 6.14"},
		{"not across 6.4", "debian-6.1", "6.4", "6.6.150", "", "no catalog for 6.4"},
		{"not across 6.9", "debian-6.1", "6.8", "6.6.150", "", "no catalog for 6.8"},
		{"Ubuntu's own", "ubuntu-24.04", "", "6.8.1-ubuntu", "", "stack with SELinux"},
		{"a future release", "debian-6.12", "7.4", "7.3.8", "", "newer than any"},
		{"a hidden symbol", "debian-6.12", "7.3", "7.3.8", "SECURITY_LANDLOCK_LOG", ""},
		{"before that symbol", "debian-6.12", "7.2", "7.2.13", "!SECURITY_LANDLOCK_LOG", ""},
		{"ported to before it", "debian-7.3", "7.2", "7.2.13", "!SECURITY_LANDLOCK_LOG", ""},
		{"nothing to log to", header("7.3.8") + kconfig.WholeMark + ";CONFIG_SECURITY_LANDLOCK=y", "", "7.3.8",
			"!SECURITY_LANDLOCK_LOG", ""},
		{"ported back", "debian-6.12", "5.10", "5.10.265", "BPF_LSM !SECURITY_LANDLOCK !SECURITY_IPE !X86_KERNEL_IBT",
			""},
		{"ported before bpf", "debian-6.12", "5.4", "5.10.265", "!BPF_LSM SECURITY_LOCKDOWN_LSM", "no catalog for 5.4"},
		{"ported forward", "debian-6.1", "6.12", "6.12.122", "MITIGATION_SPECTRE_V2 MITIGATION_RETBLEED", ""},
		{"a backported module", header("5.10.0") + "CONFIG_SECURITY_LANDLOCK=y", "", "5.15.215", "SECURITY_LANDLOCK",
			"no catalog for 5.10"},
		{"a backported list", header("4.18.0") + bpf, "", "5.10.265", "BPF_LSM", "vendor has backported"},
		{"no release", bpf, "", "6.12.122", "", "6.12 is assumed"},
		{"a fragment", bpf, "6.1", "6.1.195", "SECURITY SECURITY_YAMA BPF_LSM !SECURITY_APPARMOR JUMP_LABEL",
			"the config names them: yama, bpf."},
		{"what it says stands", bpf + "CONFIG_BPF_LSM=n;CONFIG_JUMP_LABEL=n", "6.1", "6.1.195",
			"!BPF_LSM !JUMP_LABEL", "the config names them: yama."},
		{"a name too new", bpf, "5.4", "5.10.265", "!BPF_LSM", "the config names them: yama."},
		{"a dependency is off", bpf + "CONFIG_BPF_JIT=n;CONFIG_RETPOLINE=n", "6.1", "6.1.195",
			"!BPF_LSM !MITIGATION_RETHUNK !MITIGATION_SRSO", "the config names them: yama."},
		{"no list", kconfig.WholeMark + ";CONFIG_SECURITY=y", "6.1", "6.1.195", "!SECURITY_YAMA",
			"Kconfig's default for 6.1"},
	} {
		b, err := resolve(t, c.config, c.kernel)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		notes := strings.Join(b.Notes, " ")
		if b.Catalog.Name != c.catalog || !b.Config.Holds(strings.Fields(c.holds)) ||
			!strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: catalog %s, notes %q, config\n%s", c.name, b.Catalog.Name, notes, b.Config)
		}
	}
}

func TestResolveRefusesOldKernels(t *testing.T) {
	for _, c := range [][2]string{{header("4.19.0") + "CONFIG_SECURITY=y", ""}, {"debian-6.1", "5.0"}} {
		if _, err := resolve(t, c[0], c[1]); err == nil ||
			!strings.Contains(err.Error(), "too old: CONFIG_LSM and lsm= came with 5.1") {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestDefaultList(t *testing.T) {
	for _, c := range []struct {
		release  release.Version
		on, want string
	}{
		{5_001, "SECURITY_SELINUX", "yama,loadpin,safesetid,integrity,selinux,smack,tomoyo,apparmor"},
		{5_004, "SECURITY_TOMOYO SECURITY_APPARMOR", "lockdown,yama,loadpin,safesetid,integrity,tomoyo"},
		{5_010, "SECURITY_SMACK", "lockdown,yama,loadpin,safesetid,integrity,smack,selinux,tomoyo,apparmor,bpf"},
		{6_003, "", "landlock,lockdown,yama,loadpin,safesetid,integrity,bpf"},
		{6_004, "SECURITY_SELINUX DEFAULT_SECURITY_APPARMOR",
			"landlock,lockdown,yama,loadpin,safesetid,apparmor,selinux,smack,tomoyo,bpf"},
		{6_012, "SECURITY_SELINUX DEFAULT_SECURITY_DAC", "landlock,lockdown,yama,loadpin,safesetid,ipe,bpf"},
	} {
		config := &kconfig.Config{Values: map[string]string{}}
		for symbol := range strings.FieldsSeq(c.on) {
			config.Values[symbol] = "y"
		}
		if got := DefaultList(config, c.release); got != c.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.release, c.on, got, c.want)
		}
	}
}

func TestSwitch(t *testing.T) {
	for _, c := range []struct{ entry, holds, err string }{
		{"CONFIG_SECURITY_APPARMOR=y", "SECURITY_APPARMOR SECURITY_PATH SECURITYFS", ""},
		{"IMA_APPRAISE=y", "IMA INTEGRITY", ""},
		{"RETPOLINE=n", "!MITIGATION_RETHUNK !MITIGATION_UNRET_ENTRY", ""},
		{"SECURITY_NETWORK=n", "!SECURITY_SELINUX BPF_LSM", ""},
		{"NETWORK_SECMARK=n", "NETWORK_SECMARK",
			"CONFIG_NETWORK_SECMARK cannot be switched off while CONFIG_SECURITY_SELINUX selects it"},
		{"SECURITY_IPE=y", "!SECURITY_IPE", "CONFIG_SECURITY_IPE does not exist in 6.1"},
		{"BPF_LSM", "BPF_LSM", `cannot set "BPF_LSM": write SYMBOL=y, SYMBOL=n or LSM=list`},
		{"LSM=a\nCONFIG_IMA=y", "!IMA", `cannot set "LSM=a\nCONFIG_IMA=y": write SYMBOL=y, SYMBOL=n or LSM=list`},
	} {
		b, _ := resolve(t, preset.Series, "")
		got := ""
		if err := b.Switch(c.entry); err != nil {
			got = err.Error()
		}
		if got != c.err || !b.Config.Holds(strings.Fields(c.holds)) {
			t.Errorf("%s: error %q, config\n%s", c.entry, got, b.Config)
		}
	}
}

// Links of format 1 keep no build number, so an enterprise kernel is dated by what its config has.
func TestEnterpriseWithoutItsBuildNumber(t *testing.T) {
	for symbols, want := range map[string]bool{"CONFIG_RETHUNK=y": false, "CONFIG_RETHUNK=y;CONFIG_CPU_SRSO=y": true} {
		b, err := resolve(t, header("5.14.0.el")+symbols, "")
		if err != nil || b.Tree.Has(release.AutoIBRS) != want {
			t.Errorf("with %s: %+v, %v", symbols, b.Tree, err)
		}
	}
}

// Debian's images of 7.2.6 and 7.3.4 lack these callbacks, and its changelog names the updates that brought them.
func TestAStableUpdateBringsACallback(t *testing.T) {
	const apparmor, selinux = "apparmor_sctp_bind_connect", "selinux_backing_file_free"
	for _, c := range []struct {
		version, kernel, callback string
		want                      bool
	}{
		{"7.3.0-rc7", "", apparmor, false},
		{"7.3.5", "", apparmor, false},
		{"7.3.5", "7.3", apparmor, false},
		{"7.3.6", "", apparmor, true},
		{"7.3.8", "7.3.4+deb13-amd64", apparmor, false},
		{"7.2.6", "7.3", apparmor, true},
		{"7.3.8", "7.3.0-12-generic", apparmor, true},
		{"7.2.7", "", selinux, false},
		{"7.2.13", "", selinux, true},
		{"7.3.0", "", selinux, true},
	} {
		b, err := Resolve(&kconfig.Config{Version: c.version, Values: map[string]string{}}, c.kernel)
		if err != nil {
			t.Fatal(err)
		}
		module, _, _ := strings.Cut(c.callback, "_")
		isIt := func(r catalog.Registration) bool { return r.Callback == c.callback }
		if got := slices.ContainsFunc(b.Catalog.Module(module).Callbacks, isIt); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
