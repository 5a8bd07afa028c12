package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func checkEach(req engine.CheckRequest, namesAndTexts ...string) (engine.Fleet, error) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		req.Inputs = append(req.Inputs, engine.Input{Name: pair[0], Data: []byte(pair[1])})
	}
	return engine.CheckEach(req)
}

func TestHostsOfOneNameHaveARowEach(t *testing.T) {
	const withAppArmor = "web1: 6.8.0-52-generic\nweb1: capability,yama,apparmor\n"
	const withSELinux = "web1: 6.8.0-52-generic\nweb1: capability,yama,selinux\n"
	req := engine.CheckRequest{Add: []string{"bpf"}}
	for want, inputs := range map[string][]string{
		"web1 (dc1), web1 (dc2)": {"dc1", withAppArmor, "dc2", withSELinux},
		"web1, web1 (2)":         {"both", withAppArmor + withSELinux},
	} {
		f, err := checkEach(req, inputs...)
		if err != nil || len(f.Machines) != 2 || len(f.Groups) != 2 {
			t.Fatalf("%+v, %v", f, err)
		}
		first, second := f.Machines[0], f.Machines[1]
		if got := first.Name + ", " + second.Name; got != want {
			t.Errorf("the names are %s, want %s", got, want)
		}
		if !strings.Contains(*first.Suggestion, "apparmor") || !strings.Contains(*second.Suggestion, "selinux") {
			t.Errorf("the lines are %s and %s", *first.Suggestion, *second.Suggestion)
		}
	}
}

func TestAFleetPastALimitIsRefused(t *testing.T) {
	const many = "web[1-60000]: capability,yama\n"
	for _, inputs := range [][]string{{"a", many, "b", many}, {"a", strings.Repeat("#", engine.MaxInput+1)}} {
		_, err := checkEach(engine.CheckRequest{}, inputs...)
		if err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%.40q gives %v", inputs, err)
		}
	}
}

// A tool prints one host's output, which comes after that of n others.
type tool func(n int, name, output string) (heading, rest string)

var tools = map[string]tool{
	"clush -b": func(_ int, name, output string) (string, string) {
		return "---------------\n" + name + "\n---------------\n", output + "\n"
	},
	"pssh -i": func(n int, name, output string) (string, string) {
		return fmt.Sprintf("[%d] 10:00:00 [SUCCESS] %s\n", n+1, name), output + "\n"
	},
	"ansible": func(_ int, name, output string) (string, string) {
		return name + " | CHANGED | rc=0 >>\n", output + "\n"
	},
	"ansible -o": func(_ int, name, output string) (string, string) {
		return name + " | CHANGED | rc=0 | (stdout) ", strings.ReplaceAll(output, "\n", `\n`) + "\n"
	},
	"playbook": func(_ int, name, output string) (string, string) {
		quoted, _ := json.Marshal(output)
		return "ok: [" + name + "] => {\n", `    "msg": ` + string(quoted) + "\n}\n"
	},
	"pdsh": func(_ int, name, output string) (string, string) {
		return name + ": ", strings.ReplaceAll(output, "\n", "\n"+name+": ") + "\n"
	},
}

// commands each give what they print on a sound machine, and on two that fail some gate.
var commands = [][3]string{
	{"capability,yama,apparmor,bpf", "capability,bpf,apparmor", "capability,yama"},
	{
		"6.12.9-amd64\n/proc/cmdline:root=/dev/sda ro\n/sys/kernel/security/lsm:capability,apparmor,bpf",
		"6.12.9-amd64\n/proc/cmdline:root=/dev/sda lsm=bpf,apparmor\n/sys/kernel/security/lsm:capability,bpf,apparmor",
		"6.12.9-amd64\n/proc/cmdline:root=/dev/sda lsm=yama",
	},
	{"BOOT_IMAGE=/vmlinuz ro", "BOOT_IMAGE=/vmlinuz lsm=bpf,apparmor", "BOOT_IMAGE=/vmlinuz lsm=yama"},
	{"CONFIG_BPF_LSM=y", "# CONFIG_BPF_LSM is not set", "CONFIG_BPF_LSM=y\nCONFIG_LSM=\"yama\""},
	{`GRUB_CMDLINE_LINUX=""`, `GRUB_CMDLINE_LINUX="lsm=bpf,apparmor"`, `GRUB_CMDLINE_LINUX="lsm=yama"`},
}

// garble removes a heading, or a run of its bytes, or changes one of them.
func garble(r *rand.Rand, heading string) string {
	from := r.IntN(len(heading))
	switch r.IntN(4) {
	case 0:
		return ""
	case 1:
		return heading[:from] + heading[from+1+r.IntN(len(heading)-from):]
	case 2:
		return heading[:from] + heading[from+1:]
	}
	const odd = "x1 #:|[-"
	return heading[:from] + string(odd[r.IntN(len(odd))]) + heading[from+1:]
}

func TestGarblingAHeadingNeverLowersTheExitStatus(t *testing.T) {
	fails := func(req engine.CheckRequest, stream string) bool {
		f, err := checkEach(req, "stream", stream)
		return err != nil || f.Failed()
	}
	for name, print := range tools {
		r := rand.New(rand.NewPCG(22, 3))
		for range 150 {
			req := engine.CheckRequest{Scenario: engine.Scenario{Preset: "debian-13"}}
			if r.IntN(2) == 0 {
				req.Require = []string{"bpf"}
			}
			outputs := commands[r.IntN(len(commands))]
			count := 2 + r.IntN(3)
			faulty, garbled := r.IntN(count), r.IntN(count)

			var whole, damaged string
			for n := range count {
				output := outputs[0]
				if n == faulty {
					output = outputs[1+r.IntN(2)]
				}
				heading, rest := print(n, fmt.Sprint("web", n+1), output)
				whole += heading + rest
				if n == garbled {
					heading = garble(r, heading)
				}
				damaged += heading + rest
			}
			if !fails(req, damaged) && fails(req, whole) {
				t.Errorf("%s, requiring %v, passes with:\n%s", name, req.Require, damaged)
			}
		}
	}
}
