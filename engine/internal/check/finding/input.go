package finding

// Findings about the input's text, which package paste raises.

// Text that was not understood.
var (
	Candidate = Kind{
		Code: "not-understood", Severity: Warning,
		Message: "This is mentioned outside the files that lsmlab knows, and the answer depends on whether it applies.",
		Fix:     "Confirm it, or rule it out. The reading \"applies\" confirms every such mention.",
	}
	HarmlessCandidate = Kind{
		Code: "not-understood", Severity: Note,
		Message: "This is mentioned outside the files that lsmlab knows, but the same modules start either way.",
	}
	TooManyToWeigh = Kind{
		Code: "not-understood", Severity: Warning,
		Message: "The input has more than the limit of {limit} {what}. From this line on they are not weighed.",
		Fix:     "Paste only what is about one machine, as it is now.",
	}
	ListCutShort = Kind{
		Code: "not-understood", Severity: Warning,
		Message: "This list of modules seems to have been shortened or reworded, so it is not taken as complete.",
		Fix:     "Paste /sys/kernel/security/lsm exactly as it is printed.",
	}
	LineCutShort = Kind{
		Code: "not-understood", Severity: Warning,
		Message: "This command line seems to have been cut short or broken in two. What is missing may choose modules.",
		Fix:     "Paste the whole line: cat /proc/cmdline prints it without a pager.",
	}
	UnreadableSymbol = Kind{
		Code: "unreadable-line", Severity: Warning,
		Message: "{why}.",
		Fix:     "Copy the line again from the config itself, or correct it there.",
	}
	MoreFindings = Kind{
		Code: "more-findings", Severity: Note,
		Message: "There are more findings of this kind than the {limit} that are listed.",
	}
)

// Shell, and other syntax that stands between a file and the kernel.
var (
	NotEvaluated = Kind{
		Code: "not-evaluated", Severity: Warning,
		Message: "Part of this command line comes from a variable, command, branch or template that lsmlab " +
			"does not evaluate, and it could choose modules.",
		Fix: "Paste the value that it has there.",
	}
	NotEvaluatedButHarmless = Kind{
		Code: "not-evaluated", Severity: Note,
		Message: "Part of this command line cannot be evaluated here. It is taken not to choose modules, " +
			"because it is a variable that distributions use for other things.",
	}
	CutShort = Kind{
		Code: "shell-quoting", Severity: Warning,
		Message: "A variable's value ends at the first space outside straight quotes. " +
			"What follows it never reaches the kernel.",
		Fix: "Put one pair of straight double quotes around the whole value.",
	}
	NotAssigned = Kind{
		Code: "shell-quoting", Severity: Warning,
		Message: "The shell takes this line for a command, because of a space outside straight quotes. " +
			"It does not set {name}, and it can stop GRUB's configuration from being generated.",
		Fix: `Write NAME="parameters", with straight quotes and no space next to =.`,
	}
	NotShell = Kind{
		Code: "shell-quoting", Severity: Warning,
		Message: "The shell cannot read this: a quote, bracket or block is never closed, or never opened. " +
			"If the file itself is so, GRUB's configuration cannot be generated from it.",
		Fix: `Paste the whole file. A setting is written NAME="parameters", with straight quotes.`,
	}
	BashOnly = Kind{
		Code: "shell-quoting", Severity: Warning,
		Message: "+= extends {name} where sh is bash. On Debian and Ubuntu it is dash, which stops with an error.",
		Fix:     `Write {name}="${name} parameters".`,
	}
	GRUBSyntax = Kind{
		Code: "shell-quoting", Severity: Warning,
		Message: "GRUB reads the line as a script of its own before the kernel gets it, and acts on {character}.",
		Fix:     "Take the character out, or paste /proc/cmdline after a boot.",
	}
	LineBreak = Kind{
		Code: "line-break", Severity: Warning,
		Message: "The value runs over a line break, which is read here as a space. " +
			"If the file itself has the break, GRUB may end the command line there.",
		Fix: "Join the lines, or end each but the last with a backslash.",
	}
	Overridden = Kind{
		Code: "overridden-setting", Severity: Warning,
		Message: "A later assignment replaces {name}, and with it these parameters.",
		Fix:     `Extend the variable: {name}="${name} …".`,
	}
	NotInRecovery = Kind{
		Code: "not-in-recovery", Severity: Note,
		Message: "Recovery entries omit GRUB_CMDLINE_LINUX_DEFAULT, so they boot without this parameter.",
	}
	BootconfigArray = Kind{
		Code: "bootconfig-array", Severity: Warning,
		Message: "In bootconfig an unquoted comma makes an array. " +
			"The kernel gets the parameter once for each element, and only the last counts.",
		Fix: "Put one pair of quotes around the whole list.",
	}
)

// Parameters that are written where the kernel will not get them.
var (
	InPiConfig = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "config.txt configures the Raspberry Pi's firmware. The kernel's parameters go in cmdline.txt.",
		Fix:     "Take them out of config.txt.",
	}
	OnSecondLine = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "cmdline.txt must be a single line. The firmware does not pass on what follows the first.",
		Fix:     "Delete the second line.",
	}
	InOtherVariable = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "Normal boot entries get GRUB_CMDLINE_LINUX and GRUB_CMDLINE_LINUX_DEFAULT, and not {name}.",
		Fix:     "If the parameters are meant for every boot, move them to GRUB_CMDLINE_LINUX.",
	}
	InUnsourcedFile = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "GRUB reads only the files in /etc/default/grub.d whose names end in .cfg.",
		Fix:     "Rename the file.",
	}
	CommentedOut = Kind{
		Code: "commented-out", Severity: Note,
		Message: "A line that chooses modules is commented out, so it has no effect.",
	}
)

// How a line was understood.
var (
	BareList = Kind{
		Code: "bare-list", Severity: Note,
		Message: "A list without capability cannot be from /sys/kernel/security/lsm, " +
			"so it is read as the value of lsm=.",
	}
	EarlierBoots = Kind{
		Code: "earlier-boots", Severity: Note,
		Message: "The log holds more than one boot. The answer rests on the last, which begins here.",
	}
	SecurityIgnoredInLog = Kind{
		Code: "security-ignored", Severity: Warning,
		Message: "The kernel was given both security= and lsm=, and ignored security=.",
		Fix:     "Remove security=, and name the module in lsm=.",
	}
	SeveralMachines = Kind{
		Code: "several-machines", Severity: Warning,
		Message: "The input looks as if it were about several machines, and this answer is for one.",
		Fix:     "Ask for an answer for each.",
	}
	Ambiguous = Kind{
		Code: "ambiguous", Severity: Warning,
		Message: "{why} The readings give different lists, so the answer is unknown. The best guess is for: {taken}.",
		Fix:     "Choose a reading.",
	}
)
