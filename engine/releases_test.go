package engine_test

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/recorded"
)

// sameBuild lists, for each recorded image, other ways to ask for its tables than by its own config.
var sameBuild = map[string][]engine.Scenario{
	"6.12.122+deb12-arm64": {{Preset: "debian-6.12-arm64"}},
	"7.3.8+deb13-arm64":    {{Preset: "debian-7.3-arm64"}, {Preset: "debian-6.12-arm64", Kernel: "7.3"}},
	"7.3.8+deb13-amd64":    {{Preset: "debian-7.3"}, {Preset: "debian-13", Kernel: "7.3"}},
	"7.2.13+deb14-amd64":   {{Preset: "debian-7.3", Kernel: "7.2"}},
}

func TestImagesBootsWithoutTheImages(t *testing.T) {
	images := recorded.All().Images
	equal(t, "images", len(images), len(sameBuild))
	for _, k := range images {
		scenarios := sameBuild[k.Name]
		if k.Config != "" {
			// Links of earlier releases carry a config without this symbol.
			older := strings.Replace(k.Config, "CONFIG_SECURITY_LANDLOCK_LOG=y\n", "", 1)
			scenarios = append(scenarios, engine.Scenario{Config: k.Config}, engine.Scenario{Config: older})
		}
		for _, b := range k.Boots {
			t.Run(k.Name+"/"+b.Name, func(t *testing.T) {
				for _, s := range scenarios {
					s.Cmdline = b.Cmdline
					expectTables(t, evaluate(t, s), b)
				}
			})
		}
	}
}

func expectTables(t *testing.T, r engine.Report, b recorded.Boot) {
	t.Helper()
	equal(t, "active", r.Active, b.Active)
	equal(t, "slots", r.Slots, b.Slots)
	equal(t, "hooks", len(r.Hooks), len(b.Hooks))
	for hook, callbacks := range r.Hooks {
		got := []string{}
		for _, c := range callbacks {
			got = append(got, c.LSM+" "+c.Callback)
		}
		equal(t, hook, got, b.Hooks[hook])
	}
}
