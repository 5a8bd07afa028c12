package mitigation

// A CPU is what the kernel learns of a processor from CPUID and its own tables.
// Unless it has a Report, it is taken to be bare metal, with SMT and current microcode.
type CPU struct {
	Intel  bool
	Family int  // AMD's
	EIBRS  bool // enhanced IBRS, or AMD's automatic IBRS

	Retbleed       bool
	SRSO           bool
	SRSOGuestsOnly bool // SRSO_USER_KERNEL_NO
	ITS            bool
	ITSNativeOnly  bool

	// Report outranks the fields above, since a hypervisor may hide any feature from its guests.
	Report Report
}

// A Report is what a running kernel says of its processor. An empty field says nothing.
type Report struct {
	// Each of these is Unaffected, Affected, or the mitigation in force, as that flaw's parameter spells it.
	// A mitigation is then the default: the command line can still ask for another.
	Spectre, Retbleed, SRSO, ITS string

	EIBRS string // Yes or No
}

// The values of a Report that name no mitigation.
const (
	Unaffected = "unaffected"
	Affected   = "affected"
	Yes        = "yes"
	No         = "no"
)

// asReported returns the CPU with the features that its report shows or implies.
func (c CPU) asReported() CPU {
	r := c.Report
	take := func(feature *bool, word, absent string) {
		if word != "" {
			*feature = word != absent
		}
	}
	take(&c.EIBRS, r.EIBRS, No)
	take(&c.Retbleed, r.Retbleed, Unaffected)
	take(&c.SRSO, r.SRSO, Unaffected)
	take(&c.ITS, r.ITS, Unaffected)
	switch r.Spectre {
	case "eibrs", "eibrs,lfence", "eibrs,retpoline":
		c.EIBRS = true
	case "retpoline":
		c.EIBRS = r.EIBRS == Yes // the kernel would have preferred it
	}
	if r.SRSO == "safe-ret" {
		c.SRSOGuestsOnly = false
	}
	if r.ITS == "vmexit" {
		c.ITSNativeOnly = true
	}
	return c
}

// Proves returns the symbols that the reporting kernel must have been built with.
func (r Report) Proves() (symbols []string) {
	needs := func(isReported bool, names ...string) {
		for _, name := range names {
			if isReported {
				symbols = append(symbols, "MITIGATION_"+name)
			}
		}
	}
	needs(r.Spectre == "ibrs", "IBRS_ENTRY")
	needs(r.Retbleed == "unret", "RETHUNK", "UNRET_ENTRY")
	needs(r.Retbleed == "stuff" || r.ITS == "stuff", "RETHUNK", "CALL_DEPTH_TRACKING")
	needs(r.SRSO == "safe-ret", "RETHUNK", "SRSO")
	needs(r.ITS == "on", "RETHUNK", "ITS")
	return symbols
}

// reportedOr returns the mitigation that a field of a report names, or else the kernel's default.
func reportedOr(word, fallback string) string {
	if word == "" || word == Affected || word == Unaffected {
		return fallback
	}
	return word
}
