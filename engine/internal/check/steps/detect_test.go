package steps

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/internal/shared"
)

const (
	byGRUB   = "BOOT_IMAGE=/vmlinuz root=/dev/sda2"
	byLoader = `initrd=\initramfs.img root=/dev/sda2`
)

func file(kind paste.FileKind, path, text string) paste.File {
	return paste.File{Kind: kind, Path: path, Text: text}
}

// survey gives the files as the whole input too, as the engine does.
func survey(c Clues) Machine {
	for _, f := range c.Files {
		c.Sources = append(c.Sources, paste.Source{Text: f.Text})
	}
	return Survey(c)
}

func TestSystem(t *testing.T) {
	type files = []paste.File
	var (
		grubFile = file(paste.GRUBSettings, grubDefaults, `GRUB_CMDLINE_LINUX="quiet"`)
		entry    = file(paste.BootEntry, "", "title Linux\nlinux /vmlinuz\noptions root=LABEL=a rw\n")
		source   = file(paste.KernelCmdline, kernelCmdline, "root=/dev/sda2\n")
		labels   = file(paste.Extlinux, "", "LABEL a\n  APPEND root=/dev/sda1\n")
		text     = func(text string) files { return files{{Text: text}} }
	)
	for _, c := range []struct {
		preset, release, running string
		files                    files
		want                     sign
	}{
		{},
		{preset: "ubuntu-24.04", want: grub},
		{preset: "fedora-43", want: grubby},
		{preset: "opensuse-leap-16", want: suse},
		{preset: "azurelinux-3", want: grub},
		{preset: "nixos-6.12", want: nixOS},
		{preset: "amazonlinux-2023-arm64", want: grubby},
		{preset: "cos-6.1", want: cos},
		{preset: "talos-6.18", want: talos},
		{preset: "arch-6.17"},
		{preset: "defconfig-6.12"},
		{release: "6.8.0-1021-aws", want: grub},
		{release: "5.14.0-760.el9.x86_64", want: grubby},
		{release: "6.4.0-150600.8.5-azure", want: suse},
		{release: "6.1.0-28-arm64"},
		{release: "6.9.3-76060903-generic", want: kernelstub},
		{release: "6.6.31+rpt-rpi-v8", want: raspberryPi},
		{release: "6.6.63-current-rockchip64", want: armbian},
		{release: "6.8.12-4-pve", want: proxmox},
		{release: "6.6.65-flatcar", want: flatcar},
		{release: "6.10.14-linuxkit", want: container},
		{release: "6.1.75-android14-11-g16c5f6cd5e9b", want: android},
		{running: byGRUB, want: grub},
		{running: "BOOT_IMAGE=(hd0,gpt2)/vmlinuz-6.17.1-300.fc43.x86_64 ro", want: grubby},
		{running: byGRUB + " ostree=/ostree/boot.1/fedora/0", release: "6.17.1-300.fc43.x86_64", want: rpmOSTree},
		{running: byGRUB + " ostree=/ostree/boot.0/rhcos/0", want: openShift},
		{running: "BOOT_IMAGE=/flatcar/vmlinuz-a", want: flatcar},
		{running: "BOOT_IMAGE=/syslinux/vmlinuz.A cros_efi", want: cos},
		{running: `initrd=\EFI\Pop_OS-1\initrd.img`, want: kernelstub},
		{running: `initrd=\EFI\proxmox\6.8.12-4-pve\initrd.img`, want: proxmox},
		{running: `initrd=\efi\nixos\a.efi init=/nix/store/a/init`, want: nixOS},
		{running: "bcm2708_fb.fbwidth=0 root=/dev/mmcblk1p2 " + raspiFirmwareLine, want: raspiFirmware},
		{files: files{grubFile}, want: grub},
		{files: text("GRUB_CMDLINE_LINUX=quiet\nGRUB_ENABLE_BLSCFG=true\n"), want: grubby},
		{files: files{entry}, running: byGRUB, want: grubby},
		{files: files{entry, source}, want: systemdBoot},
		{files: files{source, {Text: "layout=uki\n"}}, want: unified},
		{files: files{file(paste.KernelCmdline, "/etc/cmdline.d/root.conf", "rw")}, want: unified},
		{files: files{labels}, running: byGRUB, want: extlinux},
		{files: files{labels, {Text: "## use: u-boot-update\n"}}, want: uBootMenu},
		{files: files{source, {Path: "/etc/default/u-boot"}}, want: uBootMenu},
		{files: text("setenv bootargs root=/dev/sda1\n"), want: uBoot},
		{files: text("kargs = [\"lsm=bpf\"]\n"), running: "ostree=/ostree/a", want: bootc},
		{files: text("#cloud-config\nruncmd:\n- grubby --args=quiet\n"), want: cloudInit},
		{files: text(`{"boot_args": "lsm=bpf"}`), preset: "ubuntu-24.04", want: other},

		// The machine outranks the preset, a file the habit, and the running line a file that was left behind.
		{preset: "fedora-43", release: "6.8.0-52-generic", want: grub},
		{preset: "ubuntu-24.04", release: "6.8.0-1010-raspi", want: raspberryPi},
		{release: "6.8.0-52-generic", files: files{entry}, want: systemdBoot},
		{release: "6.17.1-300.fc43.x86_64", files: files{grubFile}, want: grubby},
		{release: "6.17.1-300.fc43.x86_64", running: byLoader, want: systemdBoot},
		{release: "6.18.7-1-default", files: files{source}, want: suse},
		{release: "6.8.12-4-pve", files: files{source}, want: proxmox},
		{release: "6.6.87.2-microsoft-standard-WSL2", files: files{grubFile}, want: wsl},
		{release: "6.6.31+rpt-rpi-v8", files: files{grubFile}, want: raspberryPi},
		{files: files{grubFile, entry}, running: byLoader, want: systemdBoot},
		{files: files{grubFile, source}, running: byGRUB, want: grub},
		{files: files{grubFile, {Kind: paste.Limine}}, want: limine},

		{files: files{grubFile, entry}},
		{files: text("$ sudo grubby --info=ALL\nsudo: grubby: command not found\n")},
	} {
		got, clue := survey(Clues{Preset: c.preset, Release: c.release, Running: c.running, Files: c.files}).System()
		if got.Name != c.want || (clue == "") != (c.want == "") {
			t.Errorf("%+v: got %q from %q", c, got.Name, clue)
		}
	}
}

