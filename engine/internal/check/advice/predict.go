package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// predict says who starts, and whether the facts are enough to be sure of it.
func (m *machine) predict() *Answer {
	a := &Answer{Facts: m.Facts, Likely: m.likely(), Missing: m.missing(), Mode: m.lockdown()}
	if a.Missing == nil {
		a.Active = a.Likely
	}
	if m.build == nil {
		a.Release = m.known.Version
		return a
	}
	if m.releases == nil {
		a.Release = m.build.Release.String()
	}
	if m.Intended == nil && m.Running == nil && m.Build != nil && m.seen == nil && !m.usual.FromCmdline {
		m.assume("No command line is given; it is assumed not to choose modules.")
	}
	if a.Likely != nil {
		a.Assumptions = m.assumptions
		a.Boot = m.snapshot(m.build.Config, m.effective().loader)
		a.Fates = m.fates()
	}
	return a
}

// likely returns the best guess at the next boot's list, or nil if there is nothing to go on.
func (m *machine) likely() []string {
	switch {
	case m.build == nil, m.repeatsObserved():
		return m.seen
	case m.hasList() || m.Build != nil:
		return m.next.Active()
	}
	return nil
}

// repeatsObserved reports whether the next boot is the one that was observed. That outranks any prediction.
func (m *machine) repeatsObserved() bool { return m.seen != nil && !m.pending() }

// pending reports whether the boot being judged is not the one that the machine has made.
func (m *machine) pending() bool {
	switch {
	case m.isOtherKernel():
		return true
	case m.Intended == nil:
		return m.choosing(m.next.loader) != m.choosing(m.booted.loader)
	case m.Intended.Uncertain:
		return true
	case m.Running != nil:
		return m.choosing(m.next.loader) != m.choosing(m.booted.loader)
	case m.Intended.Adds && m.choosing(m.next.loader) == m.choosing(m.usual.loader):
		return false
	}
	return !m.explains(m.next)
}

// choosing returns the part of a line that chooses modules.
func (m *machine) choosing(loader string) string {
	return plan.Without(cmdline.Parse(loader), func(p cmdline.Param) bool {
		return p.ForInit || !p.Is("lsm") && !p.Is("security") && plan.Owner(m.build.Catalog, p) == ""
	})
}

// explains reports whether a boot accounts for what was observed. It cannot account for a vendor's modules.
func (m *machine) explains(b boot) bool {
	if m.Observed == nil {
		return false
	}
	observed := filter(m.Observed.Names, m.isModule)
	if m.Observed.Partial {
		return slices.Equal(intersect(b.Active(), observed), observed)
	}
	return slices.Equal(b.Active(), observed)
}

// present returns the list from which gains and losses count: that of the running
// machine, or else the build's default. It is nil if the facts give neither.
func (m *machine) present() []string {
	switch {
	case m.seen != nil || m.build == nil:
		return m.seen
	case m.booted.FromCmdline || m.defaultKnown():
		return m.booted.Active()
	}
	return nil
}

// presentBoot returns a boot that starts the present list.
func (m *machine) presentBoot() boot {
	switch {
	case m.seen == nil || m.explains(m.booted):
		return m.booted
	case m.Running == nil && m.explains(m.next):
		return m.next
	}
	noMistake := func(cmdline.Param) bool { return false }
	list := filter(m.listFor(m.seen), plan.IsPlainName)
	return bootOf(m.build, plan.Line(m.build, m.booted.loader, list, noMistake).Line)
}

// effective returns a boot that starts the likely list.
func (m *machine) effective() boot {
	if m.repeatsObserved() && !m.explains(m.next) {
		return m.presentBoot()
	}
	return m.next
}

func (m *machine) snapshot(c *kconfig.Config, loader string) *Boot {
	return &Boot{c, m.build.Release.String(), cmdline.Parse(loader).Public(m.names)}
}

// fates lists the modules that start, in order, and then the rest.
func (m *machine) fates() []Fate {
	b := m.effective()
	var all []Fate
	for _, module := range slices.Concat(b.Started, b.Modules) {
		isListed := slices.ContainsFunc(all, func(f Fate) bool { return f.Module == module })
		if isListed || !m.build.HasModule(module.Name) {
			continue
		}
		f := Fate{Module: module, Reason: b.Reason(module), Assumed: !m.certain(module.Name) && !module.First}
		isListGuessed := b.Order != m.next.Order || !b.FromCmdline && !m.listKnown() && m.seen != nil
		switch {
		case f.Assumed && module.Verdict == order.NotBuilt:
			f.Reason = "not known to be built"
		case isListGuessed && module.Movable():
			f.Reason = "as it was observed"
		case f.Assumed:
			f.Reason += ", if it is built"
		}
		all = append(all, f)
	}
	return all
}

// missing names what it would take to be sure of the likely list. It is nil if nothing would.
func (m *machine) missing() []string {
	var missing []string
	if m.unsure.next || m.isGuess {
		missing = append(missing, "the command line as the kernel will get it")
	}
	switch {
	case m.build == nil && m.seen == nil:
		return append(missing, "/sys/kernel/security/lsm")
	case m.build == nil, m.repeatsObserved():
		return missing
	case m.Exact != nil && m.Exact.Contradictions != nil:
		return append(missing, "the image's own config")
	case m.Build == nil && m.seen == nil:
		return append(missing, "the kernel's config")
	}
	if m.Exact != nil && len(m.Exact.Doubts) > 0 {
		missing = append(missing, "the image's config")
	}
	if m.isContradicted() {
		missing = append(missing, "why the running kernel is not as predicted")
	}
	if !m.next.FromCmdline && !m.defaultKnown() && m.build.Config.On("SECURITY") {
		missing = append(missing, "CONFIG_LSM")
	}
	missing = append(missing, m.decisiveSymbols()...)
	if m.dependsOnRelease() {
		missing = append(missing, "the release")
	}
	return missing
}

// isContradicted reports whether the machine has shown something that the model does not
// account for, and that the next boot may have too.
func (m *machine) isContradicted() bool {
	// An unseen running line may be the cause, and a line that gives the whole list replaces it.
	isReplaced := m.Running == nil && m.Intended != nil && m.next.FromCmdline
	switch {
	case m.isOtherKernel():
		return false
	case intersect(filter(m.seen, m.isVendors), items(m.next.List)) != nil:
		return true
	case m.Observed != nil:
		isPredicted := m.booted.FromCmdline || m.defaultKnown()
		return isPredicted && !isReplaced && !m.explains(m.booted) && (m.Running != nil || !m.explains(m.next))
	}
	return !isReplaced && m.Running == nil && intersect(m.Absent, intersect(m.booted.Active(), m.next.Active())) != nil
}
