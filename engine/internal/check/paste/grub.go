package paste

import (
	"cmp"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

const (
	grubDefaults = "/etc/default/grub"
	grubAlways   = "GRUB_CMDLINE_LINUX"
	grubNormal   = "GRUB_CMDLINE_LINUX_DEFAULT" // recovery entries omit it
)

var errLongScript = limit.Exceeded("GRUB's settings are longer than the limit of %d KiB", limit.Script>>10)

func isGRUBSettings(name string) bool {
	return path.Base(name) == "grub" || strings.HasSuffix(name, "default/grub*") || strings.Contains(name, "default/grub.d")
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
	namesVariable := func(l line) bool { return strings.Contains(l.text, grubAlways) }
	isGRUBs := first >= 0 && isStatement(lines[first:], "") &&
		(strings.HasPrefix(lines[first].text, "GRUB_") || slices.ContainsFunc(nearby, namesVariable))
	if path == "" && !isGRUBs {
		return nil
	}
	return parseScript(lines, path, func(rest []line) bool {
		return rest[0].text == "" || rest[0].text[0] == '#' || isStatement(rest, path)
	})
}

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

// The steps of lsmlab's second release wrote a block between these markers.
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

// followGRUB sources the scripts as grub-mkconfig would, and returns the line of a normal entry. If one
// of the two variables is not shown, there is a second line: the running parameters may have come from either.
func followGRUB(scripts []*script, running *Line) *found {
	sh := newShell()
	for _, s := range inGRUBsOrder(scripts) {
		isUnsourced := strings.Contains(s.path, "grub.d/") && !strings.HasSuffix(s.path, ".cfg")
		if isUnsourced && !strings.HasSuffix(s.path, "/") && !strings.Contains(s.path, "*") {
			sh.script = s
			sh.passOver(finding.InUnsourcedFile, s.lines[0], textOf(s.lines, " "), nil)
		} else {
			sh.source(s)
		}
	}
	always, normal := sh.get(grubAlways), sh.get(grubNormal)
	if sh.assignments == nil && sh.lost == nil {
		return &sh.found
	}
	l := sh.entryLine(always, normal)
	sh.explain(l, normal)
	sh.intended = []Line{l}

	isOneUnseen := (always.text == inherited) != (normal.text == inherited) && strings.Count(always.text+normal.text, inherited) == 1
	if isOneUnseen && running != nil {
		own := cmdline.Parse(l.Text)
		for _, p := range cmdline.Parse(running.Text).Params {
			if parametersIn(p.Name+"="+p.Value) != "" && own.All(p.Name) == nil {
				l.removes = append(slices.Clip(l.removes), p.Name)
			}
		}
		l.Origin += ", if the variable that is not shown has no parameter that matters"
		sh.intended = append(sh.intended, l)
	}
	return &sh.found
}

// inGRUBsOrder puts /etc/default/grub first and the drop-ins in order of name, if every file is named.
func inGRUBsOrder(scripts []*script) []*script {
	if slices.ContainsFunc(scripts, func(s *script) bool { return s.path == "" }) {
		return scripts
	}
	rank := func(s *script) string {
		_, dropIn, _ := strings.Cut(s.path, "grub.d/")
		return dropIn
	}
	return slices.SortedStableFunc(slices.Values(scripts), func(a, b *script) int { return cmp.Compare(rank(a), rank(b)) })
}

// entryLine makes a line of the variables' text, which GRUB reads as a script of its own.
func (sh *shell) entryLine(always, normal value) Line {
	text := always.text + " " + normal.text
	l := Line{Origin: grubDefaults, InFile: true, Adds: strings.Contains(text, inherited), removes: sh.stripped}
	at := sh.assignmentOf(grubAlways)
	doubt := cmp.Or(sh.lost, always.doubt, normal.doubt)
	isGlued := slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return word != inherited && strings.Contains(word, inherited)
	})
	if doubt == nil && isGlued {
		doubt = &at.place
	}
	l.Uncertain = doubt != nil
	if doubt != nil && !sh.isBroken {
		sh.report(finding.NotEvaluated, *doubt, "", nil)
	}

	text = strings.ReplaceAll(text, inherited, " ")
	_, afterBreak, _ := strings.Cut(trim(text), "\n")
	if parametersIn(afterBreak) != "" {
		sh.report(finding.LineBreak, sh.assignmentOf(parametersIn(afterBreak)).place, parametersIn(afterBreak), nil)
	}
	if !strings.Contains(text, `"`) && strings.Count(text, "'")%2 == 0 {
		text = strings.ReplaceAll(text, "'", `"`) // GRUB takes off either kind, and the kernel only this one
	}
	special := strings.IndexAny(strings.ReplaceAll(text, `\$`, "  "), `;'|&<>#\`)
	if special >= 0 && parametersIn(text[strings.LastIndexByte(text[:special], ' ')+1:]) != "" {
		l.Uncertain = true
		sh.report(finding.GRUBSyntax, at.place, "", finding.With{"character": text[special : special+1]})
	}
	l.Text = trim(strings.ReplaceAll(text, "\n", " "))

	var own found
	l = own.literal(l, line{})
	for _, remark := range own.remarks {
		sh.report(remark.Kind, sh.assignmentOf(cmp.Or(remark.Token, "{{")).place, remark.Token, nil)
	}
	return l
}

// explain reports the parameters that were assigned, and that some or all entries will not get.
func (sh *shell) explain(l Line, normal value) {
	for _, a := range sh.assignments {
		var lost []string
		for word := range strings.FieldsSeq(parametersIn(a.text)) {
			name, _, _ := strings.Cut(word, "=")
			if !strings.Contains(parametersIn(l.Text)+" ", word+" ") && !slices.Contains(sh.stripped, name) {
				lost = append(lost, word)
			}
		}
		token, with := strings.Join(lost, " "), finding.With{"name": a.name}
		switch {
		case lost == nil || l.Uncertain || sh.wasRead[a.name] && !a.isGRUBs():
		case a.follows != "":
			sh.report(finding.CutShort, a.place, token, finding.With{"name": a.follows})
		case a.isGRUBs():
			sh.report(finding.Overridden, a.place, token, with)
		default:
			sh.report(finding.InOtherVariable, a.place, token, with)
		}
	}
	for word := range strings.FieldsSeq(normal.text) {
		if hasAnyPrefix(word, "lsm=", "security=") {
			sh.report(finding.NotInRecovery, sh.assignmentOf(word).place, word, nil)
			break
		}
	}
}
