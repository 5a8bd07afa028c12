package engine

// A Report is all that lsmlab shows of a scenario.
type Report struct {
	Scenario Scenario `json:"-"` // as evaluated, with defaults filled in
	Kernel   Kernel   `json:"kernel"`
	Notes    []string `json:"notes"` // each assumption or approximation, as a sentence

	Active  []string `json:"active"`  // as /sys/kernel/security/lsm
	Modules []Module `json:"modules"` // those that start, in order, then the rest
	Order   Order    `json:"order"`
	Log     []string `json:"log"` // the kernel's "LSM:" lines, less blob sizes and initcalls

	Dispatch string                `json:"dispatch"` // List or Static: the design that Slots and Hooks describe
	Slots    *int                  `json:"slots"`    // MAX_LSM_COUNT; nil for lists
	Hooks    map[string][]Callback `json:"hooks"`    // every hook built, with its callbacks in call order
	Programs []Program             `json:"programs"` // attached BPF programs

	Mitigations Mitigations `json:"mitigations"`
	Hook        Hook        `json:"hook"`
	List        Lane        `json:"list"`
	Static      Lane        `json:"static"`
	Verdict     string      `json:"verdict"` // the lanes' costs compared, or why there are none
}

// Lane returns the lane of the design in Dispatch.
func (r *Report) Lane() *Lane {
	if r.Dispatch == Static {
		return &r.Static
	}
	return &r.List
}

// A Kernel identifies a build.
type Kernel struct {
	Release string   `json:"release"` // "6.12"
	Version string   `json:"version"` // from the config's header; may be empty
	Catalog string   `json:"catalog"` // the exact version that hooks and callbacks come from
	Arch    string   `json:"arch"`
	Series  bool     `json:"series"` // static calls here are the January 2023 series, not a release
	Config  string   `json:"config"` // the symbols that matter, in .config form
	Symbols []Symbol `json:"symbols"`
}

// A Symbol is a Kconfig switch of this release.
type Symbol struct {
	Name    string `json:"name"`  // without CONFIG_
	Group   string `json:"group"` // "modules", "options" or "code"
	On      bool   `json:"on"`
	Assumed bool   `json:"assumed,omitempty"` // the config left it unknown
	Module  string `json:"module,omitempty"`  // the one that it builds
}

// A Module is one security module and its fate.
type Module struct {
	Name    string `json:"name"`
	Built   bool   `json:"built"`
	Starts  bool   `json:"starts"`
	Active  bool   `json:"active"`  // securityfs shows it: all that start but integrity
	Movable bool   `json:"movable"` // the list decides whether and where it starts
	Counted bool   `json:"counted"` // it adds one to MAX_LSM_COUNT

	// For one that starts: early, first, listed, appended or last.
	// For another: not-built, not-listed, switched-off, not-chosen or excluded.
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
}

// An Order is the list in force.
type Order struct {
	Source  string   `json:"source"` // "lsm=" or "CONFIG_LSM"
	List    string   `json:"list"`
	Builtin string   `json:"builtin"` // CONFIG_LSM, in force or not
	Remarks []string `json:"remarks"` // on names and parameters that the kernel passes over
}

// A Callback is one module's function on a hook.
type Callback struct {
	LSM      string `json:"lsm"`
	Callback string `json:"callback"`
	Enabled  bool   `json:"enabled"` // false for a filled slot whose key is off
}

// A Program is an attached BPF LSM program.
type Program struct {
	Number  int    `json:"number"` // for "detach N"
	Hook    string `json:"hook"`
	Returns int    `json:"returns"`
	Runs    bool   `json:"runs"` // bpf's stub on its hook is enabled
}

// Mitigations says how indirect calls and returns are rewritten on this CPU.
type Mitigations struct {
	CPU         string  `json:"cpu"`      // its title
	GHz         float64 `json:"ghz"`      // used to turn cycles into time
	Summary     string  `json:"summary"`  // in a few words: "retpolines, safe RET"
	Indirect    string  `json:"indirect"` // "plain", "retpoline", "lfence" or "its"
	Return      string  `json:"return"`   // "ret", or a thunk's symbol
	WhyIndirect string  `json:"why_indirect"`
	WhyReturn   string  `json:"why_return"`
	Unpriced    string  `json:"unpriced,omitempty"` // a sentence, if every cost leaves a mitigation out
}

// A Hook is one LSM_HOOK line.
type Hook struct {
	Name    string   `json:"name"`
	Wrapper string   `json:"wrapper"` // the function that dispatches it
	Type    string   `json:"type"`    // "int" or "void"
	Default string   `json:"default"` // as in C; empty for void
	Params  []string `json:"params"`
	Guard   []string `json:"guard,omitempty"` // symbols that it needs
	Rule    string   `json:"rule"`            // how results combine
	OwnLoop bool     `json:"own_loop"`        // it keeps its indirect calls in either design
	Attach  string   `json:"attach"`          // what a BPF program on it may return: one of the Attach constants
}

// What a BPF program on a hook may return.
const (
	AttachAny     = "any"
	AttachErrno   = "errno"   // from -4095 to 0
	AttachBool    = "bool"    // 0 or 1
	AttachRefused = "refused" // no program may attach
)

// A Lane is the chosen hook in one design. It is empty if the hook is not built.
type Lane struct {
	Dispatch string `json:"dispatch"`
	Slots    []Slot `json:"slots"` // list nodes, or every slot, empty ones too
	Call     Call   `json:"call"`
	Code     *Code  `json:"code"` // nil for other architectures

	// Listing takes the place of Code for an arm64 image, in the design that it has. It has no Trace, Moments or Cost.
	Listing *Code `json:"listing,omitempty"`
}

// A Slot is a list node, or a static key and a static call.
type Slot struct {
	Callback
	Key        string `json:"key,omitempty"`
	StaticCall string `json:"static_call,omitempty"`
	Ran        bool   `json:"ran"`
	Returns    string `json:"returns,omitempty"` // as in C; empty on a void hook
}

// A Call is the outcome of calling a hook.
type Call struct {
	Result  int      `json:"result"`          // 0 for a void hook
	Value   string   `json:"value"`           // the result as in C; empty for a void hook
	Ran     []string `json:"ran"`             // callbacks, in order
	Skipped []string `json:"skipped"`         // those registered that did not run
	Notes   []string `json:"notes,omitempty"` // what the wrapper makes of it, and bpf's side effects
}
