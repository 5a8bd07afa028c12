// Package arm64 reads and writes the few AArch64 instructions that boot patches in a
// security_* function. Every other instruction comes already decoded, from package foreign.
package arm64

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
)

// Set is AArch64 as a [code.InstructionSet], and as the patcher's encodings.
type Set struct{}

// Size is that of every instruction.
const Size = 4

const (
	nop        = 0xd503201f
	saveReturn = 0xaa1e03e9 // mov x9, x30

	// A branch holds its distance, in instructions.
	//
	//	 31        26 25                      0
	//	┌────────────┬─────────────────────────┐
	//	│ 0 0 0 1 0 1│     signed distance     │
	//	└────────────┴─────────────────────────┘
	branch       = 0b000101 << distanceBits
	distanceBits = 26
	distanceMask = 1<<distanceBits - 1
)

func isBranch(word uint32) bool { return word&^distanceMask == branch }

// Known reports whether Decode understands an instruction. It takes any other for data.
func Known(word uint32) bool { return word == nop || word == saveReturn || isBranch(word) }

var errShort = errors.New("an instruction has four bytes")

// Decode implements [code.InstructionSet].
func (Set) Decode(bytes []byte, address uint64) (code.Instruction, error) {
	if len(bytes) < Size {
		return code.Instruction{}, errShort
	}
	word := binary.LittleEndian.Uint32(bytes)
	switch {
	case word == nop:
		return code.Instruction{Len: Size, Flow: code.Nop}, nil
	case word == saveReturn:
		return code.Instruction{Len: Size, Action: code.Move}, nil
	case isBranch(word):
		const spare = 32 - distanceBits
		distance := int64(int32(word<<spare) >> spare)
		return code.Instruction{Len: Size, Flow: code.Jump, Target: address + uint64(distance*Size)}, nil
	}
	return code.Instruction{Len: Size, Flow: code.Trap}, nil
}

// Print implements [code.InstructionSet].
func (s Set) Print(bytes []byte, address uint64, _ code.Syntax, name code.Namer) (code.Instruction, code.Text, error) {
	in, err := s.Decode(bytes, address)
	switch {
	case err != nil:
		return in, code.Text{}, err
	case in.Flow == code.Nop:
		return in, code.Plain("nop"), nil
	case in.Flow == code.Next:
		return in, code.Plain("mov x9, x30"), nil
	case in.Flow == code.Jump:
		symbol := name(in.Target)
		text := code.Plain("b " + code.Place(in.Target, symbol))
		text.Brief = symbol
		return in, text, nil
	}
	line := fmt.Sprintf(".word 0x%08x", binary.LittleEndian.Uint32(bytes))
	return in, code.Plain(line), nil
}

func encode(word uint32) []byte { return binary.LittleEndian.AppendUint32(nil, word) }

// Once implements [patch.Encodings].
func (Set) Once(at patch.Place) (patch.Rewrite, error) {
	switch at.Kind {
	case code.Fentry:
		return patch.Rewrite{
			Bytes: encode(saveReturn),
			By:    "ftrace_init",
			Why:   "The first of ftrace's two NOPs now saves the return address, so that the second can become a call.",
		}, nil
	case code.FtraceOps:
		ops, err := at.Symbol("ftrace_nop_ops")
		return patch.Rewrite{
			Bytes: binary.LittleEndian.AppendUint64(nil, ops),
			By:    "ftrace_init",
			Why:   "These eight bytes belong to the next function. Untraced, it points them at ftrace_nop_ops.",
		}, err
	}
	return patch.Rewrite{}, nil
}

// JumpLabel implements [patch.Encodings].
func (s Set) JumpLabel(at patch.Place, jump bool) ([]byte, error) {
	in, err := s.Decode(at.Bytes, at.Address)
	distance := (at.Target - at.Offset) / Size
	const reach = 1 << (distanceBits - 1)
	switch {
	case err != nil:
		return nil, err
	case in.Flow != code.Nop && in.Flow != code.Jump:
		return nil, errors.New("a jump label is a NOP or a branch")
	case distance < -reach || distance >= reach:
		return nil, errors.New("its target is out of a branch's reach")
	case !jump:
		return encode(nop), nil
	}
	return encode(branch | uint32(distance)&distanceMask), nil
}

// StaticCall implements [patch.Encodings]. On arm64 a static call loads its
// target from its key and calls that, so there is nothing to patch.
func (Set) StaticCall(patch.Place, string) ([]byte, error) { return nil, nil }
