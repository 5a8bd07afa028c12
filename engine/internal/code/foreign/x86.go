package foreign

import (
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
)

func describeX86(f *code.Function, name code.Namer) (all []code.Foreign) {
	for at := 0; at < len(f.Bytes); {
		address := f.Address + uint64(at)
		own, err := x86.Set{}.Decode(f.Bytes[at:], address)
		if err == nil {
			if own.Target != 0 {
				name(own.Target)
			}
			at += own.Len
			continue
		}
		inst, err := x86asm.Decode(f.Bytes[at:], 64)
		if err != nil || inst.Op == 0 {
			at++ // a listing shows it as a bad byte
			continue
		}
		foreign := x86Inst{inst, address}.describe(name)
		foreign.Offset = at
		all = append(all, foreign)
		at += inst.Len
	}
	return all
}

// An x86Inst is an instruction at an address.
type x86Inst struct {
	x86asm.Inst
	address uint64
}

func (in x86Inst) describe(name code.Namer) code.Foreign {
	f := code.Foreign{Instruction: code.Instruction{Len: in.Len, Flow: in.flow(), Action: in.action()}}
	_, relative := in.Args[0].(x86asm.Rel)
	f.Indirect = f.Flow.Transfers() && !relative
	f.Target = in.target()

	var symbol string
	if f.Target != 0 {
		symbol = name(f.Target)
	}
	f.Text = in.text(x86asm.GNUSyntax(in.Inst, in.address, nil), f.Target, symbol)
	f.Intel = in.text(asGDB.Replace(x86asm.IntelSyntax(in.Inst, in.address, nil)), f.Target, symbol)
	if f.Flow == code.Next {
		f.Like, f.Spoils = in.effect()
	}
	return f
}

// named reports whether the operation's name begins with any of these.
func (in x86Inst) named(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(in.Op.String(), prefix) })
}

func (in x86Inst) is(ops ...x86asm.Op) bool { return slices.Contains(ops, in.Op) }

func (in x86Inst) flow() code.Flow {
	switch {
	case in.is(x86asm.NOP):
		return code.Nop
	case in.is(x86asm.JMP, x86asm.LJMP):
		return code.Jump
	case in.named("J", "LOOP"):
		return code.Branch
	case in.is(x86asm.CALL, x86asm.LCALL):
		return code.Call
	case in.named("RET", "LRET", "IRET"):
		return code.Return
	case in.named("UD", "INT", "HLT"):
		return code.Trap
	}
	return code.Next
}

func (in x86Inst) action() code.Action {
	_, toRegister := in.Args[0].(x86asm.Reg)
	_, fromMemory := in.Args[1].(x86asm.Mem)
	copies := toRegister && in.is(x86asm.MOV, x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD)
	switch {
	case in.is(x86asm.PUSH):
		return code.Save
	case in.is(x86asm.POP, x86asm.LEAVE):
		return code.Restore
	case in.is(x86asm.CMP, x86asm.TEST, x86asm.BT):
		return code.Compare
	case copies && fromMemory:
		return code.Load
	case copies:
		return code.Move
	}
	return code.Compute
}

// target returns the address that an operand gives as a distance, or 0.
func (in x86Inst) target() uint64 {
	end := in.address + uint64(in.Len)
	for _, arg := range in.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return end + uint64(arg)
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				return end + uint64(int32(arg.Disp))
			}
		}
	}
	return 0
}

// asGDB brings x86asm's Intel syntax nearer to that of the other instructions in a listing.
var asGDB = strings.NewReplacer(
	", ", ",", "qword ptr", "QWORD PTR", "dword ptr", "DWORD PTR", "word ptr", "WORD PTR", "byte ptr", "BYTE PTR",
	"ptr ", "",
)

var x86Prefixes = []string{"lock", "rep", "repe", "repn", "repne", "repz", "repnz", "data16", "cs", "ds", "bnd"}

func (in x86Inst) text(line string, target uint64, symbol string) code.Text {
	words := strings.Fields(line)
	n := 1
	for n < len(words) && slices.Contains(x86Prefixes, words[n-1]) {
		n++
	}
	mnemonic := strings.Join(words[:n], " ")
	operands := strings.Join(words[n:], " ")

	text := code.Text{Line: strings.Join(words, " "), Split: len(mnemonic)}
	_, relative := in.Args[0].(x86asm.Rel)
	switch {
	case relative:
		text.Line = mnemonic + " " + code.Place(target, symbol)
		text.Brief = symbol
	case target != 0:
		text.Line += " # " + code.Place(target, symbol)
		text.Brief = withSymbol(operands, symbol)
	}
	return text
}

// withSymbol puts a symbol in place of the distance from %rip, in either syntax.
func withSymbol(operands, symbol string) string {
	if symbol == "" {
		return ""
	}
	before, after, att := strings.Cut(operands, "(%rip)")
	if att {
		return before[:strings.LastIndexAny(before, ",:*")+1] + symbol + "(%rip)" + after
	}
	before, rest, _ := strings.Cut(operands, "[rip")
	_, after, _ = strings.Cut(rest, "]")
	return before + "[rip+" + symbol + "]" + after
}
