package container

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// peSections reads the section table of an EFI program. pe.NewFile is not used, since it also reads every symbol
// and relocation, in memory that a damaged header can make unbounded.
func peSections(f File) ([]pe.SectionHeader32, error) {
	var dos struct {
		_      [0x3c]byte
		Header uint32
	}
	var header struct {
		Magic [4]byte
		pe.FileHeader
	}
	err := f.Decode(0, &dos)
	if err == nil {
		err = f.Decode(int64(dos.Header), &header)
	}
	if err != nil || string(header.Magic[:]) != "PE\x00\x00" {
		return nil, errors.New("no PE header")
	}
	sections := make([]pe.SectionHeader32, header.NumberOfSections)
	table := int64(dos.Header) + int64(binary.Size(header)) + int64(header.SizeOfOptionalHeader)
	return sections, f.Decode(table, sections)
}

// A span is the bytes of a section that mean something, without its padding.
type span struct{ offset, size int64 }

// openUnified takes the kernel and its command line from a unified kernel image.
// Sections before the first profile are the base, and those of the first profile, which boots by default, replace them.
func (k *Kernel) openUnified() error {
	sections, err := peSections(k.File)
	if err != nil {
		return k.refuse("a DOS or EFI program with a damaged or truncated header, and no kernel image")
	}
	chosen := map[string]span{}
	profiles := 0
	for _, s := range sections {
		name := strings.TrimRight(string(s.Name[:]), "\x00")
		if name == ".profile" {
			profiles++
		}
		if profiles <= 1 {
			chosen[name] = span{int64(s.PointerToRawData), int64(min(s.SizeOfRawData, s.VirtualSize))}
		}
	}
	linux, ok := chosen[".linux"]
	if !ok {
		return k.refuse("an EFI or Windows program with no kernel inside, such as a boot loader")
	}
	line := chosen[".cmdline"]
	end := max(linux.offset+linux.size, line.offset+line.size)
	if end > k.Size {
		return truncated("unified kernel image", k.Size, end)
	}
	if line.size > limit.Cmdline {
		return fmt.Errorf("this image's command line is longer than the limit of %d bytes", limit.Cmdline)
	}
	text, err := k.Bytes(line.offset, line.size)
	if err != nil {
		return err
	}
	if linux.size == 0 {
		return errors.New("this unified kernel image has an empty .linux section")
	}
	text, _, _ = bytes.Cut(text, []byte{0})
	k.Cmdline = strings.TrimSpace(strings.Map(controlToSpace, string(text)))
	k.Profiles = profiles
	k.Layers = append(k.Layers, "unified kernel image")
	k.File = k.part(linux.offset, linux.size)
	return nil
}

// controlToSpace does to a command line what systemd's stub does before it passes the line on.
func controlToSpace(r rune) rune {
	if r < ' ' {
		return ' '
	}
	return r
}
