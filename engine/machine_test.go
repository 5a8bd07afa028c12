package engine_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/lsmlab/lsmlab/engine"
)

// machineFiles returns the cases of machines.txtar, with what must come of each as its name.
func machineFiles(t testing.TB) (files []txtar.File) {
	archive, err := txtar.ParseFile("testdata/machines.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		want, text, _ := strings.Cut(string(f.Data), "\n")
		files = append(files, txtar.File{Name: want, Data: []byte(text)})
	}
	return files
}

func machineOf(t *testing.T, s engine.Scenario) string {
	m := evaluate(t, s).Mitigations
	return m.CPU + ": " + m.Summary
}

func TestMachines(t *testing.T) {
	for _, f := range machineFiles(t) {
		s, err := engine.ReadMachine(f.Data)
		if err != nil {
			if !strings.Contains(err.Error(), f.Name) {
				t.Errorf("got %q, want %q, of\n%s", err, f.Name, f.Data)
			}
			continue
		}
		equal(t, s.Machine, machineOf(t, s), f.Name)

		linked, problems := engine.ParseLink(s.Link())
		equal(t, "the link's problems", problems, nil)
		equal(t, "in a link", machineOf(t, linked), f.Name)

		s.Cmdline = "mitigations=off"
		equal(t, s.Machine+" with mitigations=off", evaluate(t, s).Mitigations.Summary, "plain calls, plain returns")
	}
}

func TestTheRecordedGuest(t *testing.T) {
	data := machineFiles(t)[0].Data
	s, err := engine.ReadMachine(data)
	if err != nil {
		t.Fatal(err)
	}
	r := evaluate(t, s)
	if cycles := r.Lane().Code.Cost.Cycles; cycles < 75 || cycles > 125 {
		t.Errorf("file_ioctl costs %v cycles, and perf saw 90 to 105", cycles)
	}

	if !strings.HasSuffix(r.Verdict, "1.8× as fast.") {
		t.Errorf("its retpolines should make the list dear, but: %s", r.Verdict)
	}
	if !slices.ContainsFunc(r.Kernel.Symbols, func(s engine.Symbol) bool { return s.Assumed }) {
		t.Error("its fragment of a config was taken for a whole one")
	}

	d := mustCheck(t, engine.CheckRequest{Inputs: pasted(string(data))})
	equal(t, "check's machine", d.Scenario.Machine, s.Machine)
	equal(t, "check's cost", evaluate(t, *d.Scenario).Verdict, r.Verdict)

	s.CPU = "milan"
	equal(t, "with another core", machineOf(t, s), "AMD Zen 3: retpolines, safe RET")
}

func TestWhatALineChoseGoesWithIt(t *testing.T) {
	s, err := engine.ReadMachine([]byte(`/proc/cmdline:ro mitigations=off
/proc/cpuinfo:vendor_id : AuthenticAMD
/proc/cpuinfo:cpu family : 25
/proc/cpuinfo:model : 1
/sys/devices/system/cpu/vulnerabilities/spectre_v2:Vulnerable; IBPB: disabled; STIBP: disabled
/sys/devices/system/cpu/vulnerabilities/spec_rstack_overflow:Vulnerable`))
	equal(t, "error", err, nil)
	equal(t, "as booted", machineOf(t, s), "AMD Zen 3: plain calls, plain returns")
	s.Cmdline = "ro"
	equal(t, "without the parameter", machineOf(t, s), "AMD Zen 3: retpolines, safe RET")
}

// The links that 9c46e65 wrote of whole configs list the symbols that set the mitigations' defaults.
func TestAReleasedLinkKeepsItsRetpolines(t *testing.T) {
	released, err := os.ReadFile("../internal/widget/testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(`v=1&linux=x86_64\+6.19.0&rest=off\S+`).Find(released)
	s, problems := engine.ParseLink(string(link))
	equal(t, "problems", problems, nil)
	r := evaluate(t, s)
	equal(t, "release", r.Kernel.Release, "6.19")
	equal(t, "mitigations", r.Mitigations.Summary, "retpolines, safe RET")
}

func TestProductsNames(t *testing.T) {
	for name, want := range map[string]string{
		"genoa": "AMD Zen 4", "AMD EPYC Milan": "AMD Zen 3", "Ice Lake-SP": "Intel Ice Lake",
		"emerald-rapids": "Intel Sapphire Rapids, the nearest known core",
	} {
		equal(t, name, evaluate(t, engine.Scenario{CPU: name}).Mitigations.CPU, want)
	}
	_, err := engine.Evaluate(engine.Scenario{CPU: "graviton3"})
	if err == nil || !strings.Contains(err.Error(), "is arm64") {
		t.Errorf("graviton3 gave %v", err)
	}
}

func TestIBRSIsExplainedOnAndOff(t *testing.T) {
	for _, line := range []string{"", "mitigations=off"} {
		got := evaluate(t, engine.Scenario{CPU: "skylake", Cmdline: line}).Mitigations.Unpriced
		if !strings.HasPrefix(got, "IBRS is paid on entry") {
			t.Errorf("with %q: %q", line, got)
		}
	}
}

func FuzzReadMachine(f *testing.F) {
	for _, file := range machineFiles(f) {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := engine.ReadMachine(data)
		if err != nil || s.Machine == "" {
			return
		}
		_, err = engine.Evaluate(engine.Scenario{Machine: s.Machine})
		if err != nil {
			t.Errorf("the machine %q was read, and then refused: %v", s.Machine, err)
		}
	})
}
