package hosts

import (
	"strings"
	"unicode"
)

// readPrefix reads "web1: output", as pdsh, clush and pssh -P print it. Under clush -bL the name is a set.
func (r *reader) readPrefix() bool {
	set, output, hasPrefix := cutPrefix(r.lines[r.at])
	name, isKnown := r.survey.names[set]
	switch {
	case !hasPrefix || !r.survey.hasPrefixes:
		return false
	case !isKnown && (r.current != nil || chatter.MatchString(r.lines[r.at]) || scar.MatchString(r.lines[r.at])):
		return false
	case !isKnown && isAnsibleWarning(r.lines[r.at]):
		return false
	case !isKnown:
		name = set
	}
	b := r.add(name, "")
	b.first, b.lines = r.at+1, []string{output}
	if r.survey.isPssh {
		b.isPiece, r.current = true, b
	}
	return true
}

func cutPrefix(line string) (set, output string, ok bool) {
	line = strings.TrimLeftFunc(line, unicode.IsSpace)
	set, output, ok = strings.Cut(line, ": ")
	if !ok {
		set, ok = strings.CutSuffix(line, ":")
	}
	return set, output, ok && isName(set)
}

// readComplaint reads the tool's own word about some hosts.
func (r *reader) readComplaint() bool {
	line := r.lines[r.at]
	if r.current != nil && strings.HasPrefix(r.current.set, "pdsh@") { // dshbak takes pdsh for a host
		line = r.current.set + ": " + strings.TrimSpace(line)
	}
	set, complaint, ok := cutComplaint(line)
	if ok {
		r.add(set, complaint)
	}
	return ok
}

// cutComplaint reads "pdsh@gate: web3: ssh exited with exit code 255" or "clush: web[3-4] (2): command timeout".
func cutComplaint(line string) (set, complaint string, ok bool) {
	tool, rest, _ := cutPrefix(line)
	if tool != "clush" && !strings.HasPrefix(tool, "pdsh@") {
		return "", "", false
	}
	set, complaint, ok = strings.Cut(rest, ": ")
	set, _, _ = strings.Cut(set, " (")
	return set, strings.TrimSpace(complaint), ok && isName(set)
}

// readRules reads a set of hosts between two rules, as clush -b and dshbak print it.
func (r *reader) readRules() bool {
	set, ok := ruledSet(r.lines[r.at:])
	if !ok {
		return false
	}
	r.at += 2
	if strings.HasPrefix(set, "pdsh@") {
		r.current = &block{set: set}
	} else {
		r.current = r.add(set, "")
	}
	return true
}

func ruledSet(lines []string) (set string, ok bool) {
	if len(lines) < 3 || !isRule(lines[0]) || !isRule(lines[2]) {
		return "", false
	}
	set, _, _ = strings.Cut(strings.TrimSpace(lines[1]), " (")
	return set, isName(set) && !isRule(set)
}

// isRule knows clush's rule, and dshbak's, which is longer by one.
func isRule(line string) bool {
	const rule = "---------------"
	line = strings.TrimSpace(line)
	return line == rule || line == rule+"-"
}
