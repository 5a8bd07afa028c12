package engine_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

// onARM returns a preset as if it were for arm64. Nothing is priced there, which would take most of a test's time.
func onARM(preset string) engine.Scenario {
	return engine.Scenario{Preset: preset, Set: []string{"X86_64=n", "ARM64=y"}}
}

// rounds is how many cases a property is tried on. LSMLAB_ROUNDS multiplies it, for a longer search.
func rounds(usual int) int {
	times, _ := strconv.Atoi(os.Getenv("LSMLAB_ROUNDS"))
	return usual * max(times, 1)
}

func activeOn(t *testing.T, s engine.Scenario) []string {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	return r.Active
}

// randomMachine is a preset, perhaps on another release, with a command line such as people write.
func randomMachine(r *rand.Rand) engine.Scenario {
	options := engine.Choices()
	one := func(of ...string) string { return of[r.IntN(len(of))] }
	s := onARM(one(x86Presets()...))
	if r.IntN(3) == 0 {
		s.Kernel = one(options.Releases...)
	}
	if strings.HasPrefix(s.Preset, "nixos") { // its own line is not the build's default
		s.Preset = "debian-13"
	}
	words := []string{"root=/dev/sda1"}
	for range r.IntN(4) {
		var list []string
		for range r.IntN(7) {
			list = append(list, one(append(options.Modules, "Yama", "nonsense")...))
		}
		words = append(words, one("lsm="+strings.Join(list, ","), "lsm="+strings.Join(list, ", "), "security="+one(options.Modules...),
			one("apparmor=0", "selinux=0", "apparmor=1", "selinux=1", "apparmor.enabled=n", "--", "quiet")))
	}
	s.Cmdline = strings.Join(words, " ")
	return s
}

// randomRequest asks for a few modules of a machine. Its line is a draft, the running line, or a draft of another.
func randomRequest(r *rand.Rand) (req engine.CheckRequest, running string) {
	modules := engine.Choices().Modules
	req.Scenario = randomMachine(r)
	switch r.IntN(3) {
	case 0:
		running, req.Scenario.Cmdline = req.Scenario.Cmdline, ""
	case 1:
		running = randomMachine(r).Cmdline
	}
	if running != "" {
		req.Inputs = []engine.Input{{Name: "/proc/cmdline", Data: []byte(running)}}
	}
	for _, at := range r.Perm(len(modules))[:r.IntN(3)] {
		lists := []*[]string{&req.Add, &req.Add, &req.Remove, &req.Remove, &req.Require, &req.Forbid}
		list := lists[r.IntN(len(lists))]
		*list = append(*list, modules[at])
	}
	return req, running
}

// curable are the findings that a line can cure, where they are more than notes.
var curable = []string{
	"bpf-before-major", "integrity-required", "drops-default", "security-ignored", "ignored-parameter",
	"exclusive-conflict", "switched-off", "required-missing", "forbidden-active",
}

// Booting a suggestion does what was asked, loses exactly what it says, and leaves nothing for another line to cure.
func TestSuggestionsDoWhatTheySay(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 1))
	outcomes := map[string]int{}
	for range rounds(900) {
		req, running := randomRequest(r)
		d, err := engine.Check(req)
		if err != nil && strings.Contains(err.Error(), "cannot run together") {
			continue
		} else if err != nil {
			t.Fatalf("%+v: %v", req, err)
		}
		if d.Change == nil {
			if d.Failed() {
				t.Errorf("%+v %q: an error with no repair", req.Scenario, running)
			}
			continue
		}
		outcomes[d.Change.Outcome]++
		if d.Change.Outcome == "impossible" {
			continue
		}
		for _, problem := range problemsOfChange(t, req, running, d) {
			req.Inputs = nil
			t.Errorf("%+v\nrunning %q\n%s %q %v: %s", req, running, d.Change.Outcome, d.Change.Cmdline, d.Change.Kconfig, problem)
		}
	}
	for _, outcome := range []string{"parameter", "rebuild", "nothing", "reboot"} {
		if outcomes[outcome] < 10 {
			t.Errorf("too few cases of some outcome: %v", outcomes)
		}
	}
}

