package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// A Call is one row of the table of system calls.
type Call struct {
	aid.SystemCall          // on 6.12
	Older          []string // its hooks on 6.1
	First          bool     // no earlier row has its name
	Spellings      []string // of its hooks: their names and their wrappers
}

// A Run is a hook that fired one or more times in a row.
type Run struct {
	Hook  string
	Times int
}

func (b *Book) addCalls() error {
	newer, err1 := aid.SystemCalls(engine.Scenario{Preset: "debian-6.12"})
	older, err2 := aid.SystemCalls(engine.Scenario{Preset: "debian-6.1"})
	if err1 != nil || err2 != nil {
		return cmp.Or(err1, err2)
	}
	for i, traced := range newer {
		b.Calls = append(b.Calls, &Call{SystemCall: traced, Older: older[i].Hooks})
	}
	slices.SortStableFunc(b.Calls, func(a, b *Call) int { return strings.Compare(a.Name, b.Name) })
	for i, c := range b.Calls {
		c.First = i == 0 || b.Calls[i-1].Name != c.Name
		for _, h := range b.Hooks {
			if slices.ContainsFunc(slices.Concat(c.Hooks, c.Older), h.isOrWas) {
				h.Calls = append(h.Calls, c)
				c.Spellings = append(c.Spellings, h.Name, h.Newest().Wrapper, "bpf_lsm_"+h.Name)
			}
		}
	}
	return nil
}

func (h *Hook) isOrWas(name string) bool {
	return name == h.Name || slices.Contains(h.OtherNames, name)
}

// Words are those that find the call only if they are given whole.
func (c *Call) Words() []string { return slices.Concat(c.Kin, slices.Compact(slices.Clone(c.Hooks))) }

// Runs lists the call's hooks in order, with repeats counted.
func (c *Call) Runs() []Run {
	var runs []Run
	for i, hook := range c.Hooks {
		if i == 0 || c.Hooks[i-1] != hook {
			runs = append(runs, Run{Hook: hook})
		}
		runs[len(runs)-1].Times++
	}
	return runs
}

// OnlyOlder lists the hooks that the call fired on 6.1 and not on 6.12.
func (c *Call) OnlyOlder() []string { return missing(c.Older, c.Hooks) }

// OnlyNewer lists the hooks that the call fired on 6.12 and not on 6.1.
func (c *Call) OnlyNewer() []string { return missing(c.Hooks, c.Older) }

func missing(hooks, from []string) []string {
	var names []string
	for _, hook := range hooks {
		if !slices.Contains(from, hook) && !slices.Contains(names, hook) {
			names = append(names, hook)
		}
	}
	return names
}
