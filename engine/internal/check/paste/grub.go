package paste

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/shell"
	"github.com/lsmlab/lsmlab/engine/internal/input/lex"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

const (
	grubDefaults = "/etc/default/grub"
	grubAlways   = "GRUB_CMDLINE_LINUX"
	grubNormal   = "GRUB_CMDLINE_LINUX_DEFAULT" // recovery entries omit it
)

// grubState gathers GRUB's files, which are shell. They are followed only at the
// end, because grub-mkconfig sources them in its own order and not in the paste's.
type grubState struct {
	hasGRUB         bool   // the input names one of GRUB's two variables somewhere
	grubPath        string // the one of its files that is being read, if that is known
	statements      []statement
	grubBroken      bool
	grubEditedAt    finding.Place // where something that was not understood assigns to one of the two
	grubEditExpands bool          // and it has a variable or a command, which may add anything
}

type statement struct {
	text, path string
	source     int
	line       int
}

// grubPathIn returns the one file of GRUB's that a command names, or "".
func grubPathIn(command string) string {
	if !strings.Contains(command, "grub") {
		return ""
	}
	found := ""
	for word := range strings.FieldsSeq(command) {
		word = strings.Trim(word, `"'`)
		if word != grubDefaults && !strings.Contains(word, "default/grub.d/") {
			continue
		}
		if found != "" || strings.ContainsAny(word, "*?") || strings.HasSuffix(word, "/") {
			return ""
		}
		found = word
	}
	return found
}

// script reads a statement of GRUB's files.
func (r *reader) script(text string) Kind {
	if !r.hasGRUB || !r.isScript(text) {
		return ""
	}
	// To sh this begins a comment, but it is how Ruby and others put a value into a string.
	interpolates := strings.Contains(text, "#{") && !strings.Contains(text, grubAlways)
	if interpolates {
		return ""
	}
	whole, closed := r.joined(text)
	r.claim(whole)
	if !closed {
		if !strings.Contains(text, grubAlways) && r.aboutIs != grubFile {
			r.claims = r.claims[:len(r.claims)-1]
			return "" // a sentence with an apostrophe, perhaps
		}
		r.grubBroken = true
		r.remark(finding.NeverClosed, text, nil)
	}
	if strings.Contains(whole, "<<") {
		for _, c := range shell.Split(whole) {
			r.hereDocument(c) // it is input to a command, and not part of the script
		}
	}
	r.keepStatement(whole)
	return Intended
}

func (r *reader) keepStatement(text string) {
	if strings.ContainsAny(text, "“”„‘’") {
		name, value, _ := strings.Cut(text, "=")
		text = name + "=" + r.straighten(value)
	}
	r.statements = append(r.statements, statement{text, r.grubPath, r.index, r.first})
}

// isScript reports whether a line begins a statement that could bear on GRUB's variables.
func (r *reader) isScript(text string) bool {
	word := text[:span(text, lex.IsWord)]
	rest := text[len(word):]
	switch {
	case word == grubAlways || word == grubNormal:
		return hasAnyPrefix(trim(rest), "=", "+=")
	case shell.IsAssignment(text):
		return r.isScriptVariable(word, text)
	case r.assignsAfterOperator(text):
		return true
	case word == "":
		return hasAnyPrefix(text, "[ ", "[[ ", ": ", ". /", ". \"", "( ", "(GRUB_", "! ", "*)", ";;") ||
			r.isScriptBrace(text)
	case rest != "" && !lex.IsBlank(rest[0]) && rest[0] != ';':
		return hasAnyPrefix(rest, "()") || r.insideCase(text)
	}

	switch word {
	case "then", "else", "fi", "do", "done", "esac", "return", "exit", "true", "false":
		return trim(rest) == "" || strings.ContainsAny(rest, "=;#&|") || lex.IsDigit(trim(rest)[0])
	case "if", "elif", "while", "until", "for":
		return lex.ContainsAny(rest, "; then", ";then", "; do", ";do", " [ ") || hasAnyPrefix(r.peek(), "then", "do")
	case "case":
		return strings.Contains(rest, "$") && strings.Contains(rest, " in")
	case "export", "unset", "readonly", "declare", "local", "eval", "source", "read", "test", "function":
		return shell.IsAssignment(trim(rest)) || !survey(text).prose
	}
	// Any command may guard an assignment, and a function is called by its bare name.
	guardsAssignment := lex.ContainsAny(rest,
		"&& "+grubAlways, "|| "+grubAlways, "; "+grubAlways, "&& {", "|| {", "|| return")
	return guardsAssignment || hasAnyPrefix(trim(rest), "()") || r.callsFunction(word) || r.guardsNextLine(rest)
}

