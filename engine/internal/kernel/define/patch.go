package define

import (
	"slices"
	"strconv"
	"strings"
)

// A hunk is a run of one file's lines, before and after a change. Plain source is a hunk that adds them all.
type hunk struct {
	path     string // empty outside a patch
	heading  string // what follows a hunk's "@@ … @@": the line that begins the enclosing definition
	old, new side
}

// A side is a hunk's lines at one time.
type side struct {
	lines   []string
	numbers []int  // each line's number in the user's text
	changed []bool // the line is not on the other side
}

func (s *side) add(line string, number int, changed bool) {
	s.lines = append(s.lines, line)
	s.numbers = append(s.numbers, number)
	s.changed = append(s.changed, changed)
}

// text returns the side as C. A hunk may begin inside a comment, which is then opened again.
func (s *side) text() string {
	text := strings.Join(s.lines, "\n")
	before, _, closes := strings.Cut(text, "*/")
	if closes && !strings.Contains(before, "/*") {
		return "/*" + text
	}
	return text
}

// touches reports whether the change touches any of the lines from first to last, counted from 1.
func (s *side) touches(first, last int) bool {
	return slices.Contains(s.changed[first-1:min(last, len(s.changed))], true)
}

func (h *hunk) add(sign byte, line string, number int) {
	if sign != '+' {
		h.old.add(line, number, sign == '-')
	}
	if sign != '-' {
		h.new.add(line, number, sign == '+')
	}
}

func isPatch(text string) bool {
	return strings.HasPrefix(text, "@@ ") || strings.Contains(text, "\n@@ ")
}

// split divides a text into hunks.
func split(text string) []*hunk {
	lines := strings.Split(text, "\n")
	if !isPatch(text) {
		return []*hunk{source(lines)}
	}
	var p patchReader
	for i, line := range lines {
		beginsFile := strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
		switch {
		case beginsFile:
			p.beginFile(line, lines[i+1])
		case strings.HasPrefix(line, "@@ "):
			p.beginHunk(line)
		case p.current != nil:
			p.line(line, i+1)
		}
	}
	return p.hunks
}

// source reads plain C, in which a line that begins with "-" removes, as in a patch.
func source(lines []string) *hunk {
	h := &hunk{}
	for i, line := range lines {
		sign := byte('+')
		if strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+") {
			sign, line = line[0], line[1:]
		}
		h.add(sign, line, i+1)
	}
	return h
}

// A patchReader reads unified diffs, and passes over the mail around them.
type patchReader struct {
	hunks   []*hunk
	path    string
	current *hunk
	owed    int  // lines that the hunk's header promises and that are yet to come, on both sides together
	sign    byte // of the line before
	open    bool // that line left a parenthesis open, or was nothing but its sign
}

func (p *patchReader) beginFile(old, new string) {
	p.current = nil
	p.path = pathOf(new)
	if p.path == "/dev/null" {
		p.path = pathOf(old)
	}
}

// pathOf reads "+++ b/security/Makefile", which a time may follow.
func pathOf(header string) string {
	path, _, _ := strings.Cut(header[len("+++ "):], "\t")
	path = strings.TrimSpace(path)
	// The first folder stands for the tree, as for patch -p1, unless the patch was made without one.
	top, rest, nested := strings.Cut(path, "/")
	if !nested || slices.Contains([]string{"", "security", "include", "tools", "Documentation"}, top) {
		return path
	}
	return rest
}

// beginHunk reads "@@ -12,7 +12,8 @@ heading".
func (p *patchReader) beginHunk(header string) {
	ranges, heading, _ := strings.Cut(header[len("@@ "):], "@@")
	p.current = &hunk{path: p.path, heading: strings.TrimSpace(heading)}
	p.hunks = append(p.hunks, p.current)
	p.owed, p.sign, p.open = 0, ' ', false
	for lineRange := range strings.FieldsSeq(ranges) {
		_, count, _ := strings.Cut(lineRange, ",")
		n, err := strconv.ParseUint(count, 10, 24)
		if err != nil {
			n = 1
		}
		p.owed += int(n)
	}
}

// line reads one line of a hunk. People edit patches by hand, so the header's counts are only a hint.
func (p *patchReader) line(line string, number int) {
	signed := strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") || strings.HasPrefix(line, " ")
	beginsSignature := line == "-- " || line == "--"
	switch {
	case beginsSignature || strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "From "):
		p.current = nil
	case strings.HasPrefix(line, `\`): // "No newline at end of file"
	case signed:
		p.take(line[0], line[1:], number)
	case line == "" || line[0] == '\t':
		p.take(' ', line, number) // a mailer dropped the space that begins a line of context
	case p.open:
		p.current.add(p.sign, line, number) // a mailer wrapped the line before
		p.open = false
	case p.owed > 0:
		p.current.add(' ', line, number) // a web page dropped the indentation of a line of context
	default:
		p.current = nil
	}
}

func (p *patchReader) take(sign byte, line string, number int) {
	p.current.add(sign, line, number)
	p.sign = sign
	p.open = strings.Count(line, "(") > strings.Count(line, ")") || sign != ' ' && strings.TrimSpace(line) == ""
	p.owed--
	if sign == ' ' {
		p.owed--
	}
}
