package advice

import (
	"cmp"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// asks are what the user's own parameters say they want, whether or not the kernel takes them so.
// Leaving a module out of a list is not among them: that is the commonest mistake.
type asks struct {
	named []string          // in lists, with slips put right and vendors' names kept
	on    []string          // those that are asked for in any way, once for each time
	off   []string          // those that a switch is meant to turn off
	why   map[string]string // the token behind each of off
}

func (m *machine) asks() asks {
	a := asks{why: map[string]string{}}
	m.readAsks(&a, m.next.line)
	m.readAsks(&a, cmdline.Parse(m.Misplaced))
	a.named = union(a.named)
	isOff := func(name string) bool { return slices.Contains(a.off, name) }
	a.on = slices.DeleteFunc(slices.Concat(a.named, a.on), isOff)
	return a
}

func (m *machine) readAsks(a *asks, line cmdline.Line) {
	turnOff := func(p cmdline.Param, names ...string) {
		// A mere mention may be of what was tried, or what to avoid. It takes nothing away.
		if m.isUnconfirmed(p) {
			names = without(names, m.present()...)
		}
		for _, name := range names {
			a.off = union(a.off, []string{name})
			a.why[name] = line.Raw(p)
		}
	}
	strays := m.strays(line)
	_, hasList := line.Last("lsm")
	lastMajor, _ := line.Last("security")
	for _, p := range line.Params {
		owner := plan.Owner(m.build.Catalog, p)
		switch {
		case slices.Contains(strays, p):
			a.named = append(a.named, m.guessNames(p.Name)...)
		case !p.HasValue:
		case setsMode(p):
			a.on = append(a.on, "lockdown")
		case p.Is("lsm") || paste.LooksLikeLSM(p.Name):
			a.named = append(a.named, m.meantList(p.Value)...)
		case p.Is("security"):
			a.on = append(a.on, m.guessNames(p.Value)...)
			if p == lastMajor && !hasList {
				turnOff(p, m.majorsRuledOut(p)...)
			}
		case owner != "":
			on, isMeant := m.meansSwitch(p, owner)
			switch {
			case on:
				a.on = append(a.on, owner)
				a.off = without(a.off, owner)
			case isMeant:
				turnOff(p, owner)
			default:
				a.on = slices.DeleteFunc(a.on, func(name string) bool { return name == owner })
			}
		}
	}
}

// isUnconfirmed reports whether only a candidate gives a parameter, and the user has not said that it applies.
func (m *machine) isUnconfirmed(p cmdline.Param) bool {
	isSame := func(other cmdline.Param) bool { return other.Name == p.Name && other.Value == p.Value }
	return m.plain != nil && !slices.ContainsFunc(m.plain.next.line.Params, isSame)
}

// meantList returns a list's names as they were meant.
func (m *machine) meantList(list string) []string {
	var names []string
	for _, item := range items(list) {
		meant := m.meant(item)
		if meant == nil && plan.IsPlainName(item) && item != modes[2] {
			meant = []string{item}
		}
		names = append(names, meant...)
	}
	return names
}

// majorsRuledOut returns the major modules that security= is meant to turn off.
func (m *machine) majorsRuledOut(p cmdline.Param) []string {
	chosen := m.next.Module(p.Value)
	switch {
	case choosesNoMajor(p):
		return filter(m.names, func(name string) bool {
			return m.next.Module(name) != nil && m.next.Module(name).LegacyMajor
		})
	case m.labels(p.Value) && chosen.Starts() && !slices.Contains(union(m.Remove, m.Forbid), p.Value):
		return without(filter(m.names, m.labels), p.Value)
	}
	return nil
}

// meansSwitch reads a module's own parameter. One that has no effect is taken at its
// word only in a draft: what runs is not taken away for a parameter that does nothing.
func (m *machine) meansSwitch(p cmdline.Param, owner string) (on, isMeant bool) {
	on, works := order.Switches(m.build.Catalog.Module(owner), p, m.build.Config, m.build.Release)
	if works {
		return on, true
	}
	number, isNumber := cmdline.Uint(p.Value)
	return number != 0, isNumber && (number != 0 || m.isDraft(p))
}

// A wish is the list that the planner is to write.
type wish struct {
	plan.Wish
	typed []string // the list to start from
}

// wish decides which names the one suggested list has. start and stop are what the user asked for outright.
func (m *machine) wish(start, stop []string) wish {
	a := m.asks()
	_, replaced := m.dropped()
	// Nor does a mention replace the major module of a machine that is shown to run one.
	keepsMajor := m.plain != nil && (m.Running != nil || m.seen != nil) && filter(start, m.labels) == nil
	if keepsMajor {
		start = union(start, without(filter(intersect(m.present(), m.plain.likely()), m.labels), stop...))
	}
	unwanted := union(stop, without(union(a.off, without(replaced, a.on...)), start...))
	expected := m.expected()
	wanted := union(start, without(a.on, filter(a.on, m.unbuilt)...))
	if filter(without(wanted, unwanted...), m.labels) != nil {
		// The build's own major module comes back only if no other is wanted.
		expected = without(expected, without(filter(expected, m.labels), m.present()...)...)
	}

	typed := m.typedList(a)
	names := without(union(expected, wanted, m.mayBeRunning()), unwanted...)
	names = filter(names, func(name string) bool { return slices.Contains(start, name) || !m.unbuilt(name) })
	winner := m.winner(names, start, a)
	if m.certain(winner) {
		names = filter(names, func(name string) bool { return !plan.AreRivals(m.build.Catalog, winner, name) })
	}

	// A module that ignores the list stays if it was typed, and is not added.
	names = filter(names, func(name string) bool {
		module := m.next.Module(name)
		isFixed := module != nil && (module.First || module.Last || module.Verdict == order.Early)
		ignoresList := isFixed || m.isInsideIntegrity(name)
		return plan.IsPlainName(name) && (!ignoresList || slices.Contains(typed, name))
	})
	// integrity is harmless where it is obsolete, and the line may boot older kernels too.
	gainsIntegrity := filter(start, m.isInsideIntegrity) != nil && m.build.Release < release.OrderLast
	keepsIntegrity := m.needsIntegrity() || gainsIntegrity || slices.Contains(typed, "integrity")
	if keepsIntegrity && !slices.Contains(stop, "integrity") {
		names = union(names, []string{"integrity"})
	}
	return wish{plan.Wish{Names: names, Wins: winner}, typed}
}

// typedList returns the list that the user knows, for the suggestion to resemble.
func (m *machine) typedList(a asks) []string {
	present := filter(m.present(), func(name string) bool { return m.isVendors(name) || m.isMovable(name) })
	leavesSomeOut := without(present, a.named...) != nil
	keepsOrder := slices.Equal(intersect(a.named, present), intersect(present, a.named))
	switch {
	case a.named != nil && leavesSomeOut && keepsOrder: // what is put back goes where it is now
		return union(present, intersect(a.named, []string{"integrity"}))
	case a.named != nil:
		return a.named
	}
	b := m.effective()
	list := m.meantList(b.List)
	for _, module := range b.Started {
		if module.Verdict == order.Appended {
			list = append(list, module.Name)
		}
	}
	return list
}

func (m *machine) isMovable(name string) bool {
	module := m.next.Module(name)
	return module != nil && module.Movable()
}

// mayBeRunning returns the names of the present list that the facts do not show to be idle.
// Keeping such a name costs nothing, and dropping it may.
func (m *machine) mayBeRunning() []string {
	if !m.booted.FromCmdline && !m.listKnown() {
		return nil
	}
	return filter(m.meantList(m.booted.List), func(name string) bool {
		module := m.booted.Module(name)
		switch {
		case m.isVendors(name):
			return true
		case module == nil:
			return m.releases != nil
		case !slices.Contains(items(m.booted.List), name): // it is misspelt in the build's own list
			return true
		case m.seen != nil:
			return false
		}
		return module.Verdict == order.Excluded && !m.certain(module.By)
	})
}

// winner returns the exclusive module that is to run: the one that is asked for outright, or
// else most often, or else the one that runs now.
func (m *machine) winner(names, start []string, a asks) string {
	rivals := filter(names, func(name string) bool {
		module := m.next.Module(name)
		return module != nil && module.Exclusive
	})
	if rivals == nil {
		return ""
	}
	return slices.MaxFunc(rivals, func(one, other string) int {
		more := func(list []string) int { return count(list, one) - count(list, other) }
		return cmp.Or(more(union(start)), more(a.on), more(m.present()), more(m.next.Active()))
	})
}

func count(names []string, name string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name }))
}
