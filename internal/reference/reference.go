// Package reference arranges what the engine knows of hooks, modules and system calls, for pages and for the command.
package reference

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A Book is the whole reference.
type Book struct {
	Trees   []Tree // one for each release, oldest first
	Hooks   []*Hook
	Modules []*Module
	Calls   []*Call
}

// A Tree is one kernel's source, from which a catalog was made. Stable updates add hooks, so it has an exact version.
type Tree struct {
	Catalog string
	Name    string // "6.12.122" or "Ubuntu's 6.8"
}

// Compile makes the book.
func Compile() (*Book, error) {
	b := &Book{}
	histories, modules := aid.Reference(), aid.ModuleReference()
	for _, catalog := range modules[0].Catalogs { // capability is in every one
		b.Trees = append(b.Trees, Tree{catalog, treeName(catalog)})
	}
	entries := aid.SearchHooks("", "")
	for i, history := range histories {
		b.Hooks = append(b.Hooks, b.newHook(history, entries[i]))
	}
	for _, history := range modules {
		b.Modules = append(b.Modules, b.newModule(history))
	}
	return b, b.addCalls()
}

// Hook returns the hook of that name, or nil.
func (b *Book) Hook(name string) *Hook {
	i, ok := slices.BinarySearchFunc(b.Hooks, name, func(h *Hook, name string) int {
		return strings.Compare(h.Name, name)
	})
	if !ok {
		return nil
	}
	return b.Hooks[i]
}

// Coverage is a sentence that says how the book's trees relate to all that were read.
func (b *Book) Coverage() string {
	read := len(engine.Choices().Catalogs)
	return fmt.Sprintf("Of the %d kernel trees that lsmlab has read, this reference shows %d. The other %d are "+
		"Ubuntu's and Enterprise Linux's, which are used only for their own kernels.",
		read, len(b.Trees), read-len(b.Trees))
}

// Authorship goes wherever a hook's sentences are shown.
const Authorship = "A language model wrote what is said of when a hook fires, and checked it against Linux 7.3 " +
	"only. Read the source before a policy relies on it."

func isUbuntu(catalog string) bool { return strings.HasSuffix(catalog, "-ubuntu") }

func treeName(catalog string) string {
	if isUbuntu(catalog) {
		return "Ubuntu's " + catalog[:strings.LastIndexByte(catalog, '.')]
	}
	return catalog
}

// which names the trees that have something. It gives no range, as a release between two of them may lack it.
func (b *Book) which(catalogs []string) string {
	var have, lack []string
	for _, t := range b.Trees {
		if slices.Contains(catalogs, t.Catalog) {
			have = append(have, t.Name)
		} else {
			lack = append(lack, t.Name)
		}
	}
	all := "all " + strconv.Itoa(len(b.Trees)) + " releases in this reference"
	switch {
	case len(lack) == 0:
		return all + ", from " + have[0] + " to " + have[len(have)-1]
	case len(lack) <= 3:
		return all + " but " + words.And(lack)
	}
	return words.And(have)
}
