package paste

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

const (
	grubDefaults = "/etc/default/grub"
	grubAlways   = "GRUB_CMDLINE_LINUX"
	grubNormal   = "GRUB_CMDLINE_LINUX_DEFAULT" // recovery entries omit it
)

var errLongScript = limit.Exceeded("GRUB's settings are longer than the limit of %d KiB", limit.Script>>10)

func isGRUBSettings(name string) bool {
	return path.Base(name) == "grub" || containsAny(name, "default/grub*", "default/grub.d")
}

// A script is one of GRUB's files of settings, or a part of one. They are shell.
type script struct {
	input, path string
	lines       []line
	size        int // in bytes
	statements  []*syntax.Stmt
	isBroken    bool // it does not parse
}

// readGRUB reads GRUB's settings, up to the first line that begins no statement of the kind that they have.
// Without a name they are known by one of their two variables, which must be near.
func readGRUB(lines []line, path string) *found {
	const near = 16
	nearby := lines[:min(len(lines), near)]
	first := slices.IndexFunc(nearby, func(l line) bool { return l.text != "" && l.text[0] != '#' })
	namesGRUB := first >= 0 &&
		(strings.HasPrefix(lines[first].text, "GRUB_") || slices.ContainsFunc(nearby, namesGRUBsVariable))
	isGRUBs := namesGRUB && isStatement(lines[first:], "")
	if path == "" && !isGRUBs {
		return nil
	}
	return parseScript(lines, path, func(rest []line) bool {
		return rest[0].text == "" || rest[0].text[0] == '#' || isStatement(rest, path)
	})
}

func namesGRUBsVariable(l line) bool { return strings.Contains(l.text, grubAlways) }

// readGRUBFile reads the file itself, all of which is shell.
func readGRUBFile(lines []line, path string) *found {
	return parseScript(lines, path, func([]line) bool { return true })
}

var shellWords = []string{
	"export", "unset", "readonly", "eval", "source", "test", "return", "exit", "else", "fi", "done", "esac",
	".", ":", "[", "[[", "{", "(", "!",
}

// isStatement reports whether the first line opens a statement that could bear on GRUB's variables.
func isStatement(lines []line, path string) bool {
	text := lines[0].text
	name, rest := cutWhile(text, isWord)
	word, _ := firstWord(text)
	switch {
	case strings.HasPrefix(name, "GRUB_"):
		return hasAnyPrefix(trim(rest), "=", "+=")
	case name != "" && strings.HasPrefix(rest, "="):
		isKernels := hasRoot(word) || matters(word) || isParameters(text) && matters(text)
		return !hasAnyPrefix(name, "CONFIG_", "BOOT_IMAGE") && (path != "" || !isKernels)
	case slices.Contains([]string{"if", "for", "while", "until", "case"}, word):
		return strings.ContainsAny(rest, "$;[") || len(lines) > 1 && hasAnyPrefix(lines[1].text, "then", "do")
	}
	return slices.Contains(shellWords, word) || name != "" && strings.HasPrefix(rest, "() {") || guardsAssignment(text)
}

// guardsAssignment reports whether a line is a command on which an assignment, or the next line, depends.
func guardsAssignment(text string) bool {
	at := max(strings.LastIndex(text, " &&"), strings.LastIndex(text, " ||"))
	if at < 0 {
		return false
	}
	next := strings.TrimLeft(text[at+len(" &&"):], " {")
	name, rest := cutWhile(strings.TrimPrefix(next, "export "), isWord)
	return next == "" || name != "" && strings.HasPrefix(rest, "=")
}

// A feeder gives the parser one line at a time, and ends the file where a statement would begin and does not.
type feeder struct {
	script
	parser  *syntax.Parser
	rest    []line
	pending string
	opens   func(rest []line) bool
}

func (f *feeder) Read(into []byte) (int, error) {
	if f.pending == "" {
		if len(f.rest) == 0 || f.size > limit.Script || !f.goesOn() {
			return 0, io.EOF
		}
		f.pending = f.rest[0].text + "\n"
		if f.lines != nil && f.rest[0].indent > f.lines[0].indent && f.parser.Incomplete() {
			f.pending = " " + f.pending
		}
		f.size += len(f.pending)
		f.lines, f.rest = append(f.lines, f.rest[0]), f.rest[1:]
	}
	n := copy(into, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

func (f *feeder) goesOn() bool {
	if !f.parser.Incomplete() {
		return f.opens(f.rest)
	}
	// A quote that is never closed must not swallow the files that are pasted below it.
	text := f.rest[0].text
	return !isFence(text) && !hasAnyPrefix(text, "CONFIG_", "BOOT_IMAGE=") && readSecurityfs(f.rest, "") == nil
}

func parseScript(lines []line, path string, opens func([]line) bool) *found {
	// bash's grammar takes in dash's. What only bash would act on is called unknown when it is followed.
	in := &feeder{script: script{path: path}, parser: syntax.NewParser(), rest: lines, opens: opens}
	file, err := in.parser.Parse(in, path)
	if in.lines == nil {
		return nil
	}
	s := &in.script
	f := &found{taken: len(s.lines), kind: Intended, file: GRUBSettings, script: s}
	if s.size > limit.Script {
		f.err = errLongScript
	}
	for _, l := range s.lines {
		f.skipsComment(l)
	}
	if err != nil {
		s.isBroken = true
		f.remark(finding.NotShell, s.lineOf(err), "", nil)
	} else {
		s.statements = file.Stmts
	}
	return f
}

func (s *script) lineOf(err error) line {
	parseError, _ := err.(syntax.ParseError)
	return s.lineAt(parseError.Pos)
}

func (s *script) lineAt(pos syntax.Pos) line {
	return s.lines[min(max(int(pos.Line()), 1), len(s.lines))-1]
}

// Earlier steps of lsmlab's wrote a block between these markers.
const (
	blockBegins = "# begin lsmlab"
	blockEnds   = "# end lsmlab"
)

// releasedSed is the line that names the parameters which that block takes out.
var releasedSed = regexp.MustCompile(`^old="s/\(\^\|\[ \\t\\"\]\)\(\(([\w|.\\]+)\)=.*/g"$`)

// stripsAt returns the names that a line takes out of a variable, if it is in a block that those steps wrote.
func (s *script) stripsAt(pos syntax.Pos, variable string) []string {
	const blockLength = 6
	at := int(pos.Line()) - 1
	block := s.lines[max(0, at-blockLength/2):min(len(s.lines), at+blockLength)]
	begin := slices.IndexFunc(block, func(l line) bool { return l.text == blockBegins })
	isEnded := slices.ContainsFunc(block, func(l line) bool { return l.text == blockEnds })
	isStrip := s.lines[at].text == variable+`=$(printf %s "$`+variable+`" | sed -E "$old")`
	if begin < 0 || begin+1 == len(block) || !isEnded || !isStrip {
		return nil
	}
	match := releasedSed.FindStringSubmatch(block[begin+1].text)
	if match == nil {
		return nil
	}
	return strings.Split(strings.ReplaceAll(match[1], `\`, ""), "|")
}
