package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// catalog returns the build's catalog or, while there is no build, the one nearest to what is known.
func (m *machine) catalog() *catalog.Catalog {
	switch {
	case m.build != nil:
		return m.build.Catalog
	case m.Exact != nil:
		return m.Exact.Build.Catalog
	}
	v, _ := release.Parse(m.known.Version)
	return catalog.Nearest(m.known.Tree(max(cmp.Or(v, release.StaticCalls), release.Oldest)))
}

// learn records a symbol's value, unless the facts already give one.
func (m *machine) learn(symbol, value string) {
	if symbol != "" && !m.known.Known(symbol) {
		m.known.Values[symbol] = value
	}
}

// infer adds what follows from the facts: a module that started is built, and so is what it depends on.
func (m *machine) infer() {
	c := m.known
	if c.Whole {
		return
	}
	if m.Observed != nil {
		for _, name := range m.Observed.Names {
			m.learn(m.symbol(name), "y")
		}
	}
	for symbol, isBuilt := range m.Built {
		if isBuilt {
			m.learn(symbol, "y")
		} else {
			m.learn(symbol, "n")
		}
	}
	m.inferMode()
	capability := slices.Index(m.seen, "capability")
	switch {
	case capability < 0:
	case slices.Contains(m.seen[:capability], "lockdown"):
		m.learn(earlyLockdown, "y")
	default:
		m.learn(earlyLockdown, "n")
	}

	rules := m.catalog().Rules
	for _, symbol := range slices.Concat(kconfig.Options, kconfig.Modules) {
		if !c.On(symbol) || m.isKnownOff("SECURITY") {
			continue
		}
		rule, _ := rules.Find(symbol)
		for _, needed := range rule.Depends {
			m.learn(needed, "y")
		}
		m.learn("SECURITY", "y")
	}
	for _, symbol := range slices.Concat(kconfig.Modules, kconfig.Options) {
		rule, _ := rules.Find(symbol)
		if slices.ContainsFunc(rule.Depends, m.isKnownOff) {
			m.learn(symbol, "n")
		}
	}
}

// inferRefused finds the modules that the running line asks for, that nothing keeps off, and that did not start.
func (m *machine) inferRefused(running string) {
	if m.seen == nil || m.Running == nil {
		return
	}
	line, _ := cmdline.Effective(m.known, running)
	list, isGiven := line.Last("lsm")
	asked := items(list.Value)
	major, hasMajor := line.Last("security")
	if !isGiven {
		asked = append(items(m.known.Values["LSM"]), major.Value)
	}

	c := m.catalog()
	for _, name := range without(asked, m.seen...) {
		module := c.Module(name)
		if module == nil || len(module.Callbacks) == 0 || m.certain(name) {
			continue
		}
		hasRival := slices.ContainsFunc(m.seen, func(other string) bool { return plan.AreRivals(c, name, other) })
		isSwitched := slices.ContainsFunc(line.Params, func(p cmdline.Param) bool {
			return plan.Owner(c, p) == name && p.Value != "1"
		})
		isNotChosen := !isGiven && hasMajor && module.LegacyMajor && major.Value != name
		if !hasRival && !isSwitched && !isNotChosen {
			m.learn(m.symbol(name), "n")
		}
	}
}

// plausibleReleases returns a release from each era of ordering that the facts allow, the likeliest first.
func (m *machine) plausibleReleases() []release.Version {
	oldest := m.Since
	_, offersIPE := m.known.Values["SECURITY_IPE"]
	if offersIPE {
		oldest = max(oldest, release.StaticCalls)
	}
	if intersect(m.seen, []string{"ima", "evm"}) != nil {
		oldest = max(oldest, release.StopAtDefault)
	}
	likeliest := max(oldest, release.StaticCalls)
	all := []release.Version{likeliest, release.StopAtDefault, release.OrderLast, release.SummaryLog}
	all = slices.DeleteFunc(all, func(v release.Version) bool { return v < oldest })
	if m.seen != nil && m.known.On("IMA") && oldest < release.StopAtDefault {
		return all[2:] // ima would be in the list
	}
	return all
}

// complete makes a build of what is known. lines holds every parameter that the facts have.
func (m *machine) complete(kernel, lines string) error {
	if m.Exact != nil {
		m.build = m.Exact.Build
		m.assumptions = append(m.assumptions, m.build.Notes...)
		return nil
	}
	c := m.known.Clone()
	var assumed []string
	if !c.Whole {
		assumed = m.assumeModules(c, kernel, lines)
	}
	var err error
	m.build, err = build.Resolve(c, kernel)
	if err != nil {
		return err
	}
	if assumed != nil {
		m.assume("Assumed built, because a list or parameter names them: %s.", strings.Join(assumed, ", "))
	}
	for _, note := range m.build.Notes {
		// With no config at all, notes about its gaps say nothing.
		isAboutGaps := strings.Contains(note, "fragment") || strings.HasPrefix(note, "CONFIG_LSM")
		if m.Build != nil || !isAboutGaps {
			m.assumptions = append(m.assumptions, note)
		}
	}
	return nil
}

// assumeModules fills a fragment's gaps. A module is assumed to be built if something asks
// for it, unless the running kernel may have been asked for it too and did not start it.
func (m *machine) assumeModules(c *kconfig.Config, kernel, lines string) (assumed []string) {
	listed := m.guessNames(c.Values["LSM"])
	asked := union(listed, m.guessNames(c.Values["CMDLINE"]+" "+cmdline.Parse(lines).Public(m.names)))
	triedAlready := listed
	if m.Running != nil {
		list, isGiven := cmdline.Parse(m.Running.Text).Last("lsm")
		if isGiven {
			triedAlready = items(list.Value)
		}
	}
	v, _ := release.Parse(cmp.Or(kernel, c.Version))

	for _, name := range without(m.names, "capability") {
		symbol := m.symbol(name)
		startsIfBuilt := slices.Contains(triedAlready, name) || name == "ima" || name == "evm"
		isTooNew := !c.Tree(v).HasSymbol(symbol) && !slices.Contains(listed, name)
		switch {
		case symbol == "" || c.Known(symbol):
		case name == "integrity": // Kconfig's default
			c.Values[symbol] = "y"
		case !slices.Contains(asked, name), m.seen != nil && startsIfBuilt, isTooNew:
			c.Values[symbol] = "n"
		default:
			c.Values[symbol] = "y"
			assumed = append(assumed, name)
		}
	}
	if !c.Known(selinuxParam) && c.On("SECURITY_SELINUX") {
		c.Values[selinuxParam] = "y"
	}
	if !m.listKnown() && m.seen != nil {
		c.Values["LSM"] = commas(m.listFor(m.seen))
		m.assume("CONFIG_LSM is not given; it is assumed to name the modules that were observed.")
	}
	_, hasList := c.Values["LSM"]
	if !hasList && v != 0 && v < release.Oldest {
		c.Values["LSM"] = "yama,integrity,selinux,bpf"
		m.assume("CONFIG_LSM is not given; that of RHEL 8, which has it backported, is assumed.")
	}
	return assumed
}

// listFor returns a list that starts the observed modules. It has integrity,
// which securityfs never shows, unless ima or evm prove the kernel too new for it.
func (m *machine) listFor(observed []string) []string {
	list := without(observed, "capability", "ima", "evm")
	if intersect(observed, []string{"ima", "evm"}) != nil {
		return list
	}
	return plan.Start(m.catalog(), list, "integrity")
}
