package hosts

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// A set is hosts' names as clush and dshbak fold them: "r[1-2]n[01-03,7],db1" has two patterns.
// Each bracket holds ranges such as "01-09", or "1-9/2" with a step.
var (
	setSyntax     = regexp.MustCompile(`^([^\[\],]|\[(\d{1,12}(-\d{1,12}(/[1-9]\d?)?)?,?)+\],?|\b,)+$`)
	brackets      = regexp.MustCompile(`\[[^\]]*\]`)
	patternSyntax = regexp.MustCompile(`(\[[^\]]*\]|[^,])+`)
)

// expand returns a set's names, and stops once past the limit of a fleet. What is no set is one host's name.
func expand(set string) (names []string) {
	if !setSyntax.MatchString(set) {
		return []string{set}
	}
	for _, pattern := range patternSyntax.FindAllString(set, -1) {
		const longestName = 253
		if len(brackets.ReplaceAllString(pattern, "0")) > longestName {
			return []string{set}
		}
		names = appendNames(names, "", pattern)
	}
	return names
}

// appendNames adds each name that has this start, and then fits the pattern.
func appendNames(names []string, start, pattern string) []string {
	text, rest, hasRanges := strings.Cut(pattern, "[")
	if !hasRanges {
		return append(names, start+pattern)
	}
	ranges, rest, _ := strings.Cut(rest, "]")
	for item := range strings.SplitSeq(ranges, ",") {
		item, every, _ := strings.Cut(item, "/")
		first, last, _ := strings.Cut(item, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		step, _ := strconv.Atoi(every)
		for n := from; n <= max(from, to) && len(names) <= limit.Machines; n += max(step, 1) {
			names = appendNames(names, fmt.Sprintf("%s%s%0*d", start, text, len(first), n), rest)
		}
	}
	return names
}
