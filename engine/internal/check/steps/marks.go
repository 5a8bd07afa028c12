package steps

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// A sign is something that a clue shows.
type sign = string

// Each system is a sign, under its Name.
const (
	grub          = "GRUB"
	grubby        = "grubby"
	systemdBoot   = "systemd-boot"
	nixOS         = "NixOS"
	talos         = "Talos"
	wsl           = "WSL"
	suse          = "SUSE"
	unified       = "UKI"
	limine        = "Limine"
	kernelstub    = "kernelstub"
	proxmox       = "Proxmox"
	rpmOSTree     = "rpm-ostree"
	bootc         = "bootc"
	flatcar       = "Flatcar"
	openShift     = "OpenShift"
	cloudInit     = "cloud-init"
	raspberryPi   = "Raspberry-Pi"
	raspiFirmware = "raspi-firmware"
	armbian       = "Armbian"
	extlinux      = "extlinux"
	uBootMenu     = "u-boot-menu"
	uBoot         = "U-Boot"
	container     = "container"
	cos           = "COS"
	android       = "Android"
	other         = "other"
)

// The other signs are families of distributions, generators, and traces of a boot loader.
const (
	debian     = "debian"
	arch       = "arch"
	azureLinux = "azure"

	mkinitcpio = "mkinitcpio"

	startedByGRUB    = "started by GRUB"
	startedByEntry   = "started by systemd-boot"
	hasKernelCmdline = "has /etc/kernel/cmdline" // which several boot loaders' tools read
)

var kindSigns = map[paste.FileKind]sign{
	paste.GRUBSettings:  grub,
	paste.GRUBMenu:      grub,
	paste.BootEntry:     systemdBoot,
	paste.Grubby:        grubby,
	paste.Extlinux:      extlinux,
	paste.KernelCmdline: hasKernelCmdline,
	paste.PiCmdline:     raspberryPi,
	paste.PiConfig:      raspberryPi,
	paste.Armbian:       armbian,
	paste.Limine:        limine,
	paste.Refind:        other,
}

// A mark is text that shows a sign.
type mark struct {
	text string
	sign sign
}

// words quotes the mark without the punctuation that only serves to find it.
func (m mark) words() string {
	return strings.Trim(strings.ReplaceAll(m.text, `"`, ""), "\n =[,-")
}

var presetMarks = []mark{
	{"debian", debian}, {"ubuntu", debian},
	{"fedora", grubby}, {"centos", grubby}, {"rhel", grubby}, {"amazonlinux", grubby},
	{"arch-", arch}, {"opensuse", suse}, {"azurelinux", azureLinux},
	{"nixos", nixOS}, {"talos", talos}, {"cos-", cos},
}

// releaseMarks are tried in order. Debian's -arm64 is not one, as it boots in too many ways.
var releaseMarks = []mark{
	{"-microsoft", wsl}, {"-WSL2", wsl}, {"-talos", talos}, {"-flatcar", flatcar}, {"-android", android},
	{"-linuxkit", container}, {"-orbstack", container},
	{"-pve", proxmox}, {"-7605", kernelstub}, {"-7606", kernelstub}, {"-7607", kernelstub},
	{"+rpt-rpi", raspberryPi}, {"-raspi", raspberryPi}, {"-bcm2711", raspberryPi},
	{"-v7+", raspberryPi}, {"-v7l+", raspberryPi}, {"-v8+", raspberryPi}, {"-v8-16k+", raspberryPi},
	{"-rockchip", armbian}, {"-sunxi", armbian}, {"-meson", armbian}, {"-rk35xx", armbian},
	{".fc", grubby}, {".el", grubby}, {".amzn", grubby}, {".azl", azureLinux}, {".cm2", azureLinux},
	{"-arch", arch}, {"-zen", arch}, {"-cachyos", arch}, {"-hardened", arch}, {"-MANJARO", arch}, {"-gentoo", arch},
	{"-default", suse}, {"-kvmsmall", suse},
	{"-150500.", suse}, {"-150600.", suse}, {"-150700.", suse}, {"-160000.", suse},
	{"-amd64", debian}, {"-cloud-arm64", debian}, {"-generic", debian}, {"-lowlatency", debian}, {"-oem", debian},
	{"-aws", debian}, {"-azure", debian}, {"-gcp", debian}, {"-oracle", debian}, {"-kvm", debian},
}

// raspiFirmwareLine is in every line that Debian's raspi-firmware writes.
const raspiFirmwareLine = "rw fsck.repair=yes net.ifnames=0"

