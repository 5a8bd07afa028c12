package memory

import (
	"bytes"
	"debug/elf"
	"errors"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// mostSegments is several times what a kernel has.
const mostSegments = 32

var errDamagedELF = errors.New("this ELF file is damaged: its headers contradict themselves")

// loadELF reads the segments that are loaded and the symbol table, and so none of a vmlinux's debug information.
// elf.NewFile is not used, since it would copy what is already in memory, and a name for each section however long.
func loadELF(f container.File) (*Space, error) {
	var header elf.Header64
	err := f.Decode(0, &header)
	if err != nil {
		return nil, err
	}
	s := &Space{Sections: map[string]Range{}}
	s.Arch, err = architecture(header)
	if err != nil {
		return nil, err
	}
	if elf.Type(header.Type) == elf.ET_REL {
		return nil, errors.New("this is a kernel module or an object file, not a kernel image")
	}
	if elf.Type(header.Type) == elf.ET_CORE {
		return nil, errors.New("this is a core dump, not a kernel image")
	}
	if header.Phnum > mostSegments {
		return nil, errDamagedELF
	}
	err = s.loadSegments(f, header)
	if err != nil {
		return nil, err
	}
	return s, s.loadSections(f, header)
}

var machines = map[elf.Machine]string{
	elf.EM_386: "32-bit x86", elf.EM_ARM: "32-bit Arm", elf.EM_PPC: "PowerPC", elf.EM_PPC64: "PowerPC",
	elf.EM_S390: "s390", elf.EM_RISCV: "RISC-V", elf.EM_MIPS: "MIPS", elf.EM_LOONGARCH: "LoongArch",
	elf.EM_SPARCV9: "SPARC", elf.EM_AARCH64: "big-endian arm64", elf.EM_BPF: "BPF",
}

func architecture(header elf.Header64) (string, error) {
	machine := elf.Machine(header.Machine)
	little := elf.Data(header.Ident[elf.EI_DATA]) == elf.ELFDATA2LSB
	wide := elf.Class(header.Ident[elf.EI_CLASS]) == elf.ELFCLASS64
	switch {
	case little && wide && machine == elf.EM_X86_64:
		return X86, nil
	case little && wide && machine == elf.EM_AARCH64:
		return ARM64, nil
	case !little:
		machine = machine<<8 | machine>>8
	}
	name, known := machines[machine]
	if !known {
		name = "another architecture"
	}
	return "", errors.New("this ELF file is " + sniff.OtherArchitecture(name))
}

func (s *Space) loadSegments(f container.File, header elf.Header64) error {
	programs := make([]elf.Prog64, header.Phnum)
	err := f.Decode(int64(header.Phoff), programs)
	if err != nil {
		return err
	}
	var loaded []elf.Prog64
	var total uint64
	for _, p := range programs {
		// x86's per-CPU segment is linked at zero, and holds nothing of use.
		if elf.ProgType(p.Type) != elf.PT_LOAD || !InKernel(p.Vaddr) {
			continue
		}
		if p.Vaddr+p.Filesz < p.Vaddr {
			return errDamagedELF
		}
		loaded = append(loaded, p)
		total += p.Filesz
	}
	switch {
	case len(loaded) == 0:
		return errors.New("this is an ordinary program or library, not a kernel image")
	case total > limit.Image:
		return container.ErrTooLarge
	case total == 0:
		return errors.New("this file holds a kernel's debug information, but none of its code")
	case total > uint64(f.Size):
		return errors.New("this vmlinux is truncated: it is shorter than the segments that it lists")
	}
	for _, p := range loaded {
		data, err := f.Bytes(int64(p.Off), int64(p.Filesz))
		if err != nil {
			return err
		}
		s.Segments = append(s.Segments, Segment{p.Vaddr, data})
	}
	return nil
}

func (s *Space) loadSections(f container.File, header elf.Header64) error {
	const longestName = 64
	sections := make([]elf.Section64, header.Shnum)
	err := f.Decode(int64(header.Shoff), sections)
	if err != nil || len(sections) == 0 {
		return err
	}
	contents := func(index uint32) ([]byte, error) {
		if index >= uint32(len(sections)) {
			return nil, errDamagedELF
		}
		return f.Bytes(int64(sections[index].Off), int64(sections[index].Size))
	}
	names, err := contents(uint32(header.Shstrndx))
	if err != nil {
		return err
	}
	for i, section := range sections {
		if elf.SectionType(section.Type) == elf.SHT_SYMTAB && s.SymbolTable == nil {
			var tableErr, namesErr error
			s.SymbolTable, tableErr = contents(uint32(i))
			s.SymbolNames, namesErr = contents(section.Link)
			if tableErr != nil || namesErr != nil {
				return errors.New("this vmlinux is truncated or damaged: its symbol table lies past its end")
			}
		}
		if InKernel(section.Addr) && uint64(section.Name) < uint64(len(names)) {
			name := names[section.Name:]
			name, _, _ = bytes.Cut(name[:min(len(name), longestName)], []byte{0})
			s.Sections[string(name)] = Range{section.Addr, section.Addr + section.Size}
		}
	}
	return nil
}