func TestCluesReadAsWords(t *testing.T) {
	for text, want := range map[string]string{
		"sudo grubby --info=ALL": "grubby", `kargs = ["a"]`: "kargs", `{"boot_args": ""}`: "boot_args",
	} {
		_, clue := Survey(Clues{Sources: []paste.Source{{Text: text}}}).System()
		if clue != want+" in the input" {
			t.Errorf("%s: the clue is %q", text, clue)
		}
	}
}

func TestConfigsMisleadNowhere(t *testing.T) {
	systems := map[string]sign{"android": android, "google": cos, "ubuntu": grub}
	for _, name := range shared.Glob(t, "configs/*.config") {
		maker, _, _ := strings.Cut(filepath.Base(name), "-")
		maker = strings.TrimRight(maker, "0123456789.")
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		got, clue := Survey(Clues{Sources: []paste.Source{{Text: string(text)}}}).System()
		if got.Name != systems[maker] {
			t.Errorf("%s: got %q from %s, want %q", name, got.Name, clue, systems[maker])
		}
	}
}

func BenchmarkEveryRecipe3MB(b *testing.B) {
	for name, f := range map[string]paste.File{
		"config": {Text: "CONFIG_SECURITY_APPARMOR=y\n# CONFIG_USB_SERIAL_OPTION is not set\n"},
		"log":    {Text: "[    1.234567] systemd[1]: Mounted /boot/efi, as /etc/fstab asks of the kernel.\n"},
		"GRUB":   {Kind: paste.GRUBSettings, Text: "GRUB_CMDLINE_LINUX=\"quiet splash\"\n"},
	} {
		f.Text = strings.Repeat(f.Text, 3<<20/len(f.Text))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m := survey(Clues{Files: []paste.File{f}})
				for _, s := range All() {
					s.Recipe(m, addBPF)
				}
			}
		})
	}
}
