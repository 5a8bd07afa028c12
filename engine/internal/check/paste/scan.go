package paste

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A scan is one pass over a paste. It keeps all the rivals and candidates, for a reading to choose among.
type scan struct {
	Facts // what no reading changes
	unwrapper
	paste *Paste

	configs    configs
	running    []*Line
	intended   []*Line
	observed   []*List
	releases   []string
	scripts    []*script
	candidates []*Candidate

	source     int // the index of the one being read
	statements int // command lines, settings and lists so far
	scriptSize int
	recognised bool
	passing    *finding.Finding // about the first line that is on the subject, in case nothing says more
	err        error
}

// ErrNothing is the error of a paste that has no facts.
var ErrNothing = errors.New("nothing in the input was recognised: expected a kernel config, a kernel command line, " +
	"boot-loader settings, /sys/kernel/security/lsm or a kernel log")

var quotedPrintable = regexp.MustCompile(`(lsm|security|apparmor|selinux|CONFIG_\w+|GRUB_\w+)$`)

func newScan(p *Paste, v variant) (*scan, error) {
	s := &scan{paste: p, unwrapper: unwrapper{variant: v}}
	s.Built, s.Vulnerabilities = map[string]bool{}, map[string]string{}
	lines, isEmpty := 0, true
	for i, source := range p.Sources {
		lines += strings.Count(source.Text, "\n")
		isEmpty = isEmpty && strings.TrimSpace(source.Text) == ""
		before, _, isEncoded := strings.Cut(source.Text, "=3D")
		switch {
		case lines > limit.Lines:
			return nil, limit.Exceeded("the input has more than the limit of %d lines", limit.Lines)
		case isEncoded && quotedPrintable.MatchString(before[max(0, len(before)-limit.Line):]):
			return nil, fmt.Errorf("%s is a mail's source, with =3D for =; copy the text as it is shown", source.Name)
		}
		s.source = i
		for section := range split(source, &s.unwrapper) {
			if s.isFull() {
				break
			}
			s.read(section)
		}
	}
	switch {
	case s.err != nil || s.recognised || s.sawDiff || len(p.Sources) == 0:
		return s, s.err
	case s.passing != nil:
		s.Remarks = append(s.Remarks, *s.passing)
		return s, nil
	case isEmpty:
		return nil, errors.New("the input is empty")
	}
	return nil, ErrNothing
}

// read keeps what a section says, as facts or as candidates.
func (s *scan) read(sec section) {
	if !s.fits(sec) {
		return
	}
	runs := runsOf(sec, limit.Statements-s.statements)

	// A setting that is known only by its form may be quoted by any text around it, to any purpose.
	isMixed := sec.isStrange || slices.ContainsFunc(runs, func(r run) bool {
		return r.kind == Ignored || r.kind == Unclear || r.kind == Symptom
	})
	s.configs.last = nil
	s.addFiles(sec, runs)
	for _, r := range runs {
		s.locate(r.found)
		amendsBuild := r.config != nil && s.paste.Build != nil && r.config.isFragment()
		isList := r.observed != nil && r.observed.Origin == securityfs
		isSetting := r.kind == Intended || r.running.mayBeQuoted() || isList || amendsBuild
		if r.kind == Unclear || isSetting && isMixed && !r.isNamed || r.isBareParameters() && s.hasDraft() {
			s.addCandidate(r)
			r.kind = Unclear
		} else {
			s.add(r.found, r.lines[0])
		}
		s.checkLimits(r)
		s.mark(r)
		if s.isFull() {
			return
		}
	}
}

func (s *scan) place(at line) finding.Place {
	return finding.Place{Input: s.paste.Sources[s.source].Name, Line: at.number}
}

// locate says which input a reader's findings are in.
func (s *scan) locate(f *found) {
	name := s.paste.Sources[s.source].Name
	for i := range f.remarks {
		f.remarks[i].Place.Input = name
	}
	if f.script != nil {
		f.script.input = name
	}
}

// hasDraft reports whether a line for the next boot has been given so far.
func (s *scan) hasDraft() bool {
	return s.paste.Cmdline != nil || s.intended != nil || s.scripts != nil
}

// add keeps what a known file says.
func (s *scan) add(f *found, at line) {
	s.Facts.add(f)
	s.Arch, s.Since = cmp.Or(f.arch, s.Arch), max(f.since, s.Since)
	s.Lockdown = cmp.Or(f.lockdown, s.Lockdown)
	maps.Copy(s.Built, f.built)
	for _, text := range f.hardware {
		s.addHardware(text)
	}
	if f.script != nil {
		s.scripts = append(s.scripts, f.script)
	}
	hasRoom := f.config == nil || s.configs.add(f.config)
	if f.running != nil {
		hasRoom = hasRoom && addRival(&s.running, f.running, (*Line).key)
	}
	for i := range f.intended {
		hasRoom = hasRoom && addRival(&s.intended, &f.intended[i], (*Line).key)
	}
	if f.observed != nil {
		hasRoom = hasRoom && addRival(&s.observed, f.observed, (*List).key)
	}
	if f.uname != "" {
		hasRoom = hasRoom && s.addRelease(f.uname)
	}
	if !hasRoom {
		s.tooMany(at, "facts of one kind that contradict each other", limit.Rivals)
	}
}

// add keeps what needs no choice among rivals.
func (facts *Facts) add(f *found) {
	facts.Unsettled = facts.Unsettled || f.unsettled
	if len(facts.Misplaced) < limit.Cmdline {
		facts.Misplaced = trim(facts.Misplaced + f.misplaced)
	}
	for _, name := range f.absent {
		facts.Absent = appendNew(slices.Clip(facts.Absent), name)
	}
	for _, remark := range f.remarks {
		facts.remark(remark)
	}
}

// remark reports something, unless the same has been said already.
func (facts *Facts) remark(f finding.Finding) {
	isRepeat := slices.ContainsFunc(facts.Remarks, func(other finding.Finding) bool {
		return other.Message == f.Message && (other.Token == f.Token || f.Code == finding.AboutModules.Code)
	})
	if isRepeat || len(facts.Remarks) > maxRemarks && f.Message != finding.TooManyToWeigh.Message {
		return
	}
	if len(facts.Remarks) == maxRemarks {
		f = finding.MoreFindings.At("", finding.With{"limit": strconv.Itoa(maxRemarks)})
	}
	facts.Remarks = append(slices.Clip(facts.Remarks), f)
}

// addRival keeps a fact that differs from the others of its kind. It reports false if there is no room for it.
func addRival[T any](rivals *[]T, fact T, key func(T) string) bool {
	own := key(fact)
	if slices.ContainsFunc(*rivals, func(other T) bool { return key(other) == own }) {
		return true
	}
	if len(*rivals) == limit.Rivals {
		return false
	}
	*rivals = append(*rivals, fact)
	return true
}
