package steps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

const (
	debianOnPi   = "Debian on a Raspberry Pi"
	extlinuxMenu = "/boot/extlinux/extlinux.conf"
	cardRescue   = "undo the edit on its card, from another computer"
)

// debianOnARM matches the releases of Debian's own kernels for boards, as opposed to their makers'.
var debianOnARM = regexp.MustCompile(`-(arm64|armmp|armmp-lpae|rpi)$`)

func raspberryPiMethod(t task) method {
	if t.has(raspiFirmware) || debianOnARM.MatchString(t.Release) {
		return raspiFirmwareMethod(t)
	}
	shown := t.shown(paste.PiCmdline)
	where := "/boot/firmware/cmdline.txt (on some releases in /boot or /boot/firmware/current)"
	look := "grep -s root= /boot/cmdline.txt /boot/firmware/cmdline.txt \\\n  /boot/firmware/current/cmdline.txt"
	if file := pathOf(shown); file != "" {
		where, look = file, "head -1 "+file
	}
	m := method{edit: t.byHand("the first line of "+where, shown), look: look, rescue: cardRescue}
	if t.Release == "" && len(shown) == 0 && t.Running == "" {
		const text = "If config.txt says that it is generated, as on Debian, follow the steps for raspi-firmware."
		m.edit = m.after(Step{Text: text})
	}
	return m
}

// pathOf returns the path of the first file if it is in /boot and can stand in a command, or "".
func pathOf(shown []paste.File) string {
	if len(shown) == 0 || !strings.HasPrefix(shown[0].Path, "/boot/") || needsQuotes(shown[0].Path) {
		return ""
	}
	return shown[0].Path
}

// raspiFirmwareMethod is for Debian's own package, which rewrites cmdline.txt at each update.
func raspiFirmwareMethod(t task) method {
	const file = "/etc/default/raspi-extra-cmdline"
	return method{
		title:  debianOnPi,
		edit:   t.byHand("the one line of "+file+", which you may have to create", t.shownAt(file)),
		commit: "sudo dpkg-reconfigure raspi-firmware",
		look:   "cat /boot/firmware/cmdline.txt",
		rescue: "undo the change in cmdline.txt on its card, from another computer",
	}
}

func extlinuxMethod(t task) method {
	if t.has(uBootMenu) {
		return uBootMenuMethod(t)
	}
	shown := t.shown(paste.Extlinux)
	m := method{
		edit:   t.byHand("extlinux.conf, on the append line of the one label that boots this system", shown),
		look:   "grep -i -e label -e append " + cmp.Or(pathOf(shown), extlinuxMenu),
		rescue: "choose another label at the menu, or " + cardRescue,
	}
	if t.family == debian || len(shown) == 0 {
		const text = "If extlinux.conf says that it is generated, as on Debian, follow the steps for u-boot-menu."
		m.edit = m.after(Step{Text: text})
	}
	return m
}

// uBootMenuMethod edits whichever holds the line now. u-boot-menu reads /etc/kernel/cmdline only while its variable
// is not set, and has "ro quiet" only while neither is there, so starting either would drop the rest of the line.
func uBootMenuMethod(t task) method {
	const variable = "U_BOOT_PARAMETERS"
	find := Step{
		"Find what holds the line. It is the last " + variable + " that this prints, or else " + kernelCmdline +
			". If it prints nothing, write " + variable + `="ro quiet" in /etc/default/u-boot:`,
		lines(
			"grep -sH '^[^#]*"+variable+"=' /etc/default/u-boot \\",
			"  /usr/share/u-boot-menu/conf.d/*.conf /etc/u-boot-menu/conf.d/*.conf",
			"grep -sH . "+kernelCmdline,
		),
	}
	shown := slices.Concat(t.shownAt("/etc/default/u-boot"), t.shownAt("u-boot-menu/"), t.shown(paste.KernelCmdline))
	return method{
		edit:   t.byHand("that line", shown).after(find),
		commit: "sudo u-boot-update",
		look:   "grep -m1 append " + extlinuxMenu,
		rescue: "undo the change in extlinux.conf on its card, from another computer",
	}
}
