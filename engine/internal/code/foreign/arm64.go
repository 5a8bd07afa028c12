package foreign

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/arm64"
)

// hints are the instructions in NOP's space that arm64asm prints only by number.
var hints = map[uint32]struct {
	line   string
	action code.Action
}{
	0xd503233f: {"paciasp", code.Save},
	0xd50323bf: {"autiasp", code.Restore},
	0xd503245f: {"bti c", code.Landing},
	0xd503249f: {"bti j", code.Landing},
	0xd50324df: {"bti jc", code.Landing},
}

// An arm64Reader goes through a function in order. An address takes two instructions
// to make, so it remembers the registers that hold one, until control leaves.
type arm64Reader struct {
	name      code.Namer
	addresses [32]uint64 // by register; 0 if unknown
}

func describeARM64(f *code.Function, name code.Namer) (all []code.Foreign) {
	r := arm64Reader{name: name}
	for at := 0; at+arm64.Size <= len(f.Bytes); at += arm64.Size {
		address := f.Address + uint64(at)
		in, _ := arm64.Set{}.Decode(f.Bytes[at:], address)
		if !arm64.Known(binary.LittleEndian.Uint32(f.Bytes[at:])) {
			foreign := r.describe(f.Bytes[at:], address)
			foreign.Offset = at
			all = append(all, foreign)
			in = foreign.Instruction
		} else if in.Target != 0 {
			name(in.Target)
		}
		if in.Flow.Ends() || in.Flow == code.Call {
			clear(r.addresses[:])
		}
	}
	return all
}

func (r *arm64Reader) describe(bytes []byte, address uint64) code.Foreign {
	word := binary.LittleEndian.Uint32(bytes)
	f := code.Foreign{Instruction: code.Instruction{Len: arm64.Size}}
	hint, isHint := hints[word]
	if isHint {
		f.Text = code.Plain(hint.line)
		f.Action = hint.action
		return f
	}
	inst, err := arm64asm.Decode(bytes)
	if err != nil {
		f.Text = code.Plain(fmt.Sprintf(".inst 0x%08x", word))
		clear(r.addresses[:])
		return f
	}
	f.Text = code.Plain(strings.TrimSpace(arm64asm.GNUSyntax(inst)))
	f.Flow = arm64Flow(inst)
	f.Action = arm64Action(inst)
	f.Indirect = inst.Op == arm64asm.BR || inst.Op == arm64asm.BLR

	relative := r.resolve(&f, inst, address)
	if !relative {
		r.follow(&f, word)
	}
	return f
}

// resolve rewrites an operand that is a distance as an address, and reports whether there was one.
func (r *arm64Reader) resolve(f *code.Foreign, inst arm64asm.Inst, address uint64) bool {
	i := slices.IndexFunc(inst.Args[:], func(arg arm64asm.Arg) bool {
		_, relative := arg.(arm64asm.PCRel)
		return relative
	})
	if i < 0 {
		return false
	}
	distance := uint64(inst.Args[i].(arm64asm.PCRel))
	before := f.Text.Line[:strings.LastIndexByte(f.Text.Line, ' ')+1]
	if inst.Op == arm64asm.ADRP {
		const pageSize = 4096
		page := address&^(pageSize-1) + distance
		r.addresses[inst.Enc&registerMask] = page
		f.Text.Line = before + code.Place(page, "")
		return true
	}
	f.Target = address + distance
	symbol := r.name(f.Target)
	f.Text.Line = before + code.Place(f.Target, symbol)
	if symbol != "" {
		f.Text.Brief = before[f.Text.Split+1:] + symbol
	}
	return true
}

// Adding a constant and loading from an offset share a layout.
//
//	 31        22 21          10 9      5 4      0
//	┌────────────┬──────────────┬────────┬────────┐
//	│ operation  │   constant   │ source │ result │
//	└────────────┴──────────────┴────────┴────────┘
const (
	registerMask = 0b11111
	addConstant  = 0b1001000100
	load64       = 0b1111100101 // its constant counts words of eight bytes
	load32       = 0b1011100101 // and this one's, of four
)

// follow names the variable that an instruction reaches from an address in a register.
func (r *arm64Reader) follow(f *code.Foreign, word uint32) {
	operation := word >> 22
	constant := uint64(word >> 10 & 0xfff)
	source := r.addresses[word>>5&registerMask]
	result := &r.addresses[word&registerMask]

	*result = 0
	switch {
	case source == 0:
		return
	case operation == addConstant:
		f.Target = source + constant
		*result = f.Target
	case operation == load64:
		f.Target = source + 8*constant
	case operation == load32:
		f.Target = source + 4*constant
	default:
		return
	}
	symbol := r.name(f.Target)
	if symbol != "" {
		f.Text.Line += " // " + symbol
	}
}

func arm64Flow(inst arm64asm.Inst) code.Flow {
	switch inst.Op {
	case arm64asm.BL, arm64asm.BLR:
		return code.Call
	case arm64asm.BR:
		return code.Jump
	case arm64asm.B, arm64asm.CBZ, arm64asm.CBNZ, arm64asm.TBZ, arm64asm.TBNZ: // a plain B is not foreign
		return code.Branch
	case arm64asm.RET:
		return code.Return
	case arm64asm.BRK:
		return code.Trap
	}
	return code.Next
}

func arm64Action(inst arm64asm.Inst) code.Action {
	text := inst.String()
	onStack := strings.Contains(text, "[SP")
	setsStack := strings.Contains(text, " SP, SP")
	switch inst.Op {
	case arm64asm.STP, arm64asm.STR:
		if onStack {
			return code.Save
		}
	case arm64asm.LDP, arm64asm.LDR:
		if onStack {
			return code.Restore
		}
		return code.Load
	case arm64asm.SUB:
		if setsStack {
			return code.Save
		}
	case arm64asm.ADD:
		if setsStack {
			return code.Restore
		}
	case arm64asm.CMP, arm64asm.CMN, arm64asm.TST, arm64asm.CCMP, arm64asm.CCMN:
		return code.Compare
	case arm64asm.MOV:
		return code.Move
	}
	return code.Compute
}
