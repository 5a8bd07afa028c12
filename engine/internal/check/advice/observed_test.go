package advice

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// askOfImage answers a question as if Ubuntu 25.04's kernel had come as an image.
func askOfImage(t *testing.T, text string, q Question) *Answer {
	t.Helper()
	config, _ := preset.Config("ubuntu-25.04")
	parsed, _ := kconfig.Parse(config)
	var err error
	q.Exact.Build, err = build.Resolve(parsed, "")
	if err != nil {
		t.Fatal(err)
	}
	p := &paste.Paste{Sources: []paste.Source{{Text: text}}, Build: &paste.Config{Config: q.Exact.Build.Config,
		Final: true}}
	a, err := Advise(p, q)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAUnifiedImagesLineChangesTheList(t *testing.T) {
	const running = "BOOT_IMAGE=/v ro\nlockdown,capability,landlock,yama,apparmor,ima,evm"
	a := askOfImage(t, running, Question{Exact: &Exact{Cmdline: "ro lsm=landlock,yama,bpf"}})
	isBlamed := false
	for _, f := range a.Findings {
		isBlamed = isBlamed || strings.Contains(f.Message, "own command line changes the list: apparmor runs now")
	}
	if !isBlamed || activeText(a) != "lockdown,capability,landlock,yama,bpf,ima,evm" ||
		strings.Contains(codes(a, "warning"), "observed-differs") {
		t.Errorf("%s, with %+v", activeText(a), a.Findings)
	}
}

func TestAConfigThatContradictsItsImageSettlesNothing(t *testing.T) {
	q := Question{Exact: &Exact{Contradictions: []string{"CONFIG_LSM"}}, Require: []string{"apparmor"},
		Add: []string{"bpf"}}
	a := askOfImage(t, "BOOT_IMAGE=/v ro", q)
	if codes(a, "error") != "config-differs required-missing" || a.Active != nil || a.Change.Outcome != Unknown {
		t.Errorf("%s, with %q and %s", activeText(a), codes(a, "error"), a.Change.Outcome)
	}
}
