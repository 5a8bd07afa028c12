package emit

import (
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
)

// trampoline emits the calls and returns of a BPF trampoline on the stub at the
// given address. The rest of its work is one price, charged at __bpf_prog_enter.
func (g *generator) trampoline(stub uint64) uint64 {
	leaf := func(s code.Symbol, body func()) uint64 {
		s.Size = 16
		address := g.Declare(s)
		body()
		g.Return(s.Name + " returns.")
		g.Finish(address)
		return address
	}
	enter := leaf(code.Symbol{Name: "__bpf_prog_enter", Purpose: code.ProgramEntry}, func() {})
	exit := leaf(code.Symbol{Name: "__bpf_prog_exit"}, func() {})
	var programs []uint64
	for _, p := range g.hook.Programs {
		program := code.Symbol{Name: "bpf_prog_" + strconv.Itoa(p.Number), Purpose: code.AttachedProgram}
		programs = append(programs, leaf(program, func() {
			g.Role = code.RoleResult
			g.Set(eax, p.Returns, "The attached program's verdict.")
		}))
	}

	address := g.Declare(code.Symbol{Name: "bpf_trampoline", Size: 32 + 32*len(programs)})
	rsp := x86.R(x86.RSP)
	verdict := x86.Mem(x86.RSP, 0)
	out := g.Label()
	body := x86.Inst{Op: x86.Call, Dst: x86.To(stub + 5)}
	if g.IBT {
		body.Dst.Value += 4
	}
	g.Emit(x86.Op64(x86.Sub, rsp, x86.Imm(8)), "Makes room for a program's verdict.")
	if g.hook.Void {
		g.Emit(body, "On a void hook the stub's own body runs first.")
	}
	for _, program := range programs {
		g.Call(enter, "Enters an RCU section and guards against recursion.")
		g.Call(program, "Runs an attached program; the newest goes first.")
		g.Emit(x86.Op32(x86.Mov, verdict, eax), "Saves its verdict.")
		g.Call(exit, "Leaves the RCU section.")
		if !g.hook.Void {
			g.Role = code.RoleResult
			g.Emit(x86.Op32(x86.Mov, eax, verdict), "Loads the verdict.")
			g.Role = code.RoleWork
			g.ifResult(x86.NE, 0, out, "Did the program object?", "Any verdict but 0 is the stub's answer.")
		}
	}
	if !g.hook.Void {
		g.Emit(body, "No program objected, so the stub's own body gives the default.")
	}
	g.Place(out)
	g.Emit(x86.Op64(x86.Add, rsp, x86.Imm(16)),
		"Drops the verdict and the stub's frame, to return straight to the hook.")
	g.Return("The trampoline returns.")
	g.Finish(address)
	return address
}
