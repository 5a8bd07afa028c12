package paste

import (
	"testing"
)

func TestGRUB(t *testing.T) { checkShapes(t, "grub") }

func TestARemarkPointsAtItsOwnLine(t *testing.T) {
	for text, want := range map[string]int{
		"GRUB_TIMEOUT=1\nGRUB_CMDLINE_LINUX_DEFAULT=lsm=yama\nGRUB_CMDLINE_LINUX=":           2,
		"GRUB_CMDLINE_LINUX=$(cat x)\nGRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX quiet\"":      1,
		"GRUB_CMDLINE_LINUX=\nGRUB_CMDLINE_LINUX=lsm=yama\nGRUB_CMDLINE_LINUX=console=ttyS0": 2,
	} {
		f, err := factsOf("paste", text)
		if err != nil || len(f.Remarks) != 1 || f.Remarks[0].Place.Line != want {
			t.Errorf("want line %d of\n%s\ngot %+v, %v", want, text, f.Remarks, err)
		}
	}
}
