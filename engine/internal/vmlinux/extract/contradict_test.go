package extract

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

func TestContradictions(t *testing.T) {
	im := &Image{}
	im.Release, im.Arch = "6.1.0-59-amd64", "x86_64"
	im.Config = "CONFIG_X86_64=y\nCONFIG_SECURITY_APPARMOR=y\nCONFIG_LSM=\"apparmor\""
	const whole = kconfig.WholeMark + "\nCONFIG_SECURITY_APPARMOR=y\n"
	for text, want := range map[string]string{
		"# Linux/x86 6.1.195 Kernel Configuration\n" + whole + `CONFIG_LSM="apparmor"`: "",
		`CONFIG_LSM="bpf"`:                                       "",
		whole + `CONFIG_LSM="bpf"`:                               "CONFIG_LSM",
		"# CONFIG_SECURITY_APPARMOR is not set":                  "CONFIG_SECURITY_APPARMOR",
		"# Linux/arm64 6.6.1 Kernel Configuration\nCONFIG_NET=y": "the release, the architecture",
	} {
		config, err := kconfig.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(Contradictions(im, config), ", "); got != want {
			t.Errorf("got %q, want %q, for\n%s", got, want, text)
		}
	}
}
