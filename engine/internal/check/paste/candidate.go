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
	for _, remark := range r.remarks {
		if remark.Code == finding.AboutModules.Code { // an error message holds whether the rest applies or not
			s.remark(remark)
		}
	}
	if r.running != nil && r.running.isBare { // with no BOOT_IMAGE=, it is more likely meant than booted
		r.intended, r.running = []Line{*r.running}, nil
	}
	first := r.lines[0]
	if r.script != nil {
		first = r.lines[max(0, slices.IndexFunc(r.lines, namesGRUBsVariable))]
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
	// A list of installed kernels must not use up the room.
	isOneMoreRelease := c.isOnlyRelease() && slices.ContainsFunc(s.candidates, (*Candidate).isOnlyRelease)
	switch {
	case isRepeat, isOneMoreRelease && len(s.candidates) > 2:
	case len(s.candidates) == limit.Candidates:
		s.tooMany(first, "different mentions outside the files that lsmlab knows", limit.Candidates)
	default:
		s.candidates = append(s.candidates, c)
	}
}

// IsRunningLine reports whether it has the form of /proc/cmdline, and lacks only that name.
func (c *Candidate) IsRunningLine() bool { return c.running != nil }

func (c *Candidate) isOnlyRelease() bool { return c.Text == c.uname }

// mentioned returns what a run says, without what may identify the machine.
func (r run) mentioned() string {
	var all []string
	for i := range r.intended {
		all = append(all, r.intended[i].key())
	}
	if r.running != nil {
		all = append(all, r.running.key())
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
	isInBoth := func(symbol string) bool { return c.config.Known(symbol) && f.Build.Known(symbol) }
	hasOwnConfig := f.Build != nil && f.Build.Preset == ""
	isConfigured := c.config != nil && hasOwnConfig && slices.ContainsFunc(kconfig.Symbols, isInBoth)
	return !isObserved && !isConfigured
}

// weigh offers a candidate's two readings, and reports whether it applies.
func (c *chooser) weigh(candidate *Candidate, f *Facts) bool {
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
	return c.choose(choice) == 0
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
