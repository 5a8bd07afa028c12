package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

// Clues are what the input shows of how a machine boots.
type Clues struct {
	Preset  string
	Release string // as uname -r prints it
	Running string // the command line that booted
	Files   []paste.File
	Sources []paste.Source // the whole input, which also has the formats that lsmlab does not read
}

// A Machine is its clues, and what they show.
type Machine struct {
	Clues
	signs  map[sign]string // each with the first clue that showed it
	family sign
}

// Survey finds the signs in the clues.
func Survey(c Clues) Machine {
	m := Machine{Clues: c, signs: map[sign]string{}}

	// GRUB names the image, and with it the release.
	_, image, _ := strings.Cut(c.Running, "vmlinuz-")
	image, _, _ = strings.Cut(image, " ")
	m.Release = cmp.Or(c.Release, image)
	if mark, isKnown := firstIn(m.Release, releaseMarks); isKnown {
		m.note(mark.sign, mark.text+" in the kernel's release")
	} else if mark, isKnown := firstIn(c.Preset, presetMarks); isKnown {
		m.note(mark.sign, "the preset")
	}
	m.noteAll(c.Running, runningMarks, "the running command line")
	for _, f := range c.Files {
		m.note(kindSigns[f.Kind], string(f.Kind)+" in the input")
		m.noteAll(f.Path, pathMarks, "the input")
	}
	for _, s := range c.Sources {
		m.noteAll("\n"+withoutSwitches(s.Text), textMarks, "the input")
	}
	m.family = m.first(azureLinux, arch, debian)
	return m
}

// withoutSwitches leaves out a config's switches, which are most of most inputs and hold no mark.
func withoutSwitches(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		isSwitch := strings.HasPrefix(strings.TrimPrefix(line, "# "), "CONFIG_") && !strings.Contains(line, `"`)
		if !isSwitch {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func firstIn(text string, marks []mark) (mark, bool) {
	for _, m := range marks {
		if strings.Contains(text, m.text) {
			return m, true
		}
	}
	return mark{}, false
}

func (m Machine) note(s sign, clue string) {
	if s != "" && !m.has(s) {
		m.signs[s] = clue
	}
}

func (m Machine) noteAll(text string, marks []mark, where string) {
	for _, mark := range marks {
		if m.has(mark.sign) || !strings.Contains(text, mark.text) {
			continue
		}
		command, _, _ := strings.Cut(mark.text, " ")
		isMissing := strings.Contains(text, command+": command not found")
		if !isMissing {
			m.note(mark.sign, mark.words()+" in "+where)
		}
	}
}

func (m Machine) has(s sign) bool { return m.signs[s] != "" }

// first returns the first of the signs that the machine shows, or "".
func (m Machine) first(signs ...sign) sign {
	for _, s := range signs {
		if m.has(s) {
			return s
		}
	}
	return ""
}

// shown returns the files of a kind.
func (m Machine) shown(kind paste.FileKind) []paste.File {
	return slices.DeleteFunc(slices.Clone(m.Files), func(f paste.File) bool { return f.Kind != kind || kind == "" })
}

// shownAt returns the files whose paths have that part.
func (m Machine) shownAt(part string) []paste.File {
	return slices.DeleteFunc(slices.Clone(m.Files), func(f paste.File) bool { return !strings.Contains(f.Path, part) })
}

// System returns the machine's system, and the clue that told it, in words that can follow "from".
// The clue is empty if the clues conflict or are weak.
func (m Machine) System() (System, string) {
	name, shownBy := m.tell()
	if name == "" {
		return System{}, ""
	}
	s, _ := Named(name)
	return s, m.signs[shownBy]
}

// tell returns the system, and the sign that shows it. The cases go from the surest to a mere habit.
func (m Machine) tell() (system, shownBy sign) {
	// A description may quote any other file. Each of the rest has one way to set the line, whatever lies about.
	described := m.first(openShift, bootc, cloudInit)
	s := cmp.Or(described, m.first(container, wsl, talos, nixOS, flatcar, rpmOSTree, cos, android, kernelstub))
	if s != "" {
		return s, s
	}

	// GRUB's and systemd-boot's files are often left behind by those who move to a rarer boot loader.
	// Syslinux and rEFInd mark the running line as GRUB does.
	rarer := []sign{uBootMenu, extlinux, other}
	if !m.has(startedByGRUB) {
		rarer = []sign{limine, uBootMenu, extlinux, armbian, uBoot, raspiFirmware, raspberryPi, other}
		rarer = append(rarer, mkinitcpio, unified)
	}
	if s := m.first(rarer...); s == mkinitcpio {
		return unified, s
	} else if s != "" {
		return s, s
	}
	if s := m.first(proxmox, suse); s != "" {
		return s, s
	}

	switch {
	case m.has(startedByEntry):
		return systemdBoot, m.first(systemdBoot, startedByEntry)
	case m.has(grubby):
		return grubby, grubby
	case m.has(startedByGRUB) && m.has(systemdBoot) && m.family == "": // only Fedora's family gives GRUB such entries
		return grubby, systemdBoot
	case m.has(startedByGRUB):
		return grub, m.first(grub, startedByGRUB)
	case m.has(grub) && m.has(systemdBoot):
		return "", ""
	case m.has(grub):
		return grub, grub
	case m.has(systemdBoot) || m.has(hasKernelCmdline):
		return systemdBoot, m.first(systemdBoot, hasKernelCmdline)
	case m.family == debian || m.family == azureLinux: // Arch has no habit
		return grub, m.family
	}
	return "", ""
}
