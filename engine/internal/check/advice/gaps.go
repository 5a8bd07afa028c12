package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// Where the facts have a gap, an assumption fills it. To see whether one matters, the kernel is booted without it.

// openSymbols returns those that bear on which modules start, and that the facts leave unknown.
func (m *machine) openSymbols() []string {
	return filter(slices.Concat(kconfig.Modules, []string{earlyLockdown, selinuxParam}), func(symbol string) bool {
		// ima and evm start whenever they are built, so a complete list settles them.
		isSettledByList := m.seen != nil && (symbol == "IMA" || symbol == "EVM")
		isTooNew := m.releases == nil && !m.build.Has(symbol)
		return !m.known.Known(symbol) && !isSettledByList && !isTooNew
	})
}

// configWith returns the build's config with some symbols on and others off.
func (m *machine) configWith(on, off []string) *kconfig.Config {
	config := m.build.Config.Clone()
	for _, symbol := range off {
		config.Values[symbol] = "n"
	}
	for _, symbol := range on {
		config.Values[symbol] = "y"
	}
	return config
}

func (m *machine) reversing(symbol string) *kconfig.Config {
	if m.build.Config.On(symbol) {
		return m.configWith(nil, []string{symbol})
	}
	return m.configWith([]string{symbol}, nil)
}

// otherBuilds returns builds that fit the facts. They span every fate that one module can have,
// since each open symbol is reversed, and is on both with all of its rivals and with none.
func (m *machine) otherBuilds() []*kconfig.Config {
	open := m.openSymbols()
	all := []*kconfig.Config{m.build.Config, m.configWith(open, nil)}
	for _, symbol := range open {
		all = append(all, m.reversing(symbol), m.configWith([]string{symbol}, without(open, "SECURITY")))
	}
	return all
}

// bootsOf boots a config with the next line, on each release that fits the facts.
func (m *machine) bootsOf(config *kconfig.Config) []*order.Order {
	all := []*order.Order{order.Boot(m.build.Catalog, m.build.Release, config, m.next.line)}
	for _, v := range m.releases {
		all = append(all, order.Boot(catalog.Nearest(config.Tree(v)), v, config, m.next.line))
	}
	return all
}

func (m *machine) startsOthers(o *order.Order) bool {
	return !slices.Equal(o.Active(), m.next.Active())
}

// decisiveSymbols names the assumptions that change the outcome when they are reversed.
func (m *machine) decisiveSymbols() []string {
	changesOutcome := func(config *kconfig.Config) bool {
		return m.startsOthers(order.Boot(m.build.Catalog, m.build.Release, config, m.next.line))
	}
	open := m.openSymbols()
	decisive := filter(open, func(symbol string) bool { return changesOutcome(m.reversing(symbol)) })
	if decisive == nil && open != nil && changesOutcome(m.configWith(open, nil)) {
		decisive = open
	}
	for i, symbol := range decisive {
		decisive[i] = "CONFIG_" + symbol
	}
	return decisive
}

// dependsOnRelease reports whether a release that fits the facts would start other modules.
func (m *machine) dependsOnRelease() bool {
	return m.seen == nil && m.releases != nil && slices.ContainsFunc(m.bootsOf(m.build.Config), m.startsOthers)
}
