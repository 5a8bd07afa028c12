package steps

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

const (
	kernelCmdline = "/etc/kernel/cmdline"
	listEntries   = "sudo bootctl list --no-pager"
	loaderRescue  = "hold Space for systemd-boot's menu, and press e to edit the line"

	// This is the call that Debian's own hook makes, for each of this system's kernels.
	installDebianKernels = "for v in $(ls /lib/modules); do\n  sudo kernel-install add $v /boot/vmlinuz-$v\ndone"
)

// systemdBootMethod never creates /etc/kernel/cmdline: without it, new kernels inherit the running line.
// No command edits an entry, since nothing in one says for certain which system it belongs to.
func systemdBootMethod(t task) method {
	m := method{look: listEntries, rescue: loaderRescue}
	source, entries := t.shown(paste.KernelCmdline), t.shown(paste.BootEntry)
	if t.family == debian && len(source) > 0 && (len(entries) == 0 || t.hasGeneratedEntry()) {
		m.edit, m.commit = t.byHand(kernelCmdline, source), installDebianKernels
		return m
	}

	const where = "the options line of this system's boot entry, and in " + kernelCmdline + " only if that exists"
	t.Pending = t.Pending && t.isMade(entries) && (len(source) == 0 || t.isMade(source))
	if t.Pending {
		m.edit = alreadyMade
		return m
	}
	m.edit = t.byHand(where, slices.Concat(source, entries))
	if len(entries) == 0 {
		const find = "Find the entry that is marked as selected. If it is a unified image, follow the steps for UKI:"
		m.apply = slices.Insert(m.apply, 0, Step{find, listEntries})
	}
	return m
}

// hasGeneratedEntry reports whether a boot entry was shown that kernel-install wrote.
func (t task) hasGeneratedEntry() bool {
	return slices.ContainsFunc(t.shown(paste.BootEntry), func(f paste.File) bool {
		return strings.Contains(f.Text, "machine-id")
	})
}

func unifiedMethod(t task) method {
	m := method{
		commit: "sudo kernel-install add-all",
		look:   listEntries,
		rescue: "boot a rescue disk, since a signed image ignores edits at the boot menu",
	}
	source := t.shown(paste.KernelCmdline)
	m.edit = t.byHand(kernelCmdline, source)
	ifMissing := kernelCmdline + " does not exist, first create it"
	switch {
	case t.family == arch || t.has(mkinitcpio):
		m.title, m.commit = "a unified kernel image, made by mkinitcpio", "sudo mkinitcpio -P"
		m.edit = t.mkinitcpioEdit(source)
		ifMissing = "there is neither " + kernelCmdline + " nor a .conf file in /etc/cmdline.d, first create the former"
	case t.family == debian:
		m.commit = installDebianKernels
	}
	if len(source) == 0 && len(m.apply) > 0 {
		// A file with only the new parameters would become the whole line.
		create := "If " + ifMissing + ", with root= and the rest of /proc/cmdline. " +
			"Leave out initrd=, and what you typed for this boot only."
		m.apply = slices.Insert(m.apply, 0, Step{Text: create})
		m.undo = append(m.undo, Step{Text: "If you created the file, delete it once the old line has booted."})
	}
	return m
}

// mkinitcpioEdit adds to a file that is there, since a new one might become the whole line.
func (t task) mkinitcpioEdit(shown []paste.File) edit {
	if t.isMade(shown) {
		return alreadyMade
	}
	var add edit
	if len(t.Set) > 0 {
		const where = "one file that has part of the line, " + kernelCmdline + " or /etc/cmdline.d/*.conf"
		add.apply = []Step{{"In " + where + ", " + t.addThis(shown), t.parameters()}}
		add.undo = []Step{{Text: "In that file, take out what you added."}}
	}
	return t.acrossFiles(kernelCmdline+" and every file of /etc/cmdline.d", shown, add)
}

// proxmoxMethod has no sudo, as Proxmox is administered as root and may lack it.
func proxmoxMethod(t task) method {
	const refresh = "proxmox-boot-tool refresh"
	switch {
	case t.has(startedByGRUB):
		t.family = debian
		m := grubMethod(t)
		m.title = "Proxmox with GRUB, as root"
		return m.withoutSudo()
	case t.has(startedByEntry):
		return method{
			title:  "Proxmox with systemd-boot, as root",
			edit:   t.byHand("the one line of "+kernelCmdline, t.shown(paste.KernelCmdline)),
			commit: refresh,
			look:   "cat " + kernelCmdline,
			rescue: loaderRescue,
		}
	}
	// The same installation uses GRUB under BIOS or Secure Boot, and else, on ZFS, systemd-boot.
	const where = "GRUB_CMDLINE_LINUX_DEFAULT in " + grubDefaults + ", and in " + kernelCmdline + " only if that exists"
	return method{
		title:  "Proxmox, as root",
		edit:   t.byHand(where, nil),
		commit: lines("update-grub", refresh),
		look:   "grep -s -e ^" + grubVariable + " -e root= " + grubDefaults + " " + kernelCmdline,
		rescue: "press e at the boot menu, and take the new parameters off the line",
	}
}

func (m method) withoutSudo() method {
	drop := func(code string) string { return strings.ReplaceAll(code, "sudo ", "") }
	m.commit, m.look = drop(m.commit), drop(m.look)
	m.apply, m.undo = slices.Clone(m.apply), slices.Clone(m.undo)
	for _, list := range [][]Step{m.apply, m.undo} {
		for i := range list {
			list[i].Code = drop(list[i].Code)
		}
	}
	return m
}
