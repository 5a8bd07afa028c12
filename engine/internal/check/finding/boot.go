package finding

// Findings about a boot, which package advice raises. {source} is "lsm=" or "CONFIG_LSM".
// {assuming} is empty, or says which modules are only assumed to be built.

// The kernel.
var (
	NoFramework = Kind{
		Code: "not-built", Severity: Warning,
		Message: "This kernel has no security-module framework, so no parameter can start a module.",
		Fix:     "Use a kernel built with CONFIG_SECURITY=y.",
	}
	NotBuilt = Kind{
		Code: "not-built", Severity: Warning,
		Message: "{name} is not built into this kernel, so no parameter can start it.",
		Symptom: "{symptom}",
		Fix:     "Use a kernel built with CONFIG_{symbol}=y, or stop asking for {name}.",
	}
	NotInRelease = Kind{
		Code: "not-built", Severity: Warning,
		Message: "{absence}, so the name does nothing.",
		Fix:     "Remove the name, or use another kernel.",
	}
	ListedNotBuilt = Kind{
		Code: "not-built", Severity: Note,
		Message: "{names} {is} in CONFIG_LSM but not built. That is normal: the kernel skips such names.",
	}
	CannotAttach = Kind{
		Code: "cannot-attach", Severity: Warning,
		Message: "bpf can be active on this kernel, but programs cannot attach to it: CONFIG_{symbol} is off.",
		Symptom: "{symptom}",
		Fix:     "Use a kernel that has CONFIG_{symbol}=y. No parameter helps.",
	}
	TooOld = Kind{
		Code: "kernel-too-old", Severity: Warning,
		Message: "Linux {release} is too old: CONFIG_LSM and lsm= came with {oldest}. " +
			"Before that, security= picks one major module and the rest start in a fixed order.",
		Fix: "Choose the major module with security=, or use a newer kernel.",
	}
	ReleaseDiffers = Kind{
		Code: "release-differs", Severity: Warning,
		Message: "The config is that of {config}, but the machine runs {running}. The answer is for the config.",
		Fix:     "Use the running kernel's config: /proc/config.gz or /boot/config-$(uname -r).",
	}
	ContradictsImage = Kind{
		Code: "config-differs", Severity: Error,
		Message: "The config contradicts the image about {names}, so it is another kernel's.",
		Fix:     "Give the image's own config, or the image alone.",
	}
	DefaultSecurityDiffers = Kind{
		Code: "default-security-differs", Severity: Warning,
		Message: "CONFIG_DEFAULT_SECURITY_{choice} disagrees with the major module of {list}. " +
			"The kernel goes by CONFIG_LSM alone; the choice only seeds it when it is not yet set.",
		Fix: "Make the two agree, so that a fresh config gives the same kernel.",
	}
)

// Parameters that look as if they chose modules, and do not.
var (
	CutBySpace = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "A space ends lsm=, so {word} is a parameter of its own, which the kernel does not know.",
		Fix:     "Take the space out.",
		Brief:   "A space ends lsm=, so {word} is not part of the list.",
	}
	AfterDashes = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{name}= comes after --, and what follows -- goes to init, not to the kernel.",
		Fix:     "Parameters for the kernel go in front of --.",
	}
	Lookalike = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{word} is not a parameter of the kernel's{characters}. The name must be exactly lsm.",
		Fix:     "Write lsm=, in lower case and with nothing before it.",
	}
	NoEquals = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "lsm is a parameter only when = follows it at once.",
		Fix:     "Write lsm= and the list without spaces.",
	}
	GivenTwice = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{name}= is given more than once. The last replaces the others; they are not merged.",
		Fix:     "Keep a single {name}=.",
	}
	JoinedByQuotes = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "Quotes join several parameters into one, so those inside are not read.",
		Fix:     "Take the quotes out.",
	}
	NoSuchSwitch = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{token} does nothing: this kernel is built without CONFIG_{symbol}.",
		Fix:     "To turn {name} off, leave it out of lsm=.",
	}
	NotANumber = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "The kernel cannot read {value} as a number, so it ignores this {name}=.",
		Fix:     "Write {name}=0 or {name}=1.",
	}
	SwitchDoesNotList = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{token} only refrains from turning {name} off. It stays off, because {source} does not name it.",
		Symptom: "{symptom}",
	}
	SecurityIgnored = Kind{
		Code: "security-ignored", Severity: Warning, Curable: true,
		Message: "{token} is ignored, because lsm= is given too. lsm= alone decides, whichever comes first.",
		Symptom: "security= is ignored because it is superseded by lsm= (logged up to 6.18)",
		Fix:     "Remove security=.",
		Brief:   "security= is ignored whenever lsm= is given.",
	}
)

