package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A unit is a power of a thousand, in which large numbers are written.
type unit struct {
	size float64
	name string // with its space: " million"
}

// unitFor returns the largest unit that a number reaches.
func unitFor(n float64) unit {
	for _, u := range []unit{{1e12, " trillion"}, {1e9, " billion"}, {1e6, " million"}} {
		if math.Abs(significant(n, 3)) >= u.size {
			return u
		}
	}
	return unit{size: 1}
}

func significant(n float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', digits-1, 64), 64)
	return rounded
}

// count writes how many of the unit a number is. A large one keeps three digits, since no estimate is good to more.
func (u unit) count(n float64) string {
	if u.size == 1 && math.Abs(n) < 10_000 {
		return sheet.Whole(n)
	}
	return sheet.Number(significant(n, 3) / u.size)
}

// signed is count for a change, which may be less than one.
func (u unit) signed(n float64) string {
	size := math.Abs(n)
	if size < 10 {
		return signed(n, sheet.Number(math.Round(size/u.size*10)/10))
	}
	return signed(n, u.count(size))
}

// plural is for a table's heading: ", in millions".
func (u unit) plural() string {
	if u.name == "" {
		return ""
	}
	return ", in" + u.name + "s"
}

// signed puts a number's sign before its size.
func signed(n float64, size string) string {
	switch {
	case strings.Trim(size, "0%") == "":
		return size
	case n < 0:
		return "−" + size
	}
	return "+" + size
}

// roughly writes "1.25 million".
func roughly(n float64) string { return unitFor(n).count(n) + unitFor(n).name }

// roughSpan writes "0.9 to 1.25 million".
func roughSpan(low, high float64) string {
	u := unitFor(high)
	return u.count(low) + " to " + u.count(high) + u.name
}

// fine keeps some significant digits, however small the number.
func fine(n float64, digits int) string {
	return strconv.FormatFloat(significant(n, digits), 'f', -1, 64)
}

func finePercent(fraction float64) string { return fine(100*fraction, 2) + "%" }

func inSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', -1, 64) + " s" }
