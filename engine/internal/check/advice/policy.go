package advice

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// checkPolicy holds the answer to --require and --forbid. What cannot be shown to hold fails.
func (m *machine) checkPolicy() {
	for _, name := range union(m.Require, m.Forbid) {
		broken, unknown := finding.ForbiddenActive, finding.ForbiddenUnknown
		isRequired := slices.Contains(m.Require, name)
		if isRequired {
			broken, unknown = finding.RequiredMissing, finding.RequiredUnknown
		}
		with := finding.With{"name": name}
		switch {
		case !m.isSureOf(name):
			m.report(unknown, name, with)
		case m.willStart(name) != isRequired:
			m.report(broken, name, with.And("reason", m.reason(name)))
		}
	}
}

// isInsideIntegrity reports whether a name is ima or evm before 6.9. They ran whenever they were built, in no list.
func (m *machine) isInsideIntegrity(name string) bool {
	return (name == "ima" || name == "evm") && m.build != nil && !m.build.HasModule(name)
}

// starts reports whether a module runs in one boot of a config.
func starts(o *order.Order, c *kconfig.Config, name string) bool {
	module := o.Module(name)
	if module == nil {
		return name == "ima" && c.On("IMA") || name == "evm" && c.On("EVM")
	}
	return module.Starts()
}

// willStart reports whether a module is likely to start at the next boot.
func (m *machine) willStart(name string) bool {
	isObservable := name != "integrity" && !m.isInsideIntegrity(name)
	if m.build == nil || m.repeatsObserved() && isObservable {
		return slices.Contains(m.seen, name)
	}
	return starts(m.next.Order, m.build.Config, name)
}

func (m *machine) reason(name string) string {
	switch {
	case m.build == nil:
		return ""
	case m.isInsideIntegrity(name) && m.willStart(name):
		return " (it is built, and runs inside integrity)"
	case m.isInsideIntegrity(name), !m.build.Config.On("SECURITY"):
		return " (not built)"
	case !m.build.HasModule(name):
		return ": " + m.absence(name)
	case m.willStart(name) != m.next.Module(name).Starts() || m.repeatsObserved() && !m.defaultKnown():
		return " on the running system"
	}
	return " (" + m.next.Reason(m.next.Module(name)) + ")"
}

// isSureOf reports whether one module's fate is the same under every reading. It can be while the whole list is not.
func (m *machine) isSureOf(name string) bool {
	return !m.unsure.all && !slices.ContainsFunc(m.readings, func(other *machine) bool {
		return !other.settles(name) || other.willStart(name) != m.willStart(name)
	})
}

// settles reports whether this one reading leaves no doubt about a module.
func (m *machine) settles(name string) bool {
	mayBeOld := m.build == nil || m.isInsideIntegrity(name) ||
		m.releases != nil && slices.Min(m.releases) < release.StopAtDefault
	mayBeInsideIntegrity := (name == "ima" || name == "evm") && mayBeOld && !slices.Contains(m.seen, name)
	switch {
	case m.Unsettled:
		return false
	case mayBeInsideIntegrity && (m.build == nil || !m.certain(name)):
		return false
	case m.missing() == nil:
		return true
	case m.build == nil, m.Exact != nil && len(m.Exact.Doubts)+len(m.Exact.Contradictions) > 0:
		return false
	case m.unbuilt(name), mayBeInsideIntegrity:
		return true
	case !m.build.HasModule(name):
		return false
	}
	module := m.next.Module(name)
	ignoresLine := module.First || module.Verdict == order.Early
	if !ignoresLine && (m.isGuess || !m.hasList()) || m.isContradicted() {
		return false
	}
	for _, config := range m.otherBuilds() {
		for _, o := range m.bootsOf(config) {
			if starts(o, config, name) != module.Starts() {
				return false
			}
		}
	}
	return true
}
