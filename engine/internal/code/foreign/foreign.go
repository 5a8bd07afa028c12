// Package foreign decodes a real kernel's functions with golang.org/x/arch, and
// describes the instructions that lsmlab's own small decoders cannot read.
//
// Its tables are large, so only an image's reader imports it: the engine works from its descriptions.
package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
)

// Describe fills in each function's foreign instructions. It adds to the kernel's symbols the functions
// themselves and whatever they refer to, which it gets from find, and puts the symbols in order.
func Describe(k *code.Kernel, find func(address uint64) (code.Symbol, bool)) {
	describe := describeX86
	if k.Arch == code.ARM64 {
		describe = describeARM64
	}

	for _, f := range k.Functions {
		k.Symbols = append(k.Symbols, code.Symbol{Name: f.Name, Address: f.Address, Size: len(f.Bytes)})
	}
	k.Symbols = tidy(k.Symbols)
	n := &namer{given: k.Symbols, find: find}
	for i := range k.Functions {
		f := &k.Functions[i]
		f.Foreign = describe(f, n.name)
		for _, site := range f.Sites {
			if site.Kind == code.JumpLabel {
				n.name(f.Address + uint64(site.Target))
			}
		}
	}
	k.Symbols = tidy(slices.Concat(k.Symbols, n.found))
}

// tidy sorts symbols, and drops repeats. Of those at one address the smallest
// goes last, where a search finds it: one hook's head, not all the heads.
func tidy(symbols []code.Symbol) []code.Symbol {
	type identity struct {
		name    string
		address uint64
	}
	sizes := map[identity]int{}
	for _, s := range symbols {
		id := identity{s.Name, s.Address}
		sizes[id] = max(sizes[id], s.Size, 1)
	}
	tidied := make([]code.Symbol, 0, len(sizes))
	for id, size := range sizes {
		tidied = append(tidied, code.Symbol{Name: id.name, Address: id.address, Size: size})
	}
	slices.SortFunc(tidied, func(a, b code.Symbol) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.Size, a.Size), strings.Compare(a.Name, b.Name))
	})
	return tidied
}

// A namer names addresses, and remembers the symbols that it had to look for.
type namer struct {
	given []code.Symbol
	find  func(address uint64) (code.Symbol, bool)
	found []code.Symbol
}

func (n *namer) name(address uint64) string {
	symbol := code.Find(n.given, address)
	if symbol != nil {
		return symbol.NameOf(address)
	}
	s, found := n.find(address)
	if !found || s.Address > address {
		return ""
	}
	s.Size = max(s.Size, int(address-s.Address)+1)
	n.found = append(n.found, s)
	return s.NameOf(address)
}
