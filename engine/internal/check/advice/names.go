package advice

import (
	"slices"
	"strings"
)

// Lists of names are treated as ordered sets: each of these returns no name twice, and nil for none.

func filter(names []string, keep func(string) bool) []string {
	var kept []string
	for _, name := range names {
		if keep(name) && !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

func union(lists ...[]string) []string {
	return filter(slices.Concat(lists...), func(string) bool { return true })
}

func intersect(a, b []string) []string {
	return filter(a, func(name string) bool { return slices.Contains(b, name) })
}

func without(a []string, b ...string) []string {
	return filter(a, func(name string) bool { return !slices.Contains(b, name) })
}

func commas(names []string) string { return strings.Join(names, ",") }

// items splits a list, and drops the empty names that the kernel skips.
func items(list string) []string {
	return filter(strings.Split(list, ","), func(name string) bool { return name != "" })
}

// moved returns the modules that are in both lists, but not in the same order.
func moved(before, after []string) []string {
	a, b := intersect(before, after), intersect(after, before)
	if slices.Equal(a, b) {
		return nil
	}
	if slices.Equal(without(a, "bpf"), without(b, "bpf")) {
		return []string{"bpf"}
	}
	return filter(b, func(name string) bool { return slices.Index(a, name) != slices.Index(b, name) })
}
