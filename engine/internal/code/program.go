// Package code is the one representation of loaded machine code, whether the
// generator made it or a kernel image held it: segments, their symbols and
// patch sites, and instructions that know their flow, target, slot and role.
//
// It knows no instruction set. Each of those is a folder below this one.
package code

import (
	"fmt"
	"sort"
	"strconv"
)

// KernelBase is where x86-64's kernel text starts with nokaslr.
const KernelBase = 0xffffffff81000000

// A Program is a small piece of a kernel's address space.
type Program struct {
	Set      InstructionSet
	Segments []*Segment
	Outside  []Symbol // in address order: what a real kernel's code refers to, and is not loaded
}

// A Segment is a run of text or data. Each of its lists is in address order,
// and their offsets count from the segment's start.
type Segment struct {
	Address uint64
	Bytes   []byte
	Data    bool // it holds variables, not instructions
	Symbols []Symbol
	Sites   []Site
	Notes   []Note    // one for each instruction as compiled
	Foreign []Foreign // the instructions that the program's own decoder cannot read
	Caveats []Caveat
}

// A Caveat says how boot may change some bytes in a way that the patcher does not model.
type Caveat struct {
	Offset, Len int
	Text        string
}

// A Symbol is a named range of addresses.
type Symbol struct {
	Name    string  `json:"name"`
	Address uint64  `json:"address"`
	Size    int     `json:"size,omitempty"`
	Purpose Purpose `json:"-"`
	Slot    int     `json:"-"` // of a Callback: its place in the hook's order
}

// A Purpose is what a function is for.
type Purpose uint8

const (
	Ordinary Purpose = iota
	Callback
	RetpolineThunk
	ReturnThunk
	ProgramEntry    // __bpf_prog_enter, which stands for the work of a trampoline
	AttachedProgram // a BPF program
	Opaque          // stands for a real function that is not dispatch
)

// Contains reports whether an address lies in the symbol.
func (s *Symbol) Contains(address uint64) bool { return address-s.Address < uint64(s.Size) }

// Contains reports whether an address lies in the segment.
func (s *Segment) Contains(address uint64) bool { return address-s.Address < uint64(len(s.Bytes)) }

// From returns the segment's bytes from an address in it onwards.
func (s *Segment) From(address uint64) []byte { return s.Bytes[address-s.Address:] }

// NoteIndex returns the index of the note on the instruction that was compiled over an address, or -1.
func (s *Segment) NoteIndex(address uint64) int {
	offset := int(address - s.Address)
	return sort.Search(len(s.Notes), func(i int) bool { return s.Notes[i].Offset > offset }) - 1
}

// Segment returns the segment that contains an address, or nil.
func (p *Program) Segment(address uint64) *Segment {
	for _, s := range p.Segments {
		if s.Contains(address) {
			return s
		}
	}
	return nil
}

// Symbol returns the symbol that contains an address, or nil.
func (p *Program) Symbol(address uint64) *Symbol {
	segment := p.Segment(address)
	if segment == nil || len(segment.Symbols) == 0 {
		return Find(p.Outside, address)
	}
	return Find(segment.Symbols, address)
}

// Named returns the symbol of that name in any segment, or nil.
func (p *Program) Named(name string) *Symbol {
	for _, segment := range p.Segments {
		for i := range segment.Symbols {
			if segment.Symbols[i].Name == name {
				return &segment.Symbols[i]
			}
		}
	}
	return nil
}

// Find returns the symbol that contains an address, or nil. The symbols are in address order.
func Find(symbols []Symbol, address uint64) *Symbol {
	i := sort.Search(len(symbols), func(i int) bool { return symbols[i].Address > address }) - 1
	if i < 0 || !symbols[i].Contains(address) {
		return nil
	}
	return &symbols[i]
}

// Name writes an address as gdb does: "symbol" or "symbol+offset". Outside every symbol it is "".
func (p *Program) Name(address uint64) string { return p.Symbol(address).NameOf(address) }

// NameOf writes an address in the symbol as gdb does. A nil symbol gives "".
func (s *Symbol) NameOf(address uint64) string {
	switch {
	case s == nil:
		return ""
	case s.Address == address:
		return s.Name
	}
	return s.Name + "+" + strconv.Itoa(int(address-s.Address))
}

// Note returns the note on the instruction that was compiled over an address, or else a blank one.
func (p *Program) Note(address uint64) *Note {
	segment := p.Segment(address)
	if segment != nil {
		i := segment.NoteIndex(address)
		if i >= 0 {
			return &segment.Notes[i]
		}
	}
	return &Note{Slot: NoSlot}
}

// Fetch decodes the instruction that now lies at an address.
func (p *Program) Fetch(address uint64) (Instruction, error) {
	segment := p.Segment(address)
	if segment == nil || segment.Data {
		return Instruction{}, fmt.Errorf("no code at %#x", address)
	}
	foreign := segment.ForeignAt(address)
	if foreign != nil {
		return foreign.Instruction, nil
	}
	return p.Set.Decode(segment.From(address), address)
}

// ForeignAt returns the foreign instruction that starts at an address, or nil.
func (s *Segment) ForeignAt(address uint64) *Foreign {
	offset := int(address - s.Address)
	i := sort.Search(len(s.Foreign), func(i int) bool { return s.Foreign[i].Offset >= offset })
	if i == len(s.Foreign) || s.Foreign[i].Offset != offset {
		return nil
	}
	return &s.Foreign[i]
}
