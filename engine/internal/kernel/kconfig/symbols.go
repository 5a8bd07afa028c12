package kconfig

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Symbols lists, without the CONFIG_ prefix, all that lsmlab reads of a config.
// The catalog generator fails on a guard that is missing here.
var Symbols = slices.Concat(Switches, texts, others)

// Switches are the symbols offered to the user.
var Switches = slices.Concat(Modules, Options, Code)

// Modules are the symbols that build a security module.
var Modules = []string{
	"SECURITY", "SECURITY_SELINUX", "SECURITY_SMACK", "SECURITY_TOMOYO", "SECURITY_APPARMOR",
	"SECURITY_YAMA", "SECURITY_LOADPIN", "SECURITY_SAFESETID", "SECURITY_LOCKDOWN_LSM",
	"BPF_LSM", "SECURITY_LANDLOCK", "SECURITY_IPE", "INTEGRITY", "IMA", "EVM",
}

// Options change how modules start, and which hooks exist.
var Options = []string{
	"SECURITY_LOCKDOWN_LSM_EARLY", "SECURITY_SELINUX_BOOTPARAM", "SECURITY_SELINUX_DISABLE",
	"SECURITY_NETWORK", "SECURITY_NETWORK_XFRM", "SECURITY_PATH", "SECURITY_INFINIBAND", "IMA_APPRAISE",
}

// Code symbols change the machine code of a hook.
var Code = []string{
	"JUMP_LABEL", "X86_KERNEL_IBT", "FUNCTION_TRACER", "MITIGATION_RETPOLINE", "MITIGATION_RETHUNK",
	"MITIGATION_UNRET_ENTRY", "MITIGATION_SRSO", "MITIGATION_ITS", "MITIGATION_CALL_DEPTH_TRACKING", "MITIGATION_SLS",
}

// texts hold quoted strings.
var texts = []string{"LSM", "CMDLINE", "VERSION_SIGNATURE"}

// number is the one symbol that holds an integer.
const number = "CLANG_VERSION"

var others = []string{
	// Guards of hooks and registrations.
	"AUDIT", "BPF_SYSCALL", "INET", "IO_URING", "IPV6", "KEYS", "KEY_NOTIFICATIONS", "NETWORK_SECMARK",
	"PERF_EVENTS", "WATCH_QUEUE", "IMA_MEASURE_ASYMMETRIC_KEYS", "INTEGRITY_ASYMMETRIC_KEYS",
	"IPE_PROP_DM_VERITY", "IPE_PROP_FS_VERITY_BUILTIN_SIG", "SECURITY_SMACK_NETFILTER",
	"SECURITY_TOMOYO_OMIT_USERSPACE_LOADER", "SECURITY_LANDLOCK_LOG",
	// What the modules depend on, or select by.
	"NET", "BLOCK", "XFRM", "INFINIBAND", "SECURITYFS", "AUDITSYSCALL", "BPF_EVENTS", "BPF_JIT",
	"DM_VERITY", "FS_VERITY_BUILTIN_SIGNATURES",
	// Seeds of CONFIG_LSM's default.
	"DEFAULT_SECURITY_SMACK", "DEFAULT_SECURITY_APPARMOR", "DEFAULT_SECURITY_TOMOYO", "DEFAULT_SECURITY_DAC",
	// The built-in command line.
	"CMDLINE_BOOL", "CMDLINE_OVERRIDE", "CMDLINE_FORCE", "CMDLINE_EXTEND",
	// Lockdown's mode. The last two are distributions' own.
	"LOCK_DOWN_KERNEL_FORCE_INTEGRITY", "LOCK_DOWN_KERNEL_FORCE_CONFIDENTIALITY",
	"LOCK_DOWN_IN_EFI_SECURE_BOOT", "LOCK_DOWN_IN_SECURE_BOOT",
	// Whether a BPF program can attach.
	"DEBUG_INFO_BTF", "DYNAMIC_FTRACE_WITH_DIRECT_CALLS",
	// Architecture, compiler, and the rest of the mitigations.
	"X86_64", "X86_32", "ARM64", "HAVE_STATIC_CALL", number, "FTRACE_MCOUNT_USE_OBJTOOL", "CFI", "FINEIBT",
	"CPU_MITIGATIONS", "MITIGATION_IBRS_ENTRY", "MITIGATION_IBPB_ENTRY", "MITIGATION_SPECTRE_V2", "MITIGATION_RETBLEED",
}

// formerly maps a symbol to the name it had before release.Renamed.
var formerly = map[string]string{
	"MITIGATION_RETPOLINE":           "RETPOLINE",
	"MITIGATION_RETHUNK":             "RETHUNK",
	"MITIGATION_UNRET_ENTRY":         "CPU_UNRET_ENTRY",
	"MITIGATION_SRSO":                "CPU_SRSO",
	"MITIGATION_SLS":                 "SLS",
	"MITIGATION_CALL_DEPTH_TRACKING": "CALL_DEPTH_TRACKING",
	"MITIGATION_IBPB_ENTRY":          "CPU_IBPB_ENTRY",
	"MITIGATION_IBRS_ENTRY":          "CPU_IBRS_ENTRY",
}

// canonical maps every spelling to the one in Symbols.
var canonical = func() map[string]string {
	m := map[string]string{"CFI_CLANG": "CFI", "SPECULATION_MITIGATIONS": "CPU_MITIGATIONS"}
	for _, s := range Symbols {
		m[s] = s
	}
	for s, old := range formerly {
		m[old] = s
	}
	return m
}()

// Canonical returns the name under which a Config holds the symbol, if it does.
func Canonical(name string) (string, bool) {
	s, ok := canonical[name]
	return s, ok
}

// Spelling returns the symbol's name in the given release.
func Spelling(symbol string, v release.Version) string {
	if old, ok := formerly[symbol]; ok && v != 0 && v < release.Renamed {
		return old
	}
	return symbol
}

// Spellings returns every name that the symbol has had, sorted.
func Spellings(symbol string) []string {
	var names []string
	for name, s := range canonical {
		if s == symbol {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// IsBool reports whether the symbol is y, m or n rather than a string or number.
func IsBool(symbol string) bool { return symbol != number && !slices.Contains(texts, symbol) }
