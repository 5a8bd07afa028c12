package hosts

import (
	"cmp"
	"slices"
	"strings"
)

// A survey is what must be known of a whole text before its lines can be sorted.
type survey struct {
	hasHeadings bool
	hasPrefixes bool
	isPssh      bool
	names       map[string]string // the prefixes that surely name hosts, each with the name to go by
}

// surveyOf looks for headings, and decides whether "word: " names a host. Many files have lines of that shape, but in
// them a key has one topic, and a topic one key. Hosts speak of several topics, and all of the same ones.
func surveyOf(lines []string) survey {
	s := survey{names: map[string]string{}}
	topicOf := map[string]string{} // by prefix
	prefixOf := map[string]string{}
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimPrefix(line, "# "), "CONFIG_") { // most lines are a config's, and name no host
			continue
		}
		_, isRuled := ruledSet(lines[i:])
		status, isStatus := readStatus(line)
		failed, _, isComplaint := cutComplaint(line)
		prefix, output, hasPrefix := cutPrefix(line)
		switch {
		case isStatus:
			s.hasHeadings, s.hasPrefixes, s.isPssh = true, true, true
			s.names[bareHost(status.name)] = status.name
		case isRuled || ansibleHeading(line) != nil:
			s.hasHeadings = true
		case isComplaint:
			s.hasPrefixes = true
			s.names[failed] = failed
		case hasPrefix && isOnTopic(prefix, output):
			t := topic(output)
			hasOtherTopic := topicOf[prefix] != "" && topicOf[prefix] != t
			hasOtherPrefix := prefixOf[t] != "" && prefixOf[t] != prefix
			s.hasPrefixes = s.hasPrefixes || hasOtherTopic || hasOtherPrefix
			topicOf[prefix], prefixOf[t] = t, prefix
		}
	}

	for prefix, t := range topicOf {
		if !s.hasHeadings && len(topicOf) == 1 && isOnlyHost(lines, t) {
			s.hasPrefixes = true
		}
		if s.names[prefix] == "" && (!s.hasHeadings || prefix != "Stderr") {
			s.names[prefix] = prefix
		}
	}
	return s
}

// isOnlyHost reports whether a text's one prefix, which has one topic, names a host. It does if a list of modules is
// all that there is, or if the topic comes again on a line whose name may have been lost.
func isOnlyHost(lines []string, t string) bool {
	if len(lines) == 1 || t == release || t == "lsm" { // a document may well label one of the last two
		return t == started
	}
	sign := cmp.Or(map[string]string{started: "capability,", running: "BOOT_IMAGE="}[t], t)
	return slices.ContainsFunc(lines, func(line string) bool {
		_, _, hasPrefix := cutPrefix(line)
		return !hasPrefix && (t == running && subject(line) == t || strings.Contains(line, sign))
	})
}

// isOnTopic leaves out the kernel's log, and a command's complaint about a file.
func isOnTopic(prefix, output string) bool {
	isLog := prefix == "kernel" || prefix == "LSM"
	isAboutFile := strings.HasPrefix(output, listFile+" ") || strings.HasPrefix(output, runningFile+" ")
	return !isLog && !isAboutFile && topic(output) != ""
}
