package steps

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
)

const (
	grubDefaults = "/etc/default/grub"
	grubDropIns  = "/etc/default/grub.d"
	grubVariable = "GRUB_CMDLINE_LINUX" // it goes first on every entry's line, the recovery entries' too

	// Drop-ins are read in the order of their names, and people end theirs with zz- or zzz-.
	lastDropIn = "zzzz-"

	grubRescue = "press e at GRUB's menu, take the new parameters off the linux line, and press Ctrl-X"
)

func grubMethod(t task) method {
	m := method{edit: t.grubEdit(), rescue: grubRescue}
	menu := "/boot/grub/grub.cfg"
	switch t.family {
	case debian:
		m.title, m.commit = "GRUB on Debian or Ubuntu", "sudo update-grub"
	case arch:
		m.title, m.commit = "GRUB on Arch or Gentoo", "sudo grub-mkconfig -o "+menu
	case azureLinux:
		menu = "/boot/grub2/grub.cfg"
		m.title, m.commit = "GRUB on Azure Linux", "sudo grub2-mkconfig -o "+menu
	default:
		m.title = "GRUB, but not on Fedora's family or SUSE"
		m.commit = "sudo update-grub || sudo grub-mkconfig -o " + menu
	}
	m.look = `sudo grep -m1 '^\s*linux' ` + menu
	return m
}

// grubEdit changes a line that is known to reach the kernel. GRUB's settings are scripts, and a later one
// may replace what an earlier one set. So where no such line is known, it adds one that is read last.
func (t task) grubEdit() edit {
	shown := t.shown(paste.GRUBSettings)
	if t.isMade(shown) {
		return alreadyMade
	}
	var holders []string
	for _, f := range shown {
		if t.written([]paste.File{f}) != nil && !slices.Contains(holders, grubPath(f)) {
			holders = append(holders, grubPath(f))
		}
	}
	holdsAllThatRan := len(holders) == 1 && sameWords(t.written(shown), t.ran())
	if holdsAllThatRan && !t.hasInitArguments(shown) {
		return t.byHand("the line of "+holders[0]+" that has "+namesOf(t.ran())[0]+"=", shown)
	}

	where := grubDefaults + " and the files of " + grubDropIns
	if len(holders) > 0 {
		where = strings.Join(holders, ", ") + " and any other file of GRUB's settings"
	}
	return t.acrossFiles(where, shown, t.addGRUBLine(shown))
}

// addGRUBLine adds a line that puts the new parameters ahead of all others.
func (t task) addGRUBLine(shown []paste.File) edit {
	if len(t.Set) == 0 {
		return edit{}
	}
	line := grubVariable + `="` + t.parameters() + " $" + grubVariable + `"`
	last := lastToAssign(shown)
	isReadLater := last != grubDefaults && path.Base(last) >= lastDropIn
	if t.family != debian || isReadLater { // upstream GRUB reads no drop-ins
		return edit{
			apply: []Step{{"In " + last + ", add this as the last line:", line}},
			undo:  []Step{{Text: "In " + last + ", take out the line that you added."}},
		}
	}

	// The file is named for its parameters, so that it replaces no earlier change to others.
	file := grubDropIns + "/" + lastDropIn + strings.Join(namesOf(t.Set), "-") + ".cfg"
	return edit{
		apply: []Step{{"Add a drop-in:", lines("sudo mkdir -p "+grubDropIns, "echo '"+line+"' |", "  sudo tee "+file)}},
		undo:  []Step{{"Remove the drop-in:", "sudo rm " + file}},
	}
}

// lastToAssign returns the last drop-in that is seen to set the variable, or else the main file.
func lastToAssign(shown []paste.File) string {
	var dropIns []string
	for _, f := range shown {
		if strings.HasSuffix(f.Path, ".cfg") && wordsWith(grubVariable+"=", []paste.File{f}) != nil {
			dropIns = append(dropIns, f.Path)
		}
	}
	if len(dropIns) == 0 {
		return grubDefaults
	}
	return slices.MaxFunc(dropIns, func(a, b string) int { return cmp.Compare(path.Base(a), path.Base(b)) })
}

// grubPath names a file of settings. A drop-in keeps its name; any other is the main file, or a copy of it.
func grubPath(f paste.File) string {
	switch {
	case strings.HasSuffix(f.Path, ".cfg"):
		return f.Path
	case f.Path == "":
		return "GRUB's settings"
	}
	return grubDefaults
}
