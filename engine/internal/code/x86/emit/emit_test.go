package emit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/run"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/boottest"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

var selections = []mitigation.Selection{
	{Indirect: mitigation.Plain, Return: mitigation.Ret},
	{Indirect: mitigation.Lfence, Return: mitigation.Retbleed},
	{Indirect: mitigation.ITS, Return: mitigation.ITSReturn},
	{Indirect: mitigation.Retpoline, Return: mitigation.SRSO},
	{Indirect: mitigation.Retpoline, Return: mitigation.SRSOAlias},
	{Indirect: mitigation.Retpoline, Return: mitigation.CallDepth},
}

// A target is how a hook is compiled and booted.
type target struct {
	emit.Options
	mitigation.Selection
}

func randomTarget(r *rand.Rand) target {
	coin := func() bool { return r.IntN(2) == 0 }
	o := emit.Options{
		IBT: coin(), Ftrace: coin(), NopMcount: coin(), Retpolines: true, CSPrefix: coin(), Rethunks: true,
		SLS: coin(), JumpLabels: r.IntN(4) > 0, ShortLabels: r.IntN(4) > 0, ShortTrap: coin(), Reinit: coin(),
	}
	i := r.IntN(len(selections))
	if i == 0 {
		o.Retpolines, o.Rethunks = coin(), false
	}
	return target{o, selections[i]}
}

// hooks returns the tables of a build, and its hooks with two made-up ones that have stack arguments.
func hooks(t testing.TB, build string) (list, static *dispatch.Table, all []dispatch.Hook) {
	b := boottest.Build(t, build)
	o := boottest.Order(b, "")
	list, static = dispatch.Bind(b, o, false, dispatch.Always), dispatch.Bind(b, o, true, dispatch.Always)
	all = slices.Clone(list.Hooks)
	params := []string{"void *a", "int b", "long c", "u32 d", "u64 e", "int f", "void *g", "size_t h"}
	for _, n := range []int{7, 8} {
		name := fmt.Sprint("takes_", n)
		h := catalog.NewHook(name, false, 0)
		h.Params = params[:n]
		all = append(all, dispatch.Hook{Hook: &h})
	}
	return list, static, all
}

func withSlots(static *dispatch.Table, n int) *dispatch.Table {
	table := *static
	table.Slots = n
	return &table
}

func (to target) compile(table *dispatch.Table, h *dispatch.Hook, returns dispatch.Returns) *emit.Program {
	return emit.NewCompiler(code.KernelBase, to.Options, to.Selection).Hook(table, h, returns)
}

func boot(t testing.TB, p *emit.Program) {
	_, err := patch.Apply(x86.Set{}, p.Text, p.Boot)
	if err != nil {
		t.Fatal(err)
	}
}

