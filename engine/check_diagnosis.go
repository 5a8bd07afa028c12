package engine

// A Diagnosis says what a machine will do with its security modules. It is for
// the intended command line if there is one, or else the running one.
type Diagnosis struct {
	Verdict    string    `json:"verdict"`    // the answer to what was asked, in a few sentences
	Active     []string  `json:"active"`     // as /sys/kernel/security/lsm; nil if the input does not settle it
	Findings   []Finding `json:"findings"`   // root cause first
	Suggestion *string   `json:"suggestion"` // an lsm= parameter; nil if none is needed, or none would help

	// Lockdown is "none", "integrity" or "confidentiality": the mode in which that module would act
	// without Secure Boot. It is nil if that is not known, or if the module does not start.
	Lockdown *string `json:"lockdown"`

	Likely      []string `json:"likely"`            // Active, or the best guess at it; nil if there is none
	Missing     []string `json:"missing"`           // what would settle Active
	Assumptions []string `json:"assumptions"`       // each a sentence
	Release     string   `json:"release,omitempty"` // empty if it had to be assumed
	Modules     []Fate   `json:"modules"`           // those that start, in order, then the rest
	Change      *Change  `json:"change"`            // what was asked for, or else what the findings call for

	Facts       Facts       `json:"facts"`
	Ambiguities []Ambiguity `json:"ambiguities"`
	Spans       []Span      `json:"spans"`                   // what each run of lines was taken for
	Omitted     int         `json:"omitted_lines,omitempty"` // lines after the last span that fits
	Collect     string      `json:"collect"`                 // a read-only command whose output settles everything
	Scenario    *Scenario   `json:"scenario"`                // Likely, for the playground
	FailOn      []string    `json:"fail_on,omitempty"`       // as in the request
}

// A Finding is one thing worth saying. All its text may quote the user's.
type Finding struct {
	Code     string `json:"code"`
	Severity string `json:"severity"` // "error", "warning" or "note"
	Message  string `json:"message"`
	Token    string `json:"token,omitempty"`   // the text it points at
	Symptom  string `json:"symptom,omitempty"` // what someone who has the problem sees
	Fix      string `json:"fix,omitempty"`
	Input    string `json:"input,omitempty"` // with Line, where it was found, if it is about one line of an input
	Line     int    `json:"line,omitempty"`
}

// A Fate is why one module starts, or does not.
type Fate struct {
	Name    string `json:"name"`
	Starts  bool   `json:"starts"`
	Verdict string `json:"verdict"` // as in [Module]
	Reason  string `json:"reason"`
	Assumed bool   `json:"assumed"` // the input does not say whether it is built
}

// Facts are what the input states. The first four are nil where it is silent.
type Facts struct {
	Build    *Fact `json:"build"`    // Text is CONFIG_LSM's line, if given
	Intended *Fact `json:"intended"` // the next boot's line; Text has only the parameters that matter
	Running  *Fact `json:"running"`  // this boot's, likewise
	Observed *Fact `json:"observed"` // the modules that this boot started

	Uname           string            `json:"uname,omitempty"`
	Vulnerabilities map[string]string `json:"vulnerabilities,omitempty"`
}

// A Fact is one statement and where it came from.
type Fact struct {
	Origin  string `json:"origin"`
	Text    string `json:"text"`
	Partial bool   `json:"partial"` // a fragment, a line that could not all be evaluated, or an incomplete list
}

// An Ambiguity is a point on which the input can be read in several ways.
//
// One that has a Line is a candidate: a mention outside the files that lsmlab knows. By its first reading it
// applies, and by its second it does not. The readings "applies" and "ignored" settle every candidate at once.
type Ambiguity struct {
	Why      string    `json:"why"`
	Readings []Reading `json:"readings"`
	Chosen   bool      `json:"chosen"` // the request has settled it
	Input    string    `json:"input,omitempty"`
	Line     int       `json:"line,omitempty"`
	Text     string    `json:"text,omitempty"` // the start of that line
}

