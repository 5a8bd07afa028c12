package hosts

import (
	"regexp"
	"strconv"
	"strings"
)

// A status is "[1] 10:00:00 [SUCCESS] web1" or "[2] 10:00:01 [FAILURE] web2 Exited with error code 255".
type status struct {
	before        string // output that has no last newline, as securityfs has none, shares the status's line
	number        int
	name, failure string
}

var statusSyntax = regexp.MustCompile(`^(.*?)\[(\d+)\] [\d:]+ \[(SUCCESS|FAILURE)\] (\S+) *(.*)$`)

func readStatus(line string) (status, bool) {
	if !strings.Contains(line, " [SUCCESS] ") && !strings.Contains(line, " [FAILURE] ") {
		return status{}, false
	}
	parts := statusSyntax.FindStringSubmatch(line)
	if parts == nil {
		return status{}, false
	}
	number, _ := strconv.Atoi(parts[2])
	s := status{before: parts[1], number: number, name: parts[4], failure: strings.TrimSpace(parts[5])}
	isWhole := isName(s.name) && (parts[3] == "FAILURE") == (s.failure != "")
	return s, isWhole
}

// readPssh reads a status. Under -i the host's output follows it, and under -P that came before, in pieces.
func (r *reader) readPssh() bool {
	s, ok := readStatus(r.lines[r.at])
	if !ok {
		return false
	}
	if s.number > r.statuses+1 {
		r.stray("pssh numbers its hosts, and the one before this is missing.")
	}
	r.statuses = s.number
	if strings.TrimSpace(s.before) != "" {
		r.lines[r.at] = s.before
		r.readLine()
	}
	r.current = r.add(s.name, s.failure)
	return true
}

// bareHost takes the user and the port off a status's name, as pssh -P does in its prefix.
func bareHost(name string) string {
	host := name[strings.LastIndexByte(name, '@')+1:]
	if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	return host
}

// endsAtPage reports whether a piece was cut in the middle of a line, so that its last newline is pssh's own.
// A piece is as much as pssh read at once, and a pipe cuts at the end of a page.
func endsAtPage(piece string) bool {
	const page = 4096
	return len(piece) >= page && len(piece)%page == 0
}
