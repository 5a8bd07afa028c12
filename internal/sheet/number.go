package sheet

import (
	"math"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
)

// Step returns a round interval, 1, 2 or 5 times a power of ten, that divides end into at most n parts.
func Step(end float64, n int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(end/float64(n))))
	for _, m := range [...]float64{1, 2, 5} {
		if end/(m*power) <= float64(n) {
			return m * power
		}
	}
	return 10 * power
}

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

// Cycles writes an estimate as "≈ 131 (98–164)".
func Cycles(e engine.Estimate) string {
	if e.High == 0 {
		return "0"
	}
	return "≈ " + Whole(e.Cycles) + " (" + Range(e.Low, e.High) + ")"
}

// Plural writes "1 slot" or "2 slots".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
