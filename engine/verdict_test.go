package engine_test

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestVerdicts(t *testing.T) {
	posted := func(answer string) engine.Scenario {
		return engine.Scenario{Preset: "series", BPFKeys: "as-posted", Do: []string{"attach file_ioctl " + answer}}
	}
	for want, s := range map[string]engine.Scenario{
		"× as fast.": {},
		"nearly tie in a hot loop, but static calls save about 25 cycles on a cold call.": {CPU: "zen5"},
		"25 cycles per cold call, and are 1.4× as fast.":                                  {CPU: "zen5", Caches: engine.Cold},
		"the list returns -EPERM, and static calls return 0.":                             posted("-1"),
		"But only the list runs the attached program.":                                    posted("0"),
		"each static call is still an indirect call.": {
			Config: "CONFIG_ARM64=y\nCONFIG_LSM=\"yama\"",
		},
	} {
		got := evaluate(t, s).Verdict
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
