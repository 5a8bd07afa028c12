// Package hosts splits a stream, which is what one command printed on many machines, into each machine's own text.
// It knows how pssh, pdsh, clush and Ansible put hosts' names in their output. Every line of a stream is a host's,
// or the tool's own, or is reported as a stray.
package hosts

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A Host is one machine's part of a stream. Two hosts may have the same name.
type Host struct {
	Name, Text string
	Failure    string // what the tool said, if the command failed there; the text may then be cut short
}

// A Stray is a run of lines that belong to no host.
type Stray struct {
	First, Last int    // lines count from 1
	Text        string // the first of them
	Reason      string
}

// A block is some output, with the set of hosts that printed it.
type block struct {
	set     string
	first   int // the number of the first line
	lines   []string
	failure string
	isPiece bool // of pssh -P
}

// Split returns the hosts of a stream, in the order in which they first appear, and its strays.
// There are no hosts if the text is no stream.
func Split(text string) ([]Host, []Stray, error) {
	lines := plainLines(text)
	s := surveyOf(lines)
	blocks, strays := readBlocks(lines, s)
	switch {
	case len(blocks) == 0 && !seemsSeveral(text):
		return nil, nil, nil
	case runTogether.MatchString(text):
		return nil, nil, errRunTogether
	case len(blocks) == 0:
		return nil, nil, errUnknownShape
	}
	for _, b := range blocks {
		strays = append(strays, b.cutAtRepeat()...)
	}
	sort.SliceStable(strays, func(i, j int) bool { return strays[i].First < strays[j].First })
	all, err := gather(blocks, s.hasHeadings)
	return all, strays, err
}

// Several reports whether a text is plainly a stream of more than one host.
func Several(text string) bool {
	all, strays, err := Split(text)
	return len(all) > 1+len(strays) || err != nil && err != errUnknownShape
}

// seemsSeveral reports whether a text in which no names were found has several machines' facts all the same.
func seemsSeveral(text string) bool {
	collected := min(strings.Count(text, runningFile), strings.Count(text, listFile))
	labelled := strings.Count(text, ": capability,") + strings.Count(text, ": lockdown,capability,")
	hasHeading := strings.Contains(text, " | CHANGED") || strings.Contains(text, " [SUCCESS] ")
	configs := strings.Count(text, ": CONFIG_SECURITY=")
	return max(collected, labelled, configs) > 1 || hasHeading
}

// runTogether finds a list of modules with the next host's name on its end. pdsh adds no newline where there is none.
var runTogether = regexp.MustCompile(`capability,[\w,.@-]+: `)

var (
	errRunTogether = errors.New("two hosts share a line, since securityfs ends with no newline; " +
		"read it with grep . in place of cat")
	errUnknownShape = errors.New("this seems to be a fleet's output, but not as pdsh, clush, pssh or Ansible " +
		"prints it; save each machine's in a file of its own")

	// ErrTooMany is the error for a fleet that is past its limit.
	ErrTooMany = limit.Exceeded("there are more machines than the limit of %d", limit.Machines)
)

// gather gives each host a copy of its blocks. It adds up their size first, so that a refusal is quick.
func gather(blocks []*block, hasHeadings bool) ([]Host, error) {
	const perCopy = 48 // bytes of bookkeeping
	size, expanded := 0, 0
	namesOf := map[string][]string{}
	for _, b := range blocks {
		if namesOf[b.set] == nil {
			namesOf[b.set] = expand(b.set)
			expanded += len(namesOf[b.set])
		}
		if hasHeadings && expanded > 3*limit.Machines { // a host has one for its output, its errors and its status
			return nil, ErrTooMany
		}
		size += len(namesOf[b.set]) * (perCopy + len(b.set) + len(b.text()))
		if size > limit.Stream {
			return nil, limit.Exceeded("the hosts' output comes to more than the limit of %d MiB", limit.Stream>>20)
		}
	}

	var names []string
	texts := map[string][]string{}
	failures := map[string]string{}
	for _, b := range blocks {
		text := b.text()
		for _, name := range namesOf[b.set] {
			if texts[name] == nil {
				names = append(names, name)
			}
			texts[name] = append(texts[name], text)
			failures[name] = cmp.Or(b.failure, failures[name])
		}
		if len(names) > limit.Machines {
			return nil, ErrTooMany
		}
	}

	var all []Host
	for _, name := range names {
		for _, text := range namesakes(texts[name], hasHeadings) {
			all = append(all, newHost(name, text, failures[name]))
		}
	}
	return all, nil
}

// newHost overlooks the statuses with which grep and cat say that one of several files is missing.
func newHost(name, text, failure string) Host {
	lacksFile := strings.HasSuffix(failure, " code 1") || strings.HasSuffix(failure, " code 2")
	if lacksFile && slices.ContainsFunc(strings.Split(text, "\n"), hasTopic) {
		failure = ""
	}
	return Host{name, text, failure}
}

func (b *block) text() string {
	if len(b.lines) == 0 {
		return ""
	}
	text := strings.Join(b.lines, "\n")
	if b.isPiece && endsAtPage(text) {
		return text
	}
	return text + "\n"
}
