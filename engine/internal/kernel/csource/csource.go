// Package csource finds the definitions of hooks and modules in C source. The
// catalog's generator reads kernel trees with it, and package define reads users' text.
//
// It is no compiler: it knows comments, strings, conditionals and a few macros.
package csource

// A File is what one text defines, each list in the order of the text.
type File struct {
	Hooks   []Hook
	Modules []Module
	Inits   []Init
	Exports []string // the functions under EXPORT_SYMBOL
	Faults  []Fault
	Slips   []Fault // uses of what looks like one of the macros, and is not
}

// A Place is where a definition stands.
type Place struct {
	Line, LastLine int      // counted from 1
	Conditions     []string // of the #if blocks around it, outermost first
}

// A Hook is one LSM_HOOK.
type Hook struct {
	Place
	Type    string // "int" or "void", if it is well formed
	Default string // as written
	Name    string
	Params  []string
}

// A Module is one DEFINE_LSM or DEFINE_EARLY_LSM, or a pair of them under #if and #else.
type Module struct {
	Place
	Name string // .name, the name in its lsm_id, or else the macro's argument
	// Unseen is set if Name is only the argument. It is what may stand for the name in another file.
	Unseen string

	Early   bool
	EarlyIf []string // for a pair, the conditions under which it is early

	Order string   // as written; may be empty
	Flags []string // as written

	First, Last bool
	Exclusive   bool
	LegacyMajor bool
	Xattr       bool // its blob sizes reserve an xattr slot
	Off         bool // its enabled variable starts as 0
	Parameters  []Parameter

	argument string // the macro's
	fields   string // the text between its braces
}

// A Parameter is a boot parameter that sets a module's enabled variable.
type Parameter struct {
	Place
	Name    string
	Boolean bool // read by kstrtobool, not as a number
}

// An Init is one LSM_HOOK_INIT.
type Init struct {
	Place
	Hook, Callback string
	EveryHook      bool   // Callback is a prefix, pasted to the name of each hook
	Array          string // the security_hook_list that holds it, if the text shows that
}

// A Fault is a definition that could not be read.
type Fault struct {
	Place
	Message string
}

// Read finds the definitions in a text. It takes time in proportion to the text's length.
func Read(text string) *File {
	s := &scanner{text: Uncomment(text), line: 1}
	s.run()
	s.readHandlers()
	for i := range s.Modules {
		s.complete(&s.Modules[i])
	}
	return &s.File
}

// Conditions returns the preprocessor conditions in force at the end of a text.
func Conditions(text string) []string {
	s := &scanner{text: Uncomment(text), line: 1}
	s.run()
	return s.conditions
}

// IsIdentifier reports whether s is a name that C allows.
func IsIdentifier(s string) bool {
	return s != "" && !isDigit(s[0]) && wordEnd(s, 0) == len(s)
}
