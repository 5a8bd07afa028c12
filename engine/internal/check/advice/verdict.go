package advice

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// verdict answers what was asked, in a few sentences of which the first can stand alone.
func (m *machine) verdict(a *Answer) string {
	sentences := m.gateVerdicts()
	if len(m.Add)+len(m.Remove) > 0 && a.Change != nil {
		sentences = append(sentences, m.changeVerdict(a.Change))
	}
	isAsked := sentences != nil
	find := func(code string) int {
		return slices.IndexFunc(a.Findings, func(f finding.Finding) bool { return f.Code == code })
	}
	isSerious := len(a.Findings) > 0 && a.Findings[0].Severity != finding.Note

	// With no more than an error message to go on, its likeliest cause and cure are the answer.
	symptom, idle := find(finding.AboutModules.Code), find(finding.LockdownIsIdle.Code)
	switch {
	case symptom >= 0 && (a.Likely == nil || !isAsked && !isSerious && m.seen == nil):
		sentences = append(sentences, a.Findings[symptom].Message, a.Findings[symptom].Fix)
	case isAsked:
	case m.Lockdown != "" && a.Likely == nil:
		sentences = append(sentences, finding.Fill(finding.ShowsMode, finding.With{"mode": m.Lockdown}))
	default:
		sentences = append(sentences, generalVerdict(a, isSerious))
	}
	wouldBeRaised := sentences[0] == finding.IsSound && m.secureBoot() == finding.SecureBootRaises
	if idle >= 0 && (wouldBeRaised || m.Lockdown != "" || slices.Contains(m.Require, "lockdown")) {
		sentences = append(sentences, a.Findings[idle].Message, a.Findings[idle].Fix)
	}
	return strings.Join(sentences, " ")
}

func (m *machine) gateVerdicts() (sentences []string) {
	say := func(sentence string, names []string) {
		if names != nil {
			sentences = append(sentences, finding.Fill(sentence, finding.About(names)))
		}
	}
	sure := filter(union(m.Require, m.Forbid), m.isSureOf)
	active := filter(sure, m.willStart)
	inactive := without(sure, active...)
	say(finding.IsRequiredAndOff, intersect(m.Require, inactive))
	say(finding.IsForbiddenAndOn, intersect(m.Forbid, active))
	say(finding.IsUnsettled, without(union(m.Require, m.Forbid), sure...))
	if slices.ContainsFunc(m.findings, m.failsProgram) {
		sentences = append(sentences, finding.MayNotAttach)
	}
	say(finding.IsSurelyOn, intersect(m.Require, active))
	say(finding.IsSurelyOff, intersect(m.Forbid, inactive))
	isOfMachine := m.Running != nil || m.seen != nil
	if sure != nil && m.build != nil && isOfMachine && m.pending() {
		sentences = append(sentences, finding.IsOfNextBoot)
	}
	return sentences
}

func (m *machine) failsProgram(f finding.Finding) bool {
	return f.Code == finding.RequiredMissing.Code && !m.isModule(f.Token)
}

func (m *machine) changeVerdict(c *Change) string {
	var aims []string
	if len(m.Add) > 0 {
		aims = append(aims, "start "+spell.And(union(m.Add)))
	}
	if len(m.Remove) > 0 {
		aims = append(aims, "stop "+spell.And(union(m.Remove)))
	}
	with := finding.With{"aim": strings.Join(aims, " and "), "loss": ""}
	lost := without(c.Lost, m.Remove...)
	switch {
	case lost != nil:
		with["loss"] = finding.Fill(", but {names} {is} lost", finding.About(lost))
	case c.Before != nil && len(m.Remove) == 0:
		with["loss"] = ", and lose nothing"
	}
	sentence, isOwn := verdicts[c.Outcome]
	if !isOwn || slices.Contains(ownVerdicts, c.Summary) {
		return c.Summary
	}
	return finding.Fill(sentence, with)
}

// ownVerdicts are the summaries that say more than their outcome does.
var ownVerdicts = []string{finding.SetsMode, finding.RebuildToAttach, finding.StartsButCannotAttach}

var verdicts = map[Outcome]string{
	Parameter:  "The command line can {aim}{loss}.",
	Reboot:     "The intended line will {aim}{loss}.",
	Rebuild:    "It takes another kernel to {aim}.",
	Impossible: "Nothing can {aim} here.",
	Unknown:    "The input does not show enough to {aim} safely.",
}

func generalVerdict(a *Answer, isSerious bool) string {
	switch {
	case a.Change != nil && a.Change.Outcome == Parameter:
		return finding.HasCure
	case a.Active == nil:
		return finding.IsUnknown
	case isSerious:
		return finding.HasFindings
	}
	return finding.IsSound
}
