package hosts

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

const (
	rule = "---------------"

	a = "6.8.0-52-generic\nlockdown,capability,apparmor"
	b = "capability,selinux"
)

var streams = map[string]string{
	"pdsh": "me@gate:~$ pdsh -w 'web[1-3]' cat x\nweb1: 6.8.0-52-generic\nweb2: " + b + "\nweb1: lockdown,capability,apparmor\n" +
		"pdsh@gate: web3: ssh exited with exit code 255\n",
	"clush":    "web1: 6.8.0-52-generic\nweb1: lockdown,capability,apparmor\nweb2: " + b + "\nclush: web3: exited with exit code 255\n",
	"clush -b": rule + "\nweb1\n" + rule + "\n" + a + "\n" + rule + "\nweb[2] (1)\n" + rule + "\n" + b + "\nclush: web3: exited with exit code 255\n",
	"pssh -i":  "[1] 10:00:00 [SUCCESS] web1\n" + a + "\n[2] 10:00:00 [SUCCESS] web2\n" + b + "\n[3] 10:00:01 [FAILURE] web3 Exited with error code 255\n",
	"pssh -P": "web1: 6.8.0-52-generic\nweb2: " + b + "\n[1] 10:00:00 [SUCCESS] web2\n" +
		"web1: lockdown,capability,apparmor\n[2] 10:00:00 [SUCCESS] web1\n[3] 10:00:01 [FAILURE] web3 Exited with error code 255\n",
	"clush -bL": "web1: 6.8.0-52-generic\nweb1: lockdown,capability,apparmor\nweb[2-2]: " + b + "\n" +
		"clush: web3: exited with exit code 255\n",
	"dshbak": rule + "\nweb1\n" + rule + "\n" + a + "\n" + rule + "\nweb2\n" + rule + "\n" + b + "\n" +
		rule + "\npdsh@gate\n" + rule + "\nweb3: ssh exited with exit code 255\n",
	"ansible": "web1 | CHANGED | rc=0 >>\n" + a + "\nweb2 | SUCCESS | rc=0 >>\n" + b + "\n" +
		"web3 | UNREACHABLE! => {\n    \"changed\": false,\n    \"msg\": \"No route\",\n    \"unreachable\": true\n}\n",
	"ansible -o": `web1 | CHANGED | rc=0 | (stdout) 6.8.0-52-generic\nlockdown,capability,apparmor` + "\n" +
		"web2 | CHANGED | rc=0 | (stdout) " + b + "\nweb3 | UNREACHABLE!: No route\n",
	"playbook": "TASK [debug] ***\nok: [web1] => {\n  \"out.stdout_lines\": [\"6.8.0-52-generic\", \"lockdown,capability,apparmor\"]\n}\n" +
		"ok: [web2] => {\"msg\": \"" + b + "\"}\nfatal: [web3]: UNREACHABLE! => {\"msg\": \"No route\"}\n",
}

func TestEachToolsOutputGivesTheSameHosts(t *testing.T) {
	for tool, text := range streams {
		all, strays, err := Split(text)
		if err != nil || strays != nil || len(all) != 3 {
			t.Errorf("%s: %+v, %v", tool, all, err)
			continue
		}
		for i, want := range []Host{{Name: "web1", Text: a}, {Name: "web2", Text: b}} {
			all[i].Text = strings.TrimSpace(all[i].Text)
			if all[i] != want {
				t.Errorf("%s: got %+v, want %+v", tool, all[i], want)
			}
		}
		if all[2].Name != "web3" || all[2].Failure == "" {
			t.Errorf("%s: the host that failed is %+v", tool, all[2])
		}
	}
}

func TestALineThatPsshCutIsJoined(t *testing.T) {
	padding := strings.Repeat("#", 4096-len("\nCONFIG_SEC")) + "\n"
	all, strays, err := Split("web1: " + padding + "CONFIG_SEC\nweb1: URITY=y\n[1] 10:00:00 [SUCCESS] me@web1:2222\n")
	want := Host{Name: "me@web1:2222", Text: padding + "CONFIG_SECURITY=y\n"}
	if err != nil || strays != nil || len(all) != 1 || all[0] != want {
		t.Errorf("%+v, %v", all, err)
	}
}

func TestOtherTextIsNoStream(t *testing.T) {
	for _, text := range []string{
		"", b, "CONFIG_A=y\nCONFIG_B=y\n", "name: web\ncmdline: root=/dev/sda\nmemory: 512\n",
		"LSM: initializing lsm=capability\nLSM: CONFIG_LSM=yama\n", "Title\n" + rule + "\n" + b + "\n", "cmdline: root=/dev/sda lsm=bpf",
	} {
		all, strays, err := Split(text)
		if all != nil || strays != nil || err != nil {
			t.Errorf("%q: %+v, %v", text, all, err)
		}
	}
}

func names(all []Host) string {
	var names []string
	for _, h := range all {
		names = append(names, h.Name)
	}
	return strings.Join(names, " ")
}

func TestTimesChangeNothing(t *testing.T) {
	for tool, text := range streams {
		want, _, _ := Split(text)
		for _, prefix := range []string{"Jan  5 10:00:00 ", "2026-01-05T10:00:00.1234567Z ", "[10:00:00] ", "1767607200.5 "} {
			got, strays, err := Split(prefix + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+prefix))
			if !slices.Equal(got, want) || strays != nil || err != nil {
				t.Errorf("%s after %q: %+v, %+v, %v", tool, prefix, got, strays, err)
			}
		}
	}
}

