package words

import (
	"math"
	"strconv"
	"strings"
)

// A Unit is a power of a thousand, in which large numbers are written.
type Unit struct {
	size float64
	Name string // with its space: " million"
}

// UnitFor returns the largest unit that a number reaches.
func UnitFor(n float64) Unit {
	for _, u := range []Unit{{1e12, " trillion"}, {1e9, " billion"}, {1e6, " million"}} {
		if math.Abs(significant(n, 3)) >= u.size {
			return u
		}
	}
	return Unit{size: 1}
}

func significant(n float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', digits-1, 64), 64)
	return rounded
}

// Count writes how many of the unit a number is. A large one keeps three digits, since no estimate is good to more.
func (u Unit) Count(n float64) string {
	if u.size == 1 && math.Abs(n) < 10_000 {
		return Whole(n)
	}
	return Number(significant(n, 3) / u.size)
}

// Signed is Count for a change, which may be less than one.
func (u Unit) Signed(n float64) string {
	size := math.Abs(n)
	if size < 10 {
		return Signed(n, Number(math.Round(size/u.size*10)/10))
	}
	return Signed(n, u.Count(size))
}

// Plural is for a table's heading: ", in millions".
func (u Unit) Plural() string {
	if u.Name == "" {
		return ""
	}
	return ", in" + u.Name + "s"
}

// Signed puts a number's sign before its size.
func Signed(n float64, size string) string {
	switch {
	case strings.Trim(size, "0%") == "":
		return size
	case n < 0:
		return "−" + size
	}
	return "+" + size
}

// Roughly writes "1.25 million".
func Roughly(n float64) string { return UnitFor(n).Count(n) + UnitFor(n).Name }

// RoughSpan writes "0.9 to 1.25 million".
func RoughSpan(low, high float64) string {
	u := UnitFor(high)
	return u.Count(low) + " to " + u.Count(high) + u.Name
}

// Fine keeps some significant digits, however small the number.
func Fine(n float64, digits int) string {
	return strconv.FormatFloat(significant(n, digits), 'f', -1, 64)
}

// FinePercent writes a fraction as "0.0031%".
func FinePercent(fraction float64) string { return Fine(100*fraction, 2) + "%" }

// Seconds writes "2.5 s".
func Seconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', -1, 64) + " s" }
