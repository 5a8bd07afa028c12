// Package spell writes names in messages, and finds the valid one nearest to a mistyped one.
package spell

import (
	"fmt"
	"strings"
)

// maxName bounds both the work per name and how much of it an error repeats.
const maxName = 64

// Nearest returns the valid name closest to name, and the edits between them.
func Nearest(name string, valid []string) (best string, edits int) {
	name = strings.ToLower(name[:min(len(name), maxName)])
	bestScore := -1
	for _, v := range valid {
		lower := strings.ToLower(v)
		d := distance(name, lower)
		// "ioctl" means file_ioctl, however many edits away that is, but a single slip is likelier still.
		score := 4 * d
		if len(name) > 2 && (strings.Contains(lower, name) || len(v) > 2 && strings.Contains(name, lower)) {
			score = min(score, 5+d/2)
		}
		if bestScore < 0 || score < bestScore {
			best, edits, bestScore = v, d, score
		}
	}
	return best, edits
}

// Unknown is the error for a name that is not among the valid ones.
func Unknown(kind, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %s", kind, Quote(name))
	}
	best, _ := Nearest(name, valid)
	if len(valid) > 8 {
		return fmt.Errorf("unknown %s %s; the nearest is %q", kind, Quote(name), best)
	}
	choices := strings.Join(valid, ", ")
	return fmt.Errorf("unknown %s %s; the nearest is %q (choose from %s)", kind, Quote(name), best, choices)
}

// Quote quotes a user's text for a message, shortened if it is long.
func Quote(s string) string {
	if len(s) > maxName {
		s = strings.ToValidUTF8(s[:maxName], "") + "…"
	}
	return fmt.Sprintf("%q", s)
}

// And joins names as a sentence does.
func And(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
