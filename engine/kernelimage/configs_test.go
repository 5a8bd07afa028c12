package kernelimage_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// eachBoot runs a test on each recorded boot of an image.
func eachBoot(t *testing.T, image string, test func(t *testing.T, want boot)) {
	for _, path := range shared.Glob(t, "images/"+image+"/*.json") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want boot
			shared.JSON(t, "images/"+image+"/"+filepath.Base(path), &want)
			test(t, want)
		})
	}
}

func TestRealBootsFromTheirConfigsAlone(t *testing.T) {
	for _, path := range shared.Glob(t, "images/7.*/config") {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			config := string(shared.Read(t, "images/"+name+"/config"))
			eachBoot(t, name, func(t *testing.T, want boot) {
				want.Version, _, _ = strings.Cut(want.Version, "+") // a config has no local suffix
				compareTables(t, engine.Scenario{Config: config, Cmdline: want.Cmdline, CPU: want.CPU}, want)
			})
		})
	}
}
