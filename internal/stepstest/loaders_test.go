//go:build steps

package stepstest

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

const (
	grubDefaults  = "/etc/default/grub"
	kernelCmdline = "/etc/kernel/cmdline"
	ownLine       = "root=/dev/nvme0n1p2 " + baseLine
	oldList       = "lsm=yama,apparmor"

	makeESP = "mkfs.vfat /dev/nvme0n1p1; mkdir -p /boot/efi; mount -t vfat /dev/nvme0n1p1 /boot/efi\n"

	installGRUB = makeESP + "grub-install --target=x86_64-efi --removable --no-nvram; update-grub"
	grubStart   = "GRUB_TIMEOUT=0\nGRUB_TERMINAL=console\nGRUB_CMDLINE_LINUX=\"" + baseLine + "\"\n"

	installSystemdBoot = makeESP + "systemd-machine-id-setup; bootctl install --no-variables\n"
	installKernel      = "kernel-install add $(ls /lib/modules) /boot/vmlinuz-*"

	// Another system's root begins as this one's does.
	otherEntry     = "/boot/efi/loader/entries/other.conf"
	otherEntryText = "title Other\nlinux /other\noptions root=/dev/nvme0n1p21 lsm=selinux\n"
	ownEntry       = "/boot/efi/loader/entries/own.conf"
)

var (
	addBPF         = engine.CheckRequest{Add: []string{"bpf"}}
	addAppArmor    = engine.CheckRequest{Add: []string{"apparmor"}}
	removeAppArmor = engine.CheckRequest{Remove: []string{"apparmor"}}
)

// A setting is a machine, and what its administrator asks and shows.
type setting struct {
	files   map[string]string
	install string
	request engine.CheckRequest
	shown   []string
	places  []place
}

func (s setting) prepare(t *testing.T) *admin {
	g := newGuest(t)
	for file, text := range s.files {
		g.write(file, text)
	}
	g.run(s.install)
	return &admin{guest: g, places: s.places, taken: map[place][]string{}}
}

func TestGRUB(t *testing.T) {
	const dropIn = "/etc/default/grub.d/zzz-my.cfg"
	for name, s := range map[string]setting{
		"a drop-in assigns the line": {
			files:   map[string]string{grubDefaults: grubStart, dropIn: `GRUB_CMDLINE_LINUX="` + baseLine + ` -- 3"`},
			request: removeAppArmor,
			shown:   []string{grubDefaults, dropIn},
		},
		"the old list is in single quotes": {
			files: map[string]string{
				grubDefaults: grubStart,
				dropIn:       `GRUB_CMDLINE_LINUX_DEFAULT="'` + oldList + `'"`,
			},
			request: addBPF,
			shown:   []string{grubDefaults, dropIn},
			places:  []place{{dropIn, dropIn, `GRUB_CMDLINE_LINUX_DEFAULT="`}},
		},
		"the settings are not shown": {
			files:   map[string]string{grubDefaults: grubStart + `GRUB_CMDLINE_LINUX_DEFAULT="lsm=yama apparmor=0"`},
			request: addAppArmor,
			places:  []place{{grubDefaults, grubDefaults, `GRUB_CMDLINE_LINUX_DEFAULT="`}},
		},
	} {
		s.install = installGRUB
		t.Run(name, func(t *testing.T) { s.followAndBoot(s.prepare(t)) })
	}
}

func TestSystemdBoot(t *testing.T) {
	source := place{kernelCmdline, kernelCmdline, ""}
	for name, s := range map[string]setting{
		"kernel-install writes the entry": {
			files:   map[string]string{kernelCmdline: ownLine + "\n"},
			install: installSystemdBoot + installKernel,
			request: removeAppArmor,
			shown:   []string{kernelCmdline},
			places:  []place{source},
		},
		"the entry is written by hand": {
			files: map[string]string{
				"/root/own.conf": "title Own\nlinux /own\ninitrd /own.img\n  options " + ownLine + " " + oldList + "\n",
			},
			install: installSystemdBoot + "cp /vmlinuz /boot/efi/own; cp /initrd.img /boot/efi/own.img\n" +
				"cp /root/own.conf " + ownEntry + "; echo default own.conf >/boot/efi/loader/loader.conf",
			request: addBPF,
			places:  []place{{"this system's boot entry", ownEntry, "  options "}},
		},
		"a unified image": {
			files: map[string]string{
				kernelCmdline:              ownLine + " " + oldList + "\n",
				"/etc/kernel/install.conf": "layout=uki\nuki_generator=ukify\n",
			},
			install: installSystemdBoot + installKernel,
			request: addBPF,
			shown:   []string{kernelCmdline, "/etc/kernel/install.conf"},
			places:  []place{source},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := s.prepare(t)
			a.write(otherEntry, otherEntryText)
			a.run("cp /vmlinuz /boot/efi/other")
			s.followAndBoot(a)
			if got := a.read(otherEntry); got != otherEntryText {
				t.Errorf("another system's entry became\n%s", got)
			}
			if s.files[kernelCmdline] == "" && a.read(kernelCmdline) != "" {
				t.Errorf("%s was left behind", kernelCmdline)
			}
		})
	}
}

// followAndBoot boots the old line, the new one and the old one again.
func (s setting) followAndBoot(a *admin) {
	a.reboot()
	oldLine, oldModules := a.read("/proc/cmdline"), a.read("/sys/kernel/security/lsm")
	change := a.ask(s.request, s.shown...)
	recipe, promised := change.Recipes[0], strings.Join(change.Active, ",")
	if promised == oldModules {
		a.Fatalf("the change keeps %s", oldModules)
	}

	if look := a.follow(recipe.Steps); !strings.Contains(look, change.Set[0]) {
		a.Fatalf("the look before the reboot does not show %s", change.Set[0])
	}
	a.reboot()
	line, modules, _ := strings.Cut(strings.TrimSpace(a.follow(recipe.Verify)), "\n")
	a.expectChange(oldLine, line, change)
	loadersOwn := []string{"BOOT_IMAGE=", "initrd=", "systemd.machine_id=", "root=", "ro"}
	bootedLine, _ := without(line, loadersOwn)
	promisedLine, _ := without(change.Cmdline, loadersOwn)
	if modules != promised || !sameParameters(bootedLine, promisedLine) {
		a.Errorf("booted %s\nwith %s;\npromised %s\nwith %s", modules, bootedLine, promised, promisedLine)
	}

	a.follow(recipe.Undo)
	a.reboot()
	line, modules = a.read("/proc/cmdline"), a.read("/sys/kernel/security/lsm")
	if modules != oldModules || !sameParameters(line, oldLine) {
		a.Errorf("undoing gave %s\nwith %s;\nit was %s\nwith %s", modules, line, oldModules, oldLine)
	}
	a.Logf("was %s, then %s, then %s", oldModules, promised, modules)
}

func sameParameters(a, b string) bool {
	return slices.Equal(slices.Sorted(strings.FieldsSeq(a)), slices.Sorted(strings.FieldsSeq(b)))
}
