package finding

// Sentences about a change, for [Fill].

// Summaries say what to do.
const (
	BootWithIt      = "Boot with this parameter."
	RebuildIt       = "No parameter can do this: it needs a kernel built with these lines."
	AlreadySo       = "{state}. Change nothing."
	OnlyReboot      = "The intended line needs no change, but the machine has not booted with it yet. Apply it and reboot."
	MayNeedBoot     = "The intended line does this. If the machine has not booted with it yet, apply it and reboot."
	OtherKernelDoes = "This kernel does that with the line as it is. It only has to boot."
	NoParameter     = "This kernel has no lsm= parameter."
	AlwaysStarts    = "{name} is part of every kernel, and always starts."
	NotTogether     = "{names} cannot run together."
	NoRoom          = "The command line has no room for the list: the kernel keeps only 2,047 bytes. Shorten it first."
	NoTrampolines   = "BPF LSM programs cannot attach on arm64 before Linux 6.4, whatever the config and the line. " +
		"It needs a newer kernel."
	NeedsList = "lsm= replaces the whole list, so a safe line needs CONFIG_LSM or /sys/kernel/security/lsm. " +
		"Neither is given."
	NeedsReading = "The input can be read in ways that disagree about what this kernel runs or can run, so " +
		"no line is safe to offer. Choose a reading, or give the output of the collecting command."
	NeedsFacts = "The list seems to do this already, but the input does not settle it. " +
		"The output of the collecting command would."
	CuredBy = "Boot with {line}"
)

// Caveats say what else comes with a change.
const (
	LosesRival   = "{names} cannot run beside {winner}, so it is lost, and its policy with it."
	LosesAsAsked = "{name} is lost because the line has {token}. To keep it, ask for it with --add."
	Restores     = "This also starts {names}, which the build runs by default and the present line drops. " +
		"To keep a module off, say so with --remove."
	OnlyIfBuilt  = "This works only if the kernel has CONFIG_{symbol}=y, which the input does not show."
	OnlyIfNotOff = "The machine's command line is not given. If it has {name}=0, that must go as well."
	NeedsPolicy  = "SELinux needs a policy and labelled file systems. Boot with enforcing=0 until it has them."
	NeedsRelabel = "Files that were made while SELinux was off have no labels. " +
		"Before the reboot, run: sudo fixfiles -F onboot"
	IgnoresLoader = "This kernel ignores the boot loader's command line."
	MayDrop       = "The kernel's own list is not given, so this line may drop modules that run now."
	Unread        = "Part of the input was not understood. If it sets a parameter that chooses modules, " +
		"take that out as well."
	KeepsUnknown = "lsmlab does not know {names}, and keeps {it} in case a vendor's patch adds such a module. " +
		"Where it would stand in the list after a boot is not predicted."
	StubAnswers = "Even with no program attached, bpf's empty stubs change what these hooks answer: {hooks}."
	StubMatters = "These hooks answer otherwise, because of where bpf's empty stubs stand or stood: {hooks}."
	TakesOver   = "Only the first module answers {hooks}, and that will be {after} in place of {before}."
)

// What programs' own documents say they need, besides bpf and what attaching needs.
const (
	TetragonNeeds  = "Only its LSM hooks need that. Its kprobes and tracepoints work without."
	KubeArmorNeeds = "Without that it enforces through AppArmor, where AppArmor runs."

	RestrictFileSystemsNeeds = "It also needs the unified cgroup hierarchy, which lsmlab does not check. " +
		"Without either, the setting has no effect."
)
