package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// Lockdown restricts nothing until it has a mode. The build, the line and, on
// some kernels, Secure Boot can each raise that, and nothing can lower it.

// modes are lockdown's, from the least strict up.
var modes = []string{"none", "integrity", "confidentiality"}

const (
	forceIntegrity       = "LOCK_DOWN_KERNEL_FORCE_INTEGRITY"
	forceConfidentiality = "LOCK_DOWN_KERNEL_FORCE_CONFIDENTIALITY"
)

// modeOf returns the mode that a boot gives lockdown without Secure Boot, or "" if the facts do not say.
func (m *machine) modeOf(b boot) string {
	level := 0
	for _, p := range b.line.All("lockdown") {
		level = max(level, slices.Index(modes, p.Value))
	}
	isLineShown := m.Running != nil || m.Intended != nil && !m.Intended.Adds || m.Lockdown == "none"
	isOfMachine := m.Observed != nil || m.Lockdown != ""
	switch {
	case level == 2 || m.known.On(forceConfidentiality):
		return modes[2]
	case !m.known.Known(forceConfidentiality) || m.isGuess:
		return ""
	case level == 1 || m.known.On(forceIntegrity):
		return modes[1]
	case !m.known.Known(forceIntegrity) || isOfMachine && !isLineShown:
		return ""
	}
	return modes[0]
}

// lockdown returns the mode in which the module will act, if it is sure to start and every reading agrees.
func (m *machine) lockdown() string {
	if m.build == nil || !m.willStart("lockdown") || !m.isSureOf("lockdown") {
		return ""
	}
	mode := m.modeOf(m.next)
	if slices.ContainsFunc(m.readings, func(other *machine) bool { return other.modeOf(other.next) != mode }) {
		return ""
	}
	return mode
}

// inferMode learns from the mode that the machine shows that its build forces none above that.
func (m *machine) inferMode() {
	if m.Lockdown == "none" {
		m.learn(forceIntegrity, "n")
	}
	if m.Lockdown == "none" || m.Lockdown == "integrity" {
		m.learn(forceConfidentiality, "n")
	}
}

// setsMode reports whether a parameter gives lockdown a mode.
func setsMode(p cmdline.Param) bool {
	return p.Is("lockdown") && !p.ForInit && slices.Index(modes, p.Value) > 0
}

// needsMode reports whether lockdown is asked for, and would restrict nothing.
func (m *machine) needsMode() bool {
	if !slices.Contains(m.Add, "lockdown") {
		return false
	}
	mode := m.modeOf(m.next)
	actsNow := m.Lockdown != "" && m.Lockdown != "none" && m.Intended == nil
	isSet := slices.ContainsFunc(m.next.line.Params, setsMode) || m.known.On(forceIntegrity)
	restsOnCandidate := m.plain != nil && m.plain.needsMode()
	return mode == "none" || mode == "" && !isSet && !actsNow || restsOnCandidate
}

// setMode adds to a change the parameter that makes lockdown act, and returns the line with it.
func setMode(c *Change, loader string) string {
	line, mode := cmdline.Parse(loader), "integrity"
	own, _ := line.Last("lockdown")
	if setsMode(own) {
		mode = own.Value
	}
	c.Set, c.Line = append(c.Set, "lockdown="+mode), line.With("lockdown", mode)
	return c.Line
}

// onlySetMode is the change for a lockdown that starts already.
func (m *machine) onlySetMode() *Change {
	c := &Change{Outcome: Parameter, Summary: finding.SetsMode, build: m.build}
	c.boot = bootOf(m.build, setMode(c, m.next.loader))
	c.Before, c.After, c.FromDefault = m.present(), m.likely(), m.Running == nil && m.seen == nil
	c.To = m.snapshot(m.build.Config, c.boot.loader)
	c.Caveats = []string{finding.ModeRestricts}
	if !m.isSureOf("lockdown") {
		c.Caveats = append(c.Caveats, finding.OnlyIfStarted)
	}
	return c
}

// secureBoot says what Secure Boot does to the mode on this kernel, in a sentence or none.
func (m *machine) secureBoot() string {
	symbols := []string{"LOCK_DOWN_IN_EFI_SECURE_BOOT", "LOCK_DOWN_IN_SECURE_BOOT"}
	switch {
	case slices.ContainsFunc(symbols, m.known.On):
		return finding.SecureBootRaises
	case m.known.Whole && m.Exact == nil:
		return ""
	}
	return finding.SecureBootMayRaise
}

// checkLockdown finds a lockdown that starts and does not act, and attempts at a mode that fail.
func (m *machine) checkLockdown() {
	line := m.next.line
	module := m.next.Module("lockdown")
	for _, p := range line.All("lockdown") {
		with := finding.With{"value": spell.Quote(p.Value), "token": line.Raw(p), "source": m.next.Source()}
		switch {
		case module == nil || m.unbuilt("lockdown"):
		case !setsMode(p):
			m.reportRepeated(finding.NoSuchMode, line.Raw(p), with)
		case module.Verdict == order.NotListed && m.hasList():
			m.reportRepeated(finding.ModeWithoutModule, line.Raw(p), with)
		}
	}
	listed := without(m.listed(), "lockdown")
	if m.next.FromCmdline && (slices.Equal(listed, modes[1:2]) || slices.Contains(listed, modes[2])) {
		m.report(finding.ModeInList, m.listToken(), nil)
	}

	isIdle := m.modeOf(m.next) == "none" && m.willStart("lockdown")
	if isIdle && !m.needsMode() {
		kind := finding.LockdownIsIdle
		if !slices.Contains(m.Require, "lockdown") {
			kind = kind.AsNote()
		}
		m.report(kind, "", finding.With{"secureBoot": m.secureBoot()})
	}
}
