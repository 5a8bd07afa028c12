package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/imagetest"
)

// A shell's <(…) names a pipe, which can be read only once.
func TestAnImageInANamedPipe(t *testing.T) {
	for _, command := range []string{"check %s", "check --each %s", "boot --image %s", "diff debian-6.1 %s"} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			w.Write(imagetest.Small())
			w.Close()
		}()
		stdout, stderr, status := lsmlab("", fmt.Sprintf(command+" --json", fmt.Sprintf("/dev/fd/%d", r.Fd())))
		r.Close()
		if status == 2 || !strings.Contains(stdout, `"capability"`) {
			t.Errorf("%s: status %d: %.200s%s", command, status, stdout, stderr)
		}
	}
}
