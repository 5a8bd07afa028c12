package finding

// Sentences about a change, for [Fill].

// Summaries say what to do.
const (
	BootWithIt      = "Boot with this parameter."
	RebuildIt       = "No parameter can do this: it needs a kernel built with these lines."
	AlreadySo       = "{state}. Change nothing."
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
	DoesNotStart    = "No line and no config that lsmlab can find starts {names} on this kernel."
	ActsAlready     = "The log shows that lockdown is acting already. Change nothing."
	SetsMode        = "lockdown needs only a mode, which lockdown=integrity gives it."
	RebuildToAttach = "bpf is active, but programs cannot attach to it without a kernel built with these lines."

	StartsButCannotAttach = "A parameter starts bpf, but attaching programs needs a kernel built with these lines."
)

// Caveats say what else comes with a change.
const (
	LosesRival   = "{names} cannot run beside {winner}, so it is lost, and its policy with it."
	LosesAsAsked = "{name} is lost because the line has {token}. To keep it, ask to add it."
	Restores     = "This also starts {names}, which the build runs by default and the present line drops. " +
		"To keep a module off, ask to remove it."
	OnlyIfBuilt  = "This works only if the kernel has CONFIG_{symbol}=y, which the input does not show."
	OnlyIfNotOff = "The machine's command line is not given. If it has {name}=0, that must go as well."
	NeedsPolicy  = "SELinux needs a policy and labelled file systems. Boot with enforcing=0 until it has them."
	NeedsRelabel = "Files that were made while SELinux was off have no labels. " +
		"Before the reboot, run: sudo fixfiles -F onboot"
	IgnoresLoader = "This kernel ignores the boot loader's command line."
	MayDrop       = "The kernel's own list is not given, so this line may drop modules that run now."
	Unread        = "Part of the input is not settled. If it sets a parameter that chooses modules, " +
		"take that out as well."
	ListMustName  = "CONFIG_LSM is not given. It must name {names}, ahead of any rival."
	OnlyIfStarted = "This works only if lockdown starts, which the input does not settle."
	ModeRestricts = "In integrity mode the kernel refuses unsigned modules, hibernation and raw access to hardware. " +
		"lockdown=confidentiality also stops kprobes, and BPF programs that read the kernel's memory."
	LiftsLockdown = "To lift the restrictions it may be enough to turn Secure Boot off and take out any lockdown=: " +
		"with no mode, the module restricts nothing."
	KeepsUnknown = "lsmlab does not know {names}, and keeps {it} in case a vendor's patch adds such a module. " +
		"Where it would stand in the list after a boot is not predicted."
	AnswersOtherwise = "With no policy and no program, these hooks answer otherwise: {hooks}."
)

// Verdicts open the answer.
const (
	IsRequiredAndOff = "{names} {is} required, and not active."
	IsForbiddenAndOn = "{names} {is} forbidden, and active."
	IsUnsettled      = "The input does not settle whether {names} {is} active."
	IsSurelyOn       = "{names} {is} sure to be active."
	IsSurelyOff      = "{names} {is} sure not to be active."
	IsOfNextBoot     = "That is for the next boot."
	MayNotAttach     = "Programs are not sure to attach to bpf."
	HasCure          = "The command line needs a change."
	HasFindings      = "The modules are known, and something needs a look."
	IsUnknown        = "The input does not settle which modules start."
	IsSound          = "Nothing is wrong with the modules that start."
	ShowsMode        = "lockdown is built, and shows the mode {mode}. Secure Boot, lockdown= or the build sets that."
)

// Sentences that qualify a finding.
const (
	UnlessItApplies    = "Unless what is only mentioned applies: "
	SecureBootRaises   = " Secure Boot would raise the mode on this kernel."
	SecureBootMayRaise = " On many distributions' kernels, Secure Boot would raise the mode."
)

// What programs' own documents say they need, besides bpf and what attaching needs.
const (
	TetragonNeeds  = "Only its LSM hooks need that. Its kprobes and tracepoints work without."
	KubeArmorNeeds = "Without that it enforces through AppArmor, where AppArmor runs."

	RestrictFileSystemsNeeds = "It also needs the unified cgroup hierarchy, which lsmlab does not check. " +
		"Without either, the setting has no effect."
)