func problemsOfChange(t *testing.T, req engine.CheckRequest, running string, d engine.Diagnosis) (problems []string) {
	c := d.Change
	now := req.Scenario
	now.Cmdline = running
	before := activeOn(t, now)

	// Apply it as the user would: the Kconfig lines to the config, and the line to the boot loader.
	next := req.Scenario
	next.Cmdline = cmp.Or(c.Cmdline, req.Scenario.Cmdline, running)
	if len(c.Kconfig) > 0 {
		next.Preset, next.Set, next.Config = "", nil, d.Scenario.Config
		if next.Config == "" {
			report, _ := engine.Evaluate(*d.Scenario)
			next.Config = report.Kernel.Config
		}
		next.Config += strings.Join(c.Kconfig, "\n") + "\nCONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS=y"
	}
	after := activeOn(t, next)

	if !slices.Equal(after, c.Active) || !slices.Equal(before, c.Before) {
		problems = append(problems, fmt.Sprint("it goes from ", before, " to ", after, ", not from ", c.Before, " to ", c.Active))
	}
	if !strings.HasPrefix(next.Cmdline, "root=/dev/sda1") {
		problems = append(problems, "other parameters were lost")
	}
	asked := req.Scenario.Cmdline + " " + running
	for _, name := range slices.DeleteFunc(engine.Choices().Modules, func(name string) bool { return name == "integrity" }) {
		was, is := slices.Contains(before, name), slices.Contains(after, name)
		wanted := slices.Contains(req.Add, name) || slices.Contains(req.Require, name)
		unwanted := slices.Contains(req.Remove, name) || slices.Contains(req.Forbid, name)
		isMajor := slices.Contains([]string{"selinux", "smack", "apparmor", "tomoyo"}, name)
		isExcused := unwanted || isMajor && (asked != " " || len(req.Add)+len(req.Require) > 0) || c.Outcome == "reboot" ||
			slices.Contains(slices.Concat(req.Remove, req.Forbid), "integrity")
		switch {
		case (name == "ima" || name == "evm") && !was && !is: // before 6.9 they run outside the list
		case wanted && !is, unwanted && is:
			problems = append(problems, "it does not do what was asked of "+name)
		case slices.Contains(c.Gained, name) != (is && !was), slices.Contains(c.Lost, name) != (was && !is):
			problems = append(problems, "it is wrong about "+name)
		case was && !is && !isExcused:
			problems = append(problems, "it loses "+name+" unasked")
		}
	}

	again := req
	// Where a switch had no effect, the list does its work. Only a flag can say afterwards that this was meant.
	for _, name := range []string{"selinux", "apparmor"} {
		wasSwitchedOff := strings.Contains(asked, name+"=0") || strings.Contains(asked, name+".enabled=n")
		if wasSwitchedOff && !slices.Contains(after, name) {
			again.Forbid = append(slices.Clone(again.Forbid), name)
		}
	}
	again.Scenario = next
	again.Inputs = []engine.Input{{Name: "/proc/cmdline", Data: []byte(next.Cmdline)}}
	again.Scenario.Cmdline = ""
	rebooted := mustCheck(t, again)
	for _, f := range rebooted.Findings {
		if f.Severity != "note" && slices.Contains(curable, f.Code) && c.Outcome == "parameter" {
			problems = append(problems, "it still raises "+f.Code+": "+f.Message)
		}
	}
	if rebooted.Suggestion != nil {
		problems = append(problems, "after the reboot, "+*rebooted.Suggestion+" is suggested")
	}
	return problems
}

