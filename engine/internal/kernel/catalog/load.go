package catalog

import (
	_ "embed"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

//go:embed catalog.tsv
var table string

// loaders decode each catalog on first use.
var loaders = func() map[string]func() *Catalog {
	m := map[string]func() *Catalog{}
	for _, name := range Every() {
		m[name] = sync.OnceValue(func() *Catalog { return decode(name, Rows(table, name)) })
	}
	return m
}()

// Every lists every catalog, oldest first.
func Every() []string { return Trees(table) }

// Names lists one catalog a release, oldest first, for the reference. It leaves out vendors' variants.
func Names() []string {
	return slices.DeleteFunc(Every(), func(name string) bool {
		return release.Identify(name).Vendor != release.Mainline && name != standIn
	})
}

// standIn shows 6.8 in the reference, for want of mainline's tree.
const standIn = "6.8.1-ubuntu"

// Named returns the catalog with one of the names in Every.
func Named(name string) *Catalog { return loaders[name]() }

// Defines reports whether any catalog has the hook.
func Defines(hook string) bool {
	return !strings.Contains(hook, "\t") && strings.Contains(table, "\thook\t"+hook+"\t")
}

// KnownHook returns a hook from the catalog nearest to a release that has it.
func KnownHook(name string, v release.Version) (Hook, bool) {
	if !Defines(name) {
		return Hook{}, false
	}
	distance := func(catalog string) int {
		own, _ := release.Parse(catalog)
		return release.Distance(v, own)
	}
	names := Every()
	sort.SliceStable(names, func(i, j int) bool { return distance(names[i]) < distance(names[j]) })
	for _, catalog := range names {
		c := Named(catalog)
		i, found := c.Index(name)
		if found {
			return c.Hooks[i], true
		}
	}
	return Hook{}, false
}

// KnownModules lists the modules of every catalog, oldest first, but with those
// that always start last at the end. Do not modify the result.
var KnownModules = sync.OnceValue(func() []string {
	var names, last []string
	for line := range strings.Lines(table) {
		_, row, _ := strings.Cut(line, "\t")
		kind, rest, _ := strings.Cut(row, "\t")
		if kind == "link" {
			names = appendNew(names, strings.Fields(rest)...)
		}
		if kind == "module" && strings.Contains(rest, "last") {
			last = append(last, strings.Fields(rest)[0])
		}
	}
	mutable := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(last, name) })
	return slices.Clip(appendNew(mutable, names...))
})

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
