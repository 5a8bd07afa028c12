package steps

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/internal/shared"
)

var addBPF = Change{Set: []string{"lsm=yama,apparmor,bpf"}}

func recipeFor(t *testing.T, name string, clues Clues, c Change) Recipe {
	t.Helper()
	s, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return s.Recipe(survey(clues), c)
}

func printed(steps ...[]Step) string {
	var b strings.Builder
	for _, s := range slices.Concat(steps...) {
		fmt.Fprintf(&b, "- %s\n", s.Text)
		for line := range strings.Lines(s.Code) {
			fmt.Fprintf(&b, "    %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return b.String()
}

func TestEverySystem(t *testing.T) {
	change := Change{Set: addBPF.Set, Unset: []string{"apparmor"}}
	clues := Clues{Running: "root=/dev/sda2 lsm=yama apparmor=0"}
	var b strings.Builder
	for _, s := range All() {
		r := s.Recipe(survey(clues), change)
		fmt.Fprintf(&b, "== %s: %s\n%sUndo:\n%s\n", s.Name, r.Title, printed(r.Apply, r.Verify), printed(r.Undo))
	}
	shared.Golden(t, "testdata/recipes.txt", b.String())
}

func TestStepsFitWhatWasShown(t *testing.T) {
	type files = []paste.File
	const ubuntu, oldList = "6.8.0-52-generic", " lsm=yama"
	settings := func(path, text string) paste.File { return file(paste.GRUBSettings, path, text) }
	const myDropIn = "/etc/default/grub.d/zzz-my.cfg"
	pending := Change{Set: addBPF.Set, Pending: true}
	for name, c := range map[string]struct {
		system      string
		clues       Clues
		change      Change
		says, never []string
	}{
		"GRUB with nothing to take out": {
			system: "GRUB", clues: Clues{Release: ubuntu, Running: byGRUB},
			says:  []string{"tee /etc/default/grub.d/zzzz-lsm.cfg", "rm /etc/default/grub.d/zzzz-lsm.cfg"},
			never: []string{"take out any"},
		},
		"GRUB with a line that was not shown": {
			system: "ubuntu", says: []string{"files of /etc/default/grub.d, take out any lsm=", "zzzz-lsm.cfg"},
		},
		"GRUB with a second change": {
			system: "ubuntu", clues: Clues{Running: byGRUB + oldList},
			change: Change{Set: []string{"lockdown=integrity"}},
			says:   []string{"zzzz-lockdown.cfg"}, never: []string{"lsm="},
		},
		"GRUB with the old list in single quotes": {
			system: "ubuntu",
			clues: Clues{
				Running: byGRUB + oldList,
				Files:   files{settings(myDropIn, `GRUB_CMDLINE_LINUX="'lsm=yama'"`)},
			},
			says:  []string{"line of /etc/default/grub.d/zzz-my.cfg that has lsm=", "had:\n    lsm=yama\n"},
			never: []string{"tee"},
		},
		"GRUB with an old list that never reached the kernel": {
			system: "ubuntu",
			clues:  Clues{Running: byGRUB, Files: files{settings(grubDefaults, `GRUB_CMDLINE_LINUX="lsm=bpf"`)}},
			says:   []string{"take out any lsm=", "zzzz-lsm.cfg"},
		},
		"GRUB with a drop-in that is read later": {
			system: "ubuntu",
			clues:  Clues{Files: files{settings("/etc/default/grub.d/zzzzz.cfg", `GRUB_CMDLINE_LINUX=quiet`)}},
			says:   []string{"In /etc/default/grub.d/zzzzz.cfg, add this as the last line"}, never: []string{"tee"},
		},
		"GRUB with an old list, and no running line": {
			system: "ubuntu",
			clues:  Clues{Files: files{settings(myDropIn, `GRUB_CMDLINE_LINUX="lsm=yama"`)}},
			says:   []string{"In /etc/default/grub.d/zzz-my.cfg and any other", "had:\n    lsm=yama\n"},
		},
		"GRUB that may read no drop-ins": {
			system: "arch-grub", says: []string{"grub-mkconfig"}, never: []string{"tee"},
		},
		"GRUB's settings have been edited": {
			system: "ubuntu", change: pending,
			clues: Clues{Files: files{settings(grubDefaults, `GRUB_CMDLINE_LINUX="`+addBPF.Set[0]+`"`)}},
			says:  []string{"update-grub"}, never: []string{"lsm="},
		},
		"GRUB's menu has been edited, which update-grub would undo": {
			system: "ubuntu", change: pending,
			clues: Clues{Files: files{file(paste.GRUBMenu, "", "linux /vmlinuz "+addBPF.Set[0])}},
			says:  []string{addBPF.Set[0]},
		},
		"systemd-boot touches one entry, and creates nothing": {
			system: "systemd-boot", clues: Clues{Running: `initrd=\a systemd.unit=rescue.target`},
			says: []string{"this system's boot entry", "only if that exists"}, never: []string{"rescue.target", "tee"},
		},
		"systemd-boot on Debian": {
			system: "systemd-boot",
			clues:  Clues{Release: ubuntu, Files: files{file(paste.KernelCmdline, kernelCmdline, "root=/dev/sda2")}},
			says:   []string{"In /etc/kernel/cmdline, add", "kernel-install add"},
		},
		"mkinitcpio keeps root=, and rebuilds every kernel": {
			system: "mkinitcpio",
			says:   []string{"with root=", "every file of /etc/cmdline.d, take out any lsm=", "mkinitcpio -P"},
		},
		"extlinux": {system: "extlinux", says: []string{"the one label that boots this system"}},
		"extlinux that is generated": {
			system: "extlinux", clues: Clues{Files: files{file(paste.Extlinux, "", "## use: u-boot-update")}},
			says: []string{"or else /etc/kernel/cmdline", "sudo u-boot-update"},
		},
		"a generated file with a list that has yet to boot": {
			system: "u-boot-menu",
			clues:  Clues{Running: "rw", Files: files{file(paste.Extlinux, "", "append rw"+oldList)}},
			says:   []string{"take out any lsm="},
		},
		"a tool's entry with a list that has yet to boot": {
			system: "rpm-ostree",
			clues:  Clues{Running: "rw", Files: files{file(paste.BootEntry, "", "options rw"+oldList)}},
			says:   []string{"If this shows any lsm="},
		},
		"Armbian's file has been edited": {
			system: "Armbian", change: pending,
			clues: Clues{Files: files{file(paste.Armbian, "", "extraargs="+addBPF.Set[0])}},
			says:  []string{"grep extraargs"}, never: []string{"lsm="},
		},
		"Debian on a Pi": {
			system: "pi", clues: Clues{Release: "6.1.0-28-arm64"}, says: []string{"/etc/default/raspi-extra-cmdline"},
		},
		"Raspberry Pi OS": {
			system: "pi",
			clues:  Clues{Release: "6.6.31+rpt-rpi-v8", Files: files{file(paste.PiCmdline, "/boot/cmdline.txt", "rw")}},
			says:   []string{"first line of /boot/cmdline.txt"}, never: []string{"raspi-"},
		},
		"SUSE":  {system: "SUSE", says: []string{"pbl --add-option lsm="}, never: []string{"update-bootloader"}},
		"NixOS": {system: "NixOS", says: []string{`pkgs.lib.mkForce [ "yama" "apparmor" "bpf" ]`}},
		"Amazon Linux": {
			system: "grubby", clues: Clues{Release: "6.1.94-99.176.amzn2023.x86_64"},
			says: []string{"GRUB_CMDLINE_LINUX in /etc/default/grub"}, never: []string{"zipl"},
		},
		"s390x": {system: "grubby", clues: Clues{Release: "5.14.0-127.el9.s390x"}, says: []string{"zipl"}},
		"grubby beside another system": {
			system: "grubby",
			clues:  Clues{Files: files{file(paste.BootEntry, "", "options root=/dev/sda1\noptions root=/dev/sda12")}},
			says:   []string{"this system's entry"}, never: []string{"--update-kernel"},
		},
		"a tool that would append after --": {
			system: "grubby", clues: Clues{Running: byGRUB + " -- single"},
			says: []string{"ahead of the --"}, never: []string{"--args"},
		},
	} {
		if c.change.Set == nil {
			c.change = addBPF
		}
		r := recipeFor(t, c.system, c.clues, c.change)
		text := printed(r.Apply, r.Undo)
		isSaid := func(phrase string) bool { return strings.Contains(text, phrase) }
		isLeftOut := func(phrase string) bool { return !isSaid(phrase) }
		if slices.ContainsFunc(c.says, isLeftOut) || slices.ContainsFunc(c.never, isSaid) {
			t.Errorf("%s: want %q and none of %q in\n%s", name, c.says, c.never, text)
		}
	}
}

// What is written by hand follows a step that begins with "In". All other code is for a shell.
func TestCommandsAreWholeAndHoldNoUsersText(t *testing.T) {
	const odd = `"a;$(b)'"`
	var commands []string
	for _, s := range All() {
		for _, running := range []string{"", byGRUB + " lsm=" + odd, byLoader + " apparmor=0"} {
			for _, c := range []Change{addBPF, {Unset: []string{"lsm"}}, {Pending: true}} {
				for _, release := range []string{"", "6.8.0-52-generic", "6.17.5-arch1-1"} {
					r := s.Recipe(survey(Clues{Release: release, Running: running}), c)
					areFew := len(r.Apply) > 0 && len(r.Apply) <= 5 && len(r.Undo) > 0
					if !areFew || strings.Contains(printed(r.Apply), "any =") {
						t.Errorf("%s, for %+v on %q:\n%s", s.Name, c, running, printed(r.Apply, r.Undo))
					}
					for _, step := range slices.Concat(r.Apply, r.Verify, r.Undo) {
						if !strings.HasPrefix(step.Text, "In ") && !slices.Contains(commands, step.Code) {
							commands = append(commands, step.Code)
						}
					}
				}
			}
		}
	}
	if r := recipeFor(t, "ubuntu", Clues{}, Change{Set: []string{"lsm=" + odd, "a=1"}}); r.Apply != nil {
		t.Errorf("a parameter that needs quotes has steps:\n%s", printed(r.Apply))
	}
	script := strings.Join(commands, "\n")
	if strings.Contains(script, odd) || strings.Contains(script, "sed ") {
		t.Errorf("the commands have the user's text, or sed:\n%s", script)
	}
	if out, err := exec.Command("sh", "-n", "-c", script).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestNamed(t *testing.T) {
	for nickname, want := range nicknames {
		if s, err := Named(nickname); err != nil || s.Name != want.system {
			t.Errorf("%s: got %q, %v", nickname, s.Name, err)
		}
	}
	if s, _ := Named("Pop!_OS"); s.Name != kernelstub {
		t.Errorf("Pop!_OS is %q", s.Name)
	}
	if _, err := Named("grubbby"); err == nil || !strings.Contains(err.Error(), "grubby") {
		t.Errorf("a slip gives %v", err)
	}
}
