package release

// The release in which each change begins. No tree that was read backports these, but for what Traits say below.
const (
	Oldest         Version = 5_001 // CONFIG_LSM and lsm=
	Lockdown       Version = 5_004 // lockdown, and early modules
	BPF            Version = 5_007
	Landlock       Version = 5_013
	ShortLabels    Version = 5_014 // a jump label may be two bytes
	TrapAfterJump  Version = 6_001 // an int3 follows an indirect jump that boot has inlined
	SummaryLog     Version = 6_002 // "initializing lsm=", and reworded debug lines
	OrderLast      Version = 6_004 // LSM_ORDER_LAST; SELinux can no longer unhook
	StopAtDefault  Version = 6_009 // a chain stops at != default; ima and evm are modules
	Renamed        Version = 6_009 // RETPOLINE becomes MITIGATION_RETPOLINE, and so on
	StaticCalls    Version = 6_012
	SpectreDefault Version = 6_012 // MITIGATION_SPECTRE_V2 and _RETBLEED set the defaults
	BoolEnabled    Version = 6_016 // kstrtobool takes "enabled" and "disabled"
	BugsRework     Version = 6_016 // bugs.c selects, updates, then applies; Intel gets no AMD-style Retbleed mitigation
	AttackVectors  Version = 6_017 // mitigations= only sets the defaults, and takes no_user_kernel and the like
	SpectreParam   Version = 6_018 // spectre_v2= is read by the ordinary tokeniser
	PaddedCalls    Version = 6_018 // prefixes pad an inlined indirect call; a sealed ENDBR is another NOP
	InitRework     Version = 6_019 // security/lsm_init.c
	FewerPrograms  Version = 7_002 // a BPF trampoline's size limits its programs by architecture
	LandlockLog    Version = 7_003 // CONFIG_SECURITY_LANDLOCK_LOG
	Newest         Version = 7_003 // the last release whose source was read
)

// A Trait is a behaviour that some trees have before mainline's number says so.
type Trait struct {
	Since    Version   // mainline's first release with it; 0 if mainline never had it
	Stable   []Version // older series whose updates brought it
	Ubuntu   Version   // Ubuntu's first release with it
	EL8, EL9 int       // the first build with it
}

// The build numbers of Enterprise Linux's minor releases.
const (
	el8_5 = 348
	el8_7 = 425
	el8_9 = 513
	el9_1 = 162
	el9_3 = 362
	el9_6 = 570
)

var (
	// StackedAppArmor: AppArmor is not flagged exclusive.
	StackedAppArmor = Trait{Ubuntu: 5_004}
	// Slots: hooks are unrolled into static calls.
	Slots = Trait{Since: StaticCalls, EL9: el9_6}
	// DisabledHooks: the verifier refuses programs on the hooks in bpf_lsm_disabled_hooks.
	DisabledHooks = Trait{Since: 6_012, Stable: []Version{6_001, 6_006}, EL9: el9_6}
	// LogsSummary: the log has the wording of SummaryLog.
	LogsSummary = Trait{Since: SummaryLog, EL9: el9_3}
	// BoolTrueFalse: kstrtobool takes "true" and "false".
	BoolTrueFalse = Trait{Since: 5_019, EL9: el9_3}

	// AutoIBRS: AMD's automatic IBRS counts as enhanced IBRS.
	AutoIBRS = Trait{Since: 6_003, Stable: []Version{5_004, 5_010, 5_015, 6_001}, EL8: el8_9, EL9: el9_3}
	// RetbleedStuff: retbleed= takes stuff and force.
	RetbleedStuff = Trait{Since: 6_002, EL9: el9_3}
	// ShortTrap: the retpoline's speculation trap is one int3.
	ShortTrap = Trait{Since: 6_002, EL9: el9_3}
	// Reinit: static calls are patched again once any return thunk is chosen, not only call depth tracking's.
	Reinit = Trait{Since: 6_006, EL9: el9_3}
)

// LateCallbacks gives, for a series, the stable update that brought a callback which its catalog has.
var LateCallbacks = map[Version]map[string]int{
	7_002: {"selinux_backing_file_free": 8},
	7_003: {"apparmor_sctp_bind_connect": 6},
}

var returnThunks = Trait{Since: 5_019, Stable: []Version{5_010, 5_015, 5_018}, EL8: el8_7, EL9: el9_1}

// Symbols dates the Kconfig symbols that a catalog borrowed from another release would date wrongly.
var Symbols = map[string]Trait{
	"SECURITY_LOCKDOWN_LSM":       {Since: Lockdown},
	"SECURITY_LOCKDOWN_LSM_EARLY": {Since: Lockdown},
	"BPF_LSM":                     {Since: BPF, EL8: el8_5},
	"SECURITY_LANDLOCK":           {Since: Landlock},

	"X86_KERNEL_IBT": {Since: 5_018, EL9: el9_1},

	"MITIGATION_SLS":         {Since: 5_017, Stable: []Version{5_010, 5_015}, EL8: el8_7, EL9: el9_1},
	"MITIGATION_RETHUNK":     returnThunks,
	"MITIGATION_UNRET_ENTRY": returnThunks,
	"MITIGATION_IBPB_ENTRY":  returnThunks,
	"MITIGATION_IBRS_ENTRY": {
		Since: 5_019, Stable: []Version{5_004, 5_010, 5_015, 5_018}, EL8: el8_7, EL9: el9_1,
	},
	"MITIGATION_CALL_DEPTH_TRACKING": RetbleedStuff,
	"MITIGATION_SRSO": {
		Since: 6_005, Stable: []Version{5_010, 5_015, 6_001, 6_004}, EL8: el8_9, EL9: el9_3,
	},
	"MITIGATION_ITS": {Since: 6_015, Stable: []Version{5_010, 5_015, 6_001, 6_006, 6_012, 6_014}},
}
