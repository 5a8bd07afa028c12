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
	sentences = append(sentences, newest.Rule)
	if len(newest.Guard) > 0 {
		sentences = append(sentences, builtWith(newest))
	}
	return strings.Join(sentences, " ")
}

func calledThrough(h engine.Hook) string { return "The kernel calls it through " + h.Wrapper + "." }

func loop(h engine.Hook) string {
	if h.OwnLoop {
		return h.Wrapper + " has a loop of its own, which always makes indirect calls."
	}
	return h.Wrapper + " has no loop of its own."
}

func builtWith(h engine.Hook) string {
	if len(h.Guard) == 0 {
		return "It is built wherever there are security modules."
	}
	return "It is built only with CONFIG_" + strings.Join(h.Guard, " and CONFIG_") + "."
}

// A Difference is how some trees' definition of a hook differs from the newest.
type Difference struct {
	Where     string       // those trees, in words
	Declared  *engine.Hook // nil if their LSM_HOOK line is the same
	Sentences []string
}

// Differences lists the hook's other definitions, newest first.
func (h *Hook) Differences() []Difference {
	var all []Difference
	var catalogs [][]string // parallel to all
	for _, r := range slices.Backward(h.Releases) {
		d := differ(r.Hook, h.Newest().Hook)
		if d.Declared == nil && d.Sentences == nil {
			continue
		}
		i := slices.IndexFunc(all, func(seen Difference) bool { return reflect.DeepEqual(seen, d) })
		if i < 0 {
			i = len(all)
			all, catalogs = append(all, d), append(catalogs, nil)
		}
		catalogs[i] = append(catalogs[i], r.Catalog)
	}
	for i := range all {
		all[i].Where = h.book.which(catalogs[i])
	}
	return all
}

func differ(older, newest engine.Hook) Difference {
	var d Difference
	if older.Type != newest.Type || older.Default != newest.Default || !slices.Equal(older.Params, newest.Params) {
		d.Declared = &engine.Hook{Name: older.Name, Type: older.Type, Default: older.Default, Params: older.Params}
	}
	if older.Wrapper != newest.Wrapper {
		d.Sentences = append(d.Sentences, calledThrough(older))
	}
	if older.OwnLoop != newest.OwnLoop {
		d.Sentences = append(d.Sentences, loop(older))
	}
	if older.Rule != newest.Rule {
		d.Sentences = append(d.Sentences, older.Rule)
	}
	if !slices.Equal(older.Guard, newest.Guard) {
		d.Sentences = append(d.Sentences, builtWith(older))
	}
	return d
}

// NewestTree names the newest tree that has the hook.
func (h *Hook) NewestTree() string { return treeName(h.Newest().Catalog) }
