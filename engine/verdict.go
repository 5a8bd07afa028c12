package engine

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// verdict compares the two lanes in a sentence.
func verdict(r *Report) string {
	switch {
	case r.Hook.Wrapper != "" && r.Kernel.Arch == "arm64":
		return r.Verdict + " There boot patches the static keys, but each static call is still an indirect call."
	case r.List.Code == nil:
		return r.Verdict
	case r.List.Call.Value != r.Static.Call.Value:
		return "The two designs do not do the same here, so their costs do not compare: the list returns " +
			r.List.Call.Value + ", and static calls return " + r.Static.Call.Value + "."
	}
	return race(r) + unequalWork(r)
}

// unequalWork says where the lanes' costs are not simply those of the two designs.
func unequalWork(r *Report) string {
	var sentences string
	for _, p := range r.Programs {
		if p.Hook == r.Hook.Name && !slices.Equal(r.List.Call.Ran, r.Static.Call.Ran) {
			sentences = " But only the list runs the attached program."
		}
	}
	inWrapper := func(s Step) bool { return s.Function == r.Hook.Wrapper }
	isWork := func(s Step) bool { return inWrapper(s) && s.Role == RoleWork }
	for _, c := range []*Code{r.List.Code, r.Static.Code} {
		if c.Real && slices.ContainsFunc(c.Trace, isWork) {
			sentences += " The image's function also does work of its own, which the other lane's model leaves out."
		}
		if c.Real && !slices.ContainsFunc(c.Trace, inWrapper) {
			sentences += " The image's function cannot be followed, so both costs are the model's."
		}
	}
	return sentences
}

// race says which design is cheaper, and by how much.
func race(r *Report) string {
	p := r.Pair()
	difference := p.difference()
	dearer := !p.Tie() && p.Static.Cycles > p.List.Cycles

	const ownLoop = ": this hook has its own loop, which still makes indirect calls " +
		"and now reads every slot's key as well."
	loops := r.Hook.OwnLoop && len(r.List.Call.Ran) == len(r.Static.Call.Ran)
	switch {
	case loops && dearer:
		return "No gain, and about " + difference + " cycles lost" + ownLoop
	case loops:
		return "No gain" + ownLoop
	case len(r.List.Slots) == 0:
		return "No module has a callback on this hook, so there is nothing to save."
	case p.Tie() && p.With(Cold).gains():
		return "The two designs nearly tie in a hot loop, but static calls save about " +
			p.With(Cold).difference() + " cycles on a cold call."
	case p.Tie():
		return "The two designs nearly tie here: the difference is smaller than the estimate's error."
	case dearer:
		return "Static calls cost about " + difference + " cycles more here: they pass every slot, filled or not."
	}
	ratio := strconv.FormatFloat(p.List.Cycles/p.Static.Cycles, 'f', 1, 64)
	call := "call"
	if r.Scenario.Caches == Cold {
		call = "cold call"
	}
	return "Static calls save about " + difference + " cycles per " + call + ", and are " + ratio + "× as fast."
}

// difference is that of the figures as shown.
func (p Pair) difference() string {
	return strconv.Itoa(int(math.Abs(math.Round(p.List.Cycles) - math.Round(p.Static.Cycles))))
}

func (p Pair) gains() bool { return !p.Tie() && p.Static.Cycles < p.List.Cycles }

// unpriced says which of the kernel's mitigations no cost includes. For most kernels it is "".
func (k *kernel) unpriced() string {
	if k.noCode != nil {
		return ""
	}
	var sentences []string
	if k.Config.On("CFI") {
		sentences = append(sentences, "This kernel has CFI. Its checks on indirect calls are left out of every cost.")
	}
	usual := mitigation.Select(k.profile.CPU, k.Config, k.Release, cmdline.Line{})
	onEntry := cmp.Or(k.mitigations.OnEntry, usual.OnEntry)
	if onEntry != "" {
		sentences = append(sentences, onEntry+" is paid on entry to the kernel, not in a hook, "+
			"so neither it nor what turning it off saves is in any cost here.")
	}
	return strings.Join(sentences, " ")
}
