package steps

import (
	"slices"
	"strings"
)

// These systems are built from a description, so the change goes in that.

// inDescription takes the old parameters out of a description, and writes the new ones in its own syntax.
func (t task) inDescription(where string, write Step) edit {
	e := edit{
		apply: []Step{{Text: "In " + where + ", take out " + anyOf(t.names()) + "."}},
		undo:  []Step{{Text: "Take your edit back."}},
	}
	if len(t.names()) == 0 {
		return alreadyMade
	}
	if len(t.Set) > 0 {
		e.apply = append(e.apply, write)
	}
	return e
}

func nixOSMethod(t task) method {
	var list, others []string
	for _, parameter := range t.Set {
		if value, isList := strings.CutPrefix(parameter, "lsm="); isList {
			list = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		} else {
			others = append(others, parameter)
		}
	}
	// A configuration.nix that the graphical installer wrote takes pkgs, but not lib.
	var settings []string
	if slices.Contains(t.names(), "lsm") {
		settings = append(settings, "security.lsm = pkgs.lib.mkForce ["+each(` "`, list, `"`)+" ];")
		if !slices.Contains(t.Unset, "security") { // NixOS refuses it beside security.lsm
			t.Unset = slices.Concat(t.Unset, []string{"security"})
		}
	}
	if len(others) > 0 {
		settings = append(settings, "boot.kernelParams = ["+each(` "`, others, `"`)+" ];")
	}
	write := Step{
		"In configuration.nix, set this, and keep your other boot.kernelParams. " +
			"A release without security.lsm takes the whole lsm= in boot.kernelParams:",
		lines(settings...),
	}
	e := t.inDescription("boot.kernelParams", write)
	if len(t.Set) == 0 && len(settings) > 0 { // an empty list sends no lsm=
		e.apply = append(e.apply, write)
	}
	return method{
		edit:   e,
		commit: "sudo nixos-rebuild boot",
		look:   "cat /nix/var/nix/profiles/system/kernel-params",
		rescue: "choose the previous generation at the boot menu",
	}
}

func talosMethod(t task) method {
	// A name after a dash takes out one of Talos's own defaults, which include no lsm=.
	defaults := slices.DeleteFunc(t.names(), func(name string) bool { return name == "lsm" })
	write := Step{
		"In that file, add these arguments to the others:",
		"customization:\n  extraKernelArgs:" + each("\n    - -", defaults, "") + each("\n    - ", t.Set, ""),
	}
	e := t.inDescription("schematic.yaml", write)
	if len(t.Set) == 0 && len(defaults) > 0 {
		e.apply = append(e.apply, write)
	}
	e.apply = slices.Insert(e.apply, 0, Step{
		"The line is part of the node's image. Find the ID of its schematic, and save that as schematic.yaml:",
		lines("talosctl --nodes NODE get extensions", "curl https://factory.talos.dev/schematics/OLD_ID"),
	})
	return method{
		edit: e,
		boot: Step{
			"Get the schematic's new ID, and upgrade to it; the node reboots. Put your platform for metal, and keep " +
				"-secureboot if you have it. Under GRUB, set grubUseUKICmdline to true first:",
			lines(
				"curl --data-binary @schematic.yaml https://factory.talos.dev/schematics",
				"talosctl --nodes NODE upgrade \\\n  --image factory.talos.dev/metal-installer/NEW_ID:VERSION",
			),
		},
		verify: lines("talosctl --nodes NODE read /proc/cmdline", "talosctl --nodes NODE read /sys/kernel/security/lsm"),
		rescue: "choose the previous image at the boot menu",
	}
}

func bootcMethod(t task) method {
	return method{
		edit: t.inDescription("the image's /usr/lib/bootc/kargs.d, and the machine's own rpm-ostree kargs", Step{
			"In the image, write this as /usr/lib/bootc/kargs.d/99-lsm.toml:",
			`kargs = ["` + strings.Join(t.Set, `", "`) + `"]`,
		}),
		boot:   Step{"Build and push the image. Stage it on the machine, and reboot:", "sudo bootc upgrade"},
		rescue: "choose the previous deployment at the boot menu",
	}
}

func flatcarMethod(t task) method {
	return method{
		edit: t.inDescription("/oem/grub.cfg (on older releases, /usr/share/oem/grub.cfg)", Step{
			"In that file, which you may have to create, add this as the last line:",
			`set linux_append="` + t.parameters() + ` $linux_append"`,
		}),
		look:   "grep -s linux_append /oem/grub.cfg /usr/share/oem/grub.cfg",
		rescue: grubRescue,
	}
}

func openShiftMethod(t task) method {
	return method{
		edit: t.inDescription("the kernelArguments of your MachineConfigs", Step{
			"In a new file, write this, with the role of the nodes that you mean:",
			lines(
				"apiVersion: machineconfiguration.openshift.io/v1",
				"kind: MachineConfig",
				"metadata:",
				"  name: 99-worker-lsm",
				"  labels:",
				"    machineconfiguration.openshift.io/role: worker",
				"spec:",
				"  kernelArguments:"+each("\n    - ", t.Set, ""),
			),
		}),
		boot: Step{
			"Give each file to oc apply -f, or to oc delete -f if it is to go. The pool reboots its nodes in turn:",
			"oc get machineconfigpool --watch",
		},
		verify: "oc debug node/NODE -- chroot /host " + Verify,
	}
}

func cloudInitMethod(t task) method {
	e := t.byHand("the user data, where it sets the line (with the steps for GRUB or grubby, in runcmd)", nil)
	e.apply = append(e.apply, Step{
		"In the user data, ask for a reboot, since the first boot has the old line:",
		"power_state:\n  mode: reboot",
	})
	return method{edit: e, boot: Step{Text: "Launch a new instance. One that exists needs its distribution's steps."}}
}
