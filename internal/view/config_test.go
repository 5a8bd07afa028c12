package view

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestACommentTypedAnywhereChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 2))
	for _, c := range []struct{ link, there, back string }{
		{"preset=fedora-43&cmdline=selinux=0", "CONFIG_SECURITY_SELINUX=off", "CONFIG_SECURITY_SELINUX=on"},
		{"preset=fedora-43", "kernel=5.4", "kernel="},
		{"preset=debian-6.1", "kernel=7.1&CONFIG_INTEGRITY=off", "CONFIG_INTEGRITY=on&kernel="},
		{"preset=series", "CONFIG_SECURITY=off", "CONFIG_SECURITY=on"},
	} {
		start := open(t, c.link)
		there := after(t, start, Pairs(c.there)...)
		lines := slices.Collect(strings.Lines(there.configText()))
		for _, at := range []int{0, 1, 2 + random.IntN(len(lines)-2), len(lines)} {
			above, below := strings.Join(lines[:at], ""), strings.Join(lines[at:], "")
			m := after(t, there, keystrokes("config", above, "# hm\n", below)...)
			if !same(m, there) {
				t.Errorf("%s: a comment at line %d leads to %s", there.Link(), at, m.Link())
			}
			m = after(t, m, Pairs(c.back)...)
			if !same(m, start) || !strings.Contains(m.configText(), "# hm\n") {
				t.Errorf("%s: after a comment at line %d, going back leads to %s", there.Link(), at, m.Link())
			}
		}
	}
}

func TestATypedSymbolKeepsWhatTheSwitchesHide(t *testing.T) {
	m := after(t, open(t, "preset=fedora-43&cmdline=selinux=0"), Pairs("CONFIG_SECURITY_SELINUX=off")...)
	text := strings.Replace(m.configText(), "CONFIG_SECURITY_YAMA=y\n", "", 1)
	m = after(t, m, Edit{Name: "config", Value: text, Typed: true}, Edit{Name: "CONFIG_SECURITY_SELINUX", Value: "on"})
	if active := m.Report.Active; slices.Contains(active, "selinux") || slices.Contains(active, "yama") {
		t.Errorf("selinux=0 or the typing was lost: %s start", active)
	}

	m = after(t, m, Pairs("CONFIG_BPF_LSM=off")...)
	text = strings.Replace(m.configText(), "# CONFIG_BPF_LSM is not set", "CONFIG_BPF_LSM=y", 1)
	m = after(t, m, Edit{Name: "config", Value: text, Typed: true})
	if !slices.Contains(m.Report.Active, "bpf") {
		t.Error("a switch overrules the text that was typed after it")
	}
}

func TestALongTextIsKeptOrSaidNotToBe(t *testing.T) {
	for field, text := range map[string]string{
		"config": "CONFIG_SECURITY=y\nCONFIG_LSM=\"yama\"\n",
		"define": "LSM_HOOK_INIT(file_open, yama_open)\n",
	} {
		for lines, isKept := range map[int]bool{30_000: true, 60_000: false} {
			typed := text + strings.Repeat("// a note\n", lines)
			m := after(t, open(t, ""), Edit{Name: field, Value: typed, Typed: true})
			isSaid := strings.Contains(m.Last.Sentence, reducedNotice)
			shown := after(t, m, Pairs("cmdline=quiet")...).Controls(field)[0].Value
			if (shown == typed) != isKept || isSaid == isKept {
				t.Errorf("%s of %d bytes: %d are shown, after %q", field, len(typed), len(shown), m.Last.Sentence)
			}
		}
	}
}
