package hosts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Where a heading is lost, one host's output runs on into the next one's. Both ran the same command, so the place
// shows: something that a machine says once is said again.

// The subjects of which a machine speaks once.
const (
	release = "release"
	running = "command line"
	started = "list of modules"
	logged  = "logged command line"
	booted  = "logged list of modules"
)

// firstLine is what comes again in output that has none of those subjects.
const firstLine = "first line"

// The names that grep -H, or an error, gives the two files.
const (
	runningFile = "/proc/cmdline:"
	listFile    = "/sys/kernel/security/lsm:"
)

var (
	uname      = regexp.MustCompile(`^(Linux \S+ )?\d+\.\d+\.\d+([^.\d]|\.\d+-|$)`)
	parameters = regexp.MustCompile(`^(BOOT_IMAGE=|([a-z][\w.]*=[^" ]* [^"]*)?\broot=[^"])`)
)

// subject returns which of those a line is about, or "".
func subject(line string) string {
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, "CONFIG_") || strings.HasPrefix(line, "#"):
		return ""
	case strings.Contains(line, listFile), isList(line):
		return started
	case strings.Contains(line, runningFile), parameters.MatchString(line):
		return running
	case strings.Contains(line, "Kernel command line:"):
		return logged
	case strings.Contains(line, "LSM: initializing"):
		return booted
	case uname.MatchString(line):
		return release
	}
	return ""
}

// isList reports whether a line is what securityfs shows, perhaps with the remains of a name in front.
func isList(line string) bool {
	return strings.Contains(line+",", "capability,") && !strings.ContainsAny(line, " =")
}

// topic returns a line's subject, or else the setting that it gives, or "".
func topic(line string) string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "# ")
	name, _, isSet := strings.Cut(strings.Replace(line, " is not set", "=", 1), "=")
	isSetting := isSet && (name == "lsm" || strings.HasPrefix(name, "CONFIG_") || strings.HasPrefix(name, "GRUB_"))
	if isSetting {
		return name
	}
	return subject(line)
}

func hasTopic(line string) bool { return topic(line) != "" }

// firstRepeat returns the index of the line at which another machine's output must begin, and what it repeats.
// The index is len(lines) if there is none.
func firstRepeat(lines []string) (at int, what string) {
	start := slices.IndexFunc(lines, isTelling)
	if start < 0 {
		return len(lines), ""
	}
	opening := cmp.Or(topic(lines[start]), strings.TrimSpace(lines[start]))
	hasSubject := subject(lines[start]) != ""
	seen := map[string]bool{}
	for i := start; i < len(lines); i++ {
		t := cmp.Or(topic(lines[i]), strings.TrimSpace(lines[i]))
		// One machine may have several kernels, and its config in two places.
		isOnce := t == opening || t == "CONFIG_LSM" && !hasSubject || t != release && t == subject(lines[i]) && t != ""
		switch {
		case !isOnce:
		case !seen[t]:
			seen[t] = true
		case hasSubject || t != opening:
			return i, t
		default:
			return i, firstLine
		}
	}
	return len(lines), ""
}

// isTelling reports whether a line has enough in it to be known again.
func isTelling(line string) bool { return strings.Trim(line, "#-= \t") != "" }

// cutAtRepeat takes from a block the output of any host whose heading is lost.
func (b *block) cutAtRepeat() []Stray {
	at, what := firstRepeat(b.lines)
	if at == len(b.lines) {
		return nil
	}
	reason := "It gives a second " + what + " under " + b.set + ", so a heading seems to be missing."
	stray := Stray{b.first + at, b.first + len(b.lines) - 1, strings.TrimSpace(b.lines[at]), reason}
	b.lines = b.lines[:at]
	return []Stray{stray}
}

// namesakes joins the blocks that came under one name, and returns a text for each machine among them.
func namesakes(blocks []string, hasHeadings bool) []string {
	text := strings.Join(blocks, "")
	if len(blocks) == 1 {
		return []string{text}
	}
	var texts []string
	for lines := slices.Collect(strings.Lines(text)); len(lines) > 0; {
		at, what := firstRepeat(lines)
		// With a name on every line, a setting of GRUB's that comes again is only a drop-in's.
		if !hasHeadings && what == firstLine && !strings.Contains(lines[at], "CONFIG_") {
			at = len(lines)
		}
		texts = append(texts, strings.Join(lines[:at], ""))
		lines = lines[at:]
	}
	if texts == nil {
		return []string{""}
	}
	return texts
}
