package paste

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// A Choice is a point on which the paste can be read in several ways.
type Choice struct {
	Why        string
	Readings   []Reading
	Taken      int
	IsChosen   bool       // the user has settled it
	OfMachines bool       // the rivals may each be true, of a machine of its own
	Candidate  *Candidate // whether this applies, if that is the point; otherwise facts are rivals
}

// A Reading is one way. Its ID selects it in [Paste.Facts].
type Reading struct{ ID, Label string }

// Facts reads the paste. Each choice is settled by the first of readings that bears on it,
// or else in the likeliest way.
func (p *Paste) Facts(readings []string) (*Facts, error) {
	c := &chooser{wanted: readings}
	plain, err := p.scan(variant{})
	if err != nil {
		return nil, err
	}
	s, err := p.scan(c.variant(plain))
	if err != nil {
		return nil, err
	}

	f := s.Facts
	f.Uname = c.release(s.releases)
	f.Build = c.build(s.configs.rivals(p.Build), f.Uname, p.Build != nil)
	f.Running = c.running(c.withQuotedLines(s, &f))
	f.Observed = c.observed(s.observed)
	applied := c.candidates(s.candidates, &f)
	err = c.intend(s, applied, &f)
	if err != nil {
		return nil, err
	}
	f.Choices = c.choices
	return &f, nil
}

// Offers returns an error unless each of readings is among the choices.
func (f *Facts) Offers(readings []string) error {
	ids := []string{AllApply, NoneApply}
	for _, c := range f.Choices {
		for _, r := range c.Readings {
			ids = append(ids, r.ID)
		}
	}
	for _, id := range readings {
		if !slices.Contains(ids, id) {
			return spell.Unknown("reading", id, ids)
		}
	}
	return nil
}

func (p *Paste) scan(v variant) (*scan, error) {
	if p.scans[v] != nil {
		return p.scans[v], nil
	}
	s, err := newScan(p, v)
	if err != nil {
		return nil, err
	}
	if p.scans == nil {
		p.scans = map[variant]*scan{}
	}
	p.scans[v] = s
	return s, nil
}

// A chooser settles choices, and keeps a record of them.
type chooser struct {
	wanted  []string
	choices []Choice
}

// choose returns the index of the reading that was asked for, or else of the one that the choice takes.
func (c *chooser) choose(choice Choice) int {
	for _, id := range c.wanted {
		i := slices.IndexFunc(choice.Readings, func(r Reading) bool { return r.ID == id })
		if i >= 0 {
			choice.Taken, choice.IsChosen = i, true
			break
		}
	}
	c.choices = append(c.choices, choice)
	return choice.Taken
}

func (c *chooser) variant(plain *scan) variant {
	var v variant
	if plain.sawDiff {
		chosen := c.choose(Choice{
			Why:      "The paste is a diff.",
			Readings: []Reading{{"after", "after the change"}, {"before", "before the change"}},
		})
		v.before = chosen == 1
	}
	if plain.sawCurly {
		chosen := c.choose(Choice{
			Why: "A value has curly quotes in place of straight ones. " +
				"Either the file has them, or a word processor added them to the paste.",
			Readings: []Reading{{"curly", "the file has curly quotes"}, {"straight", "the file has straight quotes"}},
		})
		v.straight = chosen == 1
	}
	return v
}

func (c *chooser) release(rivals []string) string {
	choice := Choice{Why: "There is more than one kernel release.", OfMachines: true}
	return pick(c, "release", choice, rivals, func(uname string) (string, bool) { return uname, false })
}

func (c *chooser) build(rivals []*Config, uname string, given bool) *Config {
	choice := Choice{Why: "There is more than one build configuration.", OfMachines: true}
	return pick(c, "build", choice, rivals, func(b *Config) (string, bool) {
		return b.label(), !given && uname != "" && strings.Contains(b.Origin, uname)
	})
}

// withQuotedLines returns the running lines: those of known files, and those among other text that are taken to apply.
func (c *chooser) withQuotedLines(s *scan, f *Facts) []*Line {
	rivals := slices.Clone(s.running)
	for _, candidate := range s.candidates {
		if candidate.IsRunningLine() && c.weigh(candidate, f) {
			f.add(candidate.found)
			addRival(&rivals, candidate.running, (*Line).key)
		}
	}
	return rivals
}

func (c *chooser) running(rivals []*Line) *Line {
	rivals = preferring(rivals, func(l *Line) bool { return l.Origin != debugOrigin && !l.Uncertain })
	choice := Choice{Why: "There is more than one running command line.", OfMachines: true}
	return pick(c, "running", choice, rivals, func(l *Line) (string, bool) { return l.label(), false })
}

