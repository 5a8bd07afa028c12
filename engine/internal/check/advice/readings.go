package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// unsure says what the way the input was read leaves open.
type unsure struct {
	next bool // which modules the next boot starts
	now  bool // which run now, or could
	all  bool // everything: the readings could not all be tried
}

// An Ambiguity is a choice between readings, with the list that each leads to.
type Ambiguity struct {
	paste.Choice
	Likely [][]string
}

// maxReadings bounds the combinations of readings that are tried. Past it the answer is unknown.
const maxReadings = 256

// reread returns the machine under some more readings. One that fails is nil, and still offered: taking it shows why.
func (m *machine) reread(p *paste.Paste, readings ...string) *machine {
	q := m.Question
	q.Readings = slices.Concat(readings, q.Readings)
	facts, err := p.Facts(q.Readings)
	if err != nil {
		return nil
	}
	other, _ := newMachine(facts, q)
	return other
}

// explore collects the machine under every way to settle the choices that are open in one reading.
func (m *machine) explore(p *paste.Paste, from *machine) {
	if from == nil || from.Unsettled || len(m.readings) == maxReadings {
		m.unsure.all = true
		return
	}
	open := slices.IndexFunc(from.Choices, func(c paste.Choice) bool { return !c.IsChosen })
	if open < 0 {
		m.readings = append(m.readings, from)
		return
	}
	for _, r := range from.Choices[open].Readings {
		if !m.unsure.all {
			m.explore(p, from.reread(p, r.ID))
		}
	}
}

// disagrees reports whether another reading starts other modules, or is less sure of them.
func (m *machine) disagrees(other *machine) bool {
	if other == nil {
		return true
	}
	own, its := m.likely(), other.likely()
	isLessSure := other != m && other.missing() != nil && m.missing() == nil
	return !slices.Equal(own, its) || (own == nil) != (its == nil) || isLessSure
}

// disagreesNow reports whether another reading has other modules running, or cannot start one that is asked for.
func (m *machine) disagreesNow(other *machine) bool {
	if other == nil || other.build == nil || m.build == nil {
		return false
	}
	own, its := m.present(), other.present()
	wanted := union(m.Add, m.Require)
	lacksOthers := !slices.Equal(filter(wanted, m.unbuilt), filter(wanted, other.unbuilt))
	return own != nil && its != nil && !slices.Equal(own, its) || lacksOthers
}

// weighReadings tries the readings that the user has not ruled out. If they disagree, the answer is unknown.
func (m *machine) weighReadings(p *paste.Paste) []Ambiguity {
	m.explore(p, m)
	m.unsure.all = m.unsure.all || m.HasHosts
	disagree := m.unsure.all || slices.ContainsFunc(m.readings, m.disagrees)

	all := make([]Ambiguity, len(m.Choices))
	matters := make([]bool, len(m.Choices))
	for i, choice := range m.Choices {
		all[i].Choice = choice
		for j, r := range choice.Readings {
			other := m
			if j != choice.Taken {
				other = m.reread(p, r.ID)
			}
			var likely []string
			if other != nil {
				likely = other.likely()
			}
			all[i].Likely = append(all[i].Likely, likely)
			if !choice.IsChosen {
				matters[i] = matters[i] || m.disagrees(other) || m.disagreesNow(other)
				// A candidate informs the suggestion. Between rivals there is no best guess to build one on.
				m.unsure.now = m.unsure.now || choice.Candidate == nil && m.disagreesNow(other)
			}
		}
	}

	// Readings that agree one at a time may still disagree together.
	onlyTogether := disagree && !slices.Contains(matters, true)
	isFleet := m.HasHosts
	for i, choice := range m.Choices {
		if !choice.IsChosen {
			m.reportChoice(choice, matters[i] || onlyTogether)
			isFleet = isFleet || choice.OfMachines && (matters[i] || len(p.Sources) > 1)
			// Files of two machines mix their facts, so that one's could vouch for the other.
			isMixed := choice.OfMachines && matters[i] && len(p.Sources) > 1 && m.Observed != nil
			m.unsure.all = m.unsure.all || isMixed
		}
	}
	if isFleet {
		m.findings = slices.Insert(m.findings, 0, finding.SeveralMachines.At("", nil))
	}
	m.plain = m.withoutCandidates(p)
	m.unsure.next = disagree
	m.unsure.now = m.unsure.now || m.HasHosts || m.Exact != nil && m.Exact.Contradictions != nil
	return all
}

// withoutCandidates returns the machine as its known files have it, or nil if that is m. A running line stays,
// since what is wrong with it must be said, and what it starts must be kept.
func (m *machine) withoutCandidates(p *paste.Paste) *machine {
	var readings []string
	for _, c := range m.Choices {
		switch {
		case c.Candidate == nil || c.IsChosen:
		case c.Candidate.IsRunningLine():
			readings = append(readings, c.Readings[0].ID)
		default:
			readings = append(readings, paste.NoneApply)
		}
	}
	if !slices.Contains(readings, paste.NoneApply) {
		return nil
	}
	return m.reread(p, readings...)
}

func (m *machine) reportChoice(c paste.Choice, matters bool) {
	if c.Candidate == nil {
		if matters {
			m.report(finding.Ambiguous, "", finding.With{"why": c.Why, "taken": c.Readings[c.Taken].Label})
		}
		return
	}
	kind := finding.HarmlessCandidate
	if matters {
		kind = finding.Candidate
	}
	f := kind.At(c.Candidate.Text, nil)
	f.Place = c.Candidate.Place
	m.findings = append(m.findings, f)
}

// keepUncured raises what is wrong by the known files alone, and what only a candidate would cure.
func (m *machine) keepUncured() {
	plain := m.plain
	if plain == nil {
		return
	}
	plain.diagnose()
	plain.checkSideEffects(nil)
	for _, f := range plain.findings {
		isRaised := slices.ContainsFunc(m.findings, func(own finding.Finding) bool {
			return own.Code == f.Code && rank(own) <= rank(f)
		})
		if !isRaised && f.Severity != finding.Note {
			f.Message = finding.UnlessItApplies + f.Message
			m.findings = append(m.findings, f)
		}
	}
}