// Lockdown's mode.
var (
	LockdownIsIdle = Kind{
		Code: "lockdown-idle", Severity: Warning,
		Message: "lockdown has no mode, so it restricts nothing.{secureBoot}",
		Fix:     "To make it act, boot with lockdown=integrity, or the stricter lockdown=confidentiality.",
	}
	NoSuchMode = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "{value} is no mode that lockdown can be raised to, so the kernel ignores it.",
		Fix:     "Write lockdown=integrity or lockdown=confidentiality.",
	}
	ModeWithoutModule = Kind{
		Code: "ignored-parameter", Severity: Warning, Curable: true,
		Message: "{token} restricts nothing, because {source} does not name lockdown.",
	}
	ModeInList = Kind{
		Code: "ignored-parameter", Severity: Warning,
		Message: "lsm= takes modules, and sets no mode of lockdown's.",
		Fix:     "If that was meant, write lockdown=integrity or lockdown=confidentiality in its place.",
	}
)

// Names in a list.
var (
	UnknownName = Kind{
		Code: "unknown-name", Severity: Warning,
		Message: "{word} in {source} is not the name of a module that lsmlab knows{characters}. " +
			"Unless a vendor's patch adds it, the kernel skips it without a word.",
		Fix:   "Check its spelling. It does no harm where it is.",
		Brief: "{word} is no module's name, so the kernel ignores it.",
	}
	Misspelt = Kind{
		Code: "unknown-name", Severity: Warning, Curable: true,
		Message: "{word} in {source} is not the name of a module{characters}, so the kernel skips it without a word.",
		Symptom: "{symptom}",
		Fix:     "Write {meant}.",
		Brief:   UnknownName.Brief + " Did you mean {meant}?",
	}
	UnknownMajor = Kind{
		Code: "unknown-name", Severity: Warning, Curable: true,
		Message: "{word} is not the name of a module{characters}. " +
			"security= takes exactly one, and turns off every other major module.",
	}
	ObsoleteName = Kind{
		Code: "obsolete-name", Severity: Note,
		Message: "{absence}, when ima and evm became modules. The name in {source} is harmless.",
	}
)

