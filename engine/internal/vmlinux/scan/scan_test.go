package scan

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
)

// Each function passes an array and its length to another, reads a variable, and returns -EOPNOTSUPP.
func TestFunction(t *testing.T) {
	const start = 0xffffffff81000000
	for arch, instructions := range map[string][]string{
		memory.X86: {
			"48c7c710200081", // mov $start+0x2010,%rdi
			"be03000000",     // mov $3,%esi
			"e8ef0f0000",     // call start+0x1000
			"488b1d08200000", // mov start+0x2020(%rip),%rbx
			"b8a1ffffff",     // mov $-95,%eax
			"c3",             // ret
		},
		memory.ARM64: {
			"000000d0", // adrp x0, start+0x2000
			"00400091", // add x0, x0, #0x10
			"61008052", // mov w1, #3
			"fd030094", // bl start+0x1000
			"030000d0", // adrp x3, start+0x2000
			"631040f9", // ldr x3, [x3, #0x20]
			"c00b8012", // mov w0, #-95
			"c0035fd6", // ret
		},
	} {
		code, _ := hex.DecodeString(strings.Join(instructions, ""))
		got := Function(arch, start, code)
		if !slices.Equal(got.Calls, []Call{{start + 0x1000, [3]uint64{start + 0x2010, 3}}}) {
			t.Errorf("%s: the calls are %x", arch, got.Calls)
		}
		if !slices.Equal(got.Accessed, []uint64{start + 0x2020}) || got.Result != -95 || got.Indirect {
			t.Errorf("%s: got %+v", arch, got)
		}
	}
}
