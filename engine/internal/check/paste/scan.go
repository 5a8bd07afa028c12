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

// maxSpans bounds the spans and the files that are listed, so that the answer stays small whatever the input.
const maxSpans = 200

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
			return nil, fmt.Errorf("%s is the source of a mail, with =3D for =; copy the text from the mail itself", source.Name)
		}
		s.source = i
		for _, section := range split(source, &s.unwrapper) {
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

// A run is some lines of a section, and what was made of them.
type run struct {
	*found
	lines   []line
	isNamed bool // the section's name said what it is
}

// read offers a section to the readers that its names call for, and what is left to those that go by form.
func (s *scan) read(sec section) {
	if s.isFull() || !s.fits(sec) {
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
		isSetting := r.kind == Intended || r.running != nil && r.running.isBare || amendsBuild
		if r.kind == Unclear || isSetting && isMixed && !r.isNamed || r.isBareParameters() && s.hasDraft() {
			s.addCandidate(r)
			r.kind = Unclear
		} else {
			s.add(r.found, r.lines[0])
		}
		s.mark(r)
	}
}

// runsOf reads a section. It stops once it has found more than so many statements.
func runsOf(sec section, most int) []run {
	var runs []run
	if sec.command.text != "" {
		typed := []line{{withoutPatterns(sec.command.text), sec.command.number}}
		f := cmp.Or(readMentions(typed), &found{kind: Command})
		runs = append(runs, run{f, []line{sec.command}, false})
	}
	paths := slices.DeleteFunc(slices.Clone(sec.paths), func(path string) bool { return knownFileAt(path).read == nil })
	var named knownFile
	path := ""
	for rest := rejoin(sec); len(rest) > 0 && most >= 0; {
		var f *found
		isBlank := rest[0].text == "" || isFence(rest[0].text)
		for !isBlank && f == nil && (named.resumes || len(paths) > 0) {
			if len(paths) > 0 {
				path, paths = paths[0], paths[1:]
				named = knownFileAt(path)
			}
			f = readNamed(named, rest, path, sec.isFile)
			if len(paths) == 0 {
				break
			}
		}
		isNamed := f != nil
		for i := 0; f == nil && i < len(byForm); i++ {
			f = byForm[i](rest, "")
		}
		if f == nil {
			f = readForeign(rest)
		}
		if f.isStatement() {
			most--
		}
		runs = appendRun(runs, run{f, rest[:f.taken], isNamed})
		rest = rest[f.taken:]
	}
	return runs
}

func readNamed(named knownFile, lines []line, path string, isFile bool) *found {
	switch {
	case isFile && isGRUBSettings(path):
		return readGRUBFile(lines, path)
	case isFile:
		return wholeRunningLine(lines)
	}
	return named.read(lines, path)
}

// appendRun joins lines that say nothing to those like them, of which a large input can have a million.
func appendRun(runs []run, r run) []run {
	if len(runs) == 0 || r.remarks != nil || r.kind != Ignored && r.kind != filler {
		return append(runs, r)
	}
	last := &runs[len(runs)-1]
	if last.kind != Ignored && last.kind != filler || last.kind == filler && r.kind == Ignored {
		return append(runs, r)
	}
	last.lines = last.lines[:len(last.lines)+len(r.lines)]
	return runs
}

// isStatement reports whether the lines count towards limit.Statements. No one machine has very many such.
func (f *found) isStatement() bool {
	return f.kind != Build && f.kind != Mitigation && f.kind != Ignored && f.kind != filler
}

func (s *scan) isFull() bool { return s.err != nil || s.statements > limit.Statements }

// fits refuses a line that is too long to read, unless it has nothing to do with the answer. That one it shortens.
func (s *scan) fits(sec section) bool {
	for _, lines := range [][]line{{sec.command}, sec.lines} {
		for i, l := range lines {
			if len(l.text) <= limit.Line {
				continue
			}
			if sec.isFile || containsAny(l.text, "lsm=", "security=", "apparmor", "selinux", "CONFIG_", "GRUB_") {
				s.refuse(l, limit.Exceeded("the line is longer than the limit of %d bytes", limit.Line))
				return false
			}
			lines[i].text = excerpt(l.text)
		}
	}
	return true
}

func (s *scan) refuse(at line, why error) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d of %s: %w", at.number, s.paste.Sources[s.source].Name, why)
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

// tooMany ends the scan, with the answer unknown.
func (s *scan) tooMany(at line, what string, most int) {
	if s.statements <= limit.Statements {
		f := finding.TooManyToWeigh.At("", finding.With{"what": what, "limit": strconv.Itoa(most)})
		f.Place = s.place(at)
		s.Remarks = append(s.Remarks, f)
	}
	s.Unsettled, s.recognised, s.statements = true, true, limit.Statements+1
}

// mark records what a run was taken for, and holds it to the limits.
func (s *scan) mark(r run) {
	first, last := r.lines[0], r.lines[len(r.lines)-1]
	s.checkLimits(r)
	s.recognised = s.recognised || r.remarks != nil || r.kind != Ignored && r.kind != Command && r.kind != filler
	if r.kind == filler {
		return
	}
	if !s.recognised && s.passing == nil && r.kind == Ignored {
		s.notePassing(r.lines)
	}
	span := Span{Source: s.place(first).Input, First: first.number, Last: last.number, Kind: r.kind}
	if r.kind == Ignored || r.kind == Unclear {
		span.Excerpt = excerpt(first.text)
	}
	n := len(s.Spans)
	switch {
	case s.Omitted == 0 && n > 0 && s.Spans[n-1].Kind == span.Kind && s.Spans[n-1].Source == span.Source:
		s.Spans[n-1].Last = span.Last
	case n == maxSpans:
		s.Omitted += len(r.lines)
	default:
		s.Spans = append(s.Spans, span)
	}
}

func (s *scan) checkLimits(r run) {
	isTooLong := func(l Line) bool { return len(l.Text) > limit.Cmdline }
	if r.script != nil {
		s.scriptSize += r.script.size
	}
	switch {
	case r.err != nil:
		s.refuse(r.lines[len(r.lines)-1], r.err)
	case slices.ContainsFunc(r.intended, isTooLong), r.running != nil && isTooLong(*r.running):
		s.refuse(r.lines[0], errLongLine)
	case s.scriptSize > limit.Script:
		s.refuse(r.lines[0], errLongScript)
	case r.isStatement() && s.statements == limit.Statements:
		s.tooMany(r.lines[0], "commands, settings and lists", limit.Statements)
	case r.isStatement():
		s.statements++
	}
}

// notePassing remembers the first of some lines that is at least on the subject.
func (s *scan) notePassing(lines []line) {
	const linesSearched = 1000
	for _, l := range lines[:min(len(lines), linesSearched)] {
		if isOnSubject(strings.ToLower(l.text)) {
			f := finding.AboutModules.At(excerpt(l.text), nil)
			f.Place, s.passing = s.place(l), &f
			return
		}
	}
}

// addFiles lists a section as one file and, if it has no known name, each boot loader's file within it.
func (s *scan) addFiles(sec section, runs []run) {
	add := func(kind FileKind, path string, lines []line) {
		if len(s.Files) < maxSpans && len(lines) > 0 {
			s.Files = append(s.Files, File{kind, path, textOf(lines, "\n")})
		}
	}
	whole := File{}
	if len(sec.paths) > 0 && !slices.ContainsFunc(runs, func(r run) bool { return isMissing(r.lines[0].text) }) {
		whole.Path = sec.paths[0]
	}
	for _, r := range runs {
		if r.isNamed {
			whole.Kind = cmp.Or(whole.Kind, r.file)
		} else if r.file != "" {
			add(r.file, "", r.lines)
		}
	}
	add(whole.Kind, whole.Path, sec.lines)
}

func isMissing(text string) bool { return strings.HasSuffix(text, ": No such file or directory") }

func textOf(lines []line, separator string) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, separator)
}
