package memory

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func TestBothFormsOfARM64AreRelocated(t *testing.T) {
	k := imagetest.Kernel{ARM64: true}
	for _, kernel := range []*container.Kernel{
		{File: container.InMemory(k.Vmlinux())},
		{File: container.InMemory(k.Image()), Flat: true},
	} {
		s, err := Load(kernel)
		if err != nil {
			t.Fatal(err)
		}
		if s.Arch != ARM64 || s.Segments[0].Address != 0xffff800080000000 {
			t.Errorf("it is for %s, at %#x", s.Arch, s.Segments[0].Address)
		}
		// In the file, only relocations hold the name's address. Boot copies it from each to a pointer.
		name, _ := s.Find("capability\x00", Everywhere)
		pointers := 0
		for _, at := range s.PointersTo(name, Everywhere) {
			const relative = 0x403
			if s.Word(at-8) != relative {
				pointers++
			}
		}
		if pointers == 0 {
			t.Error("nothing points at a module's name")
		}
	}
}

func TestRefusalsNameTheELFFile(t *testing.T) {
	// Offsets in an ELF file whose first program header follows its own.
	const (
		byteOrder, fileType, machine = 5, 16, 18
		segmentAddress, segmentSize  = 64 + 16, 64 + 32
	)
	with, word := imagetest.With, imagetest.Word
	vmlinux := imagetest.Kernel{}.Vmlinux()
	for want, file := range map[string][]byte{
		"a kernel module":                         with(vmlinux, fileType, "\x01"),
		"a core dump":                             with(vmlinux, fileType, "\x04"),
		"an ordinary program":                     with(vmlinux, segmentAddress, word(0x400000)),
		"debug information, but none of its code": with(vmlinux, segmentSize, word(0)),
		"for PowerPC":                             with(vmlinux, machine, "\x15"),
		"for s390":                                with(with(vmlinux, byteOrder, "\x02"), machine, "\x00\x16"),
		"vmlinux is truncated":                    vmlinux[:len(vmlinux)/2],
		"larger than the limit of 512 MiB":        with(vmlinux, segmentSize, word(600<<20)),
	} {
		_, err := Load(&container.Kernel{File: container.InMemory(file)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
