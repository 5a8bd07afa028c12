package meter_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/foreign"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/boottest"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
	"github.com/lsmlab/lsmlab/engine/internal/listing"
)

// These tests need no real kernel: they pass the generator's code off as an image's.

func debian(t testing.TB) meter.Meter {
	b := boottest.Build(t, "debian-6.12")
	o := boottest.Order(b, "")
	profile, _ := cost.Named("zen2")
	return meter.Meter{
		List:        dispatch.Bind(b, o, false, dispatch.Always),
		Static:      dispatch.Bind(b, o, true, dispatch.Always),
		Options:     emit.OptionsOf(b.Config, b.Release),
		Mitigations: mitigation.Selection{Indirect: mitigation.Retpoline, Return: mitigation.SRSO},
		Profile:     profile,
		X86:         true,
	}
}

// withImage returns m with an image that holds the model's wrapper of a hook, after edit has changed it.
func withImage(
	t testing.TB, m meter.Meter, table *dispatch.Table, h *dispatch.Hook, edit func(*code.Kernel),
) meter.Meter {
	p := m.Compiler(code.KernelBase).Hook(table, h, m.Returns)
	start := int(p.Wrapper.Address - p.Text.Address)
	f := code.Function{Name: h.Wrapper, Address: p.Wrapper.Address}
	f.Bytes = bytes.Clone(p.Text.From(f.Address)[:p.Wrapper.Size])
	for _, site := range p.Text.Sites {
		site.Offset -= start
		site.Target -= start
		if 0 <= site.Offset && site.Offset < len(f.Bytes) {
			f.Sites = append(f.Sites, site)
		}
	}

	k := &code.Kernel{Arch: code.X86, Functions: []code.Function{f}}
	k.Symbols = slices.Concat(p.Text.Symbols, p.Data.Symbols)
	const array = "__x86_indirect_thunk_array"
	k.Symbols = append(k.Symbols, code.Symbol{Name: array, Address: p.Addresses[array]})
	edit(k)
	foreign.Describe(k, func(uint64) (code.Symbol, bool) { return code.Symbol{}, false })
	m.Image = meter.Image{Code: k, Table: table}
	return m
}

func follow(t testing.TB, m meter.Meter, table *dispatch.Table, h *dispatch.Hook, check func(meter.Call)) {
	t.Helper()
	call, err := m.Follow(table, h)
	if err != nil {
		t.Fatal(err)
	}
	check(call)
}

// landmarks returns the slot of each key and each call, by its offset and role.
func landmarks(x *meter.Execution) map[[2]int]int {
	found := map[[2]int]int{}
	for line := range listing.New(*x, listing.Hook{}, nil, code.ATT).Compiled() {
		if line.Role == code.RoleKey || line.Role == code.RoleCall {
			found[[2]int{line.Offset, int(line.Role)}] = line.Slot
		}
	}
	return found
}

// Whoever made the bytes, they get the same keys, calls and slots, and the same events.
func TestLoadedCodeIsOneRepresentation(t *testing.T) {
	selections := []mitigation.Selection{
		{Indirect: mitigation.Plain, Return: mitigation.Ret},
		{Indirect: mitigation.Lfence, Return: mitigation.Retbleed},
		{Indirect: mitigation.Retpoline, Return: mitigation.SRSO},
		{Indirect: mitigation.Retpoline, Return: mitigation.CallDepth},
		{Indirect: mitigation.ITS, Return: mitigation.ITSReturn},
	}
	r := rand.New(rand.NewPCG(5, 5))
	m := debian(t)
	for _, table := range []*dispatch.Table{m.List, m.Static} {
		for i := range table.Hooks {
			h := &table.Hooks[i]
			if !h.Built || h.Skipped || table.Static && h.OwnLoop && len(h.Callbacks) == 0 {
				continue
			}
			m.Mitigations = selections[r.IntN(len(selections))]
			m.Options.JumpLabels = r.IntN(4) > 0
			m.Options.Padded = r.IntN(2) > 0
			m.Returns = dispatch.Returns{"apparmor": -13 * r.IntN(2)}

			model, err := m.Execute(table, h)
			if err != nil {
				t.Fatal(err)
			}
			follow(t, withImage(t, m, table, h, func(*code.Kernel) {}), table, h, func(real meter.Call) {
				switch {
				case real.Fallback != nil || !real.Stepped.Real:
					t.Errorf("%s, %s: %v", h.Name, m.Mitigations, real.Fallback)
				case !maps.Equal(landmarks(real.Listed), landmarks(&model)):
					t.Errorf("%s: the landmarks are %v, want %v", h.Name, landmarks(real.Listed), landmarks(&model))
				case cost.Count(real.Stepped.Events) != cost.Count(model.Events):
					t.Errorf("%s, %s: the events differ from the model's", h.Name, m.Mitigations)
				}
			})
		}
	}
}

