package words

import (
	"math"
	"strconv"
)

// Whole writes a number rounded, with thousands separated: "8,309,726".
func Whole(n float64) string {
	s := strconv.FormatFloat(math.Abs(math.Round(n)), 'f', 0, 64)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if math.Round(n) < 0 {
		return "−" + s
	}
	return s
}

// Number writes a number with about three significant digits, and more if it is whole.
func Number(n float64) string {
	if size := math.Abs(n); size < 100 {
		scale := 100.0
		if size >= 10 {
			scale = 10
		}
		s := strconv.FormatFloat(math.Round(size*scale)/scale, 'f', -1, 64)
		if n < 0 && s != "0" {
			return "−" + s
		}
		return s
	}
	return Whole(n)
}

// Range writes "98–164".
func Range(low, high float64) string {
	if Whole(low) == Whole(high) {
		return Whole(low)
	}
	return Whole(low) + "–" + Whole(high)
}

// Percent writes a fraction as "7.7%".
func Percent(fraction float64) string { return Number(math.Round(fraction*1000)/10) + "%" }
