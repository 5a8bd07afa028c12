package limit

// Limits on a summary of system calls or hooks.
const (
	Calls   = 1_000_000_000_000_000 // in all; a float64 still holds every whole number below it
	Counted = 2048                  // different names; Linux has about 400 system calls
)

// Limits on a report of perf's.
const (
	Sampled    = 200_000 // different symbols of the kernel, which is about as many as it has
	SymbolName = 512     // bytes of one of them: the kernel's KSYM_NAME_LEN
)
