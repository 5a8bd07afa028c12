package build

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// usual are the symbols, other than modules, that nearly every distribution sets.
var usual = []string{
	"SECURITY", "SECURITY_NETWORK", "SECURITY_PATH", "SECURITYFS", "AUDIT", "AUDITSYSCALL", "BLOCK", "NET", "INET",
	"IPV6", "KEYS", "IO_URING", "PERF_EVENTS", "BPF_SYSCALL", "BPF_EVENTS", "BPF_JIT", "DEBUG_INFO_BTF",
	"JUMP_LABEL", "HAVE_STATIC_CALL", "FUNCTION_TRACER", "DYNAMIC_FTRACE_WITH_DIRECT_CALLS", "CPU_MITIGATIONS",
	"MITIGATION_RETPOLINE", "MITIGATION_RETHUNK", "MITIGATION_UNRET_ENTRY", "MITIGATION_SRSO",
	"MITIGATION_IBRS_ENTRY", "MITIGATION_IBPB_ENTRY", "MITIGATION_SPECTRE_V2", "MITIGATION_RETBLEED",
	"MITIGATION_ITS", "MITIGATION_CALL_DEPTH_TRACKING",
}

// assume fills a fragment's gaps: a module is built if CONFIG_LSM names it, and
// other symbols are as most distributions have them.
func (b *Build) assume() {
	c := b.Config
	on := slices.Clone(usual)
	var built, unbuilt []string
	listed := strings.Split(c.Values["LSM"], ",")
	for _, m := range b.Catalog.Modules {
		named := slices.Contains(listed, m.Name) || c.On(m.EarlyIf)
		switch {
		case m.Symbol == "" || m.First || c.Known(m.Symbol):
		case b.possible(m.Symbol) && named:
			on = append(on, m.Symbol)
			built = append(built, m.Name)
		default:
			unbuilt = append(unbuilt, m.Name)
		}
	}
	for _, symbol := range kconfig.Symbols {
		if c.Known(symbol) || !kconfig.IsBool(symbol) {
			continue
		}
		b.Assumed = append(b.Assumed, symbol)
		likely := slices.Contains(on, symbol) && b.possible(symbol)
		impliedByLine := symbol == "CMDLINE_BOOL" && c.Values["CMDLINE"] != "" && c.Architecture() != "arm64"
		if likely || impliedByLine {
			c.Values[symbol] = "y"
		}
	}
	c.Whole = true
	b.note("This config is a fragment. Options it leaves out are assumed to be as in most distributions.")
	if built != nil {
		b.note("Assumed built, because the config names them: %s.", strings.Join(built, ", "))
	}
	if unbuilt != nil {
		b.note("Assumed not built: %s.", strings.Join(unbuilt, ", "))
	}
}

// possible reports whether the release has the symbol, and the fragment leaves its dependencies open.
func (b *Build) possible(symbol string) bool {
	rule, _ := b.Catalog.Rules.Find(symbol)
	// A vendor that backports CONFIG_LSM backports modules too.
	backported := b.Release == release.Oldest && slices.Contains(kconfig.Modules, symbol)
	inRelease := b.Tree.HasSymbol(symbol) || backported
	blocked := slices.ContainsFunc(rule.Depends, func(dependency string) bool { return !b.possible(dependency) })
	return inRelease && b.Config.Values[symbol] != "n" && !blocked
}

// DefaultList returns the CONFIG_LSM that security/Kconfig would supply.
func DefaultList(c *kconfig.Config, v release.Version) string {
	var list []string
	add := func(applies bool, names string) {
		if applies && names != "" {
			list = append(list, names)
		}
	}
	add(v >= release.Landlock, "landlock")
	add(v >= release.Lockdown, "lockdown")
	add(true, "yama,loadpin,safesetid")
	add(v < release.OrderLast, "integrity")
	add(true, defaultMajors(c))
	add(v >= release.StaticCalls, "ipe")
	add(v >= release.BPF, "bpf")
	return strings.Join(list, ",")
}

// defaultMajors follows the DEFAULT_SECURITY choice, which itself defaults to the first module built.
func defaultMajors(c *kconfig.Config) string {
	choices := [][2]string{
		{"SELINUX", "selinux,smack,tomoyo,apparmor"}, {"SMACK", "smack,selinux,tomoyo,apparmor"},
		{"TOMOYO", "tomoyo"}, {"APPARMOR", "apparmor,selinux,smack,tomoyo"}, {"DAC", ""},
	}
	for _, prefix := range []string{"DEFAULT_SECURITY_", "SECURITY_"} {
		for _, choice := range choices {
			if c.On(prefix + choice[0]) {
				return choice[1]
			}
		}
	}
	return ""
}
