package symbols

import (
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/container"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func read(t *testing.T, k imagetest.Kernel) *Table {
	t.Helper()
	space, err := memory.Load(&container.Kernel{File: container.InMemory(k.Vmlinux())})
	if err != nil {
		t.Fatal(err)
	}
	return Read(space)
}

func TestEveryKallsymsAgreesWithTheSymbolTable(t *testing.T) {
	for _, arm64 := range []bool{false, true} {
		want := read(t, imagetest.Kernel{ARM64: arm64, Symbols: imagetest.SymbolTable})
		if !want.Has("security_file_open") {
			t.Fatal("the symbol table was not read")
		}
		for format := imagetest.OffsetsAfter; format < imagetest.SymbolTable; format++ {
			got := read(t, imagetest.Kernel{ARM64: arm64, Symbols: format})
			isAmiss := func(s Symbol) bool { return !slices.Contains(got.All, s) }
			if len(got.All) != len(want.All) || slices.ContainsFunc(want.All, isAmiss) {
				t.Errorf("format %d, arm64 %v: its %d symbols differ", format, arm64, len(got.All))
			}
		}
	}
	if all := read(t, imagetest.Kernel{Symbols: imagetest.NoSymbols}).All; len(all) > 0 {
		t.Errorf("a kernel with no symbols has %d", len(all))
	}
}

func TestLookUp(t *testing.T) {
	table := New([]Symbol{
		{"_stext", 0x100}, {"__start_hooks", 0x100}, {"first", 0x100},
		{"twice", 0x140}, {"twice", 0x180}, {"_etext", 0x200},
	})
	if got := table.Address("absent", "twice"); got != 0x140 {
		t.Errorf("of two symbols with one name, the one at %#x is found", got)
	}
	name, extent, _ := table.Around(0x13f)
	if name != "first" || extent != (memory.Range{Start: 0x100, End: 0x140}) {
		t.Errorf("0x13f is in %s, at %x", name, extent)
	}
	if got := table.Name(0x141); got != "" {
		t.Errorf("%s begins in the middle of a function", got)
	}
	text, _ := table.Between("twice", "_etext")
	if got := table.Within(text); len(got) != 2 {
		t.Errorf("%v are within %x", got, text)
	}
}
