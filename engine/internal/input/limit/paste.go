package limit

// Limits on what check reads of a paste.
const (
	Line       = 17 << 10 // bytes of one line that bears on the answer: room for a command line with every byte escaped
	Statements = 4096     // commands, command lines, settings and lists; past it the answer is unknown
	Rivals     = 16       // facts of one kind that contradict each other; likewise
	Candidates = 16       // different mentions outside the known files; likewise
	Script     = 64 << 10 // bytes of GRUB's settings; a distribution's have about 2,000
)

// Limits on a fleet.
const (
	Machines = 100_000
	Stream   = 256 << 20 // bytes of one stream, once each host that shares some output has its own copy
)
