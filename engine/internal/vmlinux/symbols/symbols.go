// Package symbols reads a kernel's symbols, from its ELF symbol table or from kallsyms.
package symbols

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
)

// A Symbol is a name for an address.
type Symbol struct {
	Name    string
	Address uint64
}

// A Table is a kernel's symbols.
type Table struct {
	All    []Symbol // by address
	byName map[string]uint64
}

// longestName is KSYM_NAME_LEN.
const longestName = 512

var le = binary.LittleEndian

// Read returns a kernel's symbols. The table is empty if it has none.
func Read(s *memory.Space) *Table {
	all := fromELF(s.SymbolTable, string(s.SymbolNames))
	if len(all) == 0 {
		all = fromKallsyms(s)
	}
	return New(all)
}

// New returns a table of symbols that are in address order.
func New(all []Symbol) *Table {
	t := &Table{All: all, byName: make(map[string]uint64, len(all))}
	for _, s := range slices.Backward(all) { // backwards, so that the first of a name wins
		t.byName[s.Name] = s.Address
	}
	return t
}

// fromELF reads a .symtab.
//
//	0 the name's offset   4 type and binding   6 section   8 address   16 size
func fromELF(table []byte, names string) []Symbol {
	if len(table)/elf.Sym64Size > limit.Symbols {
		return nil
	}
	var all []Symbol
	for ; len(table) >= elf.Sym64Size; table = table[elf.Sym64Size:] {
		start, address := int64(le.Uint32(table)), le.Uint64(table[8:])
		if start >= int64(len(names)) || !memory.InKernel(address) {
			continue
		}
		name := names[start:]
		name, _, _ = strings.Cut(name[:min(len(name), longestName)], "\x00")
		assemblersOwn := strings.HasPrefix(name, "$") || strings.HasPrefix(name, ".L")
		if name != "" && !assemblersOwn {
			all = append(all, Symbol{name, address})
		}
	}
	slices.SortStableFunc(all, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	return all
}

// Address returns the address of the first of these names that exists, or 0.
func (t *Table) Address(names ...string) uint64 {
	for _, name := range names {
		address, found := t.byName[name]
		if found {
			return address
		}
	}
	return 0
}

// Has reports whether any of these names exists.
func (t *Table) Has(names ...string) bool { return t.Address(names...) != 0 }

// Between returns the range from one symbol to another, if both exist.
func (t *Table) Between(start, end string) (memory.Range, bool) {
	r := memory.Range{Start: t.Address(start), End: t.Address(end)}
	if r.Start == 0 || r.End < r.Start {
		return memory.Range{}, false
	}
	return r, true
}

// after returns the index of the first symbol above an address.
func (t *Table) after(address uint64) int {
	return sort.Search(len(t.All), func(i int) bool { return t.All[i].Address > address })
}

// Within returns the symbols in a range.
func (t *Table) Within(r memory.Range) []Symbol {
	if r.Start == 0 || r.End <= r.Start {
		return nil
	}
	return t.All[t.after(r.Start-1):t.after(r.End-1)]
}

// Around returns the symbol that an address falls in, and its extent, which runs up to the next symbol.
// Of several names for one address it takes the first that is no mere marker of a section's edge.
func (t *Table) Around(address uint64) (name string, extent memory.Range, found bool) {
	next := t.after(address)
	if next == 0 || next == len(t.All) {
		return "", memory.Range{}, false
	}
	extent = memory.Range{Start: t.All[next-1].Address, End: t.All[next].Address}
	const mostAliases = 16
	first := next - 1
	for first > 0 && next-first < mostAliases && t.All[first-1].Address == extent.Start {
		first--
	}
	aliases := t.All[first:next]
	best := max(0, slices.IndexFunc(aliases, func(s Symbol) bool { return !isMarker(s.Name) }))
	return aliases[best].Name, extent, true
}

// Name returns the name of the symbol that begins at an address, or "".
func (t *Table) Name(address uint64) string {
	name, extent, _ := t.Around(address)
	if extent.Start != address {
		return ""
	}
	return name
}

// markers are the linker's names for the edges of sections, which follow no pattern.
var markers = []string{"_text", "_stext", "_etext", "_sinittext", "_einittext", "_sdata", "_edata", "__init_begin"}

func isMarker(name string) bool {
	rest, reserved := strings.CutPrefix(name, "__")
	first, _, _ := strings.Cut(rest, "_")
	last := rest[strings.LastIndexByte(rest, '_')+1:]
	isEdge := func(word string) bool { return word == "start" || word == "stop" || word == "end" || word == "array" }
	return reserved && (isEdge(first) || isEdge(last)) || slices.Contains(markers, name)
}