func FuzzCheck(f *testing.F) {
	shapes, err := os.ReadFile("testdata/formats.txt")
	if err != nil {
		f.Fatal(err)
	}
	for i, shape := range strings.Split(string(shapes), "\n=== ") {
		text, _, _ := strings.Cut(shape, "\n==>")
		f.Add([]byte(text), byte(i))
	}
	modules := engine.Choices().Modules
	f.Fuzz(func(t *testing.T, data []byte, knobs byte) {
		req := engine.CheckRequest{Inputs: []engine.Input{{Data: data}}, Require: []string{"yama"}}
		if knobs&1 != 0 {
			req.Scenario.Preset = "debian-6.1"
		}
		if name := []string{modules[int(knobs>>3)%len(modules)]}; knobs&6 == 2 {
			req.Add = name
		} else if knobs&6 == 4 {
			req.Remove = name
		}
		d, err := engine.Check(req)
		if err != nil {
			return
		}
		if out, err := json.Marshal(d); err != nil || len(out) > 1<<20 {
			t.Fatalf("%d bytes of JSON: %v", len(out), err)
		}
		// The suggestion goes into shell commands unquoted.
		s := suggestionText(d)
		if strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_,=.-") != "" {
			t.Fatalf("unsafe suggestion %q", s)
		}
		if d.Scenario != nil {
			if _, err := engine.Evaluate(*d.Scenario); err != nil {
				t.Fatalf("the playground refuses %+v: %v", d.Scenario, err)
			}
		}
	})
}

// The time must be linear for every shape, and 3 MB must take under 300 ms. Some shapes are refused by a limit.
func BenchmarkCheck(b *testing.B) {
	const tail = "CONFIG_SECURITY=y\nCONFIG_LSM=\"yama,bpf\"\n"
	for _, shape := range []struct{ name, head, line string }{
		{"config", "", "CONFIG_DRIVER_%d=m\n# CONFIG_OTHER_DRIVER is not set\n"},
		{"quoted", "", "> /boot/config-6.8.0:%d:CONFIG_SOME_DRIVER=m\r\n"},
		{"log", "", "[ %d.000000] usb 1-1: new high-speed USB device number 2 using xhci_hcd\n"},
		{"boots", "", "[ 0.%d] Kernel command line: ro lsm=yama,bpf\n[ 0.1] LSM: initializing lsm=capability,yama,bpf\n"},
		{"prose", "", "It stopped working %d days ago, and I do not know why.\n"},
		{"mentions", "", "I set apparmor=0 on it %d days ago.\n"},
		{"cmdlines", "", "BOOT_IMAGE=/vmlinuz root=UUID=%d ro quiet lsm=yama,bpf\n"},
		{"parameters", "", "lsm=yama,bpf,m%d\n\n"},
		{"grub", "", "GRUB_CMDLINE_LINUX=\"quiet n=%d\n"},
		{"grub-closed", "", "GRUB_CMDLINE_LINUX=\"quiet lsm=yama,bpf n=%d\"\n"},
		{"grub-unclosed", "", "GRUB_CMDLINE_LINUX=$(echo %d\n"},
		{"grub-blocks", "GRUB_CMDLINE_LINUX=quiet\n", "if [ -e /x%d ]; then\n"},
		{"yaml", "", "  key_%d: \"some value\"\n"},
		{"settings", "", "\"boot_args\": \"quiet n=%d lsm=yama\",\n"},
		{"commands", "", "$ grubby --update-kernel=ALL --args=n=%d\n"},
		{"long-command", "$ cat /proc/cmdline " + strings.Repeat("| cat ", 2000) + "\n", "some output %d=1\n"},
		{"lists", "", "lockdown,capability,yama,m%d\n"},
		{"diff", "", "-CONFIG_DRIVER_%d=m\n+CONFIG_DRIVER=y\n"},
		{"short", "", "x%d\n"},
		{"one-line", "", "word%d "},
	} {
		for _, size := range []int{300_000, 3_000_000} {
			text := []byte(shape.head)
			for i := 0; len(text) < size; i++ {
				text = fmt.Appendf(text, shape.line, i)
			}
			req := engine.CheckRequest{Inputs: []engine.Input{{Data: append(text, "\n"+tail...)}}}
			b.Run(fmt.Sprintf("%s/%dkB", shape.name, size/1000), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					_, err := engine.Check(req)
					if err != nil && !strings.Contains(err.Error(), "limit") {
						b.Fatal(err)
					}
				}
			})
		}
	}
	b.Run("add", func(b *testing.B) {
		for b.Loop() {
			mustCheck(b, engine.CheckRequest{Scenario: engine.Scenario{Preset: "ubuntu-25.04"}, Add: []string{"bpf"}})
		}
	})
}