func (c *chooser) observed(rivals []*List) *List {
	rivals = preferring(rivals, func(l *List) bool { return !l.Partial })
	if len(rivals) > 1 && rivals[0].Partial { // partial lists do not contradict each other
		return rivals[0]
	}
	choice := Choice{Why: "There is more than one list of started modules.", OfMachines: true}
	return pick(c, "observed", choice, rivals, func(l *List) (string, bool) { return l.Origin + ": " + l.key(), false })
}

// preferring returns the rivals that are whole or, if none is, all.
func preferring[T any](rivals []T, isWhole func(T) bool) []T {
	whole := slices.DeleteFunc(slices.Clone(rivals), func(rival T) bool { return !isWhole(rival) })
	if len(whole) == 0 {
		return rivals
	}
	return whole
}

// candidates weighs each one but those lines, and returns those that are taken to apply.
func (c *chooser) candidates(all []*Candidate, f *Facts) (applied []*Candidate) {
	hasRelease := f.Uname != "" || f.Running.Release() != "" || f.Build != nil && f.Build.Version != ""
	known := *f
	for _, candidate := range all {
		if candidate.IsRunningLine() || candidate.isOnlyRelease() && hasRelease {
			continue
		}
		if c.weigh(candidate, &known) {
			candidate.apply(f)
			applied = append(applied, candidate)
		}
	}
	return applied
}

// intend works out the next boot's line: what the known files give, and then what the candidates add to that.
func (c *chooser) intend(s *scan, applied []*Candidate, f *Facts) error {
	scripts := slices.Clone(s.scripts)
	for _, candidate := range applied {
		if candidate.script != nil {
			scripts = append(scripts, candidate.script)
		}
	}
	rivals := slices.Clone(s.intended)
	if scripts != nil {
		grub := followGRUB(scripts, f.Running)
		if grub.err != nil {
			return grub.err
		}
		f.add(grub)
		for i := range grub.intended {
			addRival(&rivals, &grub.intended[i], (*Line).key)
		}
	}
	f.Intended = c.intended("intended", intendedRivals(s.paste.Cmdline, rivals), f.Uname)

	for _, candidate := range applied {
		var own []*Line
		for _, l := range candidate.intended {
			l.Origin, l.InFile = "line "+strconv.Itoa(candidate.Place.Line), false
			addRival(&own, &l, (*Line).key)
		}
		if own != nil {
			f.Intended = c.intended(candidate.id+"-entry", own, f.Uname).onto(f.Intended)
		}
	}

	// A running line that was cut short does no harm if the input also shows what it started.
	isExcused := f.Observed != nil && !f.Observed.Partial
	if f.Intended == nil && f.Running != nil && f.Running.Uncertain && !isExcused {
		f.Unsettled = true
	}
	f.Intended = f.Intended.onto(f.Running)
	return nil
}

func (c *chooser) intended(kind string, rivals []*Line, uname string) *Line {
	choice := Choice{Why: "There is more than one command line for the next boot."}
	return pick(c, kind, choice, rivals, func(l *Line) (string, bool) {
		return l.label(), l.kernel != "" && l.kernel == uname
	})
}

// intendedRivals returns each line that the next boot may get, the given one first.
func intendedRivals(given *Line, found []*Line) []*Line {
	var all []*Line
	if given != nil {
		all = append(all, given)
	}
	// A setting that adds nothing is no rival to another file's.
	isOtherFiles := func(l *Line) bool { return !strings.HasPrefix(l.Origin, grubDefaults) }
	hasOthers := given != nil || len(found) > 1 && slices.ContainsFunc(found, isOtherFiles)
	for _, l := range found {
		if !l.Adds || l.key() != "" || !hasOthers {
			addRival(&all, l, (*Line).key)
		}
	}
	if len(all) < 2 || !hasOthers {
		return all
	}

	// Settings that add to a line may all be in force at once.
	together := all[max(0, slices.IndexFunc(all, func(l *Line) bool { return !l.Adds }))]
	for _, l := range all {
		if l.Adds {
			together = l.onto(together)
		}
	}
	addRival(&all, together, (*Line).key)
	return all
}

// pick chooses among rival facts of one kind: by default the first that is likely, or else the first.
func pick[T any](c *chooser, kind string, choice Choice, rivals []T, describe func(T) (label string, likely bool)) T {
	if len(rivals) == 0 {
		var none T
		return none
	}
	if len(rivals) == 1 {
		return rivals[0]
	}
	choice.Readings = make([]Reading, len(rivals))
	for i, rival := range slices.Backward(rivals) {
		label, likely := describe(rival)
		choice.Readings[i] = Reading{kind + "-" + strconv.Itoa(i+1), label}
		if likely {
			choice.Taken = i
		}
	}
	return rivals[c.choose(choice)]
}