// assignsAfterOperator reports whether a line sets, after a brace or another command, a variable that is read below.
func (r *reader) assignsAfterOperator(text string) bool {
	if !strings.Contains(text, "=") {
		return false
	}
	const most = 8 // looking below takes time
	tried := 0
	for command := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("{(;&|", c) }) {
		command = trim(strings.TrimPrefix(trim(command), "export "))
		if !shell.IsAssignment(command) {
			continue
		}
		tried++
		name := command[:shell.NameLength(command)]
		isExportedResult := (name == grubAlways || name == grubNormal) && strings.Contains(text, "export "+name)
		if isExportedResult && !survey(text).prose || tried <= most && r.expandsLater(name) {
			return true
		}
	}
	return false
}

// isScriptVariable tells an assignment from the other things that open with NAME=.
func (r *reader) isScriptVariable(name, text string) bool {
	if r.aboutIs == grubFile || strings.HasPrefix(name, "GRUB_") {
		return !strings.HasPrefix(name, "CONFIG_") && name != "BOOT_IMAGE"
	}
	if r.aboutIs != anyFile || hasAnyPrefix(name, "CONFIG_") || name == "BOOT_IMAGE" || name == "index" {
		return false
	}
	if strings.Contains(text, grubAlways) {
		return true
	}
	isParameter := survey(name+"=").isCmdline() || name == "kernel" || name == "args"
	return !isParameter && (!namesKernelArguments(name) || r.expandsLater(name))
}

// expandsLater reports whether the text just below reads the variable.
func (r *reader) expandsLater(name string) bool {
	const near = 2048
	below := r.rest[:min(len(r.rest), near)]
	return lex.ContainsAny(below, "$"+name, "${"+name)
}

// isScriptBrace tells the shell's braces from those of JSON or grub.cfg, by what stands beside them.
func (r *reader) isScriptBrace(text string) bool {
	if strings.Contains(text, grubAlways+"=") || strings.Contains(text, grubNormal+"=") {
		return hasAnyPrefix(text, "{ ", "} ", "(") || r.insideCase(text)
	}
	if text == "{" || text == "(" {
		return shell.IsAssignment(r.peek())
	}
	return hasAnyPrefix(text, "}", ")") && r.followsStatement() || r.insideCase(text)
}

// followsStatement reports whether the script is being read just above.
func (r *reader) followsStatement() bool {
	const near = 8
	n := len(r.statements)
	return n > 0 && r.statements[n-1].source == r.index && r.first-r.statements[n-1].line <= near
}

// insideCase reports whether a line is a branch of a case statement: a pattern, and then ")".
func (r *reader) insideCase(text string) bool {
	pattern, _ := firstWord(text)
	return r.followsStatement() && strings.HasSuffix(pattern, ")") && !strings.Contains(pattern, "(")
}

func (r *reader) callsFunction(word string) bool {
	const near = 64
	recent := r.statements[max(0, len(r.statements)-near):]
	return r.followsStatement() && slices.ContainsFunc(recent, func(s statement) bool {
		rest, isNamed := strings.CutPrefix(s.text, word)
		return isNamed && strings.HasPrefix(trim(rest), "()")
	})
}

func (r *reader) guardsNextLine(rest string) bool {
	rest = strings.TrimRight(rest, " \\")
	return (strings.HasSuffix(rest, "&&") || strings.HasSuffix(rest, "||")) && shell.IsAssignment(r.peek())
}

// finishGRUB follows the gathered statements as grub-mkconfig would.
func (r *reader) finishGRUB() {
	script := &shell.Script{Inherit: []string{grubAlways, grubNormal}, Notice: r.noticeInScript}
	r.sortStatements()
	assigns := false
	for i, s := range r.statements {
		if i > 0 && s.path != r.statements[i-1].path {
			script.EndFile()
		}
		if s.path != "" && s.path != grubDefaults && !strings.HasSuffix(s.path, ".cfg") {
			r.goTo(i)
			r.passOver(finding.InUnsourcedFile, s.text, nil)
			continue
		}
		if strings.Contains(s.text, grubAlways) {
			assigns = true
			r.goTo(i)
		}
		script.Run(s.text, i)
	}
	if script.TooLarge() && r.err == nil {
		r.err = limit.Exceeded("%s: its variables expand to more than the limit of %d MiB", r.source, limit.Input>>20)
	}
	source, line := r.source, r.first
	script.End()
	r.source, r.first = source, line
	if assigns {
		r.addGRUBLines(script.Result(grubAlways), script.Result(grubNormal))
	}
}

// sortStatements puts /etc/default/grub first and the drop-ins in order of name, if every file is known.
func (r *reader) sortStatements() {
	if slices.ContainsFunc(r.statements, func(s statement) bool { return s.path == "" }) {
		return
	}
	rank := func(s statement) string {
		if s.path == grubDefaults {
			return ""
		}
		return path.Base(s.path)
	}
	slices.SortStableFunc(r.statements, func(a, b statement) int { return cmp.Compare(rank(a), rank(b)) })
}

// goTo makes a gathered statement the one that findings point at.
func (r *reader) goTo(i int) {
	s := r.statements[i]
	r.source, r.index, r.first = r.paste.Sources[s.source].Name, s.source, s.line
}

