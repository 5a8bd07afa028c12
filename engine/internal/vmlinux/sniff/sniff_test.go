package sniff

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func TestForReader(t *testing.T) {
	config := []byte(strings.Repeat("CONFIG_SECURITY=y\n", 1000))
	blank, image := make([]byte, Size), imagetest.Kernel{ARM64: true}.Image()
	for name, c := range map[string]struct {
		file []byte
		want bool
	}{
		"nothing":                  {nil, false},
		"a config":                 {config, false},
		"a gzipped config":         {imagetest.Compress("gzip", config), false},
		"text that begins as PE":   {[]byte("MZ\n"), false},
		"text that begins as cpio": {[]byte("070701 ok"), false},
		"UTF-16":                   {[]byte("\xff\xfel\x00s\x00m\x00"), false},

		"a vmlinux":             {imagetest.Kernel{}.Vmlinux(), true},
		"a bzImage":             {imagetest.Small(), true},
		"an Image":              {image, true},
		"a gzipped Image":       {imagetest.Compress("gzip", image), true},
		"an Image in xz":        {imagetest.Compress("xz", image), true},
		"a zboot image":         {imagetest.Zboot(blank), true},
		"an EFI program":        {imagetest.EFI(), true},
		"an initramfs":          {imagetest.With(blank, 0, "070701"), true},
		"an Android boot image": {imagetest.With(blank, 0, "ANDROID!"), true},
	} {
		if got := ForReader(c.file[:min(len(c.file), Size)]); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
