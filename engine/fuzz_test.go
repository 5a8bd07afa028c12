package engine_test

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// FuzzConfig wants a config, its reduction and its link to give one report.
func FuzzConfig(f *testing.F) {
	f.Add([]byte(evaluate(f, engine.Scenario{Preset: "series"}).Kernel.Config))
	f.Add([]byte("# Linux/arm64 5.14.0-1.el9 Kernel Configuration\r\nCONFIG_LSM=\"a\\\"b,bpf\"\r\n# CONFIG_IMA is not set\r\nCONFIG_CLANG_VERSION=0150000"))
	f.Add([]byte("CONFIG_CMDLINE=\"ro lsm=yama -- x\"\nCONFIG_CMDLINE_OVERRIDE=y\nCONFIG_VERSION_SIGNATURE=\"Ubuntu 1\"\nCONFIG_RETHUNK=y\nCONFIG_RETPOLINE=n"))
	f.Add([]byte("\xff\xfeC\x00O\x00N\x00F\x00I\x00G\x00_\x00I\x00M\x00A\x00=\x00y\x00"))
	f.Add([]byte(`CONFIG_VERSION_SIGNATURE=""`))
	f.Fuzz(checkConfig)
}

func checkConfig(t *testing.T, data []byte) {
	reduced, err := engine.ReadConfig(data)
	if err != nil {
		return
	}
	if again, err := engine.ReadConfig([]byte(reduced)); again != reduced {
		t.Fatalf("%q is read again as %q, %v", reduced, again, err)
	}
	s := engine.Scenario{Config: reduced, Cmdline: "lsm.debug security=apparmor"}
	if _, err := engine.Evaluate(s); err != nil {
		if !strings.Contains(err.Error(), "too old") {
			t.Fatalf("%q: %v", reduced, err)
		}
		return
	}
	text, _ := aid.ReadText(data)
	if essence(t, engine.Scenario{Config: text, Cmdline: s.Cmdline}) != essence(t, s) {
		t.Fatalf("the reduction %q gives another report", reduced)
	}
	sameThroughALink(t, s)
	r := evaluate(t, s)
	if r.List.Code != nil {
		if err := cmp.Or(agrees(&r, &r.List), agrees(&r, &r.Static)); err != nil {
			t.Fatalf("%q: %v", reduced, err)
		}
	}
}

// TestRandomConfigs tries what a fuzzer is slow to find: many valid lines, in combinations that Kconfig would refuse.
func TestRandomConfigs(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(6, 6))
	for range 150 {
		lines := []string{
			pick(r, "", kconfig.WholeMark),
			pick(r, "", "# Linux/"+pick(r, "x86", "x86", "arm64", "")+" "+pick(r, engine.Choices().Releases...)+pick(r, "", ".3-generic", ".0-1.el9")+" Kernel Configuration"),
			pick(r, "", `CONFIG_LSM="`+pick(r, "", "bpf,smack,landlock,ipe", "integrity,selinux,apparmor")+`"`),
			pick(r, "", `CONFIG_CMDLINE="`+pick(r, "", "ro", "lsm=bpf -- x", `x=\"y`, "spectre_v2=off")+`"`),
			pick(r, "", "CONFIG_CLANG_VERSION="+pick(r, "0", "150000")),
		}
		for _, symbol := range kconfig.Symbols {
			if other := symbol == "ARM64" || symbol == "X86_32"; kconfig.IsBool(symbol) && r.IntN(4) > 0 && (!other || r.IntN(8) == 0) {
				lines = append(lines, kconfig.Line(pick(r, kconfig.Spellings(symbol)...), pick(r, "y", "y", "y", "m", "n")))
			}
		}
		checkConfig(t, []byte(strings.Join(lines, "\n")))
	}
}

// sameThroughALink compares outcomes only: a link may blank out words that the log would repeat.
func sameThroughALink(t *testing.T, s engine.Scenario) {
	outcome := func(s engine.Scenario) []any {
		r := evaluate(t, s)
		return []any{r.Kernel.Catalog, r.Kernel.Arch, r.Active, r.Slots, len(r.Hooks), r.Mitigations.Indirect, r.Mitigations.Return, r.Verdict}
	}
	back, problems := engine.ParseLink(s.Link())
	equal(t, "problems of "+s.Link(), problems, nil)
	equal(t, s.Link(), outcome(back), outcome(s))
}

// FuzzCmdline wants a line to boot the same once it is made public, and WithList to take effect on any.
func FuzzCmdline(f *testing.F) {
	for _, line := range []string{
		`root=x lsm="yama,bpf" security=selinux lsm.debug`, "apparmor=0x0 apparmor.enabled=Y\u00a0selinux=0", `"lsm=a b,yama" x="y -- z" -- spectre_v2=off`,
		`spectre_v2=retpoline,lfence retbleed=off,nosmt spec_rstack_overflow=off nospectre_v2 mitigations=off`,
	} {
		f.Add(line, false)
	}
	f.Fuzz(func(t *testing.T, line string, newest bool) {
		if len(line) > 2000 || strings.Contains(line, "\x00") {
			return
		}
		s := engine.Scenario{Cmdline: line, Kernel: map[bool]string{true: "7.1"}[newest]}
		sameThroughALink(t, s)
		equal(t, "the list in force", evaluate(t, aid.WithList(s, []string{"yama", "bpf"})).Order.List, "yama,bpf")
	})
}

// FuzzLink wants any link to give a scenario that evaluates, and that can be linked to in turn.
func FuzzLink(f *testing.F) {
	for _, c := range storedLinks(f) {
		f.Add(c.link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		s, _ := engine.ParseLink(link)
		toJSON(t, evaluate(t, s))
		sameThroughALink(t, s)
	})
}

// FuzzProfile wants finite figures from any profile that is accepted.
func FuzzProfile(f *testing.F) {
	f.Add([]byte(storedProfile))
	f.Add([]byte(`{"version":1,"name":"\"","like":"zen2","ghz":0.1,"prices":{"call":{"cycles":1e6,"low":0,"high":1e6,"basis":"assumed"}}}`))
	f.Add([]byte(`{"prices":{"a\"{":{"cycles":NaN}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := engine.ReadProfile(data)
		if err != nil {
			return
		}
		s := engine.Scenario{Profile: p}
		toJSON(t, evaluate(t, s))
		sameThroughALink(t, s)
		r, err := engine.Case(engine.Cases()[len(data)%len(engine.Cases())].Name, nil, s)
		if toJSON(t, r); err != nil {
			t.Fatal(err)
		}
	})
}
