package finding

// Codes lists the code of every kind. Tests hold the findings that are raised, and the manual, to it.
var Codes = []string{
	"always-active", "ambiguous", "bare-list", "bootconfig-array", "bpf-before-major", "bpf-skips-xattr-check",
	"built-not-listed", "cannot-attach", "commented-out", "config-differs", "container", "default-security-differs",
	"drops-default", "earlier-boots", "exclusive-conflict", "forbidden-active", "ignored-parameter",
	"integrity-required", "integrity-unlisted", "kernel-differs", "kernel-too-old", "line-break", "lockdown-idle",
	"more-findings", "not-applied", "not-built", "not-evaluated", "not-in-recovery", "not-understood",
	"observed-differs", "obsolete-name", "overridden-setting", "program-needs", "release-differs", "required-missing",
	"security-ignored", "several-machines", "shell-quoting", "switched-off", "symptom", "unknown-name",
	"unreadable-line", "vendor-module",
}

// Severities lists them from the gravest down.
var Severities = []Severity{Error, Warning, Note}
