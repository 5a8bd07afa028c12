package advice

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// caveats says what comes with a change, besides what was asked for.
func (m *machine) caveats(c *Change, start, stop []string) []string {
	var all []string
	say := func(sentence string, with finding.With) { all = append(all, finding.Fill(sentence, with)) }
	a := m.asks()

	for _, name := range without(c.Lost, stop...) {
		winners := filter(c.After, func(other string) bool { return plan.AreRivals(m.build.Catalog, name, other) })
		switch {
		case winners != nil:
			say(finding.LosesRival, finding.With{"names": name, "winner": winners[0]})
		case a.why[name] != "":
			say(finding.LosesAsAsked, finding.With{"name": name, "token": a.why[name]})
		}
	}
	restored := intersect(without(c.Gained, union(start, a.on)...), m.usual.Active())
	if restored != nil && c.Outcome != Reboot {
		say(finding.Restores, finding.About(restored))
	}
	for _, name := range union(start, c.Gained) {
		hasSwitch := m.build.HasModule(name) && len(m.next.Module(name).Parameters) > 0
		isLineUnseen := m.Running == nil && m.Intended == nil && m.seen != nil
		switch {
		case !m.certain(name):
			say(finding.OnlyIfBuilt, finding.With{"symbol": m.symbol(name)})
		case hasSwitch && isLineUnseen && slices.Contains(c.Gained, name):
			say(finding.OnlyIfNotOff, finding.With{"name": name})
		}
	}
	for _, need := range attachNeeds {
		if m.added != nil && !m.known.Known(need.symbol) {
			say(finding.OnlyIfBuilt, finding.With{"symbol": need.symbol})
		}
	}
	if slices.Contains(c.Gained, "selinux") {
		// A system that runs SELinux by default has a policy already.
		if m.defaultKnown() && slices.Contains(m.usual.Active(), "selinux") {
			say(finding.NeedsRelabel, nil)
		} else {
			say(finding.NeedsPolicy, nil)
		}
	}

	unknown := filter(items(c.boot.List), m.isVendors)
	if unknown != nil {
		say(finding.KeepsUnknown, finding.About(unknown[:min(len(unknown), maxRepeats)]))
	}
	if c.Before == nil {
		say(finding.MayDrop, nil)
	} else {
		all = append(all, changedAnswers(tableOf(m.build, m.presentBoot()), tableOf(c.build, c.boot), c)...)
	}
	if slices.Contains(stop, "lockdown") && c.Outcome == Rebuild {
		say(finding.LiftsLockdown, nil)
	}
	if m.needsMode() {
		say(finding.ModeRestricts, nil)
	}
	if m.unsure.next || m.isGuess {
		say(finding.Unread, nil)
	}
	return all
}

func tableOf(b *build.Build, booted boot) *dispatch.Table {
	return dispatch.Bind(b, booted.Order, false, dispatch.Always)
}

// changedAnswers says which hooks answer otherwise for a reason that nobody asked for:
// an idle stub, or a module that takes over from one that is still there.
func changedAnswers(before, after *dispatch.Table, c *Change) []string {
	var changes []string
	for _, change := range dispatch.Compare(before, after) {
		was, is := change.Before, change.After
		switch {
		case slices.Contains(c.After, was.By) && was.By != "bpf" && is.By != was.By:
			changes = append(changes, change.Hook+" ("+is.By+" in place of "+was.By+")")
		case change.ByStub && was.Result != is.Result:
			from, to := catalog.Value(was.Result), catalog.Value(is.Result)
			changes = append(changes, change.Hook+" ("+from+" becomes "+to+")")
		}
	}
	if changes == nil {
		return nil
	}
	return []string{finding.Fill(finding.AnswersOtherwise, finding.With{"hooks": spell.And(changes)})}
}

// checkSideEffects raises what bpf's idle stubs do to the kernel's own checks, now or after the change.
func (m *machine) checkSideEffects(c *Change) {
	if m.build == nil {
		return
	}
	if c != nil && c.ConfigLSM != "" || c == nil && m.isBuildersConfig() {
		m.checkDefaultSecurity(c)
	}
	if m.hasList() && m.checkXattr(m.build, m.effective(), "With bpf active on this kernel") {
		return
	}
	if c != nil && c.build != nil {
		m.checkXattr(c.build, c.boot, "Once the suggested line has started bpf")
	}
}

func (m *machine) checkXattr(b *build.Build, booted boot, when string) bool {
	if !slices.Contains(booted.Active(), "bpf") {
		return false
	}
	kind := finding.BPFSkipsXattrCheck
	if m.releases != nil { // the oldest release that fits may have it, though the likeliest does not
		oldest, err := build.Resolve(b.Config, slices.Min(m.releases).String())
		if err != nil {
			return false
		}
		b, booted = oldest, bootOf(oldest, booted.loader)
		if len(m.releases) > 0 && m.releases[0] >= fixedXattrCheck {
			kind, when = kind.AsNote(), "If the kernel is older than 6.11, then with bpf active"
		}
	}
	hooks := dispatch.SkippedChecks(tableOf(b, booted))
	if hooks != nil {
		m.report(kind, "bpf", finding.With{"when": when, "hooks": spell.And(hooks)})
	}
	return hooks != nil
}

// fixedXattrCheck is the release from which the check no longer depends on modules' silence.
const fixedXattrCheck = 6_011

// checkDefaultSecurity compares CONFIG_LSM's major module with the choice that is meant to seed it.
func (m *machine) checkDefaultSecurity(c *Change) {
	kind, active, list := finding.DefaultSecurityDiffers.AsNote(), m.next.Active(), "CONFIG_LSM"
	if c != nil {
		kind, active, list = finding.DefaultSecurityDiffers, c.After, "the suggested list"
	}
	choice := "SELINUX" // lsmlab does not read this one: it is what remains
	for _, other := range []string{"SMACK", "APPARMOR", "TOMOYO", "DAC"} {
		if m.known.On("DEFAULT_SECURITY_" + other) {
			choice = other
		}
	}
	if choice == "SELINUX" && (!m.known.Whole || !m.known.On("SECURITY_SELINUX")) {
		return
	}

	chosen := strings.ToLower(choice)
	if !slices.Contains(active, chosen) && (choice != "DAC" || filter(active, m.labels) != nil) {
		m.report(kind, "CONFIG_DEFAULT_SECURITY_"+choice+"=y", finding.With{"choice": choice, "list": list})
	}
}