func TestWords(t *testing.T) {
	got := emit.Words([]string{
		"int n", "char *name", "unsigned long flags", "key_ref_t key", "sockptr_t optval", "dev_t along",
	})
	want := []bool{false, true, true, true, true, false, false}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var calleeSaved = []x86.Reg{x86.RBX, x86.RBP, x86.RSP, x86.R12, x86.R13, x86.R14, x86.R15}

// argument is the value passed as parameter i. Its halves differ, so that a 32-bit move shows.
func argument(i int) uint64 { return 0x0101_0101_0000_0010 + uint64(i) }

// TestCallingConvention replaces each callback by one that stores its arguments
// and then spoils every register that it may.
func TestCallingConvention(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, build := range []string{"debian-6.1", "debian-6.12@7.1"} {
		list, static, all := hooks(t, build)
		for _, hook := range slices.Concat(all, slices.Repeat(all[len(all)-2:], 30)) {
			n := 1 + r.IntN(14)
			for _, table := range []*dispatch.Table{list, withSlots(static, n+r.IntN(15-n))} {
				h, to := hook.WithModules(n), randomTarget(r)
				err := checkConvention(t, to, table, h)
				if err != nil {
					t.Fatalf("%s of %s, %d callbacks in %d slots, %+v: %v", h.Name, build, n, table.Slots, to, err)
				}
			}
		}
	}
}

func checkConvention(t *testing.T, to target, table *dispatch.Table, h *dispatch.Hook) error {
	returns := dispatch.Returns{}
	for _, c := range h.Callbacks {
		returns[c.LSM] = h.Rule.Pass
	}
	p := to.compile(table, h, returns)
	boot(t, p)
	a := asm.New(p.Layout)
	rax, rsp := x86.R(x86.RAX), x86.R(x86.RSP)
	finish := func(name string) uint64 {
		a.Emit(x86.Inst{Op: x86.Ret}, "")
		address := a.Reserve(code.Symbol{Name: name, Size: 160}, 1, 0)
		a.Finish(address)
		return address
	}

	// The spy shows each argument in %rax, where the trace records it.
	for i := range emit.Words(h.Params) {
		from := x86.Mem(x86.RSP, int64(8*(i-len(emit.Arguments)+1)))
		if i < len(emit.Arguments) {
			from = x86.R(emit.Arguments[i])
		}
		a.Emit(x86.Op64(x86.Mov, rax, from), "")
	}
	for _, reg := range slices.Concat(emit.Arguments, []x86.Reg{x86.R10, x86.R11}) {
		a.Emit(x86.Op64(x86.Mov, x86.R(reg), x86.Imm(-1)), "")
	}
	a.Emit(x86.Op32(x86.Mov, rax, x86.Imm(int64(h.Rule.Pass))), "")
	spy := finish("spy")
	for _, c := range h.Callbacks {
		at := p.Addresses[c.Name]
		copy(p.Text.From(at), x86.Inst{Op: x86.Jmp, Dst: x86.To(spy)}.Bytes(at))
	}

	// The seventh and eighth arguments wait in %r10 and %r11.
	a.Emit(x86.Inst{Op: x86.Push, Dst: x86.R(x86.R11)}, "")
	a.Emit(x86.Inst{Op: x86.Push, Dst: x86.R(x86.R10)}, "")
	a.Emit(x86.Inst{Op: x86.Call, Dst: x86.To(p.Wrapper.Address)}, "")
	a.Emit(x86.Op64(x86.Add, rsp, x86.Imm(16)), "")
	caller := finish("pass")
	a.Emit(x86.Inst{Op: x86.Call, Dst: x86.To(caller)}, "")
	entry := finish("entry")

	m := run.New(p.Program)
	others := []x86.Reg{x86.R10, x86.R11, x86.RBX, x86.RBP, x86.R12, x86.R13, x86.R14, x86.R15}
	for i, reg := range slices.Concat(emit.Arguments, others) {
		m.Regs[reg] = argument(i)
	}
	before := m.Regs
	trace, err := m.Call(entry)
	if err != nil {
		return err
	}
	for _, reg := range calleeSaved {
		if m.Regs[reg] != before[reg] {
			return fmt.Errorf("%%%s is not preserved", reg)
		}
	}
	calls := 0
	for at, s := range trace {
		if s.Address != spy {
			continue
		}
		calls++
		for i, wide := range emit.Words(h.Params) {
			got := trace[at+i].Result
			if uint32(got) != uint32(argument(i)) || wide && got != argument(i) {
				return fmt.Errorf("call %d gets %#x in word %d", calls, got, i)
			}
		}
	}
	want := len(dispatch.Call(h, returns).Ran)
	if calls != want {
		return fmt.Errorf("%d callbacks ran, want %d", calls, want)
	}
	return nil
}

// The target is 200 µs.
func BenchmarkEmitPatchRun(b *testing.B) {
	_, static, _ := hooks(b, "debian-6.12")
	h, _ := static.Hook("file_ioctl")
	h, static = h.WithModules(14), withSlots(static, 14)
	build := boottest.Build(b, "debian-6.12")
	to := target{emit.OptionsOf(build.Config, build.Release), selections[3]}
	b.ReportAllocs()
	for b.Loop() {
		p := to.compile(static, h, nil)
		boot(b, p)
		_, err := run.New(p.Program).Call(p.Caller)
		if err != nil {
			b.Fatal(err)
		}
	}
}