// Which modules start, and in what order.
var (
	BPFBeforeMajor = Kind{
		Code: "bpf-before-major", Severity: Error, Curable: true,
		Message: "bpf comes before {major}{assuming}. Both are active, but only the first module's callback answers " +
			"/proc/PID/attr/current and similar hooks, and that is bpf's empty stub.",
		Symptom: "cat: /proc/self/attr/current: Invalid argument; containers fail to start with EINVAL; " +
			"audit: error in audit_log_subj_ctx (or audit_log_task_context)",
		Brief: "bpf comes before {major}, " +
			"so its empty stub answers for /proc/PID/attr and containers may fail to start.",
	}
	BPFBeforeAppendedMajor = Kind{
		Code: BPFBeforeMajor.Code, Severity: Error, Curable: true,
		Message: BPFBeforeMajor.Message +
			" Nobody typed this order: security= appends a module that CONFIG_LSM lacks to the end of the list.",
		Symptom: BPFBeforeMajor.Symptom,
		Brief:   BPFBeforeMajor.Brief,
	}
	BPFRunsBeforeMajor = Kind{
		Code: BPFBeforeMajor.Code, Severity: Error, Curable: true,
		Message: "On the running system, " + BPFBeforeMajor.Message,
		Symptom: BPFBeforeMajor.Symptom,
		Fix:     "Put bpf after {major} in lsm=.",
	}
	BPFSkipsXattrCheck = Kind{
		Code: "bpf-skips-xattr-check", Severity: Warning,
		Message: "{when}, any user can set and remove security.* attributes on other users' files. " +
			"The kernel checks for CAP_SYS_ADMIN there only if no module answers {hooks}, " +
			"and bpf's empty stub answers. SELinux and Smack make the check themselves; neither would be running.",
		Symptom: "setfattr -n security.note on root's file succeeds for an unprivileged user",
		Fix:     "Linux 6.11 makes the check in every case. Until then, weigh this against what bpf is for.",
	}
	IntegrityRequired = Kind{
		Code: "integrity-required", Severity: Error, Curable: true,
		Message: "{source} leaves out integrity{assuming}, which /sys/kernel/security/lsm never shows. " +
			"Up to 6.3 it must be listed: the kernel panics when an IMA policy first measures or appraises a file.",
		Symptom: "Kernel panic - not syncing: integrity_inode_get: lsm=integrity required.",
		Brief:   "integrity is left out: the kernel panics when an IMA policy first measures or appraises a file.",
	}
	IntegrityUnlisted = Kind{
		Code: "integrity-unlisted", Severity: Note,
		Message: "The release is not known. Up to 6.3 the list must name integrity, or IMA can panic the kernel; " +
			"later releases ignore the name.",
		Fix: "Name integrity in the list, or paste uname -r.",
	}
	DropsDefault = Kind{
		Code: "drops-default", Severity: Warning, Curable: true,
		Message: "lsm= replaces the kernel's list and does not add to it, " +
			"so {names} {is} dropped without a word{assuming}.",
		Symptom: "{symptom}",
		Fix:     "If that is intended, ask to remove what should go.",
	}
	MayDropMajor = Kind{
		Code: "drops-default", Severity: Warning,
		Message: "lsm= replaces the kernel's list and does not add to it. This one names no major module, " +
			"so AppArmor or SELinux is dropped if the kernel would run it.",
		Fix: "Paste the kernel's config, to get a line that loses nothing.",
	}
	ExclusiveConflict = Kind{
		Code: "exclusive-conflict", Severity: Warning, Curable: true,
		Message: "{name} and {winner} cannot run together{assuming}. {winner} wins, " +
			"because it comes first in {source}.",
		Symptom: "{symptom}",
		Fix:     "Name only one of them. To choose which, ask to add it.",
	}
	SwitchedOff = Kind{
		Code: "switched-off", Severity: Note,
		Message: "{token} turns off {names}.",
	}
	SwitchedOffForNothing = Kind{
		Code: "switched-off", Severity: Warning, Curable: true,
		Message: "{token} turns off {names}, and none of SELinux, Smack and AppArmor takes over. " +
			"security= turns off every major module but the one that it names; it does not add to them.",
		Symptom: "{symptom}",
	}
	MakesWay = Kind{
		Code: "switched-off", Severity: Warning, Curable: true,
		Message: "{token} turns off {names}. That makes way for {promoted}, which starts instead.",
		Fix:     "To run neither, leave both out of lsm=.",
	}
	Replaced = Kind{
		Code: "switched-off", Severity: Note,
		Message: "lsm= names {major} as the major module, so {names} and its policy {is} not used.",
	}
	BuiltNotListed = Kind{
		Code: "built-not-listed", Severity: Note,
		Message: "{source} does not name {names}, which {is} built and so never {runs}. " +
			"Only early lockdown, capability, ima and evm ignore the list.",
		Symptom: "{symptom}",
		Fix:     "Ask to add it, to get the line that starts it.",
	}
	AlwaysActive = Kind{
		Code: "always-active", Severity: Note,
		Message: "{names} {is} active without being listed: early, first and last modules ignore the list.",
	}
)