func (r *reader) noticeInScript(e shell.Event) {
	r.goTo(e.Place)
	name := finding.With{"name": e.Name}
	switch {
	case e.Kind == shell.Unbalanced:
		r.grubBroken = true
		r.remark(finding.Unbalanced, e.Text, nil)
	case e.Kind == shell.BashOnly:
		r.grubBroken = true
		r.remark(finding.BashOnly, e.Name+"+=", name)
	case e.Kind == shell.NotAssigned && strings.HasPrefix(e.Name, "GRUB_"):
		r.grubBroken = true
		r.remark(finding.NotAssigned, e.Name+" … "+public(strings.ReplaceAll(e.Text, `"`, " ")), name)
	case e.Kind == shell.CutShort:
		r.passOver(finding.CutShort, e.Text, name)
	case e.Kind == shell.Replaced:
		r.passOver(finding.Overridden, e.Text, name)
	case e.Kind == shell.NeverRead && (strings.HasPrefix(e.Name, "GRUB_") || r.statements[e.Place].path != ""):
		r.passOver(finding.InOtherVariable, e.Name+"="+e.Text, name)
	case e.Kind == shell.NeverRead: // it may not be shell at all
		r.doubt(e.Text, mentions(r.statements[e.Place].text))
	default:
		r.doubt(e.Text, mentions(e.Text))
	}
}

// passOver reports the parameters in text that the shell keeps from the kernel, if it has any.
func (r *reader) passOver(why finding.Kind, text string, with finding.With) {
	if len(r.Remarks) > maxRemarks {
		return
	}
	parameters := (&Doubt{mentions: mentions(text)}).parameters()
	if parameters != "" {
		r.remark(why, parameters, with)
	}
}

// addGRUBLines adds the line of a normal entry, for each value that the two variables may have.
func (r *reader) addGRUBLines(always, normal shell.Value) {
	earlier := r.intended.lines
	r.intended = rivalLines{}
	for _, first := range always {
		for _, second := range normal {
			l := r.grubLine(first + " " + second)
			r.addIntended(l)
			// A variable that was not pasted at all may or may not be the source of what runs now.
			isOneUnseen := first == shell.Inherited || second == shell.Inherited
			if isOneUnseen && strings.Count(first+second, shell.Inherited) == 1 {
				r.addWithoutRunning(l)
			}
		}
	}
	for _, l := range earlier {
		if l.Adds && l.InFile { // a command that edits the entries, whatever they are
			r.editIntended(*l)
		} else {
			r.addIntended(*l)
		}
	}

	for word := range strings.FieldsSeq(normal[0]) {
		if hasAnyPrefix(word, "lsm=", "security=") {
			r.goToLastHolding(word)
			r.remark(finding.NotInRecovery, word, nil)
			break
		}
	}
	hasParametersToLose := slices.ContainsFunc(r.intended.keys, func(key string) bool { return key != "" })
	if r.grubEditedAt.Line > 0 && (hasParametersToLose || r.grubEditExpands) {
		r.source, r.first = r.grubEditedAt.Input, r.grubEditedAt.Line
		r.unsettle(finding.NotUnderstoodAtAll, grubAlways, nil)
	}
}

// goToLastHolding moves to the last statement that has the text in it, if one has.
func (r *reader) goToLastHolding(text string) {
	for i, s := range slices.Backward(r.statements) {
		if strings.Contains(s.text, text) {
			r.goTo(i)
			return
		}
	}
}

// addWithoutRunning adds the reading in which the running line's other parameters are gone.
func (r *reader) addWithoutRunning(l Line) {
	for _, running := range r.running.lines {
		for _, m := range mentions(running.Text) {
			if m.kind == ofParameter && !strings.Contains(" "+l.Text, " "+m.name+"=") {
				l.removes = append(l.removes, m.name)
			}
		}
	}
	if l.removes != nil {
		l.Origin += ", if the variable that is not shown has no parameter that matters"
		r.addIntended(l)
	}
}

// grubLine makes a line of the variables' text, which GRUB reads as a script of its own.
func (r *reader) grubLine(text string) Line {
	l := Line{Origin: grubDefaults, InFile: true, Uncertain: r.grubBroken}
	l.Adds = strings.Contains(text, shell.Inherited)
	text = strings.ReplaceAll(text, shell.Inherited, " ")

	chosen := mentions(text)
	_, afterBreak, hasBreak := strings.Cut(trim(text), "\n")
	if hasBreak && mentions(afterBreak) != nil {
		r.remark(finding.LineBreak, (&Doubt{mentions: mentions(afterBreak)}).parameters(), nil)
	}
	at := strings.IndexAny(text, `;'|&<>#\`)
	if at >= 0 && chosen != nil && (mentions(text[at:]) != nil || !isPlainParameters(plainKey(text))) {
		l.Uncertain = true
		r.remark(finding.GRUBSyntax, "", finding.With{"character": text[at : at+1]})
	}
	l.Text = trim(r.expand(strings.ReplaceAll(text, "\n", " ")))
	return l
}