// A Reading is one way. Put its ID in [CheckRequest.Readings] to take it.
type Reading struct {
	ID     string   `json:"id"`
	Label  string   `json:"label"`
	Taken  bool     `json:"taken"`
	Likely []string `json:"likely"` // the list that it leads to
}

// A Span is a run of lines of one kind, with the blank lines and comments among them.
type Span struct {
	Input   string `json:"input"`
	First   int    `json:"first"` // lines count from 1
	Last    int    `json:"last"`
	Kind    string `json:"kind"`              // a kind of fact; or symptom, command, unclear or ignored
	Excerpt string `json:"excerpt,omitempty"` // the start of an unclear or ignored run
}

// A Change is how to get the wanted modules. It has been booted on the model.
type Change struct {
	// Outcome is "parameter", "rebuild", "nothing" or "impossible"; "reboot" if the intended
	// line is right and has yet to boot; or "unknown" if more input is needed.
	Outcome string   `json:"outcome"`
	Summary string   `json:"summary"`
	Caveats []string `json:"caveats"`

	Set     []string `json:"set"`     // parameters to add; lsm= comes first
	Unset   []string `json:"unset"`   // names of parameters to take out
	Cmdline string   `json:"cmdline"` // the whole line with both done; unlike the rest, it may identify the machine
	Kconfig []string `json:"kconfig"` // lines for a rebuild, or for one that programs need to attach

	// ConfigLSM is the config line that makes the new list the default. It is given if the input is a config alone.
	ConfigLSM string `json:"config_lsm,omitempty"`

	// Gains and losses count from Before. If that is nil they are not known, and their lists are empty.
	Before []string `json:"before"`
	From   string   `json:"from,omitempty"` // what Before is: FromRunning or FromDefault
	Active []string `json:"active"`         // afterwards
	Gained []string `json:"gained"`
	Lost   []string `json:"lost"`
	Moved  []string `json:"moved"`

	Cost     *ChangeCost `json:"cost"`    // nil off x86-64, or if no module comes or goes
	Recipes  []Recipe    `json:"recipes"` // for every system; the machine's own is first, if it is known
	Verify   string      `json:"verify"`  // a command to run after the reboot
	Scenario *Scenario   `json:"scenario"`
}

// What a change counts from.
const (
	FromRunning = "running" // the running machine
	FromDefault = "default" // the build's default, since nothing shows a running machine
)

// A ChangeCost is what a change does to the cost of dispatch on one CPU, in the design that the release has.
type ChangeCost struct {
	CPU       string         `json:"cpu"`
	Title     string         `json:"title"`
	GHz       float64        `json:"ghz"`
	CPUFrom   string         `json:"cpu_from"` // CPUGiven, CPUGuessed or CPUUnknown
	Dispatch  string         `json:"dispatch"`
	Workloads []WorkloadCost `json:"workloads"`

	// With the CPU unknown, this is the cost on the CPU where the change is least, and the rest is where it is most.
	Cheapest *ChangeCost `json:"cheapest,omitempty"`
}

// Where a cost's CPU comes from.
const (
	CPUGiven   = "given"
	CPUGuessed = "guessed" // from the mitigations that the machine reports
	CPUUnknown = "unknown"
)

// A WorkloadCost is one operation before and after a change.
type WorkloadCost struct {
	Name        string   `json:"name"`
	Before      Estimate `json:"before"`
	After       Estimate `json:"after"`
	Cycles      float64  `json:"cycles"` // After less Before
	Nanoseconds float64  `json:"ns"`     // the same, at the CPU's clock
}

// A Recipe makes a change on one system, and keeps the line's other parameters.
type Recipe struct {
	Loader   string       `json:"loader"` // the system's name, as in [CheckRequest.Steps]
	Title    string       `json:"title"`
	Detected bool         `json:"detected"`       // the input points to this one, or the user named it
	Clue     string       `json:"clue,omitempty"` // what did, in words that can follow "from"
	Steps    []RecipeStep `json:"steps"`
	Verify   []RecipeStep `json:"verify"`
	Undo     []RecipeStep `json:"undo"`
}

// A RecipeStep is an instruction, with what to type or write.
type RecipeStep struct {
	Text string `json:"text"`
	Code string `json:"code"`
}
