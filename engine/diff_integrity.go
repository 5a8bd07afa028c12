package engine

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/diff"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// calledDirectly lists IMA and EVM, if they are built and are not yet modules. Until 6.9 they were called by name.
func (k *kernel) calledDirectly() (names []string) {
	for _, name := range []string{"ima", "evm"} {
		isBuilt := k.Config.On("SECURITY") && k.Config.On(strings.ToUpper(name))
		if isBuilt && k.Catalog.Module(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// running lists the active modules, and those that run though they are on no list.
func (k *kernel) running() []string { return append(k.order.Active(), k.calledDirectly()...) }

// makeAlike keeps a comparison fair. One side's direct calls are not modelled,
// so the other's calls to the same modules are left out too.
func (c *comparison) makeAlike() error {
	c.alike = c.kernels
	for side, k := range c.kernels {
		outside := c.kernels[1-side].calledDirectly()
		fewer := *k.order
		fewer.Started = slices.DeleteFunc(slices.Clone(fewer.Started), func(m *order.Module) bool {
			return slices.Contains(outside, m.Name)
		})
		leftOut := diff.Only(k.order.Active(), fewer.Active())
		if len(leftOut) == 0 {
			continue
		}
		c.note("Both run " + strings.Join(leftOut, " and ") + ", which " + sideNames[1-side] +
			" calls directly, outside its lists. Those calls are left out of the figures for both.")
		without := *k
		without.order = &fewer
		err := without.bind()
		if err != nil {
			return err
		}
		c.alike[side] = &without
	}
	return nil
}
