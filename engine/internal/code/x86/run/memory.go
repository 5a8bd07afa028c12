package run

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
)

// A value is what a register or a word of memory holds.
type value struct {
	bits    uint64
	unknown bool
}

func known(bits uint64) value { return value{bits: bits} }

// shown is the value as a step records it.
func (v value) shown() uint64 {
	if v.unknown {
		return code.Unknown
	}
	return v.bits
}

// granule is how many bytes of the stack are known or unknown together.
const granule = 4

func sizeOf(wide bool) uint64 {
	if wide {
		return 8
	}
	return 4
}

func (m *Machine) register(r x86.Reg) value { return value{m.Regs[r], m.unknownRegs[r]} }

func (m *Machine) push(v value) {
	m.Regs[x86.RSP] -= 8
	m.write(x86.Mem(x86.RSP, 0), true, v)
}

func (m *Machine) pop() value {
	v := m.read(x86.Mem(x86.RSP, 0), true)
	m.Regs[x86.RSP] += 8
	return v
}

// effective returns a memory operand's address.
func (m *Machine) effective(o x86.Operand) value {
	if o.Kind != x86.Memory {
		return known(uint64(o.Value))
	}
	address := m.register(o.Reg)
	address.bits += uint64(o.Value)
	return address
}

// memory returns the bytes at a memory operand and, on the stack, which of them are unknown.
// Memory that is not loaded gives nil, and is an error unless the machine has a guide.
func (m *Machine) memory(o x86.Operand, size uint64) (bytes []byte, unknown []bool) {
	address := m.effective(o)
	if address.unknown {
		return nil, nil
	}
	at := address.bits - stackBase
	if at <= stackSize-size {
		return m.stack[at:], m.unknownStack[at/granule : (at+size-1)/granule+1]
	}
	for i := range m.data {
		segment := &m.data[i]
		if segment.Contains(address.bits) && segment.Contains(address.bits+size-1) {
			m.touched = address.bits
			return segment.From(address.bits), nil
		}
	}
	if m.guide == nil {
		m.err = fmt.Errorf("the code touched unmapped memory at %#x", address.bits)
	}
	return nil, nil
}

func (m *Machine) read(o x86.Operand, wide bool) value {
	v := known(uint64(o.Value))
	switch {
	case o.Kind == x86.Register:
		v = m.register(o.Reg)
	case o.InMemory():
		v = m.load(o, wide)
	}
	if !wide {
		v.bits = uint64(uint32(v.bits))
	}
	return v
}

func (m *Machine) load(o x86.Operand, wide bool) value {
	bytes, unknown := m.memory(o, sizeOf(wide))
	switch {
	case bytes == nil || slices.Contains(unknown, true):
		return value{unknown: true}
	case wide:
		return known(binary.LittleEndian.Uint64(bytes))
	}
	return known(uint64(binary.LittleEndian.Uint32(bytes)))
}

func (m *Machine) write(o x86.Operand, wide bool, v value) {
	if !wide {
		v.bits = uint64(uint32(v.bits))
	}
	if o.Kind == x86.Register {
		m.Regs[o.Reg] = v.bits
		m.unknownRegs[o.Reg] = v.unknown
		return
	}
	bytes, unknown := m.memory(o, sizeOf(wide))
	for i := range unknown {
		unknown[i] = v.unknown
	}
	switch {
	case bytes == nil:
	case wide:
		binary.LittleEndian.PutUint64(bytes, v.bits)
	default:
		binary.LittleEndian.PutUint32(bytes, uint32(v.bits))
	}
}
