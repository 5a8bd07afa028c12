package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A change is what lies between two reports.
type change struct{ before, after *engine.Report }

// Tell says in a sentence what changed between two reports. Any warning that is new follows it.
func Tell(before, after *engine.Report) string {
	c := change{before, after}
	modules, kernel := c.modules(), slices.Concat(c.slots(), c.hooks(), c.mitigations(), c.programs())
	if len(modules) == 0 && len(kernel) > 0 { // the others begin with a name, which keeps its case
		kernel[0] = words.Capital(kernel[0])
	}
	clauses := slices.Concat(modules, kernel)
	clauses = append(clauses, c.hook(len(clauses) == 0))
	warnings := lacking(Warnings(after), Warnings(before))
	return strings.Join(append([]string{strings.Join(clauses, "; ") + "."}, warnings...), " ")
}

// Warnings are what the kernel does in silence, at boot or in a call of the hook.
func Warnings(r *engine.Report) []string { return slices.Concat(r.Order.Remarks, r.Lane().Call.Notes) }

// modules says who stopped and who started. If nobody did, it says who moved or was built.
func (c change) modules() []string {
	starts := func(m engine.Module) bool { return m.Starts }
	was, now := named(c.before, starts), named(c.after, starts)
	stopped, started := lacking(was, now), lacking(now, was)
	switch {
	case hasIntegrity(c.before) != hasIntegrity(c.after):
		return acrossIntegrity(stopped, started)
	case len(stopped)+len(started) > 0:
		return startedAndStopped(stopped, started)
	}
	for i := range now {
		if now[i] != was[i] {
			return []string{now[i] + " now comes before " + was[i]}
		}
	}
	if c.isOtherBuild() {
		return nil
	}
	isBuilt := func(m engine.Module) bool { return m.Built }
	was, now = named(c.before, isBuilt), named(c.after, isBuilt)
	return slices.Concat(
		clause(lacking(was, now), "is no longer built", "are no longer built"),
		clause(lacking(now, was), "is built but does not run", "are built but do not run"))
}

func startedAndStopped(stopped, started []string) []string {
	return slices.Concat(clause(stopped, "no longer runs", "no longer run"), clause(started, "now runs", "now run"))
}

// hasIntegrity reports whether the release is one before 6.9, in which ima and evm ran, but not as modules.
func hasIntegrity(r *engine.Report) bool {
	return slices.ContainsFunc(r.Modules, func(m engine.Module) bool { return m.Name == "integrity" })
}

// acrossIntegrity does not take ima and evm for stopped or started, when all that changed is how they are called.
func acrossIntegrity(stopped, started []string) []string {
	family := []string{"integrity", "ima", "evm"}
	members := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name != "ima" && name != "evm" })
	}
	return slices.Concat(
		startedAndStopped(lacking(stopped, family), lacking(started, family)),
		clause(members(stopped), "is no longer a module", "are no longer modules"),
		clause(members(started), "is now a module", "are now modules"))
}

// named lists the modules that pass a test.
func named(r *engine.Report, passes func(engine.Module) bool) (names []string) {
	for _, m := range r.Modules {
		if passes(m) {
			names = append(names, m.Name)
		}
	}
	return names
}

func (c change) slots() []string {
	was, now := c.before.Slots, c.after.Slots
	switch {
	case was != nil && now == nil:
		return []string{"each hook is now a linked list"}
	case was == nil && now != nil:
		return []string{"each hook now has " + words.Plural(*now, "slot") + " in place of a list"}
	case now != nil && *now != *was:
		return []string{"each hook has " + words.Plural(*now, "slot") + ", not " + strconv.Itoa(*was)}
	}
	return nil
}

// hooks counts those that a switch or a definition has added or taken away.
func (c change) hooks() []string {
	was, now := len(c.before.Hooks), len(c.after.Hooks)
	if was == now || c.isOtherBuild() {
		return nil
	}
	return []string{"the kernel has " + words.Plural(now, "hook") + ", not " + strconv.Itoa(was)}
}

// isOtherBuild reports whether the kernels differ in too many small ways for each to be news.
func (c change) isOtherBuild() bool {
	was, now := c.before.Kernel, c.after.Kernel
	return was.Version != now.Version || was.Release != now.Release
}

func (c change) mitigations() []string {
	now := c.after.Mitigations.Summary
	if now == c.before.Mitigations.Summary || !Priced(c.after) {
		return nil
	}
	return []string{"the kernel now uses " + words.And(strings.Split(now, ", "))}
}

func (c change) programs() (clauses []string) {
	hooksOf := func(r *engine.Report) (hooks []string) {
		for _, p := range r.Programs {
			hooks = append(hooks, p.Hook)
		}
		return hooks
	}
	was, now := hooksOf(c.before), hooksOf(c.after)
	switch {
	case len(now) > len(was):
		return []string{"a BPF program is attached to " + now[len(now)-1]}
	case len(now) == 0 && len(was) > 0:
		return []string{"no BPF program is attached now"}
	case len(now) < len(was):
		return []string{"a BPF program is detached"}
	}
	return nil
}

// hook says what became of the chosen hook, in the kernel's own design. isAll says that there is no other news.
func (c change) hook(isAll bool) string {
	name := c.after.Hook.Name
	was, now := c.before.Lane(), c.after.Lane()
	if c.after.Hook.Wrapper == "" {
		return name + " is not in this build"
	}
	var news []string
	isOtherHook := name != c.before.Hook.Name || c.before.Hook.Wrapper == ""
	if isOtherHook {
		news = append(news, "asks "+Asked(c.after))
	} else if now.Call.Value != was.Call.Value {
		news = append(news, "now returns "+now.Call.Value)
	}
	if Priced(c.after) {
		news = append(news, c.cycles(isOtherHook))
	} else if news == nil {
		news = append(news, "asks "+Asked(c.after))
	}
	sentence := name + " " + strings.Join(news, ", and ")
	if isAll && !isOtherHook && len(news) == 1 && now.Call.Value == was.Call.Value {
		return "The same modules run, and " + sentence
	}
	return sentence
}

func (c change) cycles(isOtherHook bool) string {
	cycles := func(r *engine.Report) string { return words.Whole(r.Lane().Code.Cost.Cycles) }
	now := cycles(c.after) + " cycles"
	if c.after.Scenario.Caches == engine.Cold {
		now += " when cold"
	}
	if cpu := c.after.Mitigations.CPU; cpu != c.before.Mitigations.CPU {
		now += " on " + cpu
	}
	switch {
	case isOtherHook || !Priced(c.before):
		return "takes about " + now
	case cycles(c.before) == cycles(c.after):
		return "still takes about " + now
	}
	return "goes from about " + cycles(c.before) + " to " + now
}

// Asked names the modules that one call of the hook asks, in the kernel's own design.
func Asked(r *engine.Report) string {
	var names []string
	for _, slot := range r.Lane().Slots {
		if slot.Ran && !slices.Contains(names, slot.LSM) {
			names = append(names, slot.LSM)
		}
	}
	if names == nil {
		return "no module"
	}
	return words.And(names)
}

// clause says something of some names, or nothing if there are none.
func clause(names []string, ofOne, ofSeveral string) []string {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{names[0] + " " + ofOne}
	}
	return []string{words.And(names) + " " + ofSeveral}
}

// lacking returns the items that are not among the others.
func lacking(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}