func TestUnbreakableSpacesChangeNoName(t *testing.T) {
	for _, tool := range []string{"clush", "clush -b", "pssh -i", "pssh -P", "ansible -o"} {
		all, strays, err := Split(strings.ReplaceAll(streams[tool], " ", noBreakSpace))
		if names(all) != "web1 web2 web3" || strays != nil || err != nil {
			t.Errorf("%s: %+v, %+v, %v", tool, all, strays, err)
		}
	}
}

func TestAStreamOfAnotherToolIsRefused(t *testing.T) {
	for _, text := range []string{
		"gate job[7]: web1: " + b + "\ngate job[7]: web2: " + b,
		"p=7 u=me n=ansible | web1 | CHANGED | rc=0 >>\n" + b,
		strings.Repeat("== a host ==\n/proc/cmdline:ro\n/sys/kernel/security/lsm:"+b+"\n", 2),
	} {
		all, _, err := Split(text)
		if err != errUnknownShape {
			t.Errorf("%q: %+v, %v", text, all, err)
		}
	}
}

func TestHostsOnOneLineAreRefused(t *testing.T) {
	for _, text := range []string{"web1: " + b + "web2: " + b, "web1: 6.8.0\nweb1: " + b + "web2: 6.8.0\nweb2: " + b} {
		all, _, err := Split(text)
		if err != errRunTogether {
			t.Errorf("%q: %+v, %v", text, all, err)
		}
	}
}

func TestTextOfNoHostIsAStray(t *testing.T) {
	const web1, web2 = "web1 | CHANGED | rc=0 >>\n", "web2 | CHANGED | rc=0 >>\n"
	for _, c := range []struct {
		text        string
		first, last int
	}{
		{a + "\n" + web2 + a, 1, 2},
		{web1 + a + "\n" + a, 4, 5},
		{web1 + a + "\nweb2 | CHANGED | rc=0\n" + a, 4, 6},
		{"web1: " + b + "\nweb2 " + b + "\nweb3: " + b, 2, 2},
		{"web1 " + b + "\nweb2: " + b, 1, 1},
		{"[1] 10:00:00 [SUCCESS] web1\n" + b + "\n[3] 10:00:00 [SUCCESS] web3\n" + b, 3, 3},
	} {
		_, strays, err := Split(c.text)
		if err != nil || len(strays) != 1 || strays[0].First != c.first || strays[0].Last != c.last {
			t.Errorf("%q: %+v, %v", c.text, strays, err)
		}
	}
}

func TestHostsOfOneNameStayApart(t *testing.T) {
	for _, text := range []string{"web1: " + b + "\n", "web1 | CHANGED | rc=0 >>\n" + a + "\n"} {
		all, _, _ := Split(text + strings.Replace(text, "web1", "db", 1) + text)
		if names(all) != "web1 web1 db" {
			t.Errorf("%q: %+v", text, all)
		}
	}
}

func TestAMissingFileIsNoFailure(t *testing.T) {
	all, _, _ := Split("a | FAILED | rc=1 >>\n" + b + "\nb | FAILED | rc=1 >>\nsudo: no\nc | FAILED | rc=137 >>\n" + b)
	if len(all) != 3 || all[0].Failure != "" || all[1].Failure == "" || all[2].Failure == "" {
		t.Errorf("%+v", all)
	}
}

func TestSetsOfHosts(t *testing.T) {
	for set, want := range map[string]string{
		"web[08-10,7].lan,db1": "web08.lan web09.lan web10.lan web7.lan db1",
		"r[1-2]n[01-02]":       "r1n01 r1n02 r2n01 r2n02",
		"n[1-5/2]":             "n1 n3 n5",
		"[fe80::1]":            "[fe80::1]",
	} {
		all, _, _ := Split(rule + "\n" + set + "\n" + rule + "\n" + b)
		if names(all) != want {
			t.Errorf("%s: %s", set, names(all))
		}
	}
}

func TestAnOverlongPatternIsOneName(t *testing.T) {
	for _, set := range []string{strings.Repeat("a[1-2]", 1000), strings.Repeat("a", 1000) + "[1-99999]"} {
		if got := expand(set); len(got) != 1 {
			t.Errorf("%.20s… has %d names", set, len(got))
		}
	}
}

func vastStream(set string, headings int) string {
	return strings.Repeat(rule+"\n"+set+"\n"+rule+"\n", headings)
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		vastStream("web[1-2000000000]", 1), vastStream("r[1-999]n[1-999]", 1), vastStream("web[1-99999]", 50),
		vastStream("a[1-60000]", 1) + vastStream("b[1-60000]", 1),
		vastStream("web[1-99999]", 1) + strings.Repeat("#", 3000),
	} {
		_, _, err := Split(text)
		if _, isLimit := err.(limit.Error); !isLimit {
			t.Errorf("%.60q gives %v", text, err)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	text := vastStream("web[1-99999]", 1000)
	for b.Loop() {
		Split(text)
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range streams {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, strays, _ := Split(text)
		if slices.ContainsFunc(all, func(h Host) bool { return h.Name == "" }) {
			t.Errorf("a host has no name: %+v", all)
		}
		if slices.ContainsFunc(strays, func(s Stray) bool { return s.First < 1 || s.Last < s.First }) {
			t.Errorf("a stray has no lines: %+v", strays)
		}
	})
}
