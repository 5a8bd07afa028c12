// Package asm assembles x86-64 functions, and lays them out with their variables.
package asm

import (
	"bytes"
	"encoding/binary"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
)

// DataOffset puts data pages apart from text, as a CPU needs in order to run the program at speed.
const DataOffset = 0x4000

// A Layout is a program of one text segment and one data segment, which both grow.
// Every address in it fits a sign-extended 32-bit immediate, as the kernel's do.
type Layout struct {
	*code.Program
	Text, Data *code.Segment
	Addresses  map[string]uint64
}

// NewLayout returns an empty layout whose text starts at base.
func NewLayout(base uint64) *Layout {
	text := &code.Segment{Address: base}
	data := &code.Segment{Address: base + DataOffset, Data: true}
	program := &code.Program{Set: x86.Set{}, Segments: []*code.Segment{text, data}}
	return &Layout{program, text, data, map[string]uint64{}}
}

// Reserve sets aside the symbol's size in text, at an address that is skew modulo align, so
// that code can refer to a function before it is assembled.
func (l *Layout) Reserve(s code.Symbol, align, skew int) uint64 {
	const int3 = 0xcc // fills text that no instruction is assembled over
	text := l.Text
	gap := (skew - len(text.Bytes)%align + align) % align
	start := len(text.Bytes) + gap
	text.Bytes = append(text.Bytes, bytes.Repeat([]byte{int3}, gap+s.Size)...)
	s.Address = text.Address + uint64(start)
	text.Symbols = append(text.Symbols, s)
	l.Addresses[s.Name] = s.Address
	return s.Address
}

// Variable adds zeroed data. It starts a cache line, since a real kernel's variables lie far apart.
func (l *Layout) Variable(name string, size int) uint64 {
	data := l.Data
	address := data.Address + uint64(len(data.Bytes))
	lines := (size + code.CacheLine - 1) / code.CacheLine
	data.Bytes = append(data.Bytes, make([]byte, lines*code.CacheLine)...)
	data.Symbols = append(data.Symbols, code.Symbol{Name: name, Address: address, Size: size})
	l.Addresses[name] = address
	return address
}

// Store writes a 64-bit word of data.
func (l *Layout) Store(address, value uint64) {
	binary.LittleEndian.PutUint64(l.Segment(address).From(address), value)
}
