package imagetest

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func encode(values ...any) []byte {
	var out []byte
	for _, value := range values {
		out, _ = binary.Append(out, le, value)
	}
	return out
}

// Vmlinux returns the kernel as an ELF file.
func (k Kernel) Vmlinux() []byte {
	const start = 0x1000 // of the one segment, in the file
	l := k.link()
	machine := elf.EM_X86_64
	if k.ARM64 {
		machine = elf.EM_AARCH64
		l.leaveToRelocate()
	}
	file := append(make([]byte, start), l.memory...)
	names := []byte{0}
	name := func(s string) uint32 {
		names = append(append(names, s...), 0)
		return uint32(len(names) - len(s) - 1)
	}
	sections := []elf.Section64{{}, {Type: uint32(elf.SHT_STRTAB)}}
	for _, section := range slices.Sorted(maps.Keys(l.sections)) {
		address, size := l.sections[section][0], l.sections[section][1]
		sections = append(sections, elf.Section64{Name: name(section), Addr: address, Size: size})
	}
	if k.Symbols == SymbolTable {
		table := elf.Section64{Type: uint32(elf.SHT_SYMTAB), Off: uint64(len(file)), Link: 1}
		for _, s := range slices.Backward(l.symbols) {
			file = append(file, encode(elf.Sym64{Name: name(s.name), Value: s.address})...)
		}
		table.Size = uint64(len(file)) - table.Off
		sections = append(sections, table)
	}
	sections[1].Off, sections[1].Size = uint64(len(file)), uint64(len(names))
	file = append(file, names...)
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(machine),
		Phoff: 64, Phnum: 1, Shoff: uint64(len(file)), Shnum: uint16(len(sections)), Shstrndx: 1,
	}
	copy(header.Ident[:], "\x7fELF\x02\x01\x01")
	copy(file, encode(header, elf.Prog64{Type: uint32(elf.PT_LOAD), Off: start, Vaddr: l.base, Filesz: imageSize}))
	return append(file, encode(sections)...)
}

// Image returns an arm64 kernel as a raw Image.
func (k Kernel) Image() []byte {
	l := k.link()
	l.leaveToRelocate()
	copy(l.memory[0x38:], "ARM\x64")
	return l.memory
}

// leaveToRelocate zeroes each pointer, and writes a relocation for it, as arm64's linker does.
func (l *linker) leaveToRelocate() {
	for _, pointer := range l.pointers {
		value := le.Uint64(l.memory[pointer-l.base:])
		l.write(l.reserve(&l.constants, 24), encode(pointer, uint64(elf.R_AARCH64_RELATIVE), value))
		l.write(pointer, make([]byte, 8))
	}
}

// Compress packs data as the kernel's build does, in "gzip", "zstd", "lz4" or "xz".
func Compress(format string, data []byte) []byte {
	var out bytes.Buffer
	switch format {
	case "gzip":
		w := gzip.NewWriter(&out)
		w.Write(data)
		w.Close()
		return out.Bytes() // it ends in the size already
	case "zstd":
		w, _ := zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1))
		w.Write(data)
		w.Close()
	case "lz4":
		block := make([]byte, lz4.CompressBlockBound(len(data)))
		size, _ := lz4.CompressBlock(data, block, nil)
		out.Write(encode(uint32(0x184c2102), uint32(size), block[:size]))
	case "xz":
		out.Write(storeXZ(data))
	}
	return le.AppendUint32(out.Bytes(), uint32(len(data)))
}

// storeXZ writes an xz stream of one block that is not compressed.
func storeXZ(data []byte) []byte {
	padded := func(b []byte) []byte { return append(b, make([]byte, -len(b)&3)...) }
	summed := func(b []byte) []byte { return le.AppendUint32(b, crc32.ChecksumIEEE(b)) }
	flags := []byte{0, 0}
	block := summed([]byte{2, 0, 0x21, 1, 16, 0, 0, 0})
	kind := byte(1) // the first chunk resets the dictionary
	for chunk := range slices.Chunk(data, 1<<16) {
		block = append(binary.BigEndian.AppendUint16(append(block, kind), uint16(len(chunk)-1)), chunk...)
		kind = 2
	}
	block = append(block, 0)
	index := binary.AppendUvarint([]byte{0, 1}, uint64(len(block)))
	index = summed(padded(binary.AppendUvarint(index, uint64(len(data)))))
	footer := encode(uint32(len(index)/4-1), flags)
	return slices.Concat([]byte("\xfd7zXZ\x00"), summed(flags), padded(block), index,
		encode(crc32.ChecksumIEEE(footer), footer), []byte("YZ"))
}

// BzImage puts a compressed vmlinux behind an x86 boot header.
func BzImage(payload []byte) []byte {
	const sectors, offset = 7, 0x2c0
	file := make([]byte, (sectors+1)*512+offset)
	copy(file, "MZ")
	file[0x1f1] = sectors
	copy(file[0x1fe:], "\x55\xaa\xeb\x00HdrS\x0f\x02")
	file[0x236] = 1
	copy(file[0x248:], encode(uint32(offset), uint32(len(payload))))
	return append(file, payload...)
}

// Zboot puts a compressed Image behind the header of an EFI zboot image.
func Zboot(payload []byte) []byte {
	file := make([]byte, 0x1000)
	copy(file, encode([]byte("MZ\x00\x00zimg"), uint32(len(file)), uint32(len(payload))))
	return append(file, payload...)
}

// A Section is one part of an EFI program.
type Section struct {
	Name string
	Data []byte
}

// EFI returns an EFI program. With a section named .linux, it is a unified kernel image.
func EFI(sections ...Section) []byte {
	const header = 0x40
	file := make([]byte, (header+24+40*len(sections)+511)&^511)
	copy(file, "MZ")
	file[0x3c] = header
	copy(file[header:], encode([]byte("PE\x00\x00"), uint16(0x8664), uint16(len(sections))))
	for i, s := range sections {
		row := file[header+24+40*i:]
		stored := (len(s.Data) + 511) &^ 511
		copy(row, s.Name)
		copy(row[8:], encode(uint32(len(s.Data)), uint32(0), uint32(stored), uint32(len(file))))
		file = append(append(file, s.Data...), make([]byte, stored-len(s.Data))...)
	}
	return file
}

// Small returns a bzImage of a kernel with static calls, for tests that need just one image.
func Small() []byte { return BzImage(Compress("gzip", Kernel{Static: true}.Vmlinux())) }

// With returns a copy of a file that has other bytes at an offset.
func With(file []byte, offset int, replacement string) []byte {
	changed := slices.Clone(file)
	copy(changed[offset:], replacement)
	return changed
}

// Word returns the eight bytes of a value, for With.
func Word(value uint64) string { return string(le.AppendUint64(nil, value)) }
