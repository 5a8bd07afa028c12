package shared

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Promised checks that each line of a file is among the facts of a public surface, and returns those lines.
// The file lists what the manual and the examples show. The rest of the surface is free to change.
func Promised(t testing.TB, path string, facts []string) (pinned []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	pinned = strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, line := range pinned {
		if !slices.Contains(facts, line) {
			t.Errorf("%s promises what no longer holds: %s", path, line)
		}
	}
	return pinned
}

// Pinned is Promised for what users store, where every fact is a promise.
// UPDATE=1 adds new facts to the file. Nothing removes one but an edit by hand.
func Pinned(t testing.TB, path string, facts []string) {
	t.Helper()
	pinned := Promised(t, path, facts)
	added := slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return slices.Contains(pinned, fact) })
	all := slices.Compact(slices.Sorted(slices.Values(append(pinned, added...))))
	switch {
	case len(added) == 0:
	case os.Getenv("UPDATE") == "":
		t.Errorf("%s lacks these; UPDATE=1 adds them:\n%s", path, strings.Join(added, "\n"))
	default:
		err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
}
