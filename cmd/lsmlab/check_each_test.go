package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func folderOf(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func fleetOf(t *testing.T, args ...string) (f engine.Fleet, status int) {
	t.Helper()
	stdout, stderr, status := runCheck("", append(args, "--each", "--json")...)
	if err := json.Unmarshal([]byte(stdout), &f); err != nil {
		t.Fatalf("%v: %s", err, stderr)
	}
	return f, status
}

func TestEachMachinesGroupIsItsAnswerAlone(t *testing.T) {
	paths := shared.Glob(t, "configs/*.config")
	for _, ask := range [][]string{{"--add", "bpf"}, {"--require", "landlock", "--remove", "yama"}} {
		f, _ := fleetOf(t, slices.Concat(paths, ask)...)
		for _, path := range paths {
			var alone engine.Diagnosis
			stdout, _, _ := runCheck("", slices.Concat([]string{path, "--json", "--cpu", "zen2"}, ask)...)
			if err := json.Unmarshal([]byte(stdout), &alone); err != nil {
				t.Fatal(err)
			}
			groups := slices.DeleteFunc(slices.Clone(f.Groups), func(g engine.Group) bool {
				return !slices.Contains(g.Machines, filepath.Base(path))
			})
			c := alone.Change
			if len(groups) != 1 || groups[0].Outcome != c.Outcome || !slices.Equal(groups[0].Set, c.Set) ||
				!slices.Equal(groups[0].Kconfig, c.Kconfig) || (groups[0].Suggestion == nil) != (alone.Suggestion == nil) {
				t.Errorf("%s %v: in %+v, but alone %s %v", path, ask, groups, c.Outcome, c.Set)
			}
		}
	}
}

const ubuntuMachine = "6.8.0-52-generic\nlockdown,capability,landlock,yama,apparmor\n"

func TestAnUnreadableFileIsARow(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"a/facts": ubuntuMachine, "b/facts": ubuntuMachine, "photo": "\x89PNG\x00\x00", ".git/HEAD": "ref",
		"done": "6.12.9-amd64\ncapability,apparmor,bpf",
	})
	f, status := fleetOf(t, dir, filepath.Join(dir, "missing"), "--add", "bpf")
	var got []string
	for _, g := range f.Groups {
		got = append(got, g.Outcome+" "+strings.ReplaceAll(strings.Join(g.Machines, " "), dir, ""))
	}
	if want := "parameter /a/facts /b/facts; unknown photo missing; nothing done"; strings.Join(got, "; ") != want || status != 0 {
		t.Errorf("status %d, and %q", status, got)
	}
	if _, status = fleetOf(t, filepath.Join(dir, "done"), filepath.Join(dir, "photo"), "--require", "apparmor"); status != 1 {
		t.Errorf("a machine that cannot be read passes the gate")
	}
}

func TestAFleetsExitStatus(t *testing.T) {
	const host = "web1 | CHANGED | rc=0 >>\n" + ubuntuMachine
	for _, c := range []struct {
		stdin, want string
		status      int
	}{
		{host, "No error was found in 1 machine", 0},
		{host + ubuntuMachine, "a heading seems to be missing", 1},
		{"10:00:00 a: capability,yama\n10:00:00 b: capability,bpf,smack", "1 of 2 machines fails", 1},
		{"web[1-100001]: capability,yama", "limit of 100000", 2},
		{strings.Repeat("#", engine.MaxInput+1), "limit of 16 MiB", 2},
		{"", "no output", 2},
		{host + "\x00" + host, "not text", 2},
	} {
		stdout, stderr, status := runCheck(c.stdin, "--each", "-")
		if status != c.status || !strings.Contains(strings.Join(strings.Fields(stdout+stderr), " "), c.want) {
			t.Errorf("%.60q: status %d\n%s%s", c.stdin, status, stdout, stderr)
		}
	}
}

func TestSeveralMachinesNameTheFlag(t *testing.T) {
	dir := folderOf(t, map[string]string{"a": ubuntuMachine, "b": "capability,yama,selinux", "same": "web1: capability,yama\nweb2: capability,yama"})
	for _, args := range [][]string{{dir + "/a", dir + "/b"}, {dir + "/same"}, {dir}} {
		stdout, stderr, status := runCheck("", append(args, "--require", "yama")...)
		if !strings.Contains(stdout+stderr, "--each") || status == 0 {
			t.Errorf("%v: status %d\n%s%s", args, status, stdout, stderr)
		}
	}
}

func TestCellsStayTextInASpreadsheet(t *testing.T) {
	dir := folderOf(t, map[string]string{"=1+1": "6.10.3-arch1-1\ncapability,yama", "007": ubuntuMachine, "@a;=b": "junk", "10.0.0.1": ubuntuMachine})
	stdout, _, _ := runCheck("", "--each", dir, "--csv", "--add", "bpf")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range rows {
		got = append(got, row[0]+" "+row[6])
	}
	if want := "machine release|'007 Linux 6.8|10.0.0.1 Linux 6.8|'=1+1 Linux 6.10|'@a;'=b "; strings.Join(got, "|") != want {
		t.Errorf("%q", got)
	}
}

func TestGates(t *testing.T) {
	const noBTF, unclear = "# CONFIG_DEBUG_INFO_BTF is not set", "flags <<lsm=landlock,yama,apparmor,tomoyo,ipe,bpf>>"
	for _, c := range []struct {
		stdin, args string
		status      int
	}{
		{"lsm=bpf", "", 0},
		{"lsm=bpf", "--fail-on drops-default", 1},
		{"lsm=bpf", "--fail-on cannot-attach", 0},
		{"lsm=bpf", "--fail-on warning", 1},
		{"lsm=bpf", "--fail-on error", 0},
		{"lsm=bpf", "--fail-on drops-defualt", 2},
		{"quiet ro", "--fail-on warning", 0},
		{"quiet ro", "--fail-on note", 1},
		{unclear, "--fail-on drops-default", 1},
		{noBTF, "--fail-on drops-default,cannot-attach", 1},
		{noBTF, "--require bpf", 0},
		{noBTF, "--require tetragon", 1},
		{"quiet ro", "--require KubeArmor,RestrictFileSystems", 0},
		{"lsm=landlock,yama,apparmor,tomoyo,ipe", "--require kubearmor", 1},
		{"quiet ro", "--remove tetragon", 2},
	} {
		stdout, stderr, status := runCheck(c.stdin, strings.Fields("- --preset debian-13 "+c.args)...)
		if status != c.status {
			t.Errorf("%s, %s: status %d\n%s%s", c.stdin, c.args, status, stdout, stderr)
		}
	}
}

// The target is 1,000 whole configs in under 5 s on two cores and 200 MB, and ten times that time for 10,000.
func BenchmarkCheckEach(b *testing.B) {
	presets := engine.Choices().Presets
	files := map[string]string{}
	for _, p := range presets {
		r, _ := engine.Evaluate(engine.Scenario{Preset: p.Name})
		data := []byte(r.Kernel.Config)
		for len(data) < 280_000 {
			data = fmt.Appendf(data, "CONFIG_DRIVER_%d=m\n", len(data))
		}
		files[p.Name] = string(data)
	}
	configs := folderOf(b, files)
	for _, n := range []int{1000, 10_000} {
		dir := b.TempDir()
		for i := range n {
			if err := os.Link(filepath.Join(configs, presets[i%len(presets)].Name), fmt.Sprintf("%s/host%d", dir, i)); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, stderr, status := runCheck("", "--each", dir, "--add", "bpf"); status > 1 {
					b.Fatal(stderr)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "MiB")
		})
	}
}
