package hosts

import (
	"regexp"
	"strings"
)

var (
	// timestamp is what ts, a CI service or a terminal's log puts before each line.
	timestamp = regexp.MustCompile(`^\[?(\w{3} +\d+ |[\d/-]{10}[T ])?(\d\d:\d\d:\d\d|\d{10})[\d.,]*` +
		`(Z|[+-][\d:]{4,5})?\]?([ \t]|$)`)

	// chatter is what the tools, ssh and the user's shell print of their own.
	chatter = regexp.MustCompile("^```|^Warning: Permanently added |^(PLAY|TASK) .*\\*$|^\\.\\.\\.ignoring$|" +
		`^\S*( \S+\])?[$#%>❯]( +(sudo )?(pdsh|clush|pssh|parallel-ssh|ansible)\b.*)?$`)

	// scar is a part of a heading or a complaint. In a line that is neither, it shows that one was damaged.
	scar = regexp.MustCompile(`^-{15,16}$|\| (CHANGED|SUCCESS|FAILED)|rc=-?\d+ [>|]|\(stdout\)|` +
		`UNREACHABLE|"unreachable":|^(ok|changed|fatal): \[|` +
		`^\[\d+\] \d\d:|\[(SUCCESS|FAILURE)\]|[Ee]xited with e\w+ code|^(clush|pdsh@\S+):`)
)

// plainLines returns a text's lines, without times. A web page or a chat may have made the tool's spaces unbreakable,
// which is undone too; in a host's own output they are left, since the kernel would act on them.
func plainLines(text string) []string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	hasTimes := timestamp.MatchString(lines[len(lines)/2])
	for i, line := range lines {
		if hasTimes {
			line = line[len(timestamp.FindString(line)):]
		}
		if strings.Contains(line, noBreakSpace) {
			plain := strings.ReplaceAll(line, noBreakSpace, " ")
			if scar.MatchString(plain) || i > 0 && isRule(lines[i-1]) && strings.HasSuffix(plain, ")") {
				line = plain
			}
			line = strings.Replace(line, ":"+noBreakSpace, ": ", 1)
		}
		lines[i] = line
	}
	return lines
}

const noBreakSpace = "\u00a0"

// A reader sorts a stream's lines into blocks and strays.
type reader struct {
	lines  []string
	at     int // the index of the line in hand
	survey survey

	blocks    []*block
	strays    []Stray
	current   *block // it takes the lines that have no name of their own
	statuses  int    // the number that pssh gave its last status
	inWarning bool   // one of Ansible's, which may go on for some lines
}

// readBlocks returns no blocks if the lines are no stream.
func readBlocks(lines []string, s survey) ([]*block, []Stray) {
	r := &reader{lines: lines, survey: s}
	if !s.hasHeadings && !s.hasPrefixes {
		return nil, nil
	}
	for ; r.at < len(lines); r.at++ {
		r.readLine()
	}
	return r.blocks, r.strays
}

func (r *reader) readLine() {
	if r.readRules() || r.readPssh() || r.readAnsible() || r.readComplaint() || r.readPrefix() {
		r.inWarning = false
		return
	}
	line := r.lines[r.at]
	trimmed := strings.TrimSpace(line)
	r.inWarning = isAnsibleWarning(trimmed) || r.inWarning && trimmed != "" && topic(trimmed) == ""
	switch {
	case scar.MatchString(trimmed):
		r.current = nil
		r.stray("It looks like a damaged heading.")
	case r.current != nil:
		r.current.lines = append(r.current.lines, line)
	case trimmed == "" || r.inWarning || chatter.MatchString(trimmed):
	default:
		r.stray("No host's name comes before it.")
	}
}

// add records a block whose output begins on the line after the one in hand.
func (r *reader) add(set, failure string) *block {
	b := &block{set: set, first: r.at + 2, failure: failure}
	r.blocks = append(r.blocks, b)
	return b
}

// stray records the line in hand, as part of the last run if nothing but blank lines came between.
func (r *reader) stray(reason string) {
	if len(r.strays) > 0 {
		last := &r.strays[len(r.strays)-1]
		if strings.TrimSpace(strings.Join(r.lines[min(last.Last, r.at):r.at], "")) == "" {
			last.Last = r.at + 1
			return
		}
	}
	r.strays = append(r.strays, Stray{r.at + 1, r.at + 1, strings.TrimSpace(r.lines[r.at]), reason})
}

// isName reports whether a word could name a host. That is whatever the tool prints, unless output has run into it.
func isName(word string) bool {
	return word != "" && !strings.ContainsAny(word, " \t=") && !isList(word)
}
