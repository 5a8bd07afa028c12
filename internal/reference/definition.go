package reference

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Definition says how the newest tree that has the hook calls it.
func (h *Hook) Definition() string {
	newest := h.Newest().Hook
	sentences := []string{calledThrough(newest)}
	if newest.OwnLoop {
		sentences = append(sentences, loop(newest))
	}
	sentences = append(sentences, rule(newest))
	if len(newest.Guard) > 0 {
		sentences = append(sentences, builtWith(newest))
	}
	return strings.Join(sentences, " ")
}

func calledThrough(h engine.Hook) string { return "The kernel calls it through " + h.Wrapper + "." }

func loop(h engine.Hook) string {
	if h.OwnLoop {
		return "The function that calls it has a loop of its own, which always makes indirect calls."
	}
	return "The function that calls it has no loop of its own."
}

func rule(h engine.Hook) string { return h.Rule }

func builtWith(h engine.Hook) string {
	if len(h.Guard) == 0 {
		return "It is built wherever there are security modules."
	}
	return "It is built only with CONFIG_" + strings.Join(h.Guard, " and CONFIG_") + "."
}

// A Difference is one way in which some trees' definition of a hook differs from the newest.
type Difference struct {
	Where    string       // those trees, in words
	Declared *engine.Hook // their LSM_HOOK line, or else
	Sentence string       // what is true of them
}

// Differences lists each of them once, newest first.
func (h *Hook) Differences() []Difference {
	var all []Difference
	var catalogs [][]string // parallel to all
	for _, r := range slices.Backward(h.Releases) {
		for _, d := range differ(r.Hook, h.Newest().Hook) {
			i := slices.IndexFunc(all, func(seen Difference) bool { return reflect.DeepEqual(seen, d) })
			if i < 0 {
				i = len(all)
				all, catalogs = append(all, d), append(catalogs, nil)
			}
			catalogs[i] = append(catalogs[i], r.Catalog)
		}
	}
	for i := range all {
		all[i].Where = h.book.which(catalogs[i])
	}
	return all
}

func differ(older, newest engine.Hook) []Difference {
	var all []Difference
	if older.Type != newest.Type || older.Default != newest.Default || !slices.Equal(older.Params, newest.Params) {
		line := engine.Hook{Name: older.Name, Type: older.Type, Default: older.Default, Params: older.Params}
		all = append(all, Difference{Declared: &line})
	}
	for _, say := range []func(engine.Hook) string{calledThrough, loop, rule, builtWith} {
		if say(older) != say(newest) {
			all = append(all, Difference{Sentence: say(older)})
		}
	}
	return all
}

// NewestTree names the newest tree that has the hook.
func (h *Hook) NewestTree() string { return treeName(h.Newest().Catalog) }
