package hosts

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A set is hosts' names as clush and dshbak fold them: "r[1-2]n[01-03,7],db1" has two patterns.
type set []pattern

// A pattern is a run of parts, and stands for every way to take one value of each.
type pattern []part

// A part is some text, and then any one number of its ranges, if it has some.
type part struct {
	text   string
	ranges []span
}

// A span is "01-09", or "1-9/2" with a step.
type span struct{ from, to, step, digits int }

var (
	patternSyntax = regexp.MustCompile(`(\[[^\]]*\]|[^,])+`)
	partSyntax    = regexp.MustCompile(`([^\[]*)\[([^\]]*)\]|.+`)
	spanSyntax    = regexp.MustCompile(`^(\d{1,12})(?:-(\d{1,12})(?:/([1-9]\d{0,8}))?)?$`)
)

// parseSet takes what is no set for one host's name.
func parseSet(text string) set {
	literal := set{{{text: text}}}
	if !strings.ContainsAny(text, "[,") || strings.Trim(text, ",") == "" {
		return literal
	}
	var s set
	for _, patternText := range patternSyntax.FindAllString(text, -1) {
		var p pattern
		for _, match := range partSyntax.FindAllStringSubmatch(patternText, -1) {
			if !strings.HasSuffix(match[0], "]") {
				p = append(p, part{text: match[0]})
				continue
			}
			ranges, ok := parseRanges(match[2])
			if !ok {
				return literal
			}
			p = append(p, part{match[1], ranges})
		}
		s = append(s, p)
	}
	return s
}

func parseRanges(text string) (ranges []span, ok bool) {
	for item := range strings.SplitSeq(text, ",") {
		match := spanSyntax.FindStringSubmatch(item)
		if match == nil {
			return nil, false
		}
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
		step, _ := strconv.Atoi(cmp.Or(match[3], "1"))
		if to < from {
			return nil, false
		}
		ranges = append(ranges, span{from, to, step, len(match[1])})
	}
	return ranges, true
}

// size counts the names, without making them. It stops counting once past the limit of a fleet.
func (s set) size() int {
	const most = limit.Machines + 1
	total := 0
	for _, p := range s {
		product := 1
		for _, part := range p {
			count := 0
			for _, r := range part.ranges {
				count = min(most, count+(r.to-r.from)/r.step+1)
			}
			product = min(most, product*max(count, 1))
		}
		total += product
	}
	return total
}

func (s set) names() []string {
	var all []string
	for _, p := range s {
		names := []string{""}
		for _, part := range p {
			names = part.after(names)
		}
		all = append(all, names...)
	}
	return all
}

// after puts each of the part's values after each of the starts.
func (p part) after(starts []string) []string {
	var names []string
	for _, start := range starts {
		if p.ranges == nil {
			names = append(names, start+p.text)
		}
		for _, r := range p.ranges {
			for n := r.from; n <= r.to; n += r.step {
				names = append(names, fmt.Sprintf("%s%s%0*d", start, p.text, r.digits, n))
			}
		}
	}
	return names
}
