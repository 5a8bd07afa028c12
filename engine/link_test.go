package engine_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

type storedLink struct {
	link  string
	facts []string
}

func storedLinks(t testing.TB) (all []storedLink) {
	data, err := os.ReadFile("testdata/links.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line[0] == '\t' {
			all[len(all)-1].facts = append(all[len(all)-1].facts, strings.Fields(line)...)
		} else if line[0] != '#' && line[0] != '\n' {
			all = append(all, storedLink{link: strings.TrimSpace(line)})
		}
	}
	return all
}

func TestStoredLinks(t *testing.T) {
	word := strings.NewReplacer(" ", "_").Replace
	for _, c := range storedLinks(t) {
		s, problems := engine.ParseLink(c.link)
		r := evaluate(t, s)
		got := map[string]string{
			"release": r.Kernel.Release, "dispatch": r.Dispatch, "slots": strconv.Itoa(len(r.Static.Slots)),
			"active": strings.Join(r.Active, ","),
			"hook":   r.Hook.Name, "ran": strings.Join(r.Lane().Call.Ran, ","),
			"result": strconv.Itoa(r.Lane().Call.Result), "syntax": s.Syntax,
			"cpu": word(r.Mitigations.CPU), "indirect": r.Mitigations.Indirect, "return": r.Mitigations.Return,
		}
		for _, fact := range c.facts {
			name, want, _ := strings.Cut(fact, "=")
			i := slices.IndexFunc(problems, func(p string) bool { return strings.Contains(word(p), want) })
			if name == "problem" && i >= 0 {
				problems = slices.Delete(problems, i, i+1)
			} else if got[name] != want {
				t.Errorf("%s\n\t%s is %q, want %q", c.link, name, got[name], want)
			}
		}
		if len(problems) > 0 {
			t.Errorf("%s\n\t%q", c.link, problems)
		}
	}
}

// essence is a report less what a link drops on purpose: the local version, and
// the text of a config, whose strings may name a machine.
func essence(t testing.TB, s engine.Scenario) string {
	r := evaluate(t, s)
	r.Kernel.Version, r.Kernel.Config = "", ""
	return toJSON(t, r)
}

// roundTrip returns the scenario's link, having checked that it gives the same report.
func roundTrip(t testing.TB, s engine.Scenario) string {
	t.Helper()
	link := s.Link()
	back, problems := engine.ParseLink("https://example.org/playground/#" + link)
	got, want := essence(t, back), essence(t, s)
	if got != want || problems != nil {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		at = max(0, at-60)
		t.Fatalf("%s\nproblems: %q\n got …%.200s\nwant …%.200s", link, problems, got[at:], want[at:])
	}
	return link
}

func TestRandomLinksRoundTrip(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(5, 5))
	for i := range 60 {
		s, report := randomScenario(t, r)
		if i%2 == 0 {
			s.Preset, s.Set, s.Config = "", nil, report.Kernel.Config
		}
		link := roundTrip(t, s)
		back, _ := engine.ParseLink(link)
		equal(t, "the link of the link", back.Link(), link)
	}
}

func TestProfileInALink(t *testing.T) {
	s := engine.Scenario{Profile: readProfile(t)}
	s.Profile.Machine, s.Profile.Nanoseconds = "zen3 spectre_v2=eibrs", map[string]float64{"ioctl": 333}
	back, problems := engine.ParseLink(s.Link())
	equal(t, "problems", problems, nil)
	equal(t, "the machine", machineOf(t, back), "A made-up CPU: plain calls, safe RET")
	equal(t, "the cost", evaluate(t, back).Static.Code.Cost.Estimate, evaluate(t, s).Static.Code.Cost.Estimate)

	all, err := engine.Workloads(back, "ioctl", "fstat")
	if err != nil || all[0].Nanoseconds != 333 || !all[0].Measured || all[1].Measured {
		t.Errorf("only ioctl was timed, but the operations are %+v, %v", all, err)
	}
}

func TestLinksOfRealConfigs(t *testing.T) {
	t.Parallel()
	const private = "root=UUID=0badc0de-1234 systemd.hostname=myhost"
	for _, path := range shared.Glob(t, "configs/*.config") {
		text := string(shared.Read(t, "configs/"+filepath.Base(path)))
		text = strings.Replace(text, " Kernel Configuration", "-myhost Kernel Configuration", 1)
		text = strings.Replace(text, `CONFIG_CMDLINE="`, `CONFIG_CMDLINE="`+private+" ", 1)
		text = strings.Replace(text, `CONFIG_VERSION_SIGNATURE="Ubuntu`, `CONFIG_VERSION_SIGNATURE="Ubuntu myhost`, 1)
		link := roundTrip(t, engine.Scenario{
			Config:  text,
			Cmdline: private + " lsm=landlock,yama,integrity,apparmor,selinux,bpf -- " + private,
		})
		// the site's address takes the other 100
		if len(link) > 1900 || strings.Contains(link, "0badc0de") || strings.Contains(link, "myhost") {
			t.Errorf("%s: %d characters: %s", filepath.Base(path), len(link), link)
		}
	}
}

func TestLinkCutAnywhere(t *testing.T) {
	t.Parallel()
	link := engine.Scenario{
		Config:  "# Linux/x86 6.6.1 Kernel Configuration\nCONFIG_LSM=\"yama,bpf\"\nCONFIG_IMA=n",
		Cmdline: `lsm="bpf"`, Profile: readProfile(t),
		Do: []string{"attach capable -1"}, Return: map[string]int{"yama": -1}, Hook: "capable",
	}.Link()
	for n := range link {
		s, problems := engine.ParseLink(link[:n])
		_, err := engine.Evaluate(s)
		if err != nil || len(problems) > 2 {
			t.Errorf("%s: %q, %v", link[:n], problems, err)
		}
	}
}

func TestLinkLimits(t *testing.T) {
	for link, want := range map[string]string{
		"cmdline=" + strings.Repeat("x", 64<<10): "longer than the limit of 64 KiB",
		strings.Repeat("hook=capable&", 500):     "more than 192 parts",
	} {
		_, problems := engine.ParseLink(link)
		if len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("got %q, want %q", problems, want)
		}
	}
}
