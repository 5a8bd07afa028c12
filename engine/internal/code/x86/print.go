package x86

import (
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
)

var (
	mnemonics = [...]string{
		Mov: "mov", Lea: "lea", Add: "add", Sub: "sub", Xor: "xor", Cmp: "cmp", Test: "test", Shl: "shl", Sar: "sar",
		Push: "push", Pop: "pop", Call: "call", Jmp: "jmp", Ret: "ret", Nop: "nop", Int3: "int3", Ud2: "ud2",
		Endbr: "endbr64", Lfence: "lfence", Pause: "pause",
	}
	jumps = [16]string{
		"jo", "jno", "jb", "jae", "je", "jne", "jbe", "ja", "js", "jns", "jp", "jnp", "jl", "jge", "jle", "jg",
	}
	names64 = strings.Fields("%rax %rcx %rdx %rbx %rsp %rbp %rsi %rdi %r8 %r9 %r10 %r11 %r12 %r13 %r14 %r15")
	names32 = strings.Fields("%eax %ecx %edx %ebx %esp %ebp %esi %edi %r8d %r9d %r10d %r11d %r12d %r13d %r14d %r15d")

	// nopTexts is indexed by length, with the sealed ENDBR at 0, and then by syntax.
	nopTexts = [...][2]string{
		{"nopw (%rax)", "nop WORD PTR [rax]"},
		{"nop", "nop"},
		{"xchg %ax,%ax", "xchg ax,ax"},
		{"nopl (%rax)", "nop DWORD PTR [rax]"},
		{"nopl 0x0(%rax)", "nop DWORD PTR [rax+0x0]"},
		{"nopl 0x0(%rax,%rax,1)", "nop DWORD PTR [rax+rax*1+0x0]"},
	}
	newSealedTexts = [2]string{"nopl -0x2a(%rax)", "nop DWORD PTR [rax-0x2a]"}
)

func (r Reg) String() string { return names64[r][1:] }

// Text prints the instruction at address as gdb does.
func (in Inst) Text(address uint64, syntax code.Syntax, name code.Namer) code.Text {
	switch {
	case in == SealedEndbr:
		return code.Plain(nopTexts[0][syntax])
	case in == NewSealedEndbr:
		return code.Plain(newSealedTexts[syntax])
	case in.Op == Nop:
		return code.Plain(nopTexts[in.Len][syntax])
	}
	p := printer{Inst: in, end: address + uint64(in.Len), intel: syntax == code.Intel}
	target := in.Describe().Target
	refers := in.Dst.Kind == Target || in.Dst.Kind == Global || in.Src.Kind == Global
	if refers {
		p.symbol = name(target)
	}

	mnemonic := p.mnemonic()
	text := code.Text{Line: mnemonic, Split: len(mnemonic)}
	switch {
	case in.Dst.Kind == Target:
		text.Line += " " + code.Place(target, p.symbol)
		text.Brief = p.symbol
	case refers:
		text.Line += " " + p.operands() + " # " + code.Place(target, p.symbol)
		if p.symbol != "" {
			p.brief = true
			text.Brief = p.operands()
		}
	case in.Dst.Kind != None:
		text.Line += " " + p.operands()
	}
	return text
}

type printer struct {
	Inst
	end    uint64 // the address after the instruction
	symbol string // what it refers to
	intel  bool
	brief  bool // a variable is written as its symbol, not as its distance
}

func hex(n uint64) string { return "0x" + strconv.FormatUint(n, 16) }

func signedHex(n int64) string {
	if n < 0 {
		return "-" + hex(uint64(-n))
	}
	return hex(uint64(n))
}

// marked takes an operand whose first character is a mark that only AT&T's syntax has.
func (p *printer) marked(operand string) string {
	if p.intel {
		return operand[1:]
	}
	return operand
}

// wide is true also for the operations that have no 32-bit form.
func (p *printer) wide() bool { return p.Wide || p.Src.Kind == None }

func (p *printer) mnemonic() string {
	name := mnemonics[p.Op]
	// With no register operand, only a suffix can give the width.
	needsSuffix := p.Src.Kind == Immediate && p.Dst.Kind != Register && !p.intel
	switch {
	case p.Op == Jcc:
		name = jumps[p.Cond]
	case needsSuffix && p.Wide:
		name += "q"
	case needsSuffix:
		name += "l"
	}
	if p.Prefix == CS {
		return strings.Repeat("cs ", 1+p.Padding) + name
	}
	return name
}

func (p *printer) operands() string {
	switch {
	case p.Op == Call || p.Op == Jmp:
		return p.marked("*" + p.operand(p.Dst))
	case p.Src.Kind == None:
		return p.operand(p.Dst)
	case p.intel:
		return p.operand(p.Dst) + "," + p.operand(p.Src)
	}
	return p.operand(p.Src) + "," + p.operand(p.Dst)
}

func (p *printer) operand(o Operand) string {
	switch {
	case o.Kind == Register && p.wide():
		return p.marked(names64[o.Reg])
	case o.Kind == Register:
		return p.marked(names32[o.Reg])
	case o.Kind == Immediate && p.wide():
		return p.marked("$" + hex(uint64(o.Value)))
	case o.Kind == Immediate:
		return p.marked("$" + hex(uint64(uint32(o.Value))))
	}
	return p.memory(o)
}

// memory writes "%gs:0x18(%rbx)", or "QWORD PTR gs:[rbx+0x18]".
func (p *printer) memory(o Operand) string {
	var segment string
	if p.Prefix == GS {
		segment = p.marked("%gs:")
	}
	base, displacement := p.address(o)
	if !p.intel {
		return segment + displacement + "(%" + base + ")"
	}
	if displacement != "" && displacement[0] != '-' {
		displacement = "+" + displacement
	}
	place := segment + "[" + base + displacement + "]"
	switch {
	case p.Op == Lea: // it reads nothing, so it has no size
		return place
	case p.wide():
		return "QWORD PTR " + place
	}
	return "DWORD PTR " + place
}

func (p *printer) address(o Operand) (base, displacement string) {
	switch {
	case o.Kind == Global && p.brief:
		return "rip", p.symbol
	case o.Kind == Global && p.intel:
		return "rip", hex(uint64(o.Value) - p.end)
	case o.Kind == Global:
		return "rip", signedHex(o.Value - int64(p.end))
	case o.Value != 0 || o.Reg&0b111 == rmRIP: // %rbp and %r13 cannot go without a displacement
		return o.Reg.String(), signedHex(o.Value)
	}
	return o.Reg.String(), ""
}
