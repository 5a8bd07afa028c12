package aid

import (
	"maps"
	"slices"

	"github.com/lsmlab/lsmlab/engine"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/reference"
)

// A HookHistory is one hook in every catalog that has it, oldest first.
type HookHistory struct {
	Name     string        `json:"name"`
	Releases []HookRelease `json:"releases"`

	Fires      string   `json:"fires"`                 // when it does, and does not; written by a language model
	OtherNames []string `json:"other_names,omitempty"` // what other releases call it
}

// A HookRelease is a hook as one kernel tree defines it.
type HookRelease struct {
	engine.Hook
	Release   string            `json:"release"`
	Catalog   string            `json:"catalog"`
	Callbacks []engine.Callback `json:"callbacks"` // of every module, built or not, in link order
	Sleepable bool              `json:"sleepable"` // a BPF program on it may sleep
}

// Reference describes every hook of every release, in order of name.
func Reference() []HookHistory {
	byName := map[string][]HookRelease{}
	for _, name := range catalog.Names() {
		c := catalog.Named(name)
		callbacks := make([][]engine.Callback, len(c.Hooks))
		for _, m := range c.Modules {
			for _, r := range m.Callbacks {
				callback := engine.Callback{LSM: m.Name, Callback: r.Callback, Enabled: true}
				callbacks[r.Hook] = append(callbacks[r.Hook], callback)
			}
		}
		for i := range c.Hooks {
			h := &c.Hooks[i]
			byName[h.Name] = append(byName[h.Name], HookRelease{
				Hook:      engine.Hook(h.Describe()),
				Release:   c.Release.String(),
				Catalog:   name,
				Callbacks: callbacks[i],
				Sleepable: h.Sleepable && h.Attach != catalog.AttachRefused,
			})
		}
	}
	fires := reference.Fires()
	var all []HookHistory
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, HookHistory{name, byName[name], fires[name], reference.OtherNames(name)})
	}
	return all
}

// A ModuleHistory is one module, as the newest catalog that has it defines it.
type ModuleHistory struct {
	Name      string   `json:"name"`
	Purpose   string   `json:"purpose"`
	Catalogs  []string `json:"catalogs"`  // that have it, oldest first
	Symbol    string   `json:"symbol"`    // builds it; without CONFIG_
	EarlyIf   string   `json:"early_if"`  // a symbol that starts it before the list is read, if any
	Place     string   `json:"place"`     // "first" or "last" if the list has no say; else empty
	Exclusive bool     `json:"exclusive"` // only one such module starts
}

// ModuleReference describes every module of every release.
func ModuleReference() []ModuleHistory {
	var all []ModuleHistory
	for _, module := range catalog.KnownModules() {
		h := ModuleHistory{Name: module, Purpose: reference.Purpose(module)}
		for _, name := range catalog.Names() {
			m := catalog.Named(name).Module(module)
			if m == nil {
				continue
			}
			h.Catalogs = append(h.Catalogs, name)
			h.Symbol, h.EarlyIf, h.Exclusive = m.Symbol, m.EarlyIf, m.Exclusive
			switch {
			case m.First:
				h.Place = "first"
			case m.Last:
				h.Place = "last"
			}
		}
		all = append(all, h)
	}
	return all
}

// A HookEntry holds the words by which people look for a hook.
type HookEntry struct {
	Name        string   `json:"name"`
	Spellings   []string `json:"spellings"` // its wrappers, its callbacks and its names in other releases
	Modules     []string `json:"modules"`
	SystemCalls []string `json:"system_calls"` // those traced to it, and others that enter the same code
}

// SearchHooks finds the hooks of any release that have every word of a query, in order of name. A word may be part
// of a hook's or a module's name, a system call, or a spelling such as security_file_open or lsm/file_open.
// For the hooks of the catalog that is named, as in [engine.Kernel], only its own modules count. It may be empty.
func SearchHooks(query, catalogName string) []HookEntry {
	var own *catalog.Catalog
	if slices.Contains(catalog.Every(), catalogName) {
		own = catalog.Named(catalogName)
	}
	words := slices.Compact(slices.Sorted(slices.Values(reference.Words(query))))
	var found []HookEntry
	for _, e := range reference.Index(own) {
		lacks := func(word string) bool { return !e.Has(word) }
		if !slices.ContainsFunc(words, lacks) {
			found = append(found, HookEntry(e))
		}
	}
	return found
}