// prefixed puts instructions in front of the wrapper, as its own work.
func prefixed(work string) func(*code.Kernel) {
	return func(k *code.Kernel) {
		f := &k.Functions[0]
		k.Symbols = slices.DeleteFunc(k.Symbols, func(s code.Symbol) bool { return s.Name == f.Name })
		f.Address -= uint64(len(work))
		f.Bytes = append([]byte(work), f.Bytes...)
		for i := range f.Sites {
			f.Sites[i].Offset += len(work)
			f.Sites[i].Target += len(work)
		}
	}
}

// describe makes everything that the engine shows of a call, and returns it as text.
func describe(m meter.Meter, call meter.Call, h *dispatch.Hook, t testing.TB) string {
	hook := listing.Hook{Hook: h, Static: m.Image.Table.Static, Slots: m.Image.Table.Slots}
	text := listing.Notes(m, call, hook, boottest.Build(t, "debian-6.12").Config)
	listed := listing.New(*call.Listed, hook, m.Profile, code.ATT)
	for line := range listed.Compiled() {
		text = append(text, line.Unmodelled)
	}
	for _, patch := range listed.Rewrites() {
		for line := range listed.Result(patch) {
			text = append(text, line.Why)
		}
	}
	stepped := listing.New(*call.Stepped, hook, m.Profile, code.ATT)
	for step := range stepped.Steps() {
		text = append(text, step.Sentence)
	}
	for _, moment := range stepped.Moments() {
		text = append(text, moment.Sentence)
	}
	return strings.Join(text, "\n")
}

func TestWhatIsSaidOfRealCode(t *testing.T) {
	addSite := func(site code.Site) func(*code.Kernel) {
		return func(k *code.Kernel) { k.Functions[0].Sites = append(k.Functions[0].Sites, site) }
	}
	for _, c := range []struct {
		name string
		edit func(*code.Kernel)
		want string
	}{
		// testb $2,0xd(%rdi); je over; ret
		{"a branch on an argument", prefixed("\xf6\x47\x0d\x02\x74\x01\xc3"), "Assumed to be taken."},
		// call to the start of the kernel's text
		{"another callee", func(k *code.Kernel) {
			address := k.Functions[0].Address
			prefixed("\xe8\x00\x00\xff\xff")(k)
			k.Symbols = append(k.Symbols, code.Symbol{Name: "helper", Address: address - 1<<16})
		}, "also calls helper, of which only the call and return are priced"},
		// call *%rsi
		{"a call through an argument", prefixed("\xff\xd6"),
			"are the model's, because this function cannot be followed"},
		{"an alternative", addSite(code.Site{Kind: code.Alternative, Offset: 9, Len: 2}), "This is an alternative"},
		{"a site that is none", addSite(code.Site{Kind: code.Retpoline}), "This is the model's code, not the image's"},
		{"no function", func(k *code.Kernel) { k.Functions = nil }, "the image has no function security_file_open"},
	} {
		m := debian(t)
		h, _ := m.Static.Hook("file_open")
		m = withImage(t, m, m.Static, h, c.edit)
		var got string
		follow(t, m, m.Static, h, func(call meter.Call) { got = describe(m, call, h, t) })
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in:\n%s", c.name, c.want, got)
		}
	}
}

// A damaged image may hold anything.
func FuzzDamagedFunction(f *testing.F) {
	f.Add(true, uint16(20), []byte("\x0f\xff\xe8"), uint8(3), int16(1))
	f.Add(false, uint16(0), []byte("\xeb\xfe"), uint8(0), int16(0))
	f.Add(false, uint16(30), []byte("\x48\x83\xe4\xf0\xc9\x5c"), uint8(1), int16(-200))
	base := debian(f)
	f.Fuzz(func(t *testing.T, static bool, at uint16, damage []byte, site uint8, shift int16) {
		table := base.List
		if static {
			table = base.Static
		}
		h, _ := table.Hook([]string{"file_open", "task_prctl"}[site>>7])
		m := withImage(t, base, table, h, func(k *code.Kernel) {
			f := &k.Functions[0]
			copy(f.Bytes[int(at)%len(f.Bytes):], damage)
			f.Sites[int(site)%len(f.Sites)].Offset += int(shift)
			k.Symbols[int(at)%len(k.Symbols)].Address += uint64(shift)
		})
		follow(t, m, table, h, func(call meter.Call) {
			if !call.Stepped.Real && call.Fallback == nil {
				t.Error("the model stands in, with no reason given")
			}
			describe(m, call, h, t)
		})
	})
}
