package finding

// Error messages that people arrive with. Each gives the likeliest cause, and then the cure.

func symptom(cause, cure string) Kind {
	return Kind{Code: "symptom", Severity: Note, Message: cause, Fix: cure}
}

const (
	bpfLast = "Put bpf after AppArmor, SELinux or Smack in lsm=. /sys/kernel/security/lsm shows the order."
	keepAll = " lsm= replaces the whole list, so keep the names that are in it."
)

var (
	AttrFails = symptom("Most likely bpf comes before the major module, and its empty stub answers /proc/PID/attr. "+
		"It also fails like this when no major module is active.", bpfLast)
	AuditHasNoLabel = symptom("Most likely bpf comes before the major module, or has none beside it, "+
		"so audit gets no label for a task.", bpfLast)
	LandlockUnbuilt = symptom("Landlock is not built into this kernel, or a container's seccomp filter hides it.",
		"Use a kernel with CONFIG_SECURITY_LANDLOCK=y, which came with 5.13.")
	LandlockUnlisted = symptom("Landlock is built, but the list in force does not name it.",
		"Add landlock to lsm=."+keepAll)
	LandlockOff = symptom("Most likely Landlock is not in the kernel's list, or not built.",
		"If the config has CONFIG_SECURITY_LANDLOCK=y, add landlock to lsm=."+keepAll)
	BPFOff = symptom("Most likely bpf is built but not listed, as on Ubuntu.",
		"If the config has CONFIG_BPF_LSM=y, add bpf to the end of lsm=."+keepAll)
	AppArmorOff = symptom("Most likely AppArmor is not in the kernel's list, or apparmor=0 or a rival keeps it off. "+
		"In a container it may only be hidden.",
		"If the config has CONFIG_SECURITY_APPARMOR=y, add apparmor to lsm=, ahead of bpf."+keepAll)
	SELinuxOff = symptom("Most likely selinux=0 or /etc/selinux/config turns SELinux off, "+
		"or it is not in the kernel's list.",
		"Look at both, and then at /sys/kernel/security/lsm. SELinux also needs a policy and labelled files.")
	YamaOff = symptom("Most likely lsm= leaves Yama out, or it is not built.",
		"If the config has CONFIG_SECURITY_YAMA=y, add yama to lsm=."+keepAll)
	UnitSkipped = symptom("systemd skipped a unit because its security module is not active.",
		"/sys/kernel/security/lsm shows which are.")
	LockedDown = symptom("lockdown is active and has a mode, most likely because Secure Boot is on.",
		"To lift it, turn Secure Boot off and take any lockdown= off the command line.")
	NoLockdownFile = symptom("Most likely lockdown is not built or, from 6.19, not started. "+
		"The file is also missing where securityfs is not mounted.",
		"Look for CONFIG_SECURITY_LOCKDOWN_LSM=y in the config, and for lockdown in /sys/kernel/security/lsm.")
	NoTrampoline = symptom("The kernel could not build a BPF trampoline, which no parameter can cure.",
		"Use a kernel with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS=y. On arm64 that came with 6.4.")
	IntegrityPanic = symptom("The kernel panicked because integrity was left out of the list.",
		"Add integrity to lsm=.")
	NoSecurityfs = symptom("Most likely securityfs is not mounted, as in WSL and most containers. "+
		"That says nothing of which modules are active.",
		"Run: sudo mount -t securityfs securityfs /sys/kernel/security. A container has its host's modules.")
	NoOwnConfig = symptom("This kernel does not carry its own config.", "Look for /boot/config-$(uname -r).")
	InContainer = Kind{
		Code: "container", Severity: Note,
		Message: "This is a container. It uses its host's kernel, so the modules are the host's, " +
			"and nothing inside it can change them.",
		Fix: "Make any change on the host. If that is not yours to change, choose a host image that has the module.",
	}
	AboutModules = symptom("This text speaks of security modules, but does not show which the kernel has or runs.",
		"Paste the output of the collecting command.")
)
