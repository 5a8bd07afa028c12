package engine_test

import (
	"bytes"
	"compress/gzip"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func pasted(text string) []engine.Input { return []engine.Input{{Data: []byte(text)}} }

func mustCheck(t testing.TB, req engine.CheckRequest) engine.Diagnosis {
	t.Helper()
	d, err := engine.Check(req)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// codes lists the findings of the given severities, in order.
func codes(d engine.Diagnosis, severities ...string) string {
	var all []string
	for _, f := range d.Findings {
		if slices.Contains(severities, f.Severity) {
			all = append(all, f.Code)
		}
	}
	return strings.Join(all, " ")
}

func activeText(d engine.Diagnosis) string {
	if d.Active == nil {
		return "?"
	}
	return strings.Join(d.Active, ",")
}

func suggestionText(d engine.Diagnosis) string {
	if d.Suggestion == nil {
		return ""
	}
	return *d.Suggestion
}

func TestCheckPricesAChange(t *testing.T) {
	c := mustCheck(t, engine.CheckRequest{Scenario: engine.Scenario{Preset: "ubuntu-24.04"}, Add: []string{"bpf"}}).Change
	if c.Cost == nil || c.Cost.Dispatch != engine.List || c.Scenario.Preset != "ubuntu-24.04" {
		t.Fatalf("got cost %+v for %+v", c.Cost, c.Scenario)
	}
	c.Scenario.CPU = c.Cost.CPU
	all, err := engine.Workloads(*c.Scenario)
	if err != nil {
		t.Fatal(err)
	}
	for i, w := range c.Cost.Workloads {
		if w.After != all[i].List {
			t.Errorf("%s: %v, but Workloads says %v", w.Name, w.After, all[i].List)
		}
		if w.Before.Cycles > 0 && w.After.Cycles <= w.Before.Cycles {
			t.Errorf("%s: bpf's stubs take it from %v to %v", w.Name, w.Before, w.After)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	var bomb bytes.Buffer
	w, _ := gzip.NewWriterLevel(&bomb, gzip.BestSpeed)
	w.Write(make([]byte, engine.MaxInput+1))
	w.Close()
	for _, c := range []struct {
		want string
		req  engine.CheckRequest
	}{
		{"16 MiB", engine.CheckRequest{Inputs: []engine.Input{{Data: make([]byte, engine.MaxInput+1)}}}},
		{"once unpacked", engine.CheckRequest{Inputs: []engine.Input{{Data: bomb.Bytes()}}}},
		{"not text", engine.CheckRequest{Inputs: pasted("\x7fELF\x02\x01\x01\x00\x03")}},
		{"not text", engine.CheckRequest{Inputs: pasted("\x89\xfe\x03\x91\xf0\x04")}},
		{"empty", engine.CheckRequest{Inputs: pasted("\n")}},
		{"nothing in the input", engine.CheckRequest{Inputs: pasted("Shall I compare thee\nto a summer's day?"), Scenario: engine.Scenario{Preset: "debian-13"}}},
		{"longer than the limit", engine.CheckRequest{Inputs: pasted("lsm=" + strings.Repeat("yama,", 9000))}},
		{"nothing to check", engine.CheckRequest{}},
		{`nearest is "apparmor"`, engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"aparmor"}}},
		{"both added and removed", engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"bpf"}, Remove: []string{"bpf"}}},
		{"cannot run together", engine.CheckRequest{Inputs: pasted("lsm=yama"), Add: []string{"smack", "selinux"}}},
		{"unknown reading", engine.CheckRequest{Inputs: pasted("lsm=yama"), Readings: []string{"before"}}},
	} {
		if _, err := engine.Check(c.req); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestCheckStockConfigs(t *testing.T) {
	for _, path := range shared.Glob(t, "configs/*.config") {
		name := path[strings.LastIndex(path, "configs/"):]
		d := mustCheck(t, engine.CheckRequest{Inputs: []engine.Input{{Name: name, Data: shared.Read(t, name)}}})
		if d.Active == nil || d.Failed() || d.Suggestion != nil || len(d.Spans) != 1 || strings.Contains(name, "debian13") && codes(d, "warning") != "" {
			t.Errorf("%s: active %s, findings %q, %d spans", name, activeText(d), codes(d, "error", "warning"), len(d.Spans))
		}
	}
}

func TestCheckObservedLists(t *testing.T) {
	for line := range strings.Lines(string(shared.Read(t, "configs/OBSERVED.tsv"))) {
		f := strings.Split(line, "\t")
		if len(f) < 5 || !strings.HasSuffix(f[2], ".config") {
			continue
		}
		d := mustCheck(t, engine.CheckRequest{Inputs: []engine.Input{{Data: []byte(f[4])}, {Data: shared.Read(t, "configs/"+f[2])}}})
		patched := strings.HasPrefix(f[2], "google-cos") || strings.HasPrefix(f[2], "oracle8.7")
		if activeText(d) != f[4] || strings.Contains(codes(d, "warning"), "observed-differs") != patched {
			t.Errorf("%s: predicted %s, observed %s; warnings %q", f[2], activeText(d), f[4], codes(d, "warning"))
		}
	}
}

// The command's grep must leave enough of a whole config to give the same modules, and the same advice.
func TestCollectKeepsWhatMatters(t *testing.T) {
	if _, err := exec.LookPath("grep"); err != nil {
		t.Skip("needs grep")
	}
	_, filter, _ := strings.Cut(engine.CollectCommand(), "2>/dev/null |")
	for _, path := range shared.Glob(t, "configs/*.config") {
		whole := shared.Read(t, path[strings.LastIndex(path, "configs/"):])
		cmd := exec.Command("sh", "-c", filter)
		cmd.Stdin = bytes.NewReader(whole)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		header := strings.Fields(string(whole[bytes.Index(whole, []byte("# Linux/")):]))
		arch := map[bool]string{true: "aarch64", false: "x86_64"}[header[1] == "Linux/arm64"]
		transcript := "me@host:~$ " + engine.CollectCommand() + "\n" + header[2] + " " + arch + "\n" + string(out)

		want := mustCheck(t, engine.CheckRequest{Inputs: pasted(string(whole)), Add: []string{"bpf"}})
		got := mustCheck(t, engine.CheckRequest{Inputs: pasted(transcript), Add: []string{"bpf"}})
		if activeText(got) != activeText(want) || got.Change.Outcome != want.Change.Outcome || suggestionText(got) != suggestionText(want) {
			t.Errorf("%s: %s, %s %s; the whole config gives %s, %s %s", path, activeText(got), got.Change.Outcome, suggestionText(got),
				activeText(want), want.Change.Outcome, suggestionText(want))
		}
	}
	for line := range strings.Lines(engine.CollectCommand()) {
		if len(line) > 84 {
			t.Errorf("too long to read before running it: %s", line)
		}
	}
}
