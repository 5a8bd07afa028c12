package advice

import (
	"cmp"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// A rebuild is the config that a change needs.
type rebuild struct {
	*kconfig.Config
	isNeeded bool     // it is known to differ from the machine's
	needs    []string // the symbols that the wanted modules depend on
}

// reconfigure returns a config that has the modules of start, and lacks those of stop that no list can stop.
func (m *machine) reconfigure(start, stop []string) (*rebuild, error) {
	r, rules := &rebuild{Config: m.build.Config.Clone()}, m.build.Catalog.Rules
	for _, name := range start {
		if !m.builds(name) {
			r.require(rules, "SECURITY")
			r.require(rules, m.symbol(name))
			r.isNeeded = r.isNeeded || m.unbuilt(name)
		}
	}
	for _, name := range filter(stop, m.builds) {
		// integrity must not be stopped by a list either.
		module := m.next.Module(name)
		if module != nil && module.Verdict != order.Early && module.Verdict != order.Last && name != "integrity" {
			continue
		}
		err := rules.Disable(r.Config, m.symbol(name))
		if err != nil {
			return nil, err
		}
		r.isNeeded = true
	}
	return r, nil
}

// require turns on a symbol and all that it depends on, even where a fragment has the one without the other.
func (r *rebuild) require(rules kconfig.Rules, symbol string) {
	rule, _ := rules.Find(symbol)
	for _, dependency := range rule.Depends {
		r.require(rules, dependency)
	}
	rules.Enable(r.Config, symbol)
	r.needs = union(r.needs, []string{symbol})
}

// lines returns those in which the config differs from the machine's, or may.
func (m *machine) lines(r *rebuild) []string {
	var lines []string
	for _, symbol := range kconfig.Symbols {
		differs := m.build.Config.Values[symbol] != r.Values[symbol]
		if kconfig.IsBool(symbol) {
			differs = m.build.Config.On(symbol) != r.On(symbol)
		}
		if differs || slices.Contains(r.needs, symbol) && !m.known.On(symbol) {
			lines = append(lines, kconfig.Line(kconfig.Spelling(symbol, m.build.Release), r.Values[symbol]))
		}
	}
	return lines
}

// setDefaultList makes a list the build's CONFIG_LSM, unless the one that it has starts the same modules.
func (m *machine) setDefaultList(b *build.Build, loader string, list []string) {
	old, started := b.Config.Values["LSM"], plan.Boot(b, loader).Started
	b.Config.Values["LSM"] = commas(list)
	isSame := func(a, b *order.Module) bool { return a.Name == b.Name }
	if m.defaultKnown() && slices.EqualFunc(plan.Boot(b, loader).Started, started, isSame) {
		b.Config.Values["LSM"] = old
	}
}

// extendDefaultList makes Kconfig's own list start some modules, for a build whose list is not given.
func extendDefaultList(b *build.Build, start []string) {
	list := items(cmp.Or(b.Config.Values["LSM"], build.DefaultList(b.Config, b.Release)))
	for _, name := range start {
		list = plan.Start(b.Catalog, list, name)
	}
	b.Config.Values["LSM"] = commas(list)
}
