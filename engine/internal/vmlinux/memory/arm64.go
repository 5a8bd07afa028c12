package memory

import (
	"debug/elf"
	"errors"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
)

// imageAlign divides the address that an arm64 kernel is linked at, less its header's text_offset.
const imageAlign = 128 << 20

// A relocation asks for a pointer to be written. The linker leaves such pointers zero.
//
//	0 where   8 R_AARCH64_RELATIVE   16 the value
const relocationSize = 24

// loadFlat lays out an arm64 Image, which does not say where it was linked.
func loadFlat(f container.File) (*Space, error) {
	data, err := f.Bytes(0, f.Size)
	if err != nil {
		return nil, err
	}
	base, found := linkedAt(data)
	if !found {
		return nil, errors.New("this arm64 Image is truncated or damaged: nothing in it points into it")
	}
	textOffset := le.Uint64(data[8:]) % imageAlign
	return &Space{Arch: ARM64, Segments: []Segment{{base + textOffset, data}}}, nil
}

// linkedAt finds the block of addresses that most of an image's words point into. The words are its pointers or,
// where those are still zero, its relocations.
func linkedAt(data []byte) (base uint64, found bool) {
	const (
		samples    = 1 << 16
		headerSize = 1 << 12
		mostBlocks = 1 << 12
	)
	// One more than a multiple of six words falls in step with no table of pairs or triples.
	sampleEvery := 8 * (len(data)/8/samples/6*6 + 1)
	votes := map[uint64]int{}
	for at := 0; at+8 <= len(data); at += sampleEvery {
		word := le.Uint64(data[at:])
		block, offset := word&^(imageAlign-1), word%imageAlign
		smallNegative := word>>32 == 0xffffffff
		pointsInside := offset >= headerSize && offset < uint64(len(data))
		if !InKernel(word) || smallNegative || !pointsInside {
			continue
		}
		if len(votes) < mostBlocks || votes[block] > 0 {
			votes[block]++
		}
		if votes[block] > votes[base] {
			base = block
		}
	}
	return base, base != 0
}

// relocate fills in pointers, as the kernel's first instructions do. Relocations are known by their shape, since
// their table's symbols cannot be read until they are applied. A kernel built with RELR has its pointers in place.
func (s *Space) relocate() {
	const step = 64 << 10 // a browser optimises a wasm function only between its calls
	for _, segment := range s.Segments {
		for at := 0; at < len(segment.Data); at += step {
			s.relocateSome(segment.Data[at:min(len(segment.Data), at+step+relocationSize-8)])
		}
	}
}

func (s *Space) relocateSome(data []byte) {
	const relative = uint64(elf.R_AARCH64_RELATIVE)
	for at := 0; at+relocationSize <= len(data); at += 8 {
		if data[at+8] != byte(relative&0xff) || le.Uint64(data[at+8:]) != relative {
			continue
		}
		pointer := s.From(le.Uint64(data[at:]))
		if len(pointer) >= 8 && le.Uint64(pointer) == 0 {
			copy(pointer[:8], data[at+16:])
		}
	}
}
