package paste

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// summary prints the facts, one to a line.
func summary(f *Facts) string {
	var lines []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
		}
	}
	mark := func(on bool, word string) string {
		if on {
			return "(" + word + ")"
		}
		return ""
	}
	if b := f.Build; b != nil {
		text := "build " + b.Version
		for _, symbol := range kconfig.Symbols {
			if value, ok := b.Values[symbol]; ok {
				text += " " + symbol + "=" + value
			}
		}
		add(true, "%s %s", text, mark(b.Whole, "whole"))
	}
	if l := f.Intended; l != nil {
		add(true, "intended %s %s", l.Text, mark(l.Uncertain, "uncertain"))
	}
	if l := f.Running; l != nil {
		add(true, "running %s %s", l.Text, mark(l.Uncertain, "uncertain"))
	}
	if l := f.Observed; l != nil {
		add(true, "observed %s %s", strings.Join(l.Names, ","), mark(l.Partial, "partial"))
	}
	built := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Built)), func(symbol string) bool { return !f.Built[symbol] })
	add(len(f.Built) > 0, "built %v, and %d not", built, len(f.Built)-len(built))
	add(f.Uname != "", "uname %s %s", f.Uname, f.Arch)
	add(f.Lockdown != "", "lockdown %s", f.Lockdown)
	add(f.Absent != nil, "absent %v", f.Absent)
	add(f.Misplaced != "", "misplaced %s", f.Misplaced)
	add(len(f.Vulnerabilities) > 0, "vulnerabilities %v", f.Vulnerabilities)
	add(f.Unsettled, "unsettled")
	for _, r := range f.Remarks {
		add(true, "remark %s", r.Code)
	}
	for _, c := range f.Choices {
		add(c.Candidate != nil, "candidate, took %s %s", c.Readings[c.Taken].ID, mark(c.IsChosen, "chosen"))
		add(c.Candidate == nil, "choice of %d, took %s", len(c.Readings), c.Readings[c.Taken].ID)
	}
	return strings.Join(lines, "\n")
}

func factsOf(name, text string, readings ...string) (*Facts, error) {
	return (&Paste{Sources: []Source{{name, text}}}).Facts(readings)
}

func read(text string, readings ...string) string {
	f, err := factsOf("paste", text, readings...)
	if err != nil {
		message, _, _ := strings.Cut(err.Error(), ":")
		return "error " + message
	}
	return summary(f)
}

// A shape is a case of a transcript: "=== title [: readings]", the paste, "==>", and its summary.
type shape struct {
	head, text string
	readings   []string
}

func shapesIn(t testing.TB, reader string) (preface string, all []shape) {
	data, err := os.ReadFile("testdata/" + reader + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(data), "\n=== ")
	for _, block := range blocks[1:] {
		head, body, _ := strings.Cut(block, "\n")
		_, readings, _ := strings.Cut(head, " : ")
		text, _, _ := strings.Cut(body, "\n==>\n")
		all = append(all, shape{head, text, strings.Fields(readings)})
	}
	return blocks[0], all
}

// checkShapes holds one reader to its transcript. What terminals and mail put around a paste must change nothing.
func checkShapes(t *testing.T, reader string) {
	transcript, shapes := shapesIn(t, reader)
	for _, s := range shapes {
		want := read(s.text, s.readings...)
		transcript += "\n=== " + s.head + "\n" + s.text + "\n==>\n" + want + "\n"
		for _, around := range [][2]string{{"    ", ""}, {"", " \t"}, {"> ", ""}} {
			if around[0] == "> " && slices.Contains(s.readings, "before") {
				continue // ">" is also diff's mark for the new side
			}
			wrapped := around[0] + strings.ReplaceAll(s.text, "\n", around[1]+"\n"+around[0]) + around[1]
			if got := read(wrapped+"\n```\n", s.readings...); got != want {
				t.Errorf("%s, within %q:\n%s\nwant:\n%s", s.head, around, got, want)
			}
		}
	}
	shared.Golden(t, "testdata/"+reader+".txt", transcript)
}

func TestSpans(t *testing.T) {
	f, err := factsOf("mail",
		"Dear list\nplease help\n$ zcat /proc/config.gz\nCONFIG_A=y\n\n# Heading\nCONFIG_B=y\ncapability,yama\n")
	want := []Span{
		{"mail", 1, 2, Ignored, "Dear list"}, {"mail", 3, 3, Command, ""}, {"mail", 4, 7, Build, ""}, {"mail", 8, 8,
			Observed, ""},
	}
	if err != nil || !slices.Equal(f.Spans, want) {
		t.Errorf("got %v, %v; want %v", f.Spans, err, want)
	}
	f, _ = factsOf("mail", strings.Repeat("noise\nCONFIG_A=y\n", maxSpans))
	if len(f.Spans) != maxSpans || f.Omitted != maxSpans {
		t.Errorf("got %d spans and %d lines omitted, want %d of each", len(f.Spans), f.Omitted, maxSpans)
	}
}

// What is past a limit is refused by name, or leaves the answer unknown. It is never dropped in silence.
func TestNothingIsCutInSilence(t *testing.T) {
	repeated := func(n int, format string) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	for name, c := range map[string]struct{ paste, want string }{
		"40 boots":         {repeated(40, "[ 0.01] Kernel command line: lsm=m%d\n"), "running lsm=m39"},
		"40 machines":      {repeated(40, "BOOT_IMAGE=/v lsm=m%d\n"), "unsettled"},
		"40 candidates":    {repeated(40, "x <<lsm=m%d>>\n"), "unsettled"},
		"5,000 statements": {repeated(5000, "$ cat %d\n"), "unsettled"},
		"a 20 KB line":     {"root=/dev/sda " + strings.Repeat("quiet ", 3400) + "apparmor=0", "limit"},
		"a 9 KB line":      {"root=/dev/sda " + strings.Repeat("quiet ", 1500) + "apparmor=0", "limit"},
		"a long script":    {repeated(4000, "GRUB_CMDLINE_LINUX=n=%d\n"), "limit"},
		"a doubling value": {"GRUB_CMDLINE_LINUX=a\n" + repeated(99,
			"GRUB_CMDLINE_LINUX=$GRUB_CMDLINE_LINUX$GRUB_CMDLINE_LINUX.%d\n"), "limit"},
	} {
		f, err := factsOf("paste", c.paste)
		got := fmt.Sprint(err)
		if err == nil {
			got = summary(f)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in\n%.300s", name, c.want, got)
		}
	}
}

func FuzzFacts(f *testing.F) {
	files, _ := os.ReadDir("testdata")
	for _, file := range files {
		if reader, isTranscript := strings.CutSuffix(file.Name(), ".txt"); isTranscript {
			_, shapes := shapesIn(f, reader)
			for _, s := range shapes {
				f.Add(s.text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\x00") { // the decoder refuses it
			return
		}
		for _, name := range []string{"paste", grubDefaults} {
			facts, err := factsOf(name, text, "before", "straight")
			if err != nil {
				continue
			}
			for _, l := range []*Line{facts.Intended, facts.Running} {
				if l != nil && (strings.Contains(l.Text, "\x00") || len(l.Text) > (3+limit.Candidates)*limit.Cmdline) {
					t.Errorf("a line of %d bytes: %.200q", len(l.Text), l.Text)
				}
			}
		}
	})
}
