package catalog

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Nearest returns the tree's own catalog, or else the nearest of its era, corrected by the tree's traits.
func Nearest(t release.Tree) *Catalog {
	best, least := "", 0
	for _, name := range Every() {
		d, usable := distance(t, release.Identify(name))
		if usable && (best == "" || d < least) {
			best, least = name, d
		}
	}
	return Named(best).lentTo(t)
}

// distance ranks a catalog's tree as a stand-in. The vendor's own comes before any of mainline's.
func distance(t, candidate release.Tree) (d int, usable bool) {
	if candidate.Vendor == release.Mainline {
		const behindVendors = 1 << 20
		d = behindVendors + release.Distance(t.Version, candidate.Version)
		return d, release.SameEra(t.Version, candidate.Version)
	}
	sameLine := candidate.Vendor == t.Vendor && candidate.Version == t.Version
	sameDesign := candidate.Has(release.Slots) == t.Has(release.Slots)
	return max(t.Build-candidate.Build, candidate.Build-t.Build), sameLine && sameDesign
}

// AtUpdate returns the catalog without the callbacks that came after a stable update of its series.
func (c *Catalog) AtUpdate(update int) *Catalog {
	late := release.LateCallbacks[c.Release]
	if late == nil {
		return c
	}
	isLater := func(r Registration) bool { return late[r.Callback] > update }
	earlier := c.Clone()
	for i := range earlier.Modules {
		m := &earlier.Modules[i]
		m.Callbacks = slices.DeleteFunc(m.Callbacks, isLater)
	}
	return &earlier
}

// lentTo returns the catalog without what is known to be untrue of the tree that borrows it.
func (c *Catalog) lentTo(t release.Tree) *Catalog {
	own := release.Identify(c.Name)
	stacks := t.Has(release.StackedAppArmor) && !own.Has(release.StackedAppArmor)
	allowsAll := own.Has(release.DisabledHooks) && !t.Has(release.DisabledHooks)
	if !stacks && !allowsAll {
		return c
	}
	lent := *c
	if stacks {
		lent.Modules = slices.Clone(c.Modules)
		lent.Module("apparmor").Exclusive = false
	}
	if allowsAll {
		lent.Hooks = slices.Clone(c.Hooks)
		for i := range lent.Hooks {
			lent.Hooks[i].Attach = AttachAny
		}
	}
	return &lent
}
