// Package memory lays a kernel out at the addresses that it was linked for.
package memory

import (
	"bytes"
	"encoding/binary"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
)

// The architectures that are read.
const (
	X86   = "x86_64"
	ARM64 = "arm64"
)

// A Space is a kernel's memory before it runs. Reading outside it gives zeroes, as .bss would.
type Space struct {
	Arch     string
	Segments []Segment
	Sections map[string]Range // by name, if the file has section headers

	SymbolTable, SymbolNames []byte // an ELF file's .symtab and its strings, if it has them
}

// A Segment is bytes at an address.
type Segment struct {
	Address uint64
	Data    []byte
}

// A Range is the addresses from Start up to End, which is not in it.
type Range struct{ Start, End uint64 }

// Contains reports whether the address is in the range.
func (r Range) Contains(address uint64) bool { return r.Start <= address && address < r.End }

var le = binary.LittleEndian

// Load lays out a kernel. It may change the file's bytes, if they are in memory.
func Load(k *container.Kernel) (*Space, error) {
	load := loadELF
	if k.Flat {
		load = loadFlat
	}
	s, err := load(k.File)
	if err != nil {
		return nil, err
	}
	if s.Arch == ARM64 {
		s.relocate()
	}
	return s, nil
}

// InKernel reports whether a value could be an address in the kernel's half of memory.
func InKernel(value uint64) bool { return value>>52 == 0xfff }

// From returns the bytes from an address to the end of its segment.
func (s *Space) From(address uint64) []byte {
	for _, segment := range s.Segments {
		offset := address - segment.Address
		if offset < uint64(len(segment.Data)) {
			return segment.Data[offset:]
		}
	}
	return nil
}

// Has reports whether the file holds the byte at an address.
func (s *Space) Has(address uint64) bool { return s.From(address) != nil }

// Bytes returns a range's bytes, or nil unless the file holds them all.
func (s *Space) Bytes(r Range) []byte {
	data := s.From(r.Start)
	if r.End < r.Start || r.End-r.Start > uint64(len(data)) {
		return nil
	}
	return data[:r.End-r.Start]
}

// Word returns the 64 bits at an address.
func (s *Space) Word(address uint64) uint64 {
	data := s.From(address)
	if len(data) < 8 {
		return 0
	}
	return le.Uint64(data)
}

// Int returns the signed 32 bits at an address.
func (s *Space) Int(address uint64) int32 {
	data := s.From(address)
	if len(data) < 4 {
		return 0
	}
	return int32(le.Uint32(data))
}

// Relative follows a 32-bit offset that counts from its own address, as the kernel's tables of sites hold them.
func (s *Space) Relative(address uint64) uint64 { return address + uint64(s.Int(address)) }

// String returns the C string at an address, if there is one of at most longest bytes.
func (s *Space) String(address uint64, longest int) (string, bool) {
	data := s.From(address)
	end := bytes.IndexByte(data[:min(len(data), longest+1)], 0)
	if end < 0 {
		return "", false
	}
	return string(data[:end]), true
}

// Everywhere is the range of all addresses.
var Everywhere = Range{0, 1<<64 - 1}

// clip returns the part of a segment that is in a range.
func (s Segment) clip(r Range) Segment {
	start := max(r.Start, s.Address)
	end := min(r.End, s.Address+uint64(len(s.Data)))
	if start >= end {
		return Segment{}
	}
	return Segment{start, s.Data[start-s.Address : end-s.Address]}
}

// Find returns the address of the first copy of a pattern in a range.
func (s *Space) Find(pattern string, within Range) (uint64, bool) {
	for _, segment := range s.Segments {
		segment = segment.clip(within)
		at := bytes.Index(segment.Data, []byte(pattern))
		if at >= 0 {
			return segment.Address + uint64(at), true
		}
	}
	return 0, false
}

// PointersTo returns the addresses of the first few aligned words in a range that hold a value.
func (s *Space) PointersTo(value uint64, within Range) []uint64 {
	const most = 16
	var found []uint64
	for _, segment := range s.Segments {
		segment = segment.clip(within)
		for at := int(-segment.Address % 8); at+8 <= len(segment.Data) && len(found) < most; at += 8 {
			if le.Uint64(segment.Data[at:]) == value {
				found = append(found, segment.Address+uint64(at))
			}
		}
	}
	return found
}
