package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// An Outcome is what a change takes.
type Outcome string

const (
	Nothing    Outcome = "nothing"    // it is so already
	Reboot     Outcome = "reboot"     // the intended line is right, and has yet to boot
	Parameter  Outcome = "parameter"  // a new command line
	Rebuild    Outcome = "rebuild"    // a new kernel
	Impossible Outcome = "impossible" // on this release
	Unknown    Outcome = "unknown"    // the facts do not say what a new list would lose
)

// A Change is how to get from the modules that run now to those that are wanted.
type Change struct {
	Outcome Outcome
	Summary string
	Caveats []string

	plan.Edit
	Kconfig   []string // lines of a new .config
	ConfigLSM string   // for whoever builds the kernel: the line that makes the new list its default

	Before, After       []string // active lists; Before is nil if it is not known
	FromDefault         bool     // Before is the build's default, for want of a running machine
	Gained, Lost, Moved []string
	From, To            *Boot

	build *build.Build // the one that boots afterwards
	boot  boot
}

func refusal(outcome Outcome, summary string, with finding.With) *Change {
	return &Change{Outcome: outcome, Summary: finding.Fill(summary, with)}
}

// change plans the one line that does what was asked and cures every finding that a line can.
func (m *machine) change() (*Change, error) {
	isAsked := len(m.Add)+len(m.Remove) > 0
	switch {
	case m.unsure.now && isAsked:
		return refusal(Unknown, finding.NeedsReading, nil), nil
	case m.build == nil && isAsked:
		return refusal(Impossible, finding.NoParameter, nil), nil
	case m.unsure.now || m.build == nil:
		return nil, nil
	}
	rivals := m.rivalsAmong(m.Add)
	if rivals != nil {
		return nil, fmt.Errorf("%s cannot run together: add only one of them", spell.And(rivals))
	}

	start, stop := union(m.Add, m.Require), filter(union(m.Remove, m.Forbid), m.exists)
	isMet := m.meets(start, stop) && !m.cannotAttach()
	if m.plain != nil && m.plain.present() != nil { // what only a candidate does is still to be done
		isMet = isMet && m.plain.meets(start, stop)
	}
	needsCure := slices.ContainsFunc(m.findings, func(f finding.Finding) bool { return f.Curable })
	switch {
	case !isMet || needsCure:
	case !m.needsMode():
		return m.standing(isAsked), nil
	case !m.pending():
		return m.onlySetMode(), nil
	}
	c := m.obstacle(start, stop)
	if c == nil {
		return m.carryOut(start, stop), nil
	}
	if c.Outcome == Unknown && !isAsked {
		return nil, nil
	}
	return c, nil
}

// meets reports whether the next boot starts and stops those modules.
func (m *machine) meets(start, stop []string) bool {
	return slices.Equal(filter(start, m.willStart), start) && filter(stop, m.willStart) == nil
}

func (m *machine) cannotAttach() bool { return m.mustAttach() && len(m.unmetAttachNeeds()) > 0 }

func (m *machine) rivalsAmong(names []string) []string {
	return filter(names, func(name string) bool {
		isRival := func(other string) bool { return plan.AreRivals(m.build.Catalog, name, other) }
		return slices.ContainsFunc(names, isRival)
	})
}

// obstacle says why no plan can be made, or returns nil.
func (m *machine) obstacle(start, stop []string) *Change {
	const arm64DirectCalls release.Version = 6_004
	absent := filter(start, func(name string) bool { return !m.exists(name) })
	always := filter(stop, func(name string) bool { return m.build.HasModule(name) && m.next.Module(name).First })
	isOldARM := m.build.Config.Architecture() == "arm64" && m.releases == nil && m.build.Release < arm64DirectCalls
	// With nothing to count from, a list of the user's own can still be mended if it has a major module.
	hasBasis := m.present() != nil || filter(m.asks().named, m.labels) != nil
	switch {
	case absent != nil:
		return refusal(Impossible, m.absence(absent[0])+".", nil)
	case always != nil:
		return refusal(Impossible, finding.AlwaysStarts, finding.With{"name": always[0]})
	case m.rivalsAmong(start) != nil:
		return refusal(Impossible, finding.NotTogether, finding.About(m.rivalsAmong(start)))
	case m.mustAttach() && isOldARM && !m.known.On(directCalls):
		return refusal(Impossible, finding.NoTrampolines, nil)
	case !hasBasis && filter(start, m.unbuilt) == nil:
		return refusal(Unknown, finding.NeedsList, nil)
	}
	return nil
}

