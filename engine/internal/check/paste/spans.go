package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
)

// maxSpans bounds the spans and the files that are listed, so that the answer stays small whatever the input.
const maxSpans = 200

// mark records what a run was taken for.
func (s *scan) mark(r run) {
	first, last := r.lines[0], r.lines[len(r.lines)-1]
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

// notePassing remembers the first of some lines that is at least on the subject.
func (s *scan) notePassing(lines []line) {
	const linesSearched = 1000
	for _, l := range lines[:min(len(lines), linesSearched)] {
		if isOnSubject(l.text) {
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
