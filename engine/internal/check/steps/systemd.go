package steps

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

const (
	kernelCmdline    = "/etc/kernel/cmdline"
	andKernelCmdline = ", and in " + kernelCmdline + " only if that exists"
	listEntries      = "sudo bootctl list --no-pager"
	loaderRescue     = "hold Space for systemd-boot's menu, and press e to edit the line"

	// This is the call that Debian's own hook makes, for each of this system's kernels.
	installDebianKernels = "for v in $(ls /lib/modules); do\n  sudo kernel-install add $v /boot/vmlinuz-$v\ndone"
)

// systemdBootMethod never creates /etc/kernel/cmdline: without it, new kernels inherit the running line.
// No command edits an entry, since nothing in one says for certain which system it belongs to.
func systemdBootMethod(t task) method {
	m := method{look: listEntries, rescue: loaderRescue}
	source, entries := t.shown(paste.KernelCmdline), t.shown(paste.BootEntry)
	isByHand := func(entry paste.File) bool { return !strings.Contains(entry.Text, "machine-id") }
	switch {
	case t.family == debian && len(source) > 0 && !slices.ContainsFunc(entries, isByHand):
		m.edit, m.commit = t.byHand(kernelCmdline, source), installDebianKernels
	case t.isMade(entries) && (len(source) == 0 || t.isMade(source)):
		m.edit = alreadyMade
	default:
		t.Pending = false // one of the two places still lacks it
		m.edit = t.byHand("the options line of this system's boot entry"+andKernelCmdline, entries)
		if len(entries) == 0 {
			const find = "Find the entry that is selected. If it is a unified image, follow the steps for UKI:"
			m.edit = m.after(Step{find, listEntries})
		}
	}
	return m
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
		m.edit = m.after(Step{Text: create})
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

// proxmoxMethod has no sudo, which Proxmox may lack. One installation uses GRUB under BIOS or Secure Boot,
// and else, on ZFS, systemd-boot; so unless the running line tells, both are changed.
func proxmoxMethod(t task) method {
	m := method{
		edit:   t.byHand(kernelCmdline, t.shown(paste.KernelCmdline)),
		commit: "proxmox-boot-tool refresh",
		look:   "grep -s -e ^" + grubVariable + " -e root= " + grubDefaults + " " + kernelCmdline,
		rescue: "press e at the boot menu, and take the new parameters off the line",
	}
	if !t.has(startedByEntry) {
		m.edit = t.byHand("GRUB_CMDLINE_LINUX_DEFAULT in "+grubDefaults+andKernelCmdline, nil)
		m.commit = lines("update-grub", m.commit)
	}
	return m
}
