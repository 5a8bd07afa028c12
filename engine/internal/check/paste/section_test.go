package paste

import (
	"slices"
	"testing"
)

func TestSections(t *testing.T) { checkShapes(t, "section") }

func TestFilesHaveTheirKindsAndPaths(t *testing.T) {
	f, err := factsOf("", "$ cat /etc/kernel/cmdline\nroot=/dev/sda1\n$ cat /etc/cmdline.d/a.conf\n"+
		"cat: /etc/cmdline.d/a.conf: No such file or directory\n/etc/default/u-boot:U_BOOT_TIMEOUT=5\nGRUB_CMDLINE_LINUX=ro")
	if err != nil {
		t.Fatal(err)
	}
	files := slices.DeleteFunc(f.Files, func(f File) bool { return f.Kind == "" && f.Path == "" })
	want := []File{
		{KernelCmdline, "/etc/kernel/cmdline", "root=/dev/sda1"},
		{"", "/etc/default/u-boot", "U_BOOT_TIMEOUT=5"},
		{GRUBSettings, "", "GRUB_CMDLINE_LINUX=ro"},
	}
	if !slices.Equal(files, want) {
		t.Errorf("got %q", files)
	}
}
