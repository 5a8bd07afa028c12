package paste

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A found is what a reader makes of some lines.
type found struct {
	taken int // how many lines that was
	kind  Kind
	file  FileKind

	config   *part
	running  *Line
	intended []Line // rivals, if there are several
	observed *List
	script   *script // GRUB's files are followed together, once all are found

	uname, arch string
	since       release.Version
	built       map[string]bool
	lockdown    string
	hardware    []string // lines for package machine
	absent      []string
	misplaced   string

	remarks   []finding.Finding
	unsettled bool
	err       error
}

// These are what most lines come to. They are shared, and never changed.
var (
	blank   = &found{taken: 1, kind: filler}
	ignored = &found{taken: 1, kind: Ignored}
)

// maxRemarks bounds what is said of the input's text. The answer says when it is reached.
const maxRemarks = 20

// remark reports something about a line. Whoever asked for the reading knows which input that is in.
func (f *found) remark(kind finding.Kind, at line, token string, with finding.With) {
	if len(f.remarks) <= maxRemarks {
		remark := kind.At(excerpt(token), with)
		remark.Place.Line = at.number
		f.remarks = append(f.remarks, remark)
	}
}

// misplace records parameters that are written where the kernel will not get them.
func (f *found) misplace(why finding.Kind, at line) {
	parameters := public(at.text)
	if parameters != "" && len(f.remarks) <= maxRemarks {
		f.misplaced += " " + parameters
		f.remark(why, at, parameters, nil)
	}
}

// skipsComment reports whether a line of a known file is blank or a comment. It notes one that would choose modules.
func (f *found) skipsComment(l line) bool {
	isComment := strings.HasPrefix(l.text, "#")
	if isComment && strings.Contains(l.text, "=") && parametersIn(l.text) != "" {
		f.remark(finding.CommentedOut, l, parametersIn(l.text), nil)
	}
	return isComment || l.text == ""
}

func isFence(text string) bool {
	return hasAnyPrefix(text, "```", "~~~") && !strings.ContainsAny(text, "=,")
}

// readFiller takes a line that says nothing. Outside a known file, only a setting behind "#" is surely a comment.
func readFiller(lines []line, _ string) *found {
	text := lines[0].text
	if text == "--" || isFence(text) {
		return blank
	}
	if text[0] != '#' {
		return nil
	}
	f := &found{taken: 1, kind: filler}
	body := strings.TrimLeft(text, "# \t")
	if !hasAnyPrefix(body, "GRUB_", "options ") && !isParameters(body) && readForeign(lines[:1]).kind != Ignored {
		return nil
	}
	f.skipsComment(lines[0])
	return f
}
