package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
	"github.com/lsmlab/lsmlab/internal/text"
)

// split splits a command at spaces outside single quotes.
func split(command string) (args []string) {
	for i, part := range strings.Split(command, "'") {
		if i%2 == 1 {
			args = append(args, part)
		} else {
			args = append(args, strings.Fields(part)...)
		}
	}
	return args
}

func lsmlab(stdin, command string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = (&cli{stdin: strings.NewReader(stdin), stdout: &out, stderr: &errs}).main(split(command))
	return out.String(), errs.String(), status
}

const profile = "../../engine/testdata/profile-v1.json"

// The version depends on how the tool was built, so it is in no transcript.
func TestVersion(t *testing.T) {
	for _, command := range []string{"--version", "boot --version"} {
		stdout, stderr, status := lsmlab("", command)
		if status != 0 || stderr != "" || !strings.HasPrefix(stdout, "lsmlab ") {
			t.Errorf("%s: status %d:\n%s%s", command, status, stdout, stderr)
		}
	}
}

// samples give every command's every form of answer.
var samples = []string{
	"boot", "call file_open", "asm file_open", "cost file_open", "cost --workload open_close", "cost --workload all",
	"hooks file_open", "case", "case usercopy", "link", "presets",
	"footprint", "diff debian-6.1 debian-6.12", "diff debian-6.1 --b-cmdline lsm=apparmor",
	"diff debian-6.1 --b-cmdline lsm=apparmor --counts testdata/counts.txt --seconds 1",
	"cost --counts testdata/counts.txt --seconds 1", "asm --all --preset series", "hooks execve",
	"cost --perf testdata/report.perf",
	"check --preset ubuntu-24.04 --add bpf",
	"check --each testdata/cases/xattr-check-lost.txt testdata/cases/refused-pacman.txt --add bpf",
}

// keys lists the paths in a JSON value. Maps keyed by a name count as one key.
func keys(path string, value any, add func(string)) {
	switch v := value.(type) {
	case map[string]any:
		for key, inner := range v {
			last := path[strings.LastIndexByte(path, '.')+1:]
			if last == "hooks" || last == "values" || last == "functions" {
				key = "*"
			}
			keys(path+"."+key, inner, add)
		}
	case []any:
		add(path + "[]")
		for _, inner := range v {
			keys(path+"[]", inner, add)
		}
	default:
		add(path)
	}
}

func TestInterface(t *testing.T) {
	facts := map[string]bool{}
	for _, cmd := range commands {
		flags, _ := cmd.flags(&cli{})
		flags.VisitAll(func(f *flag.Flag) { facts[cmd.name+" --"+f.Name] = true })
	}
	for _, command := range samples {
		stdout, stderr, _ := lsmlab("", command+" --json")
		var value any
		err := json.Unmarshal([]byte(stdout), &value)
		if err != nil {
			t.Fatalf("%s: %v: %s", command, err, stderr)
		}
		keys(command+" → ", value, func(path string) { facts[path] = true })
	}
	shared.Promised(t, "testdata/interface.txt", slices.Sorted(maps.Keys(facts)))
}

func TestTextFitsAMailingList(t *testing.T) {
	for _, command := range samples {
		stdout, _, status := lsmlab("", command)
		for line := range strings.Lines(stdout) {
			// A link, or a command to copy, must stay whole.
			mayBeLong := command == "link" || strings.HasPrefix(command, "check")
			tooLong := utf8.RuneCountInString(line) > text.Width+1 && !mayBeLong
			if tooLong || strings.Contains(line, "\x1b") {
				t.Errorf("%s: %q", command, line)
			}
		}
		if status != 0 || stdout == "" {
			t.Errorf("%s: status %d", command, status)
		}
	}
}

func TestEscapesStayOutOfTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;title\a\u009b31m\x9b\u202e\b\x7f"
	config := "# Linux/x86 6.1.0\x1b[2J Kernel Configuration\nCONFIG_LSM=\"" + hostile + "\""
	data, err := os.ReadFile(profile)
	if err != nil {
		t.Fatal(err)
	}
	name, _ := json.Marshal(hostile)
	cpu := filepath.Join(t.TempDir(), "cpu.json")
	renamed := strings.NewReplacer(`"A made-up CPU"`, string(name), `"made up"`, string(name)).Replace(string(data))
	err = os.WriteFile(cpu, []byte(renamed), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range append(samples, "") {
		for _, input := range []string{
			"--config -", "--cpu '" + cpu + "'",
			"--cmdline 'lsm.debug security=@ lsm=@ spectre_v2=@ hardened_usercopy=@'", "--cmdline security=@",
			"@", "--@", "--config @", "--link @=@&hook=@", "--do @", "--site @",
		} {
			for _, format := range []string{" ", " --json "} {
				stdout, stderr, _ := lsmlab(config, command+format+strings.ReplaceAll(input, "@", hostile))
				all := stdout + stderr
				if strings.ContainsAny(all, "\x1b\a\b\x7f\u009b\u202e") || !utf8.ValidString(all) {
					t.Errorf("%s%s%s: %q", command, format, input, all)
				}
			}
		}
	}
}

func TestColour(t *testing.T) {
	device, err := os.Open(os.DevNull) // a character device, as a terminal is
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs a character device")
	}
	defer device.Close()
	for _, c := range []struct {
		noColor, term string
		want          bool
	}{{"", "xterm", true}, {"1", "xterm", false}, {"", "dumb", false}} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		if wantsColour(device) != c.want || wantsColour(&strings.Builder{}) {
			t.Errorf("%+v", c)
		}
	}
	var coloured strings.Builder
	(&cli{stdout: &coloured, colour: true}).main([]string{"boot"})
	plain, _, _ := lsmlab("", "boot")
	got := coloured.String()
	unstyled := strings.NewReplacer("\x1b[0m", "", "\x1b[1m", "", "\x1b[2m", "").Replace(got)
	if got == plain || unstyled != plain {
		t.Errorf("colour must add styles and nothing else:\n%q", got)
	}
}

// The target is 20 ms, from exec to exit.
func BenchmarkCheckProcess(b *testing.B) {
	program, config := filepath.Join(b.TempDir(), "lsmlab"), filepath.Join(b.TempDir(), "config")
	out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	r, _ := engine.Evaluate(engine.Scenario{Preset: "ubuntu-25.04"})
	data := []byte(r.Kernel.Config)
	for len(data) < 280_000 {
		data = fmt.Appendf(data, "CONFIG_DRIVER_%d=m\n", len(data))
	}
	err = os.WriteFile(config, data, 0o644)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		err := exec.Command(program, "check", config, "--add", "bpf").Run()
		if err != nil {
			b.Fatal(err)
		}
	}
}
