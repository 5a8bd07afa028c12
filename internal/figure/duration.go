package figure

import (
	"errors"
	"strconv"
	"strings"
)

// timeUnits are in nanoseconds. "s" comes last, since the others end in it.
var timeUnits = []struct {
	suffix string
	size   float64
}{{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3}, {"ms", 1e6}, {"s", 1e9}}

// parseTime reads a time as people write one: "850", "850ns", "2,000" or "1.2 µs".
func parseTime(text string) (float64, error) {
	text = strings.Join(strings.Fields(strings.ToLower(text)), "")
	if text == "" {
		return 0, nil
	}
	size := 1.0
	for _, unit := range timeUnits {
		if number, ok := strings.CutSuffix(text, unit.suffix); ok {
			text, size = number, unit.size
			break
		}
	}
	n, err := strconv.ParseFloat(withoutThousands(text), 64)
	if err != nil {
		return 0, errors.New("give the operation's time as a number of nanoseconds, such as 850")
	}
	return n * size, CheckTime(n * size)
}

// withoutThousands drops commas that stand before groups of three digits. Any other comma stays, to be refused.
func withoutThousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for _, group := range strings.Split(whole, ",")[1:] {
		if len(group) != 3 {
			return number
		}
	}
	return strings.ReplaceAll(number, ",", "")
}

// CheckTime refuses an operation time that is not 0, for "assume one", or plausible.
func CheckTime(nanoseconds float64) error {
	if nanoseconds != 0 && !(1 <= nanoseconds && nanoseconds <= 1e10) {
		return errors.New("an operation's time must be from 1 to 10,000,000,000 ns")
	}
	return nil
}
