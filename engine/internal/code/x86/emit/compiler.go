// Package emit generates a hook's wrapper in either design, laid out as Clang
// lays it out, with the callbacks, thunks and tables that it needs to run.
package emit

import (
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Options are the build's choices that shape code.
type Options struct {
	IBT         bool // functions begin with endbr64
	Ftrace      bool // and with a call to __fentry__,
	NopMcount   bool // which objtool has already made a NOP
	Retpolines  bool
	CSPrefix    bool // a call to a retpoline thunk is padded to six bytes
	Rethunks    bool
	SLS         bool // int3 follows ret
	JumpLabels  bool
	ShortLabels bool
	ShortTrap   bool // the retpoline's speculation trap is an int3
	Reinit      bool // see patch.Boot
	Padded      bool // likewise
	Untrapped   bool // likewise

	// GCC orders a chain's blocks as GCC does. No listing uses it, only calibration: most kernels are GCC's.
	GCC bool
	// Apart keeps functions from being fetched along with their neighbours. It too is only for calibration.
	Apart bool
}

// clang16 is the first Clang with -mindirect-branch-cs-prefix.
const clang16 = 160000

// OptionsOf reads the options from a config.
func OptionsOf(c *kconfig.Config, v release.Version) Options {
	clang, _ := strconv.Atoi(c.Values["CLANG_VERSION"])
	tree := c.Tree(v)
	return Options{
		IBT:         c.On("X86_KERNEL_IBT"),
		Ftrace:      c.On("FUNCTION_TRACER"),
		NopMcount:   c.On("FTRACE_MCOUNT_USE_OBJTOOL"),
		Retpolines:  c.On("MITIGATION_RETPOLINE"),
		CSPrefix:    clang == 0 || clang >= clang16,
		Rethunks:    c.On("MITIGATION_RETHUNK"),
		SLS:         c.On("MITIGATION_SLS"),
		JumpLabels:  c.On("JUMP_LABEL"),
		ShortLabels: v >= release.ShortLabels,
		ShortTrap:   tree.Has(release.ShortTrap),
		Reinit:      tree.Has(release.Reinit),
		Padded:      v >= release.PaddedCalls,
		Untrapped:   v < release.TrapAfterJump && !tree.Has(release.ShortTrap),
	}
}

// A Compiler adds kernel-style functions to a layout that already has its thunks.
type Compiler struct {
	*asm.Assembler
	Options
	mitigations mitigation.Selection
}

// NewCompiler starts a program at base. Thunks are emitted as boot leaves them.
func NewCompiler(base uint64, o Options, m mitigation.Selection) *Compiler {
	c := &Compiler{asm.New(asm.NewLayout(base)), o, m}
	c.thunks()
	return c
}

// Patching returns how boot patches any code of a kernel with these options.
func (o Options) Patching(m mitigation.Selection) patch.Boot {
	return patch.Boot{
		Indirect:  m.Indirect,
		Return:    m.Return,
		Reinit:    o.Reinit || m.Return == mitigation.CallDepth,
		Padded:    o.Padded,
		Untrapped: o.Untrapped,
	}
}

// Boot returns the state that the patcher needs for this program.
func (c *Compiler) Boot(updates []patch.Update) *patch.Boot {
	boot := c.Patching(c.mitigations)
	boot.Symbols = c.Addresses
	boot.Updates = updates
	return &boot
}

// cacheLine is the size of one, and the alignment of functions.
const cacheLine = code.CacheLine

// Declare reserves a function at the start of a cache line, behind the call
// depth accounting if that is on.
func (c *Compiler) Declare(s code.Symbol) uint64 {
	if c.Apart {
		c.Reserve(code.Symbol{Name: "__gap_" + s.Name, Size: 12 * cacheLine}, cacheLine, 0)
	}
	if c.mitigations.Return == mitigation.CallDepth {
		prefix := code.Symbol{Name: "__pfx_" + s.Name, Size: x86.AccountingSize}
		address := c.Reserve(prefix, cacheLine, cacheLine-x86.AccountingSize)
		c.Role = code.RoleThunk
		c.countCall()
		c.Finish(address)
	}
	return c.Reserve(s, cacheLine, 0)
}

// Enter begins a function. One that nothing calls indirectly has its ENDBR sealed at boot.
func (c *Compiler) Enter(sealed bool) {
	c.Role = code.RoleEntry
	c.endbr(sealed)
	if c.Ftrace {
		c.fentry()
	}
	c.Role = code.RoleWork
}

func (c *Compiler) fentry() {
	in := x86.Inst{Op: x86.Call, Dst: x86.To(c.Addresses["__fentry__"])}
	if c.NopMcount {
		in = x86.Inst{Op: x86.Nop, Len: 5}
	}
	c.Site(code.Site{Kind: code.Fentry}, in, "Room for ftrace to attach a tracer.")
}

func (c *Compiler) endbr(sealed bool) {
	if !c.IBT {
		return
	}
	const why = "Under IBT an indirect branch may land only on an endbr64."
	if sealed {
		c.Site(code.Site{Kind: code.EndbrSeal}, x86.Inst{Op: x86.Endbr}, why)
	} else {
		c.Emit(x86.Inst{Op: x86.Endbr}, why)
	}
}

// Return ends a function.
func (c *Compiler) Return(why string) {
	if c.Role != code.RoleThunk {
		c.Role = code.RoleReturn
	}
	if c.Rethunks {
		jump := x86.Inst{Op: x86.Jmp, Dst: x86.To(c.Addresses["__x86_return_thunk"])}
		c.Site(code.Site{Kind: code.ReturnSite}, jump, why)
		return
	}
	c.Emit(x86.Inst{Op: x86.Ret}, why)
	if c.SLS {
		c.trap()
	}
}

func (c *Compiler) trap() {
	role := c.Role
	c.Role = code.RolePadding
	c.Emit(x86.Inst{Op: x86.Int3}, "Never executed: it stops the CPU from speculating straight on.")
	c.Role = role
}

// Call adds a direct call.
func (c *Compiler) Call(function uint64, why string) {
	c.Site(code.Site{Kind: code.DirectCall}, x86.Inst{Op: x86.Call, Dst: x86.To(function)}, why)
}

// indirect is the register that Clang uses for indirect calls.
const indirect = x86.R11

func (c *Compiler) callIndirect(why string) {
	if !c.Retpolines {
		c.Emit(x86.Inst{Op: x86.Call, Dst: x86.R(indirect)}, why)
		return
	}
	in := x86.Inst{Op: x86.Call, Dst: x86.To(c.Addresses["__x86_indirect_thunk_r11"])}
	if c.CSPrefix {
		in.Prefix = x86.CS
	}
	c.Site(code.Site{Kind: code.Retpoline}, in, why)
}

// StaticBranch goes to a label when the key is on or, if its being on is the likely case, when it is off.
// Without jump labels it reads the variable of that name, which must exist.
func (c *Compiler) StaticBranch(key string, likely bool, to asm.Label, why string) {
	c.Role = code.RoleKey
	if c.JumpLabels {
		c.JumpLabel(key, likely, to, c.ShortLabels, why)
		return
	}
	c.Emit(x86.Op32(x86.Mov, x86.R(x86.R10), x86.At(c.Addresses[key])),
		"Without CONFIG_JUMP_LABEL a static key is a variable, loaded on every call.")
	c.Emit(x86.Op32(x86.Test, x86.R(x86.R10), x86.R(x86.R10)), "Is the key on?")
	condition := x86.G
	if likely {
		condition = x86.LE
	}
	c.Branch(x86.Jcc, condition, to, why)
}

// Set puts a 32-bit constant in a register or a stack slot.
func (c *Compiler) Set(dst x86.Operand, n int, why string) {
	if n == 0 && dst.Kind == x86.Register {
		c.Emit(x86.Op32(x86.Xor, dst, dst), why)
	} else {
		c.Emit(x86.Op32(x86.Mov, dst, x86.Imm(int64(n))), why)
	}
}

var eax = x86.R(x86.RAX)

// ifResult branches on how %eax compares with n.
func (c *Compiler) ifResult(cond x86.Cond, n int, to asm.Label, question, why string) {
	if n == 0 {
		c.Emit(x86.Op32(x86.Test, eax, eax), question)
	} else {
		c.Emit(x86.Op32(x86.Cmp, eax, x86.Imm(int64(n))), question)
	}
	c.Branch(x86.Jcc, cond, to, why)
}
