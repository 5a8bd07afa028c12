package steps

// On these systems the line belongs to something outside the running system.

func wslMethod(t task) method {
	return method{
		edit: t.inDescription(`kernelCommandLine of Windows's %UserProfile%\.wslconfig`, Step{
			"In that file, add this, or join it to the section and line that are there:",
			"[wsl2]\nkernelCommandLine=" + t.parameters(),
		}),
		boot: Step{"Stop WSL from Windows, and open it again. All distributions share the kernel:", "wsl --shutdown"},
		verify: lines(
			"mountpoint -q /sys/kernel/security ||",
			"  sudo mount -t securityfs none /sys/kernel/security",
			Verify,
		),
	}
}

func containerMethod(t task) method {
	return method{
		edit: t.byHand("the host's line, since a container uses its host's kernel", nil),
		boot: Step{Text: "Reboot the host; a check there gives its own steps. If it is not yours to change, " +
			"as with Docker Desktop or a managed service, use a virtual machine or a node image that you control."},
	}
}

func cosMethod(task) method {
	return method{
		edit: edit{
			apply: []Step{{Text: "The line comes from the image, and an edit on the disk goes with the node. " +
				"Choose an image that starts the modules you need, or one whose line you can edit, such as Ubuntu. " +
				"Check that one first, as its modules differ."}},
			undo: []Step{{Text: "Choose the old image."}},
		},
		boot: Step{Text: "Replace the nodes."},
	}
}

func androidMethod(t task) method {
	return method{
		edit: t.byHand("BOARD_KERNEL_CMDLINE, if you build the images", nil),
		boot: Step{Text: "Build and flash boot and vendor_boot. They are signed, so a locked device refuses them, " +
			"and Android does not start without SELinux."},
		verify: "adb shell su 0 " + Verify,
	}
}

func otherMethod(t task) method {
	return method{
		edit: t.byHand("the setting that holds the kernel's command line, such as rEFInd's refind_linux.conf, "+
			"QEMU's -append or Firecracker's boot_args", nil),
		boot: Step{Text: "Regenerate whatever is made from that setting, and reboot. " +
			"A virtual machine must be stopped and started."},
	}
}
