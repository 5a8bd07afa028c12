package code

import (
	"strconv"
	"strings"
)

// An InstructionSet reads the instructions that the generator and the patcher
// write. A real kernel's other instructions come already decoded, as [Foreign].
type InstructionSet interface {
	// Decode reads the instruction at the start of bytes, which lie at address.
	Decode(bytes []byte, address uint64) (Instruction, error)
	// Print is Decode with the instruction's text as well.
	Print(bytes []byte, address uint64, syntax Syntax, name Namer) (Instruction, Text, error)
}

// A Syntax is a way of writing instructions. Only x86 has more than one.
type Syntax uint8

const (
	ATT Syntax = iota // GNU's default
	Intel
)

// A Namer returns "symbol" or "symbol+offset" for an address, or "".
type Namer func(address uint64) string

// An Instruction is what its bytes alone say. Its slot and role are in its [Note].
type Instruction struct {
	Len      int    `json:"len"`
	Flow     Flow   `json:"flow,omitempty"`
	Action   Action `json:"action,omitempty"`
	Indirect bool   `json:"indirect,omitempty"` // a call or jump to an address in a register or in memory
	Target   uint64 `json:"target,omitempty"`   // where a direct call or jump goes, or the variable that is referred to
}

// A Flow is where execution goes after an instruction.
type Flow uint8

const (
	Next   Flow = iota // to the instruction that follows
	Nop                // likewise, having done nothing
	Jump               // always to its target
	Branch             // to its target, if a condition holds
	Call
	Return
	Trap // nowhere: it is never meant to run
)

var flowNames = [...]string{"next", "nop", "jump", "branch", "call", "return", "trap"}

func (f Flow) String() string { return flowNames[f] }

// Transfers reports whether the instruction is a call or a jump of either kind.
func (f Flow) Transfers() bool { return f == Jump || f == Branch || f == Call }

// Ends reports whether the instruction that follows is never reached from this one.
func (f Flow) Ends() bool { return f == Jump || f == Return || f == Trap }

// An Action is what an instruction does, as far as prices and roles depend on it.
type Action uint8

const (
	Compute Action = iota // anything not named below
	Landing               // marks a place where an indirect branch may land
	Fence                 // waits for all that went before
	Save                  // puts registers on the stack, or makes room there
	Restore               // undoes a Save
	Move                  // copies a register or a constant to a register
	Load                  // copies memory to a register
	Compare               // sets only the flags
)

// A Text is an instruction in writing.
type Text struct {
	Line  string `json:"line"`            // as gdb prints it
	Split int    `json:"split"`           // where in Line the mnemonic ends
	Brief string `json:"brief,omitempty"` // the operands with symbols in place of addresses, if they hold any
}

// Plain returns the text of an instruction that has no prefix.
func Plain(line string) Text {
	mnemonic, _, _ := strings.Cut(line, " ")
	return Text{Line: line, Split: len(mnemonic)}
}

// Place writes an address as gdb does: "0xffffffff81000040 <symbol+8>".
func Place(address uint64, symbol string) string {
	digits := strconv.FormatUint(address, 16)
	if symbol == "" {
		return "0x" + digits
	}
	return "0x" + digits + " <" + symbol + ">"
}

// Mnemonic returns the operation's name, with any prefix.
func (t Text) Mnemonic() string { return t.Line[:t.Split] }

// Operands returns what follows the mnemonic, with symbols in place of addresses.
func (t Text) Operands() string {
	if t.Brief != "" || t.Split == len(t.Line) {
		return t.Brief
	}
	return t.Line[t.Split+1:]
}

// NoSlot is the slot of an instruction that belongs to none.
const NoSlot = -1

// A Note says why an instruction is there. It outlasts any patch of the instruction.
type Note struct {
	Offset int
	Slot   int // the slot that it belongs to, or NoSlot
	Role   Role
	Why    string
}

// A Role is an instruction's part in its function.
type Role uint8

const (
	RoleWork     Role = iota // the function's own work, which is not dispatch
	RoleEntry                // the landing pad, and ftrace's site
	RoleSave                 // keeps registers and arguments safe from callbacks
	RoleKey                  // a static key
	RoleWalk                 // finds the next callback, in a list or a table
	RoleArgument             // passes arguments to a callback
	RoleCall                 // calls a callback
	RoleCheck                // looks at a callback's answer
	RoleResume               // goes on to the next callback
	RoleResult               // sets the function's result
	RoleRestore              // undoes RoleSave
	RoleReturn
	RolePadding // never executed
	RoleThunk   // any instruction of a mitigation's thunk
)

var roleNames = [...]string{
	"work", "entry", "save", "key", "walk", "argument", "call", "check", "resume", "result", "restore", "return",
	"padding", "thunk",
}

func (r Role) String() string { return roleNames[r] }

// Dispatches reports whether the role is that of finding, calling or answering callbacks.
func (r Role) Dispatches() bool { return RoleKey <= r && r <= RoleResume }
