package aid

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"

	"github.com/lsmlab/lsmlab/engine/internal/check/plan"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

// WithStarted returns the scenario with a module added to lsm=, in the place that [engine.Check] would give it.
func WithStarted(s engine.Scenario, module string) (engine.Scenario, error) {
	k, list, err := listToEdit(s)
	if err != nil {
		return s, err
	}
	m := k.order.Module(module)
	if m != nil && m.Starts() {
		return s, nil
	}
	if m != nil && m.Verdict == order.SwitchedOff {
		isItsSwitch := func(p cmdline.Param) bool { return plan.Owner(k.Catalog, p) == module }
		s.Cmdline = plan.Without(cmdline.Parse(s.Cmdline), isItsSwitch)
	}
	return WithList(s, plan.Start(k.Catalog, list, module)), nil
}

// WithStopped returns the scenario with a module taken out of lsm=.
func WithStopped(s engine.Scenario, module string) (engine.Scenario, error) {
	_, list, err := listToEdit(s)
	if err != nil || !slices.Contains(list, module) {
		return s, err
	}
	return WithList(s, slices.DeleteFunc(list, func(name string) bool { return name == module })), nil
}

// WithMoved returns the scenario with a module in the place that target has in lsm=. The other names stay as they are.
func WithMoved(s engine.Scenario, module, target string) (engine.Scenario, error) {
	k, list, err := listToEdit(s)
	if err != nil || module == target || !slices.Contains(list, target) {
		return s, err
	}
	if !slices.Contains(list, module) {
		list = append(list, module)
	}
	return WithList(s, plan.Move(k.Catalog, list, module, target)), nil
}

// A kernel is a build whose modules have started.
type kernel struct {
	*build.Build
	order *order.Order
}

// listToEdit returns lsm= as it was typed or, if there is none, the shortest list that changes nothing.
func listToEdit(s engine.Scenario) (*kernel, []string, error) {
	b, err := buildOf(s)
	if err != nil {
		return nil, nil, err
	}
	loader, _ := extract.Line(s.Image, s.Cmdline)
	line, _ := cmdline.Effective(b.Config, loader)
	k := &kernel{b, order.Boot(b.Catalog, b.Release, b.Config, line)}
	if k.order.FromCmdline {
		return k, strings.FieldsFunc(k.order.List, func(c rune) bool { return c == ',' }), nil
	}
	var list []string
	for _, m := range k.order.Started {
		if m.Movable() {
			list = append(list, m.Name)
		}
	}
	return k, list, nil
}