// standing says where things stand when the line being judged needs no change.
func (m *machine) standing(isAsked bool) *Change {
	knowsMachine := m.Running != nil || m.seen != nil
	present := m.present()
	changesList := present != nil && !slices.Equal(filter(present, m.isModule), m.next.Active())
	changesMode := slices.Contains(m.Add, "lockdown") && m.modeOf(m.next) != m.modeOf(m.booted)
	isWaiting := m.Intended != nil && (m.pending() && changesList || changesMode)
	isSure := !slices.ContainsFunc(union(m.Add, m.Remove), func(name string) bool { return !m.isSureOf(name) })
	isUnsettled := m.unsure.next || m.isGuess || m.isContradicted() && !m.repeatsObserved()
	switch {
	case isWaiting && !isUnsettled && (isAsked || knowsMachine):
		return m.waiting()
	case !isAsked:
		return nil
	case m.Lockdown == paste.Restricting && m.Intended == nil && commas(m.Add) == "lockdown" && m.Remove == nil:
		return refusal(Nothing, finding.ActsAlready, nil)
	case present == nil && !isSure:
		return refusal(Unknown, finding.NeedsList, nil)
	case !isSure || isUnsettled:
		return refusal(Unknown, finding.NeedsFacts, nil)
	}

	var states []string
	if len(m.Add) > 0 {
		states = append(states, finding.Fill("{names} {is} already active", finding.About(union(m.Add))))
	}
	if len(m.Remove) > 0 {
		states = append(states, finding.Fill("{names} {is} already inactive", finding.About(union(m.Remove))))
	}
	c := refusal(Nothing, finding.AlreadySo, finding.With{"state": strings.Join(states, ", and ")})
	c.Before, c.After, c.FromDefault = present, present, !knowsMachine
	if m.isOtherKernel() {
		c.Summary, c.After = finding.OtherKernelDoes, m.next.Active()
		c.Gained, c.Lost = without(c.After, present...), without(present, c.After...)
	}
	return c
}

// waiting describes an intended line that is right, and has yet to boot.
func (m *machine) waiting() *Change {
	c := &Change{Outcome: Reboot, Summary: finding.MayNeedBoot, build: m.build, boot: m.next}
	c.Line = m.next.loader
	intended, running := cmdline.Parse(m.choosing(m.next.loader)), cmdline.Parse(m.choosing(m.booted.loader))
	for _, p := range intended.Params {
		isPlain := plan.IsPlainName(strings.ReplaceAll(p.Value, ",", "."))
		if isPlain && p.Is("lsm") {
			c.Set = slices.Insert(c.Set, 0, p.Name+"="+p.Value)
		} else if isPlain {
			c.Set = append(c.Set, p.Name+"="+p.Value)
		}
	}
	mode, _ := m.next.line.Last("lockdown")
	if setsMode(mode) {
		c.Set = append(c.Set, "lockdown="+mode.Value)
	}
	for _, p := range running.Params {
		if intended.All(p.Name) == nil {
			c.Unset = union(c.Unset, []string{p.Name})
		}
	}
	m.measure(c)
	c.Caveats = m.caveats(c, m.Add, m.Remove)
	return c
}

