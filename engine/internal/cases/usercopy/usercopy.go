// Package usercopy compiles the outline of a hardened copy to user space, with
// the static key that hardened_usercopy=off throws.
package usercopy

import (
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// KeyMoved is the release in which the key left the check for its callers.
const KeyMoved release.Version = 6_015

// The two functions, and the key's name in each.
const (
	Caller = "udp_recvmsg"
	Check  = "__check_object_size"

	bypassKey   = "bypass_usercopy_checks"
	validateKey = "validate_usercopy_range"
)

// Enabled reads hardened_usercopy= as mm/usercopy.c does: the last value that
// parses wins. It also returns those that do not, which only earn a warning.
func Enabled(line cmdline.Line, tree release.Tree) (on bool, invalid []string) {
	on = true
	for _, p := range line.All("hardened_usercopy") {
		value, ok := cmdline.BoolIn(p.Value, tree)
		if ok {
			on = value
		} else {
			invalid = append(invalid, p.Value)
		}
	}
	return on, invalid
}

// A Kernel is one build and boot.
type Kernel struct {
	Built       bool // CONFIG_HARDENED_USERCOPY
	KeyInCaller bool // as from KeyMoved
	Enabled     bool
}

// Key returns the name of the static key.
func (k Kernel) Key() string {
	if k.KeyInCaller {
		return validateKey
	}
	return bypassKey
}

// Compile returns a program whose Wrapper is Caller.
func (k Kernel) Compile(c *emit.Compiler) *emit.Program {
	// bypassKey starts off and validateKey on; either way, disabling the checks flips it.
	update := patch.Update{
		Phase: patch.Init,
		By:    "set_hardened_usercopy",
		Key:   k.Key(),
		On:    k.Enabled == k.KeyInCaller,
		Why:   "The checks are off for this boot, so the NOP becomes a jump over them.",
	}
	counter := c.Variable(k.Key(), 8)
	if update.On {
		c.Store(counter, 1)
	}
	var check uint64
	if k.Built {
		check = k.check(c)
	}
	return c.Called(k.caller(c, check), "A datagram is received.", []patch.Update{update})
}

var length = x86.R(x86.RSI)

// check follows the path of a slab object, such as a packet. Its helpers are empty.
func (k Kernel) check(c *emit.Compiler) uint64 {
	helpers := []struct{ name, why string }{
		{"check_stack_object", "Does the object lie on the stack, and within it?"},
		{"__virt_addr_valid", "Is there a page behind this address?"},
		{"__check_heap_object", "Does the copy stay within what its slab object allows?"},
	}
	for _, h := range helpers {
		address := c.Declare(code.Symbol{Name: h.name, Size: 32})
		c.Enter(true)
		c.Return("The helper's real work is left out.")
		c.Finish(address)
	}

	address := c.Declare(code.Symbol{Name: Check, Size: 96})
	out := c.Label()
	c.Enter(false) // it is exported
	if !k.KeyInCaller {
		c.StaticBranch(bypassKey, false, out, "The static key "+bypassKey+".")
	}
	c.Role = code.RoleWork
	c.Emit(x86.Op64(x86.Test, length, length), "Is there anything to copy?")
	c.Branch(x86.Jcc, x86.E, out, "An empty copy needs no check.")
	for _, h := range helpers {
		c.Call(c.Addresses[h.name], h.why)
	}
	c.Place(out)
	c.Return("The copy may go ahead.")
	c.Finish(address)
	return address
}

// caller is the few instructions of a receive path that lead up to its copy.
func (k Kernel) caller(c *emit.Compiler, check uint64) uint64 {
	address := c.Declare(code.Symbol{Name: Caller, Size: 48})
	c.Set(length, 64, "The length of the copy.")
	if k.Built {
		skip := c.Label()
		if k.KeyInCaller {
			c.StaticBranch(validateKey, true, skip, "The static key "+validateKey+".")
		}
		c.Role = code.RoleWork
		c.Call(check, "Every copy whose length is not a constant is checked first.")
		c.Place(skip)
	}
	c.Return("The copy itself, and the rest of the function, are left out.")
	c.Finish(address)
	return address
}
