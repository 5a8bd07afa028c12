package cases

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cases/seccomp"
)

func workSeccomp(w *work, s Scenario) error {
	list := w.text("allow", "Allowed calls: names, numbers, ranges, or name:first-argument",
		"0-40 socket:1 42-63 futex exit_group openat")
	made := w.text("call", "Call to make", "getpid")
	jit := w.toggle("jit", "JIT", true)
	show := w.choice("show", "Show", "cost", "cost", "chain", "tree", "growth")
	rules, listErr := seccomp.ParseList(list)
	call, callErr := seccomp.ParseCall(strings.TrimSpace(made))
	k, bootErr := s.Boot(s.Cmdline)
	err := cmp.Or(w.checked(), listErr, callErr, bootErr)
	if err != nil {
		return err
	}

	w.CPU = k.Profile.Title
	w.Values["call"] = call.Name()
	w.put(assumed, "rules", float64(len(rules)), "calls")
	cpu := seccomp.CPU{Profile: k.Profile, Indirect: k.Mitigations.Indirect, JIT: jit}
	for _, form := range filterForms {
		f := form.compile(rules)
		t := f.Run(call.Data())
		steps := len(t.Path)
		estimate := cpu.Cycles(t)
		cycles := estimate.Cycles
		if form.name == "chain" && show == "cost" && jit { // what the interpreter takes is only assumed
			w.putRange("the chain", estimate.Low, estimate.High, "cycles")
		}
		if form.bitmap {
			w.Values["verdict"] = seccomp.VerdictName(t.Verdict)
			w.Values["bit"] = "clear"
			if f.Cached(call.Nr) {
				w.Values["bit"] = "set"
				steps, cycles = 0, 0
			}
			cycles += cpu.BitTest()
		}
		w.put(modelled, form.name, float64(steps), "instructions")
		w.put(modelled, form.name+"-cycles", cycles, "cycles")
		if form.name == show {
			w.Listings = append(w.Listings, filterListing(form.name, f, t))
		}
	}
	if show == "growth" {
		plotFilterGrowth(w)
	}
	w.put(assumed, "interpreted", seccomp.Interpreted, "cycles")
	w.put(published, "published-ebpf-jit", 12.3, "%")
	w.put(published, "published-ebpf", 13.6, "%")
	w.put(published, "published-classic-jit", 17.6, "%")
	w.put(published, "published-classic", 37, "%")

	w.note("Chain and tree are real classic BPF. The tail call, never merged, counts as one instruction; " +
		"the bitmap, from Linux 5.11, stands in front of the chain.")
	if show == "cost" {
		w.note("Cycles are for the filter alone, with every branch predicted; " +
			"entering it and a tail call are each an indirect branch (" + string(cpu.Indirect) + "). " +
			"An interpreted instruction is assumed to take " + w.Values["interpreted"] + ".")
		w.note("Published: Dhillon, February 2018. His list is not given, so nothing is fitted to it.")
	}
	return nil
}

var filterForms = []struct {
	name    string
	compile func([]seccomp.Call) seccomp.Filter
	bitmap  bool // the allow bitmap comes first
}{
	{"chain", seccomp.Chain, false},
	{"tree", seccomp.Tree, false},
	{"tail-call", seccomp.Table, false},
	{"bitmap", seccomp.Chain, true},
}

// plotFilterGrowth runs the last call of ever longer lists.
func plotFilterGrowth(w *work) {
	lengths := []float64{1, 2, 4, 8, 16, 32, 64, 96, 128}
	rules := make([]seccomp.Call, int(lengths[len(lengths)-1]))
	for nr := range rules {
		rules[nr].Nr = uint32(nr)
	}
	for _, form := range filterForms {
		w.plot(modelled, form.name, lengths, func(length float64) float64 {
			f, last := form.compile(rules[:int(length)]), rules[int(length)-1]
			if form.bitmap && f.Cached(last.Nr) {
				return 0
			}
			return float64(len(f.Run(last.Data()).Path))
		})
	}
}

func filterListing(name string, f seccomp.Filter, t seccomp.Trace) Listing {
	l := Listing{Name: name, Ran: t.Path}
	for pc, in := range f.Insns {
		code := binary.LittleEndian.AppendUint16(make([]byte, 0, 8), in.Code)
		code = binary.LittleEndian.AppendUint32(append(code, in.Jt, in.Jf), in.K)
		l.Filter = append(l.Filter, FilterLine{hex.EncodeToString(code), in.Text(pc)})
	}
	return l
}