var runningMarks = []mark{
	{"/ostree/rhcos", openShift}, {"/ostree/boot.1/rhcos", openShift}, {"/ostree/boot.0/rhcos", openShift},
	{"WSL_ROOT_INIT=", wsl}, {"talos.platform=", talos}, {"init=/nix/store/", nixOS},
	{"/flatcar/vmlinuz", flatcar}, {"flatcar.oem.id=", flatcar}, {"ostree=", rpmOSTree},
	{"cros_efi", cos}, {"androidboot.", android}, {`\EFI\Pop_OS`, kernelstub},
	{"BOOT_IMAGE=", startedByGRUB}, {`initrd=\`, startedByEntry}, {"ubootpart=", armbian},
	{"bcm2708_fb.", raspberryPi}, {"vc_mem.mem_base=", raspberryPi}, {raspiFirmwareLine, raspiFirmware},
	{`\EFI\proxmox`, proxmox}, {"rpool/ROOT/pve", proxmox}, {" rhgb", grubby},
}

// pathMarks are in the paths of files that were shown.
var pathMarks = []mark{
	{"bootc/kargs.d", bootc}, {".wslconfig", wsl}, {".dockerenv", container}, {".containerenv", container},
	{"configuration.nix", nixOS}, {"/etc/kernelstub", kernelstub}, {"/oem/grub.cfg", flatcar},
	{"/EFI/Linux", unified}, {"/etc/cmdline.d", mkinitcpio},
	{"/etc/default/u-boot", uBootMenu}, {"u-boot-menu/conf.d", uBootMenu}, {"/etc/default/raspi-", raspiFirmware},
}

// textMarks may be anywhere in the input, so none may occur in a kernel's config or in every kernel's log.
var textMarks = []mark{
	{"machineconfiguration.openshift.io", openShift}, {"kind: MachineConfig", openShift},
	{"\nkargs = [", bootc}, {"#cloud-config", cloudInit}, {"kernelCommandLine", wsl},
	{"extraKernelArgs", talos}, {"talosctl ", talos},
	{"security.lsm =", nixOS}, {"boot.kernelParams", nixOS}, {"ID=nixos", nixOS},
	{"linux_append=", flatcar}, {"variant: flatcar", flatcar}, {"ID=flatcar", flatcar},
	{"rpm-ostree kargs", rpmOSTree}, {"ostree=/ostree/", rpmOSTree}, {"variant: fcos", rpmOSTree},
	{"Container-Optimized OS", cos}, {`CC_VERSION_TEXT="Chromium OS`, cos},
	{"BOARD_KERNEL_CMDLINE", android}, {`CC_VERSION_TEXT="Android`, android},
	{"Pop_OS-current", kernelstub}, {"kernelstub --", kernelstub}, {"ID=pop", kernelstub},

	{"GRUB_CMDLINE_LINUX", grub}, {"grubby --", grubby}, {"GRUB_ENABLE_BLSCFG=true", grubby},
	{"grub_users ", grubby}, {"kernelopts", grubby},
	{"layout=uki", unified}, {"Type #2", unified}, {"\ndefault_uki=", mkinitcpio},
	{"U_BOOT_PARAMETERS", uBootMenu}, {"u-boot-update", uBootMenu},
	{raspiFirmwareLine, raspiFirmware}, {"raspi-extra-cmdline files", raspiFirmware},
	{"console=serial0,", raspberryPi}, {"ID=raspbian", raspberryPi},
	{"setenv bootargs", uBoot}, {"\nbootargs=", uBoot},
	{"efibootmgr -c", other}, {"efibootmgr --create", other},
	{`"boot_args"`, other}, {"--kernel-opts", other}, {"qemu-system-", other},

	{"ID=debian", debian}, {"ID=ubuntu", debian}, {`VERSION_SIGNATURE="Ubuntu`, debian}, {"-Ubuntu SMP", debian},
	{"|| echo Debian", debian}, {"|| echo Ubuntu", debian},
	{"ID=fedora", grubby}, {`ID="rhel"`, grubby}, {`ID_LIKE="rhel`, grubby}, {`ID="amzn"`, grubby},
	{"title Fedora", grubby}, {"title Red Hat", grubby}, {"rhgb quiet", grubby},
	{"ID=arch", arch}, {"ID_LIKE=arch", arch}, {`GRUB_DISTRIBUTOR="Arch"`, arch}, {"ID=azurelinux", azureLinux},
	{`ID="opensuse`, suse}, {`ID="sles`, suse}, {"SUSE_BTRFS_SNAPSHOT_BOOTING", suse},
	{"proxmox-boot-tool", proxmox}, {"rpool/ROOT/pve", proxmox},
}
