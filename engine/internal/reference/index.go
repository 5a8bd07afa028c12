package reference

import (
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// An Entry holds the words by which people look for a hook.
type Entry struct {
	Name        string
	Spellings   []string // its wrappers, its callbacks and its names in other releases
	Modules     []string
	SystemCalls []string
}

// Index has an entry for each hook of any release, in order of name. If the
// catalog own is given, the entries of its hooks have only its modules and system calls.
func Index(own *catalog.Catalog) []Entry {
	entries := map[string]*Entry{}
	for _, name := range catalog.Names() {
		addCatalog(entries, catalog.Named(name))
	}
	if own != nil {
		for _, h := range own.Hooks {
			if e := entries[h.Name]; e != nil {
				e.Modules, e.SystemCalls = nil, nil
			}
		}
		addCatalog(entries, own)
	}
	var all []Entry
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		all = append(all, *entries[name])
	}
	return all
}

func addCatalog(entries map[string]*Entry, c *catalog.Catalog) {
	for _, h := range c.Hooks {
		if entries[h.Name] == nil {
			entries[h.Name] = &Entry{Name: h.Name, Spellings: OtherNames(h.Name)}
		}
		addNew(&entries[h.Name].Spellings, h.Wrapper)
	}
	for _, m := range c.Modules {
		for _, r := range m.Callbacks {
			e := entries[c.Hooks[r.Hook].Name]
			addNew(&e.Spellings, r.Callback)
			addNew(&e.Modules, m.Name)
		}
	}
	calls, _ := Calls(c)
	for _, call := range calls {
		for _, hook := range call.Hooks {
			addNew(&entries[hook].SystemCalls, call.Name)
			addNew(&entries[hook].SystemCalls, Kin(call.Name)...)
		}
	}
}

func addNew(list *[]string, words ...string) {
	for _, word := range words {
		if !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
}

// Words splits a query, and takes off what tools put around a name: SEC("lsm.s/file_open"),
// kprobe:security_file_open+0x2a and __x64_sys_openat. web/static/ts/search.ts does the same.
func Words(query string) []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n\"'(),;", r) }
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(query), isSeparator) {
		word, _, _ = strings.Cut(word, "+0x")
		word = word[strings.LastIndexAny(word, "/:")+1:]
		for _, prefix := range []string{"__x64_", "__arm64_", "sys_enter_", "sys_"} {
			word = strings.TrimPrefix(word, prefix)
		}
		isWrapping := word == "" || word == "sec" || word == "2" // as in SEC(…) and open(2)
		if !isWrapping {
			words = append(words, word)
		}
	}
	return words
}

// Has reports whether a word is part of the hook's name or of a module's, begins a spelling, or is a system call.
func (e Entry) Has(word string) bool {
	isPartOf := func(name string) bool { return strings.Contains(name, word) }
	begins := func(spelling string) bool { return strings.HasPrefix(spelling, word) }
	isIdentifier := strings.Contains(word, "_") // else "security" would find every hook
	return isPartOf(e.Name) ||
		slices.ContainsFunc(e.Modules, isPartOf) ||
		isIdentifier && slices.ContainsFunc(e.Spellings, begins) ||
		slices.Contains(e.SystemCalls, word)
}