// carryOut makes the change on the model, and boots it to see the result.
func (m *machine) carryOut(start, stop []string) *Change {
	c := &Change{Outcome: Parameter, Summary: finding.BootWithIt}
	r, err := m.reconfigure(start, stop)
	if err != nil {
		return refusal(Impossible, err.Error()+".", nil)
	}
	config := r.Config
	c.build = withConfig(m.build, config)
	w := m.wish(start, stop)
	list := plan.List(m.build.Catalog, w.typed, w.Wish)

	loader := m.next.loader
	ignoresLoader := config.Values["CMDLINE"] != "" && (config.On("CMDLINE_OVERRIDE") || config.On("CMDLINE_FORCE"))
	if r.isNeeded || ignoresLoader || m.meets(start, stop) && m.cannotAttach() {
		c.Outcome = Rebuild
	}
	isMistake := m.isMistake(m.next.line.Text, nil)
	hasMistakes := slices.ContainsFunc(m.next.line.Params, func(p cmdline.Param) bool {
		return isMistake(p) || p.Is("lsm") || p.Is("security") // these two may stand after "--"
	})
	switch {
	case c.Outcome == Rebuild && m.choosing(m.next.line.Text) == "" && !hasMistakes && m.present() != nil:
		m.setDefaultList(c.build, loader, list)
	case c.Outcome == Rebuild && m.present() == nil && m.asks().named == nil: // there is no list to build on
		extendDefaultList(c.build, start)
		c.Caveats = append(c.Caveats, finding.Fill(finding.ListMustName, finding.About(start)))
	case ignoresLoader:
		builtIn := config.Values["CMDLINE"]
		config.Values["CMDLINE"] = ""
		config.Values["CMDLINE"] = plan.Line(c.build, builtIn, list, m.isMistake(builtIn, list)).Line
	default:
		c.Edit = plan.Line(c.build, loader, list, m.isMistake(loader, list))
		loader = c.Line
	}

	switch {
	case m.needsMode() && ignoresLoader:
		config.Values[forceIntegrity] = "y"
	case m.needsMode():
		loader = setMode(c, loader)
	}

	c.boot = bootOf(c.build, loader)
	if c.Set != nil && len(c.boot.line.Text) == cmdline.Size-1 && c.boot.List != commas(list) {
		return refusal(Impossible, finding.NoRoom, nil)
	}
	failed := filter(start, func(name string) bool { return !starts(c.boot.Order, config, name) })
	if failed != nil {
		return refusal(Impossible, finding.DoesNotStart, finding.About(failed))
	}
	if c.Outcome == Rebuild {
		c.Summary, c.Kconfig = finding.RebuildIt, m.lines(r)
	}
	if ignoresLoader {
		c.Summary = finding.IgnoresLoader + " " + c.Summary
	}
	m.addAttachNeeds(c, r.isNeeded || ignoresLoader)
	if c.Outcome == Parameter && m.isBuildersConfig() {
		c.ConfigLSM = kconfig.Line("LSM", commas(list))
	}
	m.measure(c)
	c.Caveats = append(c.Caveats, m.caveats(c, start, stop)...)
	return c
}

// addAttachNeeds names what the kernel lacks for programs to attach. No parameter gives that, though one may start bpf.
func (m *machine) addAttachNeeds(c *Change, isRebuiltAnyway bool) {
	if !m.mustAttach() {
		return
	}
	for _, need := range m.unmetAttachNeeds() {
		c.Kconfig = union(c.Kconfig, need.kconfig)
		switch {
		case c.Outcome == Parameter:
			c.Summary = finding.StartsButCannotAttach
		case !isRebuiltAnyway:
			c.Summary = finding.RebuildToAttach
		}
	}
}

// isBuildersConfig reports whether the input is a config and nothing about a machine, as a maintainer's is.
func (m *machine) isBuildersConfig() bool {
	isOwn := m.Build != nil && m.Build.Preset == "" && m.Exact == nil && m.listKnown()
	return isOwn && m.Running == nil && m.Intended == nil && m.Observed == nil
}

// isMistake matches the parameters of a line that do nothing, or nothing once the list is in force.
func (m *machine) isMistake(loader string, list []string) func(cmdline.Param) bool {
	strays := m.strays(cmdline.Parse(loader))
	return func(p cmdline.Param) bool {
		owner := plan.Owner(m.build.Catalog, p)
		if owner == "" || !p.HasValue {
			return p.HasValue && paste.LooksLikeLSM(p.Name) || slices.Contains(strays, p)
		}
		on, works := order.Switches(m.build.Catalog.Module(owner), p, m.build.Config, m.build.Release)
		number, _ := cmdline.Uint(p.Value)
		if !works {
			return p.ForInit || number == 0 || !slices.Contains(list, owner)
		}
		return on && !slices.Contains(list, owner) || !on && slices.Contains(list, owner)
	}
}

// measure compares the boot after the change with what runs now.
func (m *machine) measure(c *Change) {
	c.Before, c.FromDefault = m.present(), m.Running == nil && m.seen == nil
	keptVendors := intersect(filter(c.Before, m.isVendors), items(c.boot.List))
	c.After = append(c.boot.Active(), keptVendors...)
	c.To = m.snapshot(c.build.Config, c.boot.loader)
	if c.Before == nil {
		return
	}
	c.From = m.snapshot(m.build.Config, m.presentBoot().loader)
	c.Gained, c.Lost = without(c.After, c.Before...), without(c.Before, c.After...)
	c.Moved = moved(filter(c.Before, m.isModule), c.After)
}
