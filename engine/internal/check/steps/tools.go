package steps

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// These systems have a command of their own that edits the line, or that applies their settings.

const previousRescue = "choose the previous version of the system at the boot menu"

func grubbyMethod(t task) method {
	const (
		show  = "sudo grubby --info=DEFAULT"
		entry = "the options line of this system's entry in /boot/loader/entries"
	)
	m := method{look: show, rescue: grubRescue}
	entries := slices.Concat(t.shown(paste.BootEntry), t.shown(paste.Grubby))
	if haveSeveralRoots(entries) {
		m.edit = t.byHand(entry, entries)
	} else {
		// Only with ALL does grubby pass the change on to later kernels.
		m.edit = t.byTool(tool{
			show:   show,
			remove: "--remove-args",
			holder: entry,
			caveat: "If another system shares /boot, write DEFAULT for ALL",
			command: func(remove, add []string) string {
				return "sudo grubby --update-kernel=ALL" + option("--remove-args", remove) + option("--args", add)
			},
		})
	}
	m.apply = append(m.apply, Step{Text: "New entries take their line from " + grubVariable + " in " + grubDefaults +
		", or from " + kernelCmdline + " if that exists. Make the change there too, where grubby has not."})
	m.undo = append(m.undo, Step{Text: "See that those files are as they were."})
	if t.Release == "" || strings.HasSuffix(t.Release, "s390x") {
		m.commit = "[ $(uname -m) != s390x ] || sudo zipl"
	}
	return m
}

// haveSeveralRoots reports whether boot entries are seen to start more than one system.
func haveSeveralRoots(entries []paste.File) bool {
	differ := func(prefix string) bool { return len(slices.Compact(wordsWith(prefix, entries))) > 1 }
	return differ("root=") || differ("rootflags=")
}

// option gives parameters to an option, on a line of its own. It is empty if there are none.
func option(name string, parameters []string) string {
	if len(parameters) == 0 {
		return ""
	}
	return " \\\n  " + name + "='" + strings.Join(parameters, " ") + "'"
}

// suseMethod uses pbl. Before release 16, update-bootloader is another program, which ignores these options.
func suseMethod(t task) method {
	e := t.byTool(tool{
		show:   "grep -s -e ^" + grubVariable + " -e root= " + grubDefaults + " " + kernelCmdline,
		remove: "pbl --del-option",
		holder: grubDefaults + andKernelCmdline,
		command: func(remove, add []string) string {
			removals := each("sudo pbl --del-option ", namesOf(remove), "\n")
			return strings.TrimSpace(removals + each("sudo pbl --add-option ", add, "\n"))
		},
	})
	return method{
		edit: e,
		commit: lines(
			"sudo pbl --config  # on a read-only root: transactional-update grub.cfg",
			"! sudo pbl --show | grep -qE 'bls|systemd' ||",
			"  sudo sdbootutil update-all-entries",
		),
		look:   `sudo grep -rsm1 -e '^\s*linux.*=' -e ^options \` + "\n  /boot/grub2/grub.cfg /boot/efi/loader/entries",
		rescue: grubRescue,
	}
}

func kernelstubMethod(t task) method {
	const show = "sudo kernelstub --print-config"
	e := t.byTool(tool{
		show:   show,
		remove: "--delete-options",
		holder: "the user's kernel_options in /etc/kernelstub/configuration",
		command: func(remove, add []string) string {
			// It deletes after it adds, so each has a call of its own.
			var calls []string
			if len(remove) > 0 {
				calls = append(calls, "sudo kernelstub"+option("--delete-options", remove))
			}
			if len(add) > 0 {
				calls = append(calls, "sudo kernelstub"+option("--add-options", add))
			}
			return lines(calls...)
		},
	})
	return method{edit: e, commit: "sudo kernelstub", look: show, rescue: loaderRescue}
}

func rpmOSTreeMethod(t task) method {
	const show = "rpm-ostree kargs"
	e := t.byTool(tool{
		show:   show,
		remove: "--delete",
		holder: "the editor that sudo rpm-ostree kargs --editor opens",
		command: func(remove, add []string) string {
			removals := each(" \\\n  --delete-if-present=", remove, "")
			return "sudo rpm-ostree kargs" + removals + each(" \\\n  --append-if-missing=", add, "")
		},
	})
	return method{edit: e, look: show, rescue: previousRescue}
}

func nixOSMethod(t task) method {
	m := method{
		commit: "sudo nixos-rebuild boot",
		look:   "cat /nix/var/nix/profiles/system/kernel-params",
		rescue: previousRescue,
	}
	const where = "configuration.nix's boot.kernelParams, one parameter an item"
	if !slices.Contains(t.names(), "lsm") {
		m.edit = t.byHand(where, nil)
		return m
	}

	// The list has an option of its own, which NixOS refuses beside a security=.
	var list []string
	isList := func(parameter string) bool { return strings.HasPrefix(parameter, "lsm=") }
	if i := slices.IndexFunc(t.Set, isList); i >= 0 {
		list = strings.FieldsFunc(strings.TrimPrefix(t.Set[i], "lsm="), func(r rune) bool { return r == ',' })
	}
	t.Set = slices.DeleteFunc(slices.Clone(t.Set), isList)
	t.Unset = slices.Concat(t.Unset, []string{"lsm", "security"})
	m.edit = t.byHand(where, nil)
	m.apply = append(m.apply, Step{
		"In the same file, set this. A release without the option takes the whole lsm= in boot.kernelParams:",
		"security.lsm = pkgs.lib.mkForce [" + each(` "`, list, `"`) + " ];", // a graphical install's file lacks lib
	})
	m.undo = []Step{{Text: "Take your edits back."}}
	return m
}

func limineMethod(t task) method {
	m := method{rescue: "press E at Limine's menu, and take the new parameters off the line"}
	shown := t.shown(paste.Limine)
	settings := slices.DeleteFunc(slices.Clone(shown), func(f paste.File) bool {
		return !strings.Contains(f.Text, "KERNEL_CMDLINE[")
	})
	if len(settings) > 0 {
		m.edit = t.byHand("KERNEL_CMDLINE[default] in /etc/default/limine", settings)
		m.commit, m.look = "sudo limine-update", "sudo grep -rm1 --include=limine.conf cmdline: /boot"
		return m
	}
	m.edit = t.byHand("limine.conf, on the cmdline of this system's entry", shown)
	m.boot.Text = "If limine-update writes that file, make the same change to KERNEL_CMDLINE in /etc/default/limine, " +
		"or else to " + kernelCmdline + ". Then reboot."
	return m
}
