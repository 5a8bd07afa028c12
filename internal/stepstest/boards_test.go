//go:build steps

package stepstest

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

// No board is emulated. Its package's own hook writes the line, in the guest, as it would for a new kernel.

func TestUBootMenu(t *testing.T) {
	const (
		defaults = "/etc/default/u-boot"
		dropIn   = "/etc/u-boot-menu/conf.d/board.conf"
		menu     = "/boot/extlinux/extlinux.conf"
		key      = `U_BOOT_PARAMETERS="`
		source   = "root=/dev/mmcblk0p2 rootflags=subvol=@ rw\n"
	)
	for name, c := range map[string]struct {
		files  map[string]string
		holder place
	}{
		"the kernel's cmdline holds the line": {
			map[string]string{kernelCmdline: source}, place{"that line", kernelCmdline, ""},
		},
		"the variable holds the line": {
			map[string]string{kernelCmdline: source, dropIn: key + "rw " + oldList + `"`},
			place{"that line", dropIn, key},
		},
		"nothing holds the line": {nil, place{"that line", defaults, key}},
	} {
		t.Run(name, func(t *testing.T) {
			s := setting{c.files, "dpkg -i /root/u-boot-menu*", removeAppArmor, []string{menu}, []place{c.holder}}
			a := s.prepare(t)
			generate := func() string {
				a.run("/etc/kernel/postinst.d/zz-u-boot-menu $(ls /lib/modules)")
				return strings.TrimPrefix(strings.TrimSpace(a.run("grep -m1 append "+menu)), "append")
			}
			old := generate()
			change := a.ask(s.request, s.shown...)
			find, rest := change.Recipes[0].Steps[:1], change.Recipes[0].Steps[1:]
			found := a.follow(find)
			if found == "" && strings.Contains(find[0].Text, key+`ro quiet" in `+defaults) {
				a.write(defaults, a.read(defaults)+key+"ro quiet\"\n")
			} else if !strings.HasPrefix(found, c.holder.file+":") {
				t.Fatalf("the first step does not lead to %s", c.holder.file)
			}
			a.follow(rest)
			a.expectChange(old, generate(), change)
			a.follow(change.Recipes[0].Undo)
			a.expectChange(old, generate(), &engine.Change{})
		})
	}
}

func TestRaspiFirmware(t *testing.T) {
	const (
		extra   = "/etc/default/raspi-extra-cmdline"
		cmdline = "/boot/firmware/cmdline.txt"
		// The hook does nothing unless dpkg names an ARM architecture.
		onARM = "#!/bin/sh\n[ \"$1\" = --print-architecture ] && echo arm64 || exec /usr/bin/dpkg \"$@\"\n"
	)
	s := setting{
		files:   map[string]string{"/usr/local/sbin/dpkg": onARM},
		install: "chmod +x /usr/local/sbin/dpkg; /usr/bin/dpkg -i /root/raspi-firmware*",
		places:  []place{{extra, extra, ""}},
	}
	a := s.prepare(t)
	generate := func() string {
		a.run("DEB_MAINT_PARAMS=configure /etc/kernel/postinst.d/z50-raspi-firmware")
		return a.read(cmdline)
	}
	old := generate()
	change := a.ask(removeAppArmor, cmdline)
	if look := a.follow(change.Recipes[0].Steps); !strings.Contains(look, change.Set[0]) {
		t.Errorf("the look before the reboot does not show %s", change.Set[0])
	}
	a.expectChange(old, generate(), change)
	a.follow(change.Recipes[0].Undo)
	a.expectChange(old, generate(), &engine.Change{})
}

// expectChange requires a line to be the old one, but for the change.
func (a *admin) expectChange(old, got string, change *engine.Change) {
	a.Helper()
	want := old
	for _, parameter := range slices.Concat(change.Set, change.Unset) {
		name, _, _ := strings.Cut(parameter, "=")
		want, _ = without(want, []string{name + "="})
	}
	want += " " + strings.Join(change.Set, " ")
	if !sameParameters(got, want) {
		a.Errorf("the line is %s\nand not %s", got, want)
	}
}
