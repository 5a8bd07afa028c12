package steps

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// All lists the systems. Most have one place for the line; the steps of the others depend on what the input shows.
func All() []System {
	return []System{
		{Name: grub, Title: "GRUB", fit: grubMethod},
		{Name: grubby, Title: "Fedora, RHEL and Amazon Linux", fit: grubbyMethod},
		{Name: systemdBoot, Title: "systemd-boot", fit: systemdBootMethod},
		{Name: nixOS, Title: "NixOS", fit: nixOSMethod},
		{Name: talos, Title: "Talos Linux", method: method{
			where: "the node's Image Factory schematic, under customization.extraKernelArgs, one parameter an item",
			boot: Step{
				"Get the schematic's new ID, and upgrade to it; the node reboots. Put your platform for metal, " +
					"and keep -secureboot if you have it. Under GRUB, set grubUseUKICmdline to true first:",
				"talosctl upgrade --image factory.talos.dev/metal-installer/ID:VERSION",
			},
			verify: "talosctl read /proc/cmdline; talosctl read /sys/kernel/security/lsm",
			rescue: previousRescue,
		}},
		{Name: wsl, Title: "Windows Subsystem for Linux", method: method{
			where:  `Windows's %UserProfile%\.wslconfig, on the line kernelCommandLine= under [wsl2]`,
			boot:   Step{"Stop WSL from Windows, and open it again:", "wsl --shutdown"},
			verify: lines("sudo mount -t securityfs none /sys/kernel/security", Verify),
		}},
		{Name: suse, Title: "openSUSE and SLES", fit: suseMethod},
		{Name: unified, Title: "a unified kernel image", fit: unifiedMethod},
		{Name: limine, Title: "Limine", fit: limineMethod},
		{Name: kernelstub, Title: "Pop!_OS", fit: kernelstubMethod},
		{Name: proxmox, Title: "Proxmox, as root", fit: proxmoxMethod},
		{Name: rpmOSTree, Title: "Fedora Atomic and CoreOS", fit: rpmOSTreeMethod},
		{Name: bootc, Title: "a bootc image", method: method{
			where:  "the list kargs of a .toml file in the image's /usr/lib/bootc/kargs.d, one parameter an item",
			boot:   Step{"Build and push the image. Stage it on the machine, and reboot:", "sudo bootc upgrade"},
			rescue: previousRescue,
		}},
		{Name: flatcar, Title: "Flatcar Container Linux", method: method{
			where:  `the line set linux_append="…" of /oem/grub.cfg (once /usr/share/oem), which you may have to add`,
			look:   "grep -s linux_append /oem/grub.cfg /usr/share/oem/grub.cfg",
			rescue: grubRescue,
		}},
		{Name: openShift, Title: "OpenShift", method: method{
			where:  "the spec.kernelArguments of the pool's MachineConfigs, one parameter an item",
			boot:   Step{"Apply the MachineConfig. The pool reboots its nodes in turn:", "oc apply -f FILE"},
			verify: "oc debug node/NODE -- chroot /host " + Verify,
		}},
		{Name: cloudInit, Title: "a new cloud instance, with cloud-init", method: method{
			where: "the user data, where runcmd sets the line with the steps for GRUB or grubby",
			boot:  Step{Text: "The first boot has the old line, so set power_state to reboot. Launch it."},
		}},
		{Name: raspberryPi, Title: "Raspberry Pi", fit: raspberryPiMethod},
		{Name: raspiFirmware, Title: debianOnPi, fit: raspiFirmwareMethod},
		{Name: armbian, Title: "Armbian", method: method{
			where:  "the line extraargs= of /boot/armbianEnv.txt, which you may have to add",
			kind:   paste.Armbian,
			look:   "grep extraargs /boot/armbianEnv.txt",
			rescue: cardRescue,
		}},
		{Name: extlinux, Title: "U-Boot or Syslinux, with extlinux.conf", fit: extlinuxMethod},
		{Name: uBootMenu, Title: "U-Boot on Debian or Ubuntu", fit: uBootMenuMethod},
		{Name: uBoot, Title: "U-Boot, with bootargs", method: method{
			where: "the value of bootargs, which is set in boot.cmd, in uEnv.txt or with fw_setenv",
			boot: Step{
				"If that was in boot.cmd, compile it. Then reboot:",
				"sudo mkimage -C none -A arm -T script -d /boot/boot.cmd /boot/boot.scr",
			},
			rescue: "stop U-Boot on the serial console, and use editenv",
		}},
		{Name: container, Title: "a container, which uses its host's kernel", method: method{
			where: "the host's line",
			boot: Step{Text: "Reboot the host; a check there gives its own steps. If it is not yours to change, " +
				"as with Docker Desktop, use a virtual machine or a node image that you control."},
		}},
		{Name: cos, Title: "Container-Optimized OS, whose line cannot be changed for good", method: method{
			where: "the line of another node image, such as Ubuntu",
			boot:  Step{Text: "Check that image first, as its modules differ. Then replace the nodes."},
		}},
		{Name: android, Title: "Android", method: method{
			where: "BOARD_KERNEL_CMDLINE, if you build the images",
			boot: Step{Text: "Build and flash boot and vendor_boot. They are signed, so a locked device " +
				"refuses them, and Android does not start without SELinux."},
			verify: "adb shell su 0 " + Verify,
		}},
		{Name: other, Title: "another boot loader, or a hypervisor", method: method{
			where: "the setting that holds the kernel's command line, such as rEFInd's refind_linux.conf, " +
				"QEMU's -append or Firecracker's boot_args",
			boot: Step{Text: "Regenerate whatever is made from that setting, and reboot. " +
				"A virtual machine must be stopped and started."},
		}},
	}
}

// nicknames are what people may call a system, besides its Name.
var nicknames = map[string]struct{ system, family sign }{
	"debian":        {grub, debian},
	"ubuntu":        {grub, debian},
	"archgrub":      {grub, arch},
	"azurelinux":    {grub, azureLinux},
	"mkinitcpio":    {unified, arch},
	"fedora":        {system: grubby},
	"rhel":          {system: grubby},
	"centos":        {system: grubby},
	"amazonlinux":   {system: grubby},
	"opensuse":      {system: suse},
	"popos":         {system: kernelstub},
	"coreos":        {system: rpmOSTree},
	"silverblue":    {system: rpmOSTree},
	"machineconfig": {system: openShift},
	"pi":            {system: raspberryPi},
	"docker":        {system: container},
}

// Named returns the system with that Name or nickname. Case and punctuation do not count.
func Named(name string) (System, error) {
	nickname := nicknames[fold(name)]
	var valid []string
	for _, s := range All() {
		if fold(s.Name) == fold(name) || s.Name == nickname.system {
			s.family = nickname.family
			return s, nil
		}
		valid = append(valid, s.Name)
	}
	return System{}, spell.Unknown("system", name, valid)
}

var punctuation = strings.NewReplacer(" ", "", "-", "", "_", "", "!", "")

func fold(name string) string { return punctuation.Replace(strings.ToLower(name)) }