// What was observed, against what was predicted.
var (
	NotApplied = Kind{
		Code: "not-applied", Severity: Note,
		Message: "The running kernel was not started with the intended line.",
		Fix:     "A setting takes effect once it is applied and the machine has rebooted.",
	}
	NeverArrived = Kind{
		Code: "observed-differs", Severity: Warning,
		Message: "The kernel started {observed}, as it does without the intended line: " +
			"the parameter has not arrived{assuming}.",
		Fix: "A setting takes effect once it is applied and the machine has rebooted. /proc/cmdline then shows it.",
	}
	ObservedDiffers = Kind{
		Code: "observed-differs", Severity: Warning,
		Message: "The kernel started {observed}, but {expected} is predicted.",
		Fix: "Look at /proc/cmdline, and check that the config is the running kernel's. " +
			"Most vendors' patches are not modelled.",
	}
	KernelLoses = Kind{
		Code: "kernel-differs", Severity: Warning, Curable: true,
		Message: "{cause} changes the list: {names} {runs} now, but will not once it boots.",
		Symptom: "{symptom}",
	}
	KernelGains = Kind{
		Code: "kernel-differs", Severity: Note,
		Message: "{cause} changes the list: it also starts {names}.",
	}
	VendorModule = Kind{
		Code: "vendor-module", Severity: Note,
		Message: "{names} {is} not in any upstream kernel, and must come from a vendor's patch.",
	}
)

// What --require and --forbid ask.
var (
	RequiredMissing = Kind{
		Code: "required-missing", Severity: Error, Curable: true,
		Message: "{name} is required, but it is not active{reason}.",
	}
	RequiredUnknown = Kind{
		Code: RequiredMissing.Code, Severity: Error,
		Message: "{name} is required, but the input does not show whether it is active.",
		Fix:     "Give the output of the collecting command.",
	}
	ProgramCannotAttach = Kind{
		Code: RequiredMissing.Code, Severity: Error,
		Message: "{program} is required, but its programs cannot attach: CONFIG_{symbol} is off.",
		Fix:     "Use a kernel that has CONFIG_{symbol}=y. No parameter helps.",
	}
	ProgramUnknown = Kind{
		Code: RequiredMissing.Code, Severity: Error,
		Message: "{program} is required, but the input does not show CONFIG_{symbol}, which it needs to attach.",
		Fix:     RequiredUnknown.Fix,
	}
	ProgramNeeds = Kind{
		Code: "program-needs", Severity: Note,
		Message: "{program} is taken to mean bpf, on a kernel with BTF and ftrace's direct calls. {note}",
	}
	ForbiddenActive = Kind{
		Code: "forbidden-active", Severity: Error, Curable: true,
		Message: "{name} is forbidden, but it is active{reason}.",
	}
	ForbiddenUnknown = Kind{
		Code: ForbiddenActive.Code, Severity: Error,
		Message: "{name} is forbidden, but the input does not show whether it is active.",
		Fix:     RequiredUnknown.Fix,
	}
)

// Symptoms are what people see when a module that they count on has not started.
var Symptoms = map[string]string{
	"apparmor": "apparmor.service is skipped: ConditionSecurity=apparmor was not met",
	"selinux":  "getenforce prints Disabled",
	"landlock": "landlock: Disabled but requested by user space",
	"yama":     "/proc/sys/kernel/yama/ptrace_scope: No such file or directory",
	"lockdown": "lockdown= and Secure Boot restrict nothing",
	"bpf":      "BPF LSM programs load and attach without error, but never run",
}
