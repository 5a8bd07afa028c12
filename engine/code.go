package engine

import "cmp"

// Code is a hook's wrapper from compiler to cost.
//
// A real function that cannot be followed has the model's Trace, Moments and Cost, and the model's
// wrapper is then among the Others.
type Code struct {
	Notes    []string      `json:"notes"` // what the listing is, and leaves out
	Compiled []Instruction `json:"compiled"`
	Patches  []Patch       `json:"patches"` // in boot order
	Running  []Instruction `json:"running"`
	Others   []Function    `json:"others"` // the thunks and callbacks that Trace enters
	Trace    []Step        `json:"trace"`
	Moments  []Moment      `json:"moments"` // Trace, divided into events
	Cost     Cost          `json:"cost"`
	Real     bool          `json:"real,omitempty"` // the bytes are a kernel image's, not the model's
}

// Listed returns the lane's Code or else its Listing, for those who need no call and no cost. It may be nil.
func (l *Lane) Listed() *Code { return cmp.Or(l.Code, l.Listing) }

// A Function is a thunk or a callback, as it runs.
type Function struct {
	Name         string        `json:"name"`
	Instructions []Instruction `json:"instructions"`
}

// An Instruction is one line of a listing.
type Instruction struct {
	Offset int    `json:"offset"`
	Bytes  string `json:"bytes"` // in hex
	Text   string `json:"text"`  // as gdb prints it
	Why    string `json:"why"`
	Slot   int    `json:"slot"` // -1 outside any
	LSM    string `json:"lsm,omitempty"`
	Was    string `json:"was,omitempty"` // the compiled bytes, if boot changed them

	Mnemonic string `json:"mnemonic,omitempty"`
	Operands string `json:"operands,omitempty"` // with symbols for addresses, and "+58" for a place in this function

	Flow     string `json:"flow,omitempty"`     // one of the Flow constants
	Indirect bool   `json:"indirect,omitempty"` // a call or jump to an address in a register or in memory
	Target   Place  `json:"target,omitzero"`    // of a direct call or jump; for a key that is off, where it would jump
	Role     string `json:"role,omitempty"`     // one of the Role constants

	// These two are set in a hook's wrapper only.
	Block string `json:"block,omitempty"` // "entry", "keys", "loop", "slot 3", "exit", "own work" or "padding"
	C     string `json:"c,omitempty"`     // the statement that begins here, in outline

	// These two are set in Running only. Its cycles add up to the call's.
	Runs   int     `json:"runs,omitempty"`   // how often one call executes it
	Cycles float64 `json:"cycles,omitempty"` // its own, and those of the thunks and callbacks that it leads to

	Unmodelled string `json:"unmodelled,omitempty"` // how boot may change these bytes in a way that is not shown
}

// Where execution goes after an instruction.
const (
	FlowNext   = "next"   // to the instruction that follows
	FlowNop    = "nop"    // likewise, having done nothing; however it is spelt
	FlowJump   = "jump"   // always to its target
	FlowBranch = "branch" // to its target, if a condition holds
	FlowCall   = "call"
	FlowReturn = "return"
	FlowTrap   = "trap" // nowhere: it is never meant to run
)

// An instruction's part in its function. Those from RoleKey to RoleResume are the dispatch.
const (
	RoleEntry    = "entry"    // the landing pad, and ftrace's site
	RoleSave     = "save"     // keeps registers and arguments safe from callbacks
	RoleKey      = "key"      // a static key
	RoleWalk     = "walk"     // finds the next callback, in a list or a table
	RoleArgument = "argument" // passes arguments to a callback
	RoleCall     = "call"     // calls a callback
	RoleCheck    = "check"    // looks at a callback's answer
	RoleResume   = "resume"   // goes on to the next callback
	RoleResult   = "result"   // sets the function's result
	RoleRestore  = "restore"  // undoes RoleSave
	RoleReturn   = "return"   // a ret, or the jump to a return thunk
	RolePadding  = "padding"  // never executed
	RoleThunk    = "thunk"    // any instruction of a mitigation's thunk
	RoleWork     = "work"     // the function's own work
)

// A Patch is one rewrite during or after boot.
type Patch struct {
	Offset int           `json:"offset"`
	Old    string        `json:"old"` // in hex
	New    string        `json:"new"`
	By     string        `json:"by"` // the kernel function
	Why    string        `json:"why"`
	Result []Instruction `json:"result"` // what New decodes to
}

// A Step is one executed instruction, and the machine after it.
type Step struct {
	Function string  `json:"function"`
	Offset   int     `json:"offset"`
	Text     string  `json:"text"`
	Sentence string  `json:"sentence"`
	LSM      string  `json:"lsm,omitempty"`   // on whose behalf it runs
	Event    string  `json:"event,omitempty"` // empty inside a thunk, which is charged where it ends
	Cycles   float64 `json:"cycles"`
	Cold     []Term  `json:"cold,omitempty"` // in a cold call, what it meets first; Cycles includes these
	Stall    bool    `json:"stall,omitempty"`
	Guess    []Place `json:"guess,omitempty"` // the path wrongly taken after a mispredicted return

	Flow  string `json:"flow"` // the instruction's
	Role  string `json:"role"`
	Slot  int    `json:"slot"`            // LSM's, or an empty one, as an index in Lane.Slots; -1 for none
	Taken bool   `json:"taken,omitempty"` // execution did not go on to the next instruction

	RAX       string `json:"rax"`
	R11       string `json:"r11"`
	Stack     string `json:"stack"`     // its top word
	Predictor string `json:"predictor"` // the return predictor's top entry

	StackDepth     int `json:"stack_depth"` // in words, return addresses and saved registers alike
	PredictorDepth int `json:"predictor_depth"`
}

// A Moment is a run of steps that a reader takes as one event. Each step is in exactly one,
// and each moment ends with the instruction that its sentence is about.
type Moment struct {
	Kind     string  `json:"kind"`            // one of the Moment constants
	Step     int     `json:"step"`            // how many steps have been executed when it ends
	Slot     int     `json:"slot"`            // an index in Lane.Slots; -1 for none
	Count    int     `json:"count,omitempty"` // of MomentSkip: the slots passed, from Slot on
	LSM      string  `json:"lsm,omitempty"`
	Start    float64 `json:"start"` // cycles since the call began
	Cycles   float64 `json:"cycles"`
	Stall    bool    `json:"stall,omitempty"` // its last instruction waits
	Stops    bool    `json:"stops,omitempty"` // of MomentCallback: its answer ends the chain
	Sentence string  `json:"sentence"`
}

// The kinds of moment.
const (
	MomentEnter    = "enter"    // the caller's call
	MomentSkip     = "skip"     // past keys that are off
	MomentCall     = "call"     // to a callback: by its key, or by looking it up
	MomentGuess    = "guess"    // a retpoline makes the stack and the return predictor disagree
	MomentWait     = "wait"     // one instruction that stalls, on the way to a callback or back
	MomentProgram  = "program"  // an attached BPF program runs
	MomentCallback = "callback" // a callback answers, once any BPF programs on it have run
	MomentLeave    = "leave"    // the way out, if the return after it stalls
	MomentResult   = "result"   // always the last
)

// A Place is an instruction's position.
type Place struct {
	Function string `json:"function"`
	Offset   int    `json:"offset"`
}
