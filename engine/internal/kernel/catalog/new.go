package catalog

import (
	"fmt"
	"slices"
	"sort"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Clone returns a draft for New. Its hooks, modules and callbacks may be added
// to, removed and overwritten; the lists inside those, such as guards, are still shared.
func (c *Catalog) Clone() Catalog {
	draft := *c
	draft.Hooks = slices.Clone(c.Hooks)
	draft.Modules = slices.Clone(c.Modules)
	for i := range draft.Modules {
		draft.Modules[i].Callbacks = slices.Clone(draft.Modules[i].Callbacks)
	}
	return draft
}

// New makes a catalog of a draft, whose memory it takes over. The draft's hooks
// may be in any order, and its registrations need only name their hooks.
func New(draft Catalog) (*Catalog, error) {
	c := &draft
	sort.SliceStable(c.Hooks, func(i, j int) bool { return c.Hooks[i].Name < c.Hooks[j].Name })
	for i := 1; i < len(c.Hooks); i++ {
		if c.Hooks[i].Name == c.Hooks[i-1].Name {
			return nil, fmt.Errorf("the hook %s is defined twice", spell.Quote(c.Hooks[i].Name))
		}
	}
	for i := range c.Modules {
		m := &c.Modules[i]
		if c.Module(m.Name) != m {
			return nil, fmt.Errorf("the module %s is defined twice", spell.Quote(m.Name))
		}
		for j := range m.Callbacks {
			r := &m.Callbacks[j]
			index, found := c.Index(r.HookName)
			if !found {
				return nil, fmt.Errorf("%s registers the unknown hook %s", spell.Quote(m.Name), spell.Quote(r.HookName))
			}
			r.Hook = index
		}
	}
	return c, nil
}
