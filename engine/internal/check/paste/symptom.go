package paste

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
)

// off are the ways in which programs say that a module is not in use.
var off = []string{
	"not loaded", "not enabled", "not available", "not support", "not mounted", "not active", "not present", "not met",
	"unavailable", "unsupported", "disabled", "no such file", "no support", "not in use", "unmet", "not implemented",
}

// symptoms are errors that people arrive with, in lower case. A line matches when it has
// one of the subjects and, if there are any, one of the complaints. The first match counts.
var symptoms = [...]struct {
	subjects, complaints []string
	means                finding.Kind
	absent               string // the module that it shows not to be in use
}{
	{[]string{"/attr/"}, []string{"invalid argument", "einval"}, finding.AttrFails, ""},
	{[]string{"error in audit_log_"}, nil, finding.AuditHasNoLabel, ""},
	{[]string{"attach"}, []string{"-524", "errno 524", "error 524", "enotsupp"}, finding.NoTrampoline, ""},
	{[]string{"lsm=integrity required"}, nil, finding.IntegrityPanic, ""},
	{[]string{securityfs}, []string{"no such file", "permission denied"}, finding.NoSecurityfs, ""},
	{[]string{"security/lockdown"}, []string{"no such file"}, finding.NoLockdownFile, ""},
	{[]string{"kernel_lockdown", "kernel is locked down", "lockdown: "}, []string{"restricted", "locked down"},
		finding.LockedDown, ""},
	{[]string{"/.dockerenv", "/run/.containerenv"}, nil, finding.InContainer, ""},
	{[]string{"/proc/config.gz"}, []string{"no such file"}, finding.NoOwnConfig, ""},
	{[]string{"landlock"}, []string{"not implemented", "enosys", "error 38"}, finding.LandlockUnbuilt, "landlock"},
	{[]string{"landlock"}, []string{"operation not supported", "eopnotsupp", "error 95", "disabled but requested"},
		finding.LandlockUnlisted, "landlock"},
	{[]string{"landlock"}, off, finding.LandlockOff, "landlock"},
	{[]string{"apparmor"}, off, finding.AppArmorOff, "apparmor"},
	{[]string{"selinux"}, off, finding.SELinuxOff, "selinux"},
	{[]string{"yama"}, off, finding.YamaOff, "yama"},
	{[]string{"bpf lsm", "bpf-lsm", "bpf_lsm", "bpflsm", "lsm bpf"}, off, finding.BPFOff, "bpf"},
	{[]string{"conditionsecurity="}, nil, finding.UnitSkipped, ""},
}

// readSymptom reports whether a line is a known error message, and says what it means.
func (f *found) readSymptom(at line) bool {
	text := strings.ToLower(at.text)
	for i := range symptoms {
		s := &symptoms[i]
		if !containsAny(text, s.subjects...) || s.complaints != nil && !containsAny(text, s.complaints...) {
			continue
		}
		if s.absent != "" && f.kind == Unclear {
			return false // a sentence about a setting
		}
		f.remark(s.means, at, at.text, nil)
		if s.absent != "" {
			f.absent = appendNew(f.absent, s.absent)
		}
		if s.means == finding.LockedDown {
			f.lockdown = Restricting
			f.isBuilt("lockdown", true)
		}
		return true
	}
	return false
}

// readStatus reads the one line that getenforce or aa-enabled prints, which does not name its module.
func readStatus(lines []line, program string) *found {
	at := lines[0]
	module, means := "apparmor", finding.AppArmorOff
	if program == "getenforce" {
		module, means = "selinux", finding.SELinuxOff
	}
	f := &found{taken: 1, kind: Symptom}
	switch {
	case at.text == "Disabled" || strings.HasPrefix(at.text, "No - "):
		f.absent = []string{module}
		f.remark(means, at, at.text, nil)
	case at.text == "Enforcing" || at.text == "Permissive" || at.text == "Yes":
		f.kind, f.observed = Observed, &List{Names: []string{module}, Origin: program, Partial: true}
	default:
		return nil
	}
	return f
}
