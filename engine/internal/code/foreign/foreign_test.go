package foreign_test

import (
	"bytes"
	"encoding/hex"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/arm64"
	"github.com/lsmlab/lsmlab/engine/internal/code/foreign"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/internal/shared"
)

const here = 0x10000

// find knows one variable, on the page after the code.
func find(address uint64) (code.Symbol, bool) {
	variable := code.Symbol{Name: "v", Address: here + 0x1000, Size: 64}
	return variable, variable.Contains(address)
}

func describe(arch string, bytes []byte) *code.Kernel {
	k := &code.Kernel{Arch: arch, Functions: []code.Function{{Name: "f", Address: here, Bytes: bytes}}}
	foreign.Describe(k, find)
	return k
}

func unhex(digits string) []byte {
	bytes, _ := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	return bytes
}

func TestX86(t *testing.T) {
	const flags, memory = code.SpoilsFlags, code.SpoilsMemory
	for _, c := range []struct {
		bytes, att, intel, like string
		spoils                  uint32
	}{
		{"f6 47 0d 02", "testb $0x2,0xd(%rdi)", "test BYTE PTR [rdi+0xd],0x2", "", flags},
		{"0f b7 f6", "movzwl %si,%esi", "movzx esi,si", "", 1 << x86.RSI},
		{"0f 94 c4", "sete %ah", "setz ah", "", 1 << x86.RAX},
		{"41 83 e1 01", "and $0x1,%r9d", "and r9d,0x1", "", 1<<x86.R9 | flags},
		{"3d f9 fd ff ff", "cmp $-0x207,%eax", "cmp eax,-0x207", "81 f8 f9 fd ff ff", 0},
		{"c6 04 24 00", "movb $0x0,(%rsp)", "mov BYTE PTR [rsp],0x0", "89 04 24", memory},
		{"c9", "leaveq ", "leave ", "48 89 ec 5d", 0},
		{"f0 ff 05 01 10 00 00", "lock incl v+8(%rip)", "lock inc DWORD PTR [rip+v+8]", "", flags},
	} {
		f := describe(code.X86, unhex(c.bytes)).Functions[0].Foreign[0]
		att := f.Text.Mnemonic() + " " + f.Text.Operands()
		intel := f.Intel.Mnemonic() + " " + f.Intel.Operands()
		if att != c.att || intel != c.intel || !bytes.Equal(f.Like, unhex(c.like)) || f.Spoils != c.spoils {
			t.Errorf("%s: %q, %q, like % x, spoils %#x", c.bytes, att, intel, f.Like, f.Spoils)
		}
	}
}

func TestARM64(t *testing.T) {
	k := describe(code.ARM64, unhex("3f2303d5 010000b0 210440f9 20003fd6 80ffff35 fbffff17 c0035fd6"))
	f := k.Functions[0]
	segment := &code.Segment{Address: here, Bytes: f.Bytes, Foreign: f.Foreign}
	program := &code.Program{Set: arm64.Set{}, Segments: []*code.Segment{segment}}
	for i, want := range []struct {
		text   string
		flow   code.Flow
		target uint64
	}{
		{"paciasp", code.Next, 0},
		{"adrp x1, 0x11000", code.Next, 0},
		{"ldr x1, [x1,#8] // v+8", code.Next, here + 0x1008},
		{"blr x1", code.Call, 0},
		{"cbnz w0, 0x10000 <f>", code.Branch, here},
		{"", code.Jump, here}, // the engine's own decoder reads it
		{"ret", code.Return, 0},
	} {
		address := here + uint64(i*arm64.Size)
		in, err := program.Fetch(address)
		text := ""
		described := segment.ForeignAt(address)
		if described != nil {
			text = described.Text.Line
		}
		if err != nil || text != want.text || in.Flow != want.flow || in.Target != want.target {
			t.Errorf("got %q, %+v, %v; want %+v", text, in, err, want)
		}
	}
	if len(k.Symbols) != 2 || k.Symbols[1].Name != "v" {
		t.Errorf("the symbols are %v", k.Symbols)
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add(unhex("f6470d02 65488b042528000000 f348ab 2e0f8400000000"))
	f.Add(unhex("3f2303d5 010000b0 210440f9"))
	f.Fuzz(func(t *testing.T, bytes []byte) {
		for _, arch := range []string{code.X86, code.ARM64} {
			for _, in := range describe(arch, bytes).Functions[0].Foreign {
				if in.Len < 1 || in.Offset+in.Len > len(bytes) || in.Text.Mnemonic() == "" {
					t.Errorf("%s: %+v", arch, in)
				}
				if strings.Contains(in.Text.Operands()+in.Intel.Operands(), " <") {
					t.Errorf("%s: the operands of %+v hold an address", arch, in)
				}
			}
		}
	})
}

// TestRealFunctionsHaveObjdumpsLengths lists every recorded function through the shared representation.
func TestRealFunctionsHaveObjdumpsLengths(t *testing.T) {
	var all []byte
	var starts []int // of instructions
	functions := 0
	for _, path := range shared.Glob(t, "recordings/*/compiled.json") {
		var compiled struct {
			Functions map[string]struct{ Bytes string }
		}
		shared.JSON(t, "recordings/"+filepath.Base(filepath.Dir(path))+"/compiled.json", &compiled)
		for _, name := range slices.Sorted(maps.Keys(compiled.Functions)) {
			f := describe(code.X86, unhex(compiled.Functions[name].Bytes)).Functions[0]
			segment := &code.Segment{Address: here, Bytes: f.Bytes, Foreign: f.Foreign}
			program := &code.Program{Set: x86.Set{}, Segments: []*code.Segment{segment}}
			for at := 0; at < len(f.Bytes); {
				in, err := program.Fetch(here + uint64(at))
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				starts = append(starts, len(all)+at)
				at += in.Len
			}
			all = append(all, f.Bytes...)
			functions++
		}
	}
	if functions < 613 {
		t.Errorf("only %d functions are recorded", functions)
	}

	want := objdumpStarts(t, all)
	for i := range min(len(starts), len(want)) {
		if starts[i] != want[i] {
			t.Fatalf("objdump gives another length to % x", all[starts[i-1]:starts[i]])
		}
	}
	if len(starts) != len(want) {
		t.Errorf("%d instructions, and objdump has %d", len(starts), len(want))
	}
	t.Logf("%d instructions in %d functions", len(starts), functions)
}

func objdumpStarts(t *testing.T, text []byte) (starts []int) {
	help, _ := exec.Command("objdump", "--help").Output()
	if !bytes.Contains(help, []byte("i386:x86-64")) {
		t.Skip("needs GNU objdump for x86-64, which is absent")
	}
	path := filepath.Join(t.TempDir(), "code")
	err := os.WriteFile(path, text, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("objdump", "-Dz", "-b", "binary", "-m", "i386:x86-64", "--no-show-raw-insn", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, listing, _ := strings.Cut(string(out), ">:\n")
	for line := range strings.Lines(listing) {
		digits, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		start, _ := strconv.ParseInt(digits, 16, 0)
		starts = append(starts, int(start))
	}
	return starts
}
