// Package advice says what a machine will do with its security modules, what
// is wrong with that, and which line puts it right.
//
// It has no ordering rules of its own: every claim, and every suggestion
// before it is made, is a boot of package order.
package advice

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// A Question is what to do with a paste.
type Question struct {
	Kernel string // overrides the release
	Exact  *Exact // the build itself, if it is at hand

	Add, Remove     []string // modules; Add and Require may also name Programs
	Require, Forbid []string
	Readings        []string // the IDs of those that the user has chosen
	HasHosts        bool     // the input is a stream with several hosts' names in it

	added, required []Program // those of Add and Require that were not modules
}

// An Exact is a build with a catalog of its own: a kernel image, or one with a user's definitions.
type Exact struct {
	Build   *build.Build
	Doubts  []string // a sentence for each gap in it that could change which modules start
	Cmdline string   // a unified image's own line

	Contradictions []string // symbols on which the config that came with an image disagrees with it
}

// An Answer is the outcome for the intended command line, or else the running one.
type Answer struct {
	*paste.Facts
	Verdict     string   // the answer to what was asked
	Mode        string   // lockdown's, without Secure Boot; empty if it is not known, or the module does not start
	Release     string   // empty if it had to be assumed
	Active      []string // nil if the facts do not settle it
	Likely      []string // under Assumptions; nil if there is nothing to go on
	Missing     []string // what would settle Active
	Assumptions []string
	Fates       []Fate
	Ambiguities []Ambiguity
	Findings    []finding.Finding // root cause first
	Change      *Change           // nil if none was asked for and none is needed
	Boot        *Boot             // nil if Likely is, or if the kernel is too old to model
}

// A Boot is enough to start the same kernel again.
type Boot struct {
	Config  *kconfig.Config // whole
	Kernel  string
	Cmdline string
}

// A Fate is a module's, with how far the facts vouch for it.
type Fate struct {
	*order.Module
	Reason  string
	Assumed bool // the facts do not say whether it is built
}

// Advise answers the question.
func Advise(p *paste.Paste, q Question) (*Answer, error) {
	err := q.Validate()
	if err != nil {
		return nil, err
	}
	q = q.withModules()
	facts, err := p.Facts(q.Readings)
	if err != nil {
		return nil, err
	}
	err = facts.Offers(q.Readings)
	if err != nil {
		return nil, err
	}
	m, err := newMachine(facts, q)
	if err != nil {
		return nil, err
	}

	ambiguities := m.weighReadings(p)
	a := m.predict()
	a.Ambiguities = ambiguities
	m.diagnose()
	m.checkPolicy()
	m.checkPrograms()
	a.Change, err = m.change()
	if err != nil {
		return nil, err
	}
	m.checkSideEffects(a.Change)
	m.keepUncured()
	for i, f := range m.findings {
		if f.Curable && a.Change != nil && a.Change.Outcome == Parameter {
			m.findings[i].Fix = strings.TrimSpace(f.Fix + " Boot with " + strings.Join(a.Change.Set, " "))
		}
	}

	// The checks run from cause to effect, so a stable sort keeps that order within a severity.
	a.Findings = m.findings
	sort.SliceStable(a.Findings, func(i, j int) bool { return rank(a.Findings[i]) < rank(a.Findings[j]) })
	a.Verdict = m.verdict(a)
	return a, nil
}

// diagnose raises what is wrong with the line being judged, from cause to effect.
func (m *machine) diagnose() {
	if m.build != nil {
		m.checkImage()
		m.checkBuilt()
		m.checkParameters()
		m.checkNames()
		m.checkExclusive()
		m.checkSwitches()
		m.checkLockdown()
		m.checkIntegrity()
		m.checkDrops()
		m.checkSecurity()
		m.checkUnlisted()
		m.checkObserved()
		m.checkAttach()
	}
	m.checkBPFOrder()
}

// rank puts an unmet --require or --forbid behind the warnings that explain it.
func rank(f finding.Finding) int {
	switch {
	case f.Severity == finding.Note:
		return 3
	case f.Code == finding.RequiredMissing.Code || f.Code == finding.ForbiddenActive.Code:
		return 2
	case f.Severity == finding.Warning:
		return 1
	}
	return 0
}

func (q Question) moduleNames() []string {
	if q.Exact == nil {
		return catalog.KnownModules()
	}
	return q.Exact.Build.ModuleNames()
}

// Validate refuses a name that means nothing, and wishes that contradict each other.
func (q Question) Validate() error {
	q = q.withModules()
	known := q.moduleNames()
	for _, name := range slices.Concat(q.Remove, q.Forbid) {
		_, isProgram := programNamed(name)
		if isProgram {
			return fmt.Errorf("%s is a program, and not a module: to stop it from attaching, name bpf", name)
		}
	}
	offered := slices.Clone(known)
	for _, p := range Programs {
		offered = append(offered, p.Name)
	}
	for _, name := range slices.Concat(q.Add, q.Remove, q.Require, q.Forbid) {
		if !slices.Contains(known, name) {
			return spell.Unknown("module", name, offered)
		}
	}
	both := intersect(union(q.Add, q.Require), union(q.Remove, q.Forbid))
	if both != nil {
		return fmt.Errorf("%s cannot be both added and removed, or required and forbidden", both[0])
	}
	return nil
}
