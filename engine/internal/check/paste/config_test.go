package paste

import (
	"strings"
	"testing"
)

func TestConfig(t *testing.T) { checkShapes(t, "config") }

func TestATruncatedConfigIsNotWhole(t *testing.T) {
	head := "# Linux/x86 6.6.1 Kernel Configuration\n" + strings.Repeat("CONFIG_DRIVER=m\n", 3000)
	if got := read(head); got != "build 6.6.1" {
		t.Errorf("without the security options: %s", got)
	}
	if got := read(head + "noise\n# CONFIG_SECURITY is not set"); got != "build 6.6.1 SECURITY=n (whole)" {
		t.Errorf("with them: %s", got)
	}
}
