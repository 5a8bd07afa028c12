package engine

// A Difference is how a scenario B departs from a scenario A, most important first. Each pair is [A, B].
type Difference struct {
	Same bool `json:"same"` // nothing differs
	// Behaviour says that the kernels do different things: modules, warnings and errors, answers, hooks or
	// callbacks differ. Notes, parameters, slots, footprint and cost do not count.
	Behaviour bool    `json:"behaviour_differs"`
	Sides     [2]Side `json:"sides"`

	Gained []string `json:"gained"` // modules that run, in B's order
	Lost   []string `json:"lost"`   // in A's order
	Moved  []string `json:"moved"`  // the fewest whose moving explains the new order, sorted

	Findings []Finding `json:"findings"` // what Check says of B and not of A
	Resolved []Finding `json:"resolved"` // and of A, but not of B

	AnswersChanged []string       `json:"answers_changed"` // hooks that answer otherwise though no policy objects
	Answers        []AnswerChange `json:"answers"`         // the same, in detail
	ResultsChanged []string       `json:"results_changed"` // other hooks, whose result a program or Return changes

	HooksAdded       []string       `json:"hooks_added"`
	HooksRemoved     []string       `json:"hooks_removed"`
	HooksRedefined   []string       `json:"hooks_redefined"` // in their type, default or parameters
	CallbacksAdded   []HookCallback `json:"callbacks_added"` // a callback whose key is off counts as absent
	CallbacksRemoved []HookCallback `json:"callbacks_removed"`

	Slots         [2]*int `json:"slots"`     // nil for lists
	Footprint     [2]Size `json:"footprint"` // each in its own design
	FootprintNote string  `json:"footprint_note"`

	// Costs has the machines that were named, and then the other built-in ones.
	// It is empty unless both kernels are for x86-64.
	Costs []CPUChange `json:"costs"`

	// Untraced lists the hooks that change, but that fire an unknown number of times. No total includes them.
	Untraced []string `json:"untraced"`
	Unpriced []string `json:"unpriced,omitempty"` // what was counted, but has no known hooks

	Hook  HookChange `json:"hook"`
	Notes []string   `json:"notes"` // assumptions of the comparison itself
}

// A Side is one of the two kernels.
type Side struct {
	Release  string   `json:"release"`
	Catalog  string   `json:"catalog"`
	Dispatch string   `json:"dispatch"`
	Active   []string `json:"active"`
	Link     string   `json:"link"`
	Notes    []string `json:"notes"` // its assumptions

	Calls map[string]Calls `json:"calls"` // by operation, and under "counts" for those that were given

	Report *Report `json:"-"` // for the hook in Difference.Hook; its lanes are empty if this side lacks that
}

// An AnswerChange is what a hook gives in each kernel when every callback allows.
type AnswerChange struct {
	Hook    string    `json:"hook"`
	Results [2]string `json:"results"` // as in C; empty for a void hook
	By      [2]string `json:"by"`      // the module that answers alone, if the hook asks only its first
	ByStub  bool      `json:"by_stub"` // bpf's idle stub makes the difference
}

// A HookCallback is one module's function on one hook.
type HookCallback struct {
	Hook     string `json:"hook"`
	LSM      string `json:"lsm"`
	Callback string `json:"callback"`
}

// A CPUChange is what dispatch costs on one machine, with each kernel in its own design.
type CPUChange struct {
	CPU         string    `json:"cpu"` // one of Choices().CPUs, or "own" for any other, or for two
	Title       string    `json:"title"`
	Mitigations [2]string `json:"mitigations"` // in a few words
	Chosen      bool      `json:"chosen"`      // it was named, or is the scenarios' own

	Operations []CostChange `json:"operations"`
	Counts     *CostChange  `json:"counts,omitempty"`   // if some were given
	Untraced   []CostChange `json:"untraced,omitempty"` // on a chosen machine, one call of each such hook
}

// A CostChange is one thing's dispatch in each kernel. Its Estimate is the change: positive if B is dearer.
type CostChange struct {
	Name      string      `json:"name"`
	Estimates [2]Estimate `json:"estimates"`
	Estimate
	Nanoseconds float64 `json:"nanoseconds"`
}

// A HookChange is one hook's running code in both kernels.
type HookChange struct {
	Name  string        `json:"name"`
	Lines []ListingLine `json:"lines"` // the two listings, merged
}

// A ListingLine is an instruction of either listing or of both. A jump counts as the same though its distance differs.
type ListingLine struct {
	Index [2]int `json:"index"` // in each side's running code; -1 if that side lacks it
	Text  string `json:"text"`
	LSM   string `json:"lsm,omitempty"`
}

// Differs reports whether only one side has the line.
func (l ListingLine) Differs() bool { return l.Index[0] < 0 || l.Index[1] < 0 }
