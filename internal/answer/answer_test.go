package answer

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/text"
)

func diagnosis(t *testing.T, paste string) engine.Diagnosis {
	t.Helper()
	d, err := engine.Check(engine.CheckRequest{
		Inputs: []engine.Input{{Data: []byte(paste)}}, Scenario: engine.Scenario{Preset: "ubuntu-22.04"}, Add: []string{"bpf"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	d := diagnosis(t, "secret-host booted\nBOOT_IMAGE=/k root=UUID=c0ffee lsm=apparmor,<script>x</script>,![a](b),``**c**`,$(reboot),|,```,@name,https://example.com/x")
	source := text.Markdown(InTerminal.Machine(d), "")
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<script", "<img", "<strong>c", "c0ffee", "secret-host", `href="https://example.com`} {
		if strings.Contains(page.String(), unwanted) {
			t.Errorf("the page has %q:\n%s", unwanted, source)
		}
	}
	for _, wanted := range []string{"&lt;script&gt;x&lt;/script&gt;", "<code>&quot;@name&quot;</code>", "``**c**`"} {
		if !strings.Contains(page.String(), wanted) {
			t.Errorf("the page lacks %q:\n%s", wanted, page.String())
		}
	}
	for _, r := range d.Change.Recipes {
		for _, step := range r.Steps {
			if strings.Contains(step.Code, "(reboot)") {
				t.Errorf("%s repeats the user's text in a command: %s", r.Loader, step.Code)
			}
		}
	}
}

func TestCommandsStayWhole(t *testing.T) {
	d := diagnosis(t, "security=selinux lsm=yama,apparmor,smack")
	out := text.Sheet(InTerminal.Machine(d), false)
	r := d.Change.Recipes[0]
	for _, step := range slices.Concat(r.Steps, r.Verify, r.Undo) {
		for line := range strings.Lines(step.Code) {
			if !strings.Contains(out, "    "+strings.TrimSuffix(line, "\n")+"\n") {
				t.Errorf("%q is not on a line of its own", line)
			}
		}
	}
}

func TestTheAnswerComesFirstAndTheDetailsFold(t *testing.T) {
	d := diagnosis(t, "$ cat /sys/kernel/security/lsm\nlockdown,capability,landlock,yama,apparmor")
	whole := InTerminal.Machine(d)
	brief := text.Sheet(whole.Brief(), false)
	rest := strings.Join(strings.Fields(brief), " ")
	for _, next := range []string{d.Verdict, *d.Suggestion, "Gained: bpf", "bpf-skips-xattr-check", "update-grub", "To undo"} {
		next, _, _ = strings.Cut(next, ". ")
		_, after, isThere := strings.Cut(rest, next)
		if !isThere {
			t.Fatalf("%q is missing, or out of order:\n%s", next, brief)
		}
		rest = after
	}
	for _, detail := range []string{"built-not-listed", "always first", "fork_exec_wait", "Running line"} {
		if strings.Contains(brief, detail) || !strings.Contains(text.Sheet(whole, false), detail) {
			t.Errorf("%q is not in the verbose answer alone", detail)
		}
	}
}

func TestAFleetGivesErrorsInWordsAndReportsStrays(t *testing.T) {
	const stream = "lost\nweb[1-3]: capability,bpf,apparmor\ndb1: capability,apparmor\n"
	f, err := engine.CheckEach(engine.CheckRequest{Inputs: []engine.Input{{Name: "dc1", Data: []byte(stream)}}})
	if err != nil {
		t.Fatal(err)
	}
	out := strings.Join(strings.Fields(text.Sheet(InTerminal.Fleet(f).Brief(), false)), " ")
	problem := f.Machines[0].Problems[0].Message
	for _, want := range []string{"3 of 4 machines fail", "In: line 1 of dc1 At: lost", "web1, web2, web3", problem} {
		if strings.Count(out, want) != 1 {
			t.Errorf("%q is not there once:\n%s", want, out)
		}
	}
	if !strings.Contains(CSV(f), "no-host,yes,line 1 of dc1") {
		t.Errorf("the CSV lacks the stray:\n%s", CSV(f))
	}
}
