package paste

import (
	"iter"
	"slices"
	"strings"
)

// A line is one of a source's, unwrapped.
type line struct {
	text   string
	number int // from 1
	indent int // how many blanks it began with, which the shell keeps within a value
}

// A section is the lines below one file name, prompt or prefix of grep's.
type section struct {
	command line     // what was typed, if anything
	paths   []string // the files that it is of
	lines   []line

	isFile     bool // it is a whole source that has a known file's name
	isPrefixed bool // each line had grep's prefix
	isStrange  bool // it is the output of a command, or the text of a file, that lsmlab does not know
}

// A splitter divides one source into sections.
type splitter struct {
	*unwrapper
	current section
	ended   []section // those that the line at hand has ended
	prompt  string    // the last one seen
}

func split(source Source, u *unwrapper) iter.Seq[section] {
	return func(yield func(section) bool) {
		s := &splitter{unwrapper: u}
		s.current.paths, s.current.isFile = []string{source.Name}, knownFileAt(source.Name).isVerbatim
		s.current.lines = make([]line, 0, strings.Count(source.Text, "\n")+1)
		u.inHunk, u.inAngles = false, false
		number := 0
		for raw := range strings.SplitSeq(strings.TrimSuffix(source.Text, "\n"), "\n") {
			number++
			_, _, isSwitch := cutSwitch(raw)
			if isSwitch && !s.current.isPrefixed { // there is nothing to unwrap
				s.append(line{text: raw, number: number})
			} else if s.current.isFile {
				blanks, text := cutWhile(raw, isBlank)
				s.append(line{u.straighten(text), number, len(blanks)})
			} else {
				margin, _ := cutWhile(raw, func(c byte) bool { return isBlank(c) || c == '>' })
				s.add(line{u.unwrap(raw), number, len(margin)})
			}
			for _, ended := range s.ended {
				if !yield(ended) {
					return
				}
			}
			s.ended = s.ended[:0]
		}
		yield(s.current)
	}
}

func (s *splitter) append(l line) { s.current.lines = append(s.current.lines, l) }

func (s *splitter) open(next section) {
	next.lines = s.current.lines[len(s.current.lines):]
	s.ended, s.current = append(s.ended, s.current), next
	s.inHunk = s.inHunk && next.command.text == ""
}

func (s *splitter) add(l line) {
	file, text := cutLocation(l.text)
	here := &s.current
	heading := headingIn(l.text)
	switch {
	case heading != "":
		s.open(section{paths: []string{heading}})
		return
	case file != "" && !(here.isPrefixed && here.paths[0] == file):
		s.open(section{paths: []string{file}, isPrefixed: true, isStrange: true})
	case file == "" && here.isPrefixed:
		s.open(section{})
	}

	// securityfs ends without a newline, so what was printed next may be on its line.
	list, glued := unglue(text, s.prompt)
	if glued != "" {
		s.append(line{text: list, number: l.number})
		s.add(line{text: glued, number: l.number})
		return
	}
	prompt, typed := cutPrompt(text)
	if file == "" && (prompt != "" || opensWithProgram(text)) {
		s.prompt = prompt
		s.addCommand(line{text: typed, number: l.number})
		return
	}
	s.append(line{s.straighten(text), l.number, l.indent})
}

// headingIn returns the name on a line that has nothing else: any name as head prints it, or a known file's.
func headingIn(text string) string {
	name, isHeads := strings.CutPrefix(text, "==> ")
	if isHeads && strings.HasSuffix(name, " <==") {
		return strings.TrimSuffix(name, " <==")
	}
	if !strings.Contains(text, "/") {
		return ""
	}
	name = strings.Trim(text, "#*`: ")
	isPath := strings.HasPrefix(name, "/") && !strings.ContainsAny(name, " :=")
	isGRUBsComment := text[0] == '#' && strings.Contains(name, "grub")
	if isPath && !isGRUBsComment && knownFileAt(name).read != nil {
		return name
	}
	return ""
}

func (s *splitter) addCommand(typed line) {
	output := ""
	for _, cat := range []string{"cat " + procCmdline + " ", "cat " + securityfs + " "} {
		_, rest, _ := strings.Cut(typed.text, cat)
		word, _ := firstWord(rest)
		if word != "" && isLetter(word[0]) && strings.ContainsAny(word, "=,") { // Markdown has joined the two lines
			typed.text, output = strings.TrimSuffix(typed.text, " "+rest), rest
		}
	}
	next := section{command: typed, isStrange: typed.text != ""}
	isScript := strings.Contains(typed.text, "<<") || readMentions(line{text: withoutPatterns(typed.text)}) != nil
	for word := range strings.FieldsFuncSeq(typed.text, isShellPunctuation) {
		isKnown := knownFileAt(word).read != nil
		if !isScript && (isKnown || strings.ContainsAny(word, "/.")) {
			next.paths = append(next.paths, word)
			next.isStrange = next.isStrange && !isKnown
		}
	}
	s.open(next)
	if output != "" {
		s.add(line{text: output, number: typed.number})
	}
}

func isShellPunctuation(c rune) bool { return strings.ContainsRune(" \t;|&<>()'\"", c) }

// withoutPatterns drops the arguments of grep and of lsmlab from a command, since they set nothing.
func withoutPatterns(command string) string {
	var kept strings.Builder
	var quote rune
	isArgument := false
	for i, c := range command {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case strings.ContainsRune("|;&)", c):
			isArgument = false
		case hasAnyPrefix(command[i:], "grep ", "lsmlab "):
			isArgument = true
		}
		if !isArgument {
			kept.WriteRune(c)
		}
	}
	return kept.String()
}

// programs are those that people paste even without a prompt, or behind root's, which looks like a comment.
var programs = []string{
	"sudo", "cat", "zcat", "grep", "zgrep", "egrep", "tr", "uname", "dmesg", "journalctl", "lscpu", "lsmlab",
	"grubby", "bootctl", "grub2-editenv", "sed", "getenforce", "aa-enabled", "aa-status", "sestatus",
}

func opensWithProgram(text string) bool {
	word, _ := firstWord(text)
	return slices.Contains(programs, word) && !guardsAssignment(text)
}

// cutPrompt splits a line that opens with a shell's prompt. Otherwise the prompt is empty.
func cutPrompt(text string) (prompt, typed string) {
	const longestPrompt = 100
	for i, c := range text[:min(len(text), longestPrompt)] {
		switch c {
		case '=', '"', '\'', ',':
			return "", text
		case '$', '#', '%', '>', '❯', '→', '➜', '»', 'λ':
			end := i + len(string(c))
			if end < len(text) && text[end] != ' ' {
				continue
			}
			before, after := text[:i], trim(text[end:])
			word, _ := firstWord(after)
			isAlone := before == "" && c != '#' // a lone # is more often a comment than root's prompt
			namesUser := strings.ContainsAny(before, "@~") && strings.Count(before, " ") < 3
			if isAlone || namesUser || slices.Contains(programs, word) {
				return text[:end], after
			}
		}
	}
	return "", text
}
