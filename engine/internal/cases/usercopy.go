package cases

import (
	"cmp"
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/cases/usercopy"
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/listing"
)

func workUsercopy(w *work, s Scenario) error {
	line := w.text("boot", "Kernel command line", cmp.Or(s.Cmdline, "hardened_usercopy=off"))
	k, err := s.Boot(line)
	if err != nil {
		return err
	}
	place := "callee"
	if k.Build.Release >= usercopy.KeyMoved {
		place = "caller"
	}
	var chosen usercopy.Kernel
	chosen.Built = w.toggle("hardened", "CONFIG_HARDENED_USERCOPY", true)
	k.Options.JumpLabels = w.toggle("jump-label", "CONFIG_JUMP_LABEL", k.Options.JumpLabels)
	place = w.choice("key", "Key in the callee (to 6.14) or the caller", place, "callee", "caller")
	chosen.KeyInCaller = place == "caller"
	show := w.choice("show", "Show", "code", "code", "cost")
	err = w.checked()
	if err != nil {
		return err
	}
	var invalid []string
	chosen.Enabled, invalid = usercopy.Enabled(k.Line, k.Build.Tree)

	// Each cost is what a kernel adds to one built without the option, which therefore goes first.
	var bare cost.Estimate
	for i, variant := range []struct {
		name string
		usercopy.Kernel
	}{
		{"not-built", usercopy.Kernel{}},
		{"on", usercopy.Kernel{Built: true, Enabled: true, KeyInCaller: chosen.KeyInCaller}},
		{"off-callee", usercopy.Kernel{Built: true}},
		{"off-caller", usercopy.Kernel{Built: true, KeyInCaller: true}},
		{"cycles", chosen},
	} {
		x, err := k.Launch(variant.Compile(k.Compiler(code.KernelBase)))
		if err != nil {
			return err
		}
		whole := k.Profile.Estimate(cost.Count(x.Events))
		if i == 0 {
			bare = whole
		}
		added := whole.Plus(-1, bare)
		w.put(modelled, variant.name, added.Cycles, "cycles")
		if variant.name == "cycles" {
			w.putRange("a copy in this boot", added.Low, added.High, "cycles")
			describeUsercopy(w, k, x, chosen)
		}
	}
	w.CPU = k.Profile.Title
	w.Values["checks"] = onOff(chosen.Built && chosen.Enabled)
	w.put(published, "published-loss-low", 5, "%")
	w.put(published, "published-loss-high", 8, "%")
	w.put(published, "published-check", 4, "%")
	w.put(published, "published-addr-valid", 2, "%")

	if chosen.Built && len(invalid) > 0 {
		w.note(spell.Quote(invalid[0]) + " is not a boolean, so the kernel logs a warning and otherwise ignores it.")
	}
	w.note("The code is an outline: the key and the calls, with the checks' own work left out. " +
		"With the checks on, its cost is only a floor.")
	if show == "cost" {
		w.note("Published: Abeni, June 2018, under a flood of small UDP packets. " +
			"Nothing is fitted to it.")
	}
	return nil
}

// describeUsercopy lists both functions as they run, and says what became of the key.
func describeUsercopy(w *work, k Kernel, x meter.Execution, chosen usercopy.Kernel) {
	for _, name := range []string{usercopy.Caller, usercopy.Check} {
		function := x.Program.Named(name)
		if function == nil {
			continue
		}
		x.Function = *function
		l := Listing{Name: name, Function: listing.New(x, listing.Hook{}, k.Profile, k.Syntax), Ran: []int{}}
		for _, step := range x.Trace {
			if function.Contains(step.Address) {
				l.Ran = append(l.Ran, int(step.Address-function.Address))
			}
		}
		w.Listings = append(w.Listings, l)
	}

	skipped := "over the checks. The call into the function, and its return, remain."
	if chosen.KeyInCaller {
		skipped = "over the call itself."
	}
	switch {
	case !chosen.Built:
		w.Values["finding"] = "Without CONFIG_HARDENED_USERCOPY there is no call, and nothing reads the parameter."
	case chosen.Enabled:
		w.Values["finding"] = "The checks are on: execution passes the key and every check runs."
	case !k.Options.JumpLabels:
		w.Values["finding"] = "Nothing is patched: every copy loads the key, tests it and jumps " + skipped
	}
	for _, p := range x.Patches {
		if p.Key == chosen.Key() {
			nop := fmt.Sprintf("% x", p.Old)
			jump := fmt.Sprintf("% x", p.New)
			w.Values["nop"] = nop
			w.Values["jump"] = jump
			w.Values["finding"] = "Boot turns the NOP " + nop + " into " + jump + ", a jump " + skipped
		}
	}
}
