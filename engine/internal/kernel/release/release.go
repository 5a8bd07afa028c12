// Package release holds the one table of how kernel releases and vendors differ
// in behaviour, in table.go. What they differ in by content is in package catalog.
package release

import (
	"strconv"
	"strings"
)

// A Version is major*1000 + minor, so versions compare as numbers. Zero is unknown.
type Version int

// Parse reads the start of a version such as "6.12" or "6.8.0-52-generic".
func Parse(s string) (Version, bool) {
	a, rest, _ := strings.Cut(strings.TrimPrefix(s, "v"), ".")
	end := strings.IndexFunc(rest, func(r rune) bool { return r < '0' || r > '9' })
	if end < 0 {
		end = len(rest)
	}
	major, err1 := strconv.ParseUint(a, 10, 6)
	minor, err2 := strconv.ParseUint(rest[:end], 10, 8)
	if err1 != nil || err2 != nil || major < 2 {
		return 0, false
	}
	return Version(major*1000 + minor), true
}

// Update returns the third number of a version of this series, such as the 8 in "7.3.8+deb13-amd64", if it has one.
func (v Version) Update(name string) (n int, found bool) {
	rest, isOfSeries := strings.CutPrefix(strings.TrimPrefix(name, "v"), v.String()+".")
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	n, err := strconv.Atoi(digits)
	return n, isOfSeries && err == nil
}

func (v Version) String() string {
	return strconv.Itoa(int(v)/1000) + "." + strconv.Itoa(int(v)%1000)
}

// lastMinor is the final release of each finished major series.
var lastMinor = map[Version]Version{5: 19, 6: 19}

// Exists reports whether v was, or may yet be, released: there is no 6.20.
func (v Version) Exists() bool {
	last, finished := lastMinor[v/1000]
	return !finished || v%1000 <= last
}

// All lists the releases from Oldest to Newest.
func All() []Version {
	var all []Version
	for v := Oldest; v <= Newest; v++ {
		if !v.Exists() {
			v = (v/1000 + 1) * 1000
		}
		all = append(all, v)
	}
	return all
}

// Distance counts the releases between two versions.
func Distance(a, b Version) int {
	ordinal := func(v Version) int { return int(v/1000*20 + v%1000) }
	return max(ordinal(a)-ordinal(b), ordinal(b)-ordinal(a))
}

// SameEra reports whether one release's catalog can stand in for another's.
func SameEra(a, b Version) bool {
	for _, edge := range [...]Version{OrderLast, StopAtDefault, StaticCalls, InitRework} {
		if (a < edge) != (b < edge) {
			return false
		}
	}
	return true
}
