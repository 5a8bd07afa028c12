package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
)

// report describes the boot: all of a Report but the chosen hook.
func (k *kernel) report() Report {
	t := k.table()
	r := Report{
		Scenario: k.scenario.clone(),
		Kernel: Kernel{
			Release: k.Release.String(),
			Version: k.Config.Version,
			Catalog: k.Catalog.Name,
			Arch:    cmp.Or(k.Config.Architecture(), "x86_64"),
			Series:  !k.Catalog.Static,
			Config:  k.Config.String(),
			Symbols: k.symbols(),
		},
		Notes:   k.notes(),
		Active:  k.order.Active(),
		Modules: k.modules(),
		Order: Order{
			Source:  k.order.Source(),
			List:    k.order.List,
			Builtin: k.Config.Values["LSM"],
			Remarks: advice.Remarks(k.Build, k.line, k.order),
		},
		Log:      slices.Clone(k.order.Log),
		Dispatch: k.scenario.Dispatch,
		Hooks:    hookTable(t),
		Programs: []Program{},
		Mitigations: Mitigations{
			CPU:         k.profile.Title,
			GHz:         k.profile.GHz,
			Summary:     k.mitigations.String(),
			Indirect:    string(k.mitigations.Indirect),
			Return:      string(k.mitigations.Return),
			WhyIndirect: k.mitigations.WhyIndirect,
			WhyReturn:   k.mitigations.WhyReturn,
			Unpriced:    k.unpriced(),
		},
	}
	r.Scenario.Image = k.image
	if t.Static {
		slots := t.Slots
		r.Slots = &slots
	}
	for _, p := range t.Attached() {
		runs := slices.Contains(r.Hooks[p.Hook()], Callback{"bpf", catalog.StubPrefix + p.Hook(), true})
		r.Programs = append(r.Programs, Program{p.Number, p.Hook(), p.Returns, runs})
	}
	return r
}

// notes lists each assumption and approximation.
func (k *kernel) notes() []string {
	notes := append([]string{}, k.Notes...)
	if k.scenario.BPFKeys != string(dispatch.Always) {
		notes = append(notes, "No released kernel toggles bpf's keys: that part of the series was never merged.")
	}
	if k.unpriced() != "" {
		notes = append(notes, k.unpriced())
	}
	return notes
}

func hookTable(t *dispatch.Table) map[string][]Callback {
	total := 0
	for i := range t.Hooks {
		total += len(t.Hooks[i].Callbacks)
	}
	hooks := make(map[string][]Callback, len(t.Hooks))
	all := make([]Callback, 0, total)
	for i := range t.Hooks {
		h, start := &t.Hooks[i], len(all)
		for _, c := range h.Callbacks {
			if !c.Removed {
				all = append(all, Callback{c.LSM, c.Name, c.On})
			}
		}
		if h.Built {
			hooks[h.Name] = slices.Clip(all[start:])
		}
	}
	return hooks
}

func (k *kernel) symbols() []Symbol {
	groups := []struct {
		name    string
		symbols []string
	}{{"modules", kconfig.Modules}, {"options", kconfig.Options}, {"code", kconfig.Code}}
	var symbols []Symbol
	for _, group := range groups {
		for _, name := range group.symbols {
			if !k.Has(name) {
				continue
			}
			s := Symbol{
				Name:    kconfig.Spelling(name, k.Release),
				Group:   group.name,
				On:      k.Config.On(name),
				Assumed: slices.Contains(k.Assumed, name),
			}
			built := slices.IndexFunc(k.Catalog.Modules, func(m catalog.Module) bool { return m.Symbol == name })
			if built >= 0 {
				s.Module = k.Catalog.Modules[built].Name
			}
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// modules projects each module's fate: those that start, in order, and then the rest.
func (k *kernel) modules() []Module {
	rest := slices.DeleteFunc(slices.Clone(k.order.Modules), func(m *order.Module) bool {
		return m.Starts() || !k.HasModule(m.Name)
	})
	var modules []Module
	for _, m := range slices.Concat(k.order.Started, rest) {
		modules = append(modules, Module{
			Name:    m.Name,
			Built:   m.Verdict != order.NotBuilt,
			Starts:  m.Starts(),
			Active:  m.Active(),
			Movable: m.Movable(),
			Counted: k.Counts(m.Module),
			Verdict: string(m.Verdict),
			Reason:  k.order.Reason(m),
		})
	}
	return modules
}

// hook finds the chosen hook and describes it in r.
// One that the config leaves out is no error: the verdict says so.
func (k *kernel) hook(t *dispatch.Table, r *Report) (*dispatch.Hook, error) {
	h, err := t.Hook(k.scenario.Hook)
	if absent, ok := errors.AsType[*dispatch.NotBuiltError](err); ok {
		r.Hook.Name, r.Verdict = absent.Hook, sentence(err)
		return nil, nil
	} else if err != nil {
		*r = Report{}
		return nil, err
	}
	r.Hook = describeHook(h.Hook)
	if k.noCode != nil {
		r.Verdict = sentence(k.noCode)
	}
	return h, nil
}

func sentence(err error) string {
	s := err.Error()
	return strings.ToUpper(s[:1]) + s[1:] + "."
}

// lane describes a hook's slots, and one call of it.
func (k *kernel) lane(t *dispatch.Table, h *dispatch.Hook) Lane {
	returns := dispatch.Returns(k.scenario.Return)
	out := dispatch.Call(h, returns)
	l := Lane{Dispatch: List, Slots: []Slot{}, Call: Call{Result: out.Result, Ran: []string{}, Skipped: []string{}}}
	if t.Static {
		l.Dispatch = Static
	}
	for i := range max(t.Slots, len(h.Callbacks)) {
		var s Slot
		if t.Static {
			s.Key, s.StaticCall = t.Key(h.Name, i), dispatch.StaticCall(h.Name, i)
		}
		if i < len(h.Callbacks) && !h.Callbacks[i].Removed {
			c := &h.Callbacks[i]
			s.Callback = Callback{c.LSM, c.Name, c.On}
			s.Ran = slices.Contains(out.Ran, i)
			if !h.Void {
				s.Returns = catalog.Value(returns.Answer(h, c))
			}
			if s.Ran {
				l.Call.Ran = append(l.Call.Ran, c.Name)
			} else {
				l.Call.Skipped = append(l.Call.Skipped, c.Name)
			}
		}
		if t.Static || s.LSM != "" {
			l.Slots = append(l.Slots, s)
		}
	}
	if !h.Void {
		l.Call.Value = catalog.Value(out.Result)
	}
	l.Call.Notes = callNotes(h, returns, out)
	return l
}

func callNotes(h *dispatch.Hook, returns dispatch.Returns, out dispatch.Outcome) (notes []string) {
	stubRan := slices.ContainsFunc(out.Ran, func(i int) bool { return h.Callbacks[i].Stub() })
	if _, set := returns["bpf"]; stubRan && !set && len(h.Programs) == 0 {
		without := dispatch.Call(h.WithStub(false), returns)
		if without.Result != out.Result {
			notes = append(notes, "A side effect: no program is attached, yet without bpf's empty stub "+
				"the result would be "+catalog.Value(without.Result)+".")
		}
	}
	if len(h.Programs) > 0 && !stubRan {
		notes = append(notes,
			"A BPF program is attached here, but bpf's stub is not called, so the program does not run.")
	}
	if note := dispatch.Aftermath(h, out.Result); note != "" {
		notes = append(notes, note)
	}
	return notes
}

func describeHook(h *catalog.Hook) Hook { return Hook(h.Describe()) }
