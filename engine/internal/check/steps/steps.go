// Package steps says how to change the kernel's command line on one system, how to
// see that it worked, and how to take it back.
//
// A step says in words what to change in a file. The commands are the makers' own, but for
// those that internal/stepstest runs against the real tools. docs/steps.md lists which is which.
package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Verify shows, after the reboot, what the kernel was given and what it started.
const Verify = "cat /proc/cmdline /sys/kernel/security/lsm; echo"

// A Step is an instruction, with what to type or write, if anything. Code may be indented, but not wrapped.
type Step struct{ Text, Code string }

// A Recipe makes one change on one system, and keeps the line's other parameters.
type Recipe struct {
	Title               string // the system's, or a closer one where the input says more
	Apply, Verify, Undo []Step
}

// A System is a way in which a machine gets its command line.
type System struct {
	Name  string // as in the JSON's recipes
	Title string

	method func(task) method
	family sign // set by a nickname that names a distribution
}

// A method is what one system needs for one task.
type method struct {
	title string // if it is closer than the system's
	edit
	commit string // the command that carries the edit to where the boot loader reads it
	look   string // the command that prints the line as the next boot will get it
	boot   Step   // takes the place of those two and of the reboot
	verify string // takes the place of Verify
	rescue string // what to do if the machine does not start
}

// An edit is the steps that change the settings, and those that change them back.
type edit struct{ apply, undo []Step }

// Recipe returns the steps that make the change on a machine. It has none if there is
// nothing to change, or if a parameter would need quoting: nobody's text may become a command.
func (s System) Recipe(machine Machine, c Change) Recipe {
	t := task{c, machine}
	isEmpty := len(t.names()) == 0 && !t.Pending
	if isEmpty || slices.ContainsFunc(slices.Concat(t.Set, t.Unset), needsQuotes) {
		return Recipe{}
	}
	t.family = cmp.Or(s.family, t.family)
	m := s.method(t)

	r := Recipe{
		Title:  cmp.Or(m.title, s.Title),
		Apply:  slices.Concat(m.apply, []Step{m.bootStep()}),
		Verify: []Step{{"After the reboot, look at the line and at the modules that started:", cmp.Or(m.verify, Verify)}},
		Undo:   slices.Concat(m.undo, []Step{m.bootAgainStep()}),
	}
	if m.rescue != "" {
		r.Undo = append(r.Undo, Step{Text: "If it does not start, " + m.rescue + "."})
	}
	return r
}

// bootStep gets from edited settings to a running machine, with a look at the line on the way.
func (m method) bootStep() Step {
	switch {
	case m.boot.Text != "":
		return m.boot
	case m.commit != "":
		return Step{"Apply it and look at the new line. If that is right, reboot:", lines(m.commit, m.look)}
	}
	return Step{"Look at the new line. If that is right, reboot:", m.look}
}

func (m method) bootAgainStep() Step {
	switch {
	case m.boot.Text != "":
		return Step{Text: "Apply that in the same way as the change."}
	case m.commit != "":
		return Step{"Apply it, and reboot:", m.commit}
	}
	return Step{Text: "Reboot."}
}

// All lists the systems.
func All() []System {
	return []System{
		{Name: string(grub), Title: "GRUB", method: grubMethod},
		{Name: string(grubby), Title: "Fedora, RHEL and Amazon Linux", method: grubbyMethod},
		{Name: string(systemdBoot), Title: "systemd-boot", method: systemdBootMethod},
		{Name: string(nixOS), Title: "NixOS", method: nixOSMethod},
		{Name: string(talos), Title: "Talos Linux", method: talosMethod},
		{Name: string(wsl), Title: "Windows Subsystem for Linux", method: wslMethod},
		{Name: string(suse), Title: "openSUSE and SLES", method: suseMethod},
		{Name: string(unified), Title: "a unified kernel image", method: unifiedMethod},
		{Name: string(limine), Title: "Limine", method: limineMethod},
		{Name: string(kernelstub), Title: "Pop!_OS", method: kernelstubMethod},
		{Name: string(proxmox), Title: "Proxmox", method: proxmoxMethod},
		{Name: string(rpmOSTree), Title: "Fedora Atomic and CoreOS", method: rpmOSTreeMethod},
		{Name: string(bootc), Title: "a bootc image", method: bootcMethod},
		{Name: string(flatcar), Title: "Flatcar Container Linux", method: flatcarMethod},
		{Name: string(openShift), Title: "OpenShift", method: openShiftMethod},
		{Name: string(cloudInit), Title: "a new cloud instance, with cloud-init", method: cloudInitMethod},
		{Name: string(raspberryPi), Title: "Raspberry Pi", method: raspberryPiMethod},
		{Name: string(raspiFirmware), Title: "Debian on a Raspberry Pi", method: raspiFirmwareMethod},
		{Name: string(armbian), Title: "Armbian", method: armbianMethod},
		{Name: string(extlinux), Title: "U-Boot or Syslinux, with extlinux.conf", method: extlinuxMethod},
		{Name: string(uBootMenu), Title: "U-Boot on Debian or Ubuntu", method: uBootMenuMethod},
		{Name: string(uBoot), Title: "U-Boot, with bootargs", method: uBootMethod},
		{Name: string(container), Title: "a container", method: containerMethod},
		{Name: string(cos), Title: "Container-Optimized OS", method: cosMethod},
		{Name: string(android), Title: "Android", method: androidMethod},
		{Name: string(other), Title: "another boot loader, or a hypervisor", method: otherMethod},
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
		if fold(s.Name) == fold(name) || sign(s.Name) == nickname.system {
			s.family = nickname.family
			return s, nil
		}
		valid = append(valid, s.Name)
	}
	return System{}, spell.Unknown("system", name, valid)
}

var punctuation = strings.NewReplacer(" ", "", "-", "", "_", "", "!", "")

func fold(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// lines joins the pieces of code that are not empty.
func lines(code ...string) string {
	return strings.Join(slices.DeleteFunc(code, func(line string) bool { return line == "" }), "\n")
}

// each writes every item between a prefix and a suffix.
func each(prefix string, items []string, suffix string) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(prefix + item + suffix)
	}
	return b.String()
}
