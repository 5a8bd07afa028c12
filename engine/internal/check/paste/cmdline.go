package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
)

const procCmdline = "/proc/cmdline"

// readRunningLine reads /proc/cmdline. Without that name it is known by the BOOT_IMAGE= that GRUB puts first.
func readRunningLine(lines []line, path string) *found {
	text := lines[0].text
	if !strings.HasPrefix(text, "BOOT_IMAGE=") && (path == "" || !looksLikeCmdline(text)) {
		return nil
	}
	taken := 1
	isPiece := func(l line) bool { return !strings.Contains(l.text, " ") && isParameterWord(l.text) }
	for path != "" && isPiece(lines[0]) && taken < len(lines) && isPiece(lines[taken]) { // as tr or grep -o print it
		taken++
	}
	f := wholeRunningLine(lines[:taken])
	f.noticeDamage(f.running, lines[taken-1:])
	return f
}

func wholeRunningLine(lines []line) *found {
	return &found{taken: len(lines), kind: Running, running: &Line{Text: trim(textOf(lines, " ")), Origin: procCmdline}}
}

// mayBeQuoted reports whether a running line, which may be nil, could mislead if it is only quoted by the text around.
// One that is cut short settles nothing anyway.
func (l *Line) mayBeQuoted() bool {
	return l != nil && (l.isBare || l.Origin == procCmdline && l.key() != "" && !l.Uncertain)
}

// looksLikeCmdline tells a file that holds a command line from an error message in its place.
func looksLikeCmdline(text string) bool {
	word, _ := firstWord(text)
	name, _, hasValue := strings.Cut(word, "=")
	return hasValue && consistsOf(name, isName) || slices.Contains(usualFlags, word) || hasRoot(text)
}

func hasRoot(text string) bool { return containsAny(" "+text, " root=", " initrd=") }

func isParameterWord(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return consistsOf(name, isName) && moduleNamed(word) == ""
}

// noticeDamage makes a line uncertain if a pager or a writer has cut it short, or a terminal has cut
// a word that matters in two. The line is the first of lines.
func (f *found) noticeDamage(l *Line, lines []line) {
	byPager := strings.HasSuffix(l.Text, ">") && !strings.Contains(l.Text, "<")
	byWriter := containsAny(l.Text+" ", " ... ", " … ", "[...]", "[…]") || strings.HasSuffix(l.Text, "...")
	if byPager || byWriter || strings.HasSuffix(l.Text, "…") || len(lines) > 1 && isCutWord(l.Text, lines[1].text) {
		l.Uncertain = true
		f.remark(finding.LineCutShort, lines[0], "", nil)
	}
}

// isCutWord reports whether the end of one line and the start of the next make a word that matters.
func isCutWord(above, below string) bool {
	last := above[strings.LastIndexByte(above, ' ')+1:]
	tail := last[strings.LastIndexAny(last, ",=")+1:]
	head, rest := cutWhile(below, isWord)
	if head == "" && strings.HasPrefix(rest, ",") || tail == "" && head != "" {
		next, _ := cutWhile(strings.TrimPrefix(below, ","), isWord)
		return parametersIn(last+next) != "" && (moduleNamed(next) != "" || consistsOf(next, isDigit))
	}
	isWhole := head != "" || strings.HasPrefix(rest, "=")
	return tail != "" && isWhole && (moduleNamed(tail+head) != "" || slices.Contains(choosers, tail+head))
}

// readKernelCmdline reads /etc/kernel/cmdline, or a file of /etc/cmdline.d, whose lines are joined.
func readKernelCmdline(lines []line, path string) *found {
	f := &found{file: KernelCmdline}
	var parts []line
	for _, l := range lines {
		if !f.skipsComment(l) {
			if !looksLikeCmdline(l.text) || strings.HasPrefix(l.text, "BOOT_IMAGE=") && parts != nil {
				break
			}
			parts = append(parts, l)
		}
		f.taken++
	}
	if parts == nil {
		return nil
	}
	l := Line{Text: textOf(parts, " "), Origin: string(KernelCmdline), Adds: strings.Contains(path, "cmdline.d/")}
	f.intend(l, parts[0])
	return f
}

// readPiCmdline reads a Raspberry Pi's cmdline.txt, of which only the first line counts.
func readPiCmdline(lines []line, _ string) *found {
	if !looksLikeCmdline(lines[0].text) || strings.HasPrefix(lines[0].text, "BOOT_IMAGE=") {
		return nil
	}
	f := &found{taken: 1, file: PiCmdline}
	f.intend(Line{Text: lines[0].text, Origin: string(PiCmdline)}, lines[0])
	for f.taken < len(lines) && isParameters(lines[f.taken].text) {
		f.misplace(finding.OnSecondLine, lines[f.taken])
		f.taken++
	}
	return f
}

// readPiConfig reads a Raspberry Pi's config.txt, where parameters do nothing.
func readPiConfig(lines []line, _ string) *found {
	f := &found{kind: Intended, file: PiConfig}
	for _, l := range lines {
		isSetting := looksLikeCmdline(l.text) && !hasAnyPrefix(l.text, "CONFIG_", "BOOT_IMAGE=")
		if !f.skipsComment(l) && !isSetting && !strings.HasPrefix(l.text, "[") {
			break
		}
		if isSetting {
			f.misplace(finding.InPiConfig, l)
		}
		f.taken++
	}
	if f.taken == 0 {
		return nil
	}
	return f
}
