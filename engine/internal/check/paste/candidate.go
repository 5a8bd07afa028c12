package paste

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// These two readings settle every candidate that no reading of its own does.
const (
	AllApply  = "applies"
	NoneApply = "ignored"
)

// A Candidate is text outside the known files that would bear on the answer, if it applied to the machine.
type Candidate struct {
	Place   finding.Place
	Excerpt string // the start of its line
	Text    string // what it mentions

	id string
	*found
}

func (s *scan) addCandidate(r run) {
	if r.kind == Unclear { // an error message on the same line holds either way
		s.Facts.add(&found{remarks: slices.DeleteFunc(slices.Clone(r.remarks), isNoSymptom)})
	}
	if r.running != nil { // it is a line that someone quotes, and not this machine's own
		r.intended, r.running = []Line{*r.running}, nil
	}
	first := r.lines[0]
	if r.script != nil {
		first = r.lines[max(0, slices.IndexFunc(r.lines, func(l line) bool { return strings.Contains(l.text, grubAlways) }))]
	}
	own := *r.found
	c := &Candidate{Place: s.place(first), Excerpt: excerpt(first.text), Text: r.mentioned(), found: &own}
	c.id = "line-" + strconv.Itoa(first.number)
	if len(s.paste.Sources) > 1 {
		c.id = "line-" + strconv.Itoa(s.source+1) + "." + strconv.Itoa(first.number)
	}
	isRepeat := slices.ContainsFunc(s.candidates, func(other *Candidate) bool {
		return other.id == c.id || other.Text == c.Text && c.script == nil && other.script == nil
	})
	switch {
	case isRepeat:
	case c.isOnlyRelease() && slices.ContainsFunc(s.candidates, (*Candidate).isOnlyRelease) && len(s.candidates) > 2:
	case len(s.candidates) == limit.Candidates:
		s.tooMany(first, "different mentions outside the files that lsmlab knows", limit.Candidates)
	default:
		s.candidates = append(s.candidates, c)
	}
}

func isNoSymptom(f finding.Finding) bool { return f.Code != finding.AboutModules.Code }

func (c *Candidate) isOnlyRelease() bool { return c.Text == c.uname }

// mentioned returns what a run says, without what may identify the machine.
func (r run) mentioned() string {
	var all []string
	for i := range r.intended {
		all = append(all, r.intended[i].key())
	}
	if r.script != nil {
		all = append(all, cmp.Or(parametersIn(textOf(r.lines, " ")), grubAlways))
	}
	if r.observed != nil {
		all = append(all, r.observed.key())
	}
	for _, symbol := range kconfig.Symbols {
		if r.config != nil && r.config.Known(symbol) {
			all = append(all, kconfig.Line(symbol, r.config.Values[symbol]))
		}
	}
	return trim(strings.Join(append(all, r.uname), " "))
}

// isLikely reports whether the best guess is that a candidate applies: no known file says otherwise.
func (c *Candidate) isLikely(f *Facts) bool {
	isObserved := c.observed != nil && f.Observed != nil && !f.Observed.Partial
	isConfigured := c.config != nil && f.Build != nil && f.Build.Preset == "" &&
		slices.ContainsFunc(kconfig.Symbols, func(symbol string) bool { return c.config.Known(symbol) && f.Build.Known(symbol) })
	return !isObserved && !isConfigured
}

// weigh offers a candidate's two readings, and reports whether it applies and whether the user has said so.
func (c *chooser) weigh(candidate *Candidate, f *Facts) (applies, isConfirmed bool) {
	text := cmp.Or(excerpt(candidate.Text), "this line")
	choice := Choice{
		Why:       "Line " + strconv.Itoa(candidate.Place.Line) + " is in no file that lsmlab knows.",
		Candidate: candidate,
		Readings:  []Reading{{candidate.id, text + " applies"}, {"not-" + candidate.id, text + " does not apply"}},
	}
	switch {
	case slices.Contains(c.wanted, AllApply):
		choice.IsChosen = true
	case slices.Contains(c.wanted, NoneApply):
		choice.Taken, choice.IsChosen = 1, true
	case !candidate.isLikely(f):
		choice.Taken = 1
	}
	applies = c.choose(choice) == 0
	return applies, c.choices[len(c.choices)-1].IsChosen
}

// apply adds all that a candidate says but GRUB's settings, which are followed with the others.
func (c *Candidate) apply(f *Facts) {
	origin := "line " + strconv.Itoa(c.Place.Line)
	f.add(c.found)
	f.Uname = cmp.Or(f.Uname, c.uname)
	if c.config != nil {
		f.Build = f.Build.with(c.config.Values, origin)
	}
	if c.observed != nil {
		f.Observed = &List{c.observed.Names, origin, c.observed.Partial}
	}
}
