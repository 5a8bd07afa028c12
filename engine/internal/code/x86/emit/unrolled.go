package emit

import (
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// trampolineSize is that of a static call's __SCT__ trampoline, which boot bypasses.
const trampolineSize = 8

// unrolled lays out the static-call design: a straight run of keys, and out of
// line one block per slot. It returns the function that emits the body.
func (g *generator) unrolled() func() {
	if !g.JumpLabels {
		g.keyVariables()
	}
	trampolines := make([]uint64, len(g.calls))
	for slot, call := range g.calls {
		trampoline := code.Symbol{Name: "__SCT__" + call, Size: trampolineSize}
		trampolines[slot] = g.Reserve(trampoline, trampolineSize, 0)
	}
	return func() {
		f, _ := newFrame(g.Compiler, g.hook.Params, 0)
		f.prologue()
		blocks, resume := g.keyRun()
		f.epilogue()
		g.Return("The hook returns.")
		for slot, block := range blocks {
			g.Slot = slot
			g.Place(block)
			if g.IBT && g.JumpLabels && !g.GCC {
				g.Role = code.RoleEntry
				g.Emit(x86.Inst{Op: x86.Endbr}, "Clang takes an asm goto label for an indirect target, and marks it.")
			}
			g.slotBlock(f, slot, trampolines[slot], resume)
		}
	}
}

// keyRun emits the keys. resume[i] is the place after slot i's; the last is the way out.
func (g *generator) keyRun() (blocks, resume []asm.Label) {
	chain, last := g.rule.Kind == catalog.Chain, len(g.keys)-1
	for slot, key := range g.keys {
		g.Slot = code.NoSlot
		g.Role = code.RoleResult
		if chain && g.rule.Initial != g.rule.Pass && slot == 0 {
			g.Set(eax, g.rule.Initial, "The call site's initial value: the result if no callback runs.")
		} else if chain && g.rule.Initial == g.rule.Pass && slot == last {
			g.Set(eax, g.rule.Initial, "The result if nothing objects. The last slot, if it runs, returns its own.")
		}
		g.Slot = slot
		blocks = append(blocks, g.Label())
		resume = append(resume, g.Label())
		g.StaticBranch(key, false, blocks[slot], g.table.DescribeKey(g.hook, slot))
		g.Place(resume[slot])
	}
	g.Slot = code.NoSlot
	return blocks, resume
}

func (g *generator) slotBlock(f *frame, slot int, trampoline uint64, resume []asm.Label) {
	site := code.Site{Kind: code.StaticCall, Key: patch.CallKeyPrefix + g.calls[slot], Tail: slot == len(resume)-1}
	if site.Tail {
		f.pass()
		f.epilogue()
		g.Role = code.RoleCall
		g.Site(site, x86.Inst{Op: x86.Jmp, Dst: x86.To(trampoline)},
			"The last slot's result is the hook's, so its static call, "+g.calls[slot]+", is a tail call.")
		return
	}
	f.call(func() {
		g.Site(site, x86.Inst{Op: x86.Call, Dst: x86.To(trampoline)}, "The static call "+g.calls[slot]+".")
	})
	out := resume[len(resume)-1]
	if g.GCC && g.rule.Kind == catalog.Chain && g.rule.Initial == g.rule.Pass {
		g.Role = code.RoleCheck
		g.ifResult(x86.E, g.rule.Pass, resume[slot], askPass, "If so, back to the next slot's key.")
		g.Branch(x86.Jmp, 0, out, stopChain)
		return
	}
	if g.rule.Kind == catalog.Chain {
		g.Role = code.RoleCheck
		g.ifResult(x86.NE, g.rule.Pass, out, askPass, stopChain)
		if g.rule.Initial != g.rule.Pass {
			g.Set(eax, g.rule.Pass, replacesInitial)
		}
	}
	g.Role = code.RoleResume
	g.Branch(x86.Jmp, 0, resume[slot], "Back to the next slot's key.")
}

const (
	askPass   = "Did the callback let the chain go on?"
	stopChain = "Any other answer ends the chain, and is the hook's result."

	replacesInitial = "Once a callback has run, its answer replaces the initial value."
)
