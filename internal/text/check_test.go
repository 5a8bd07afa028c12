package text

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/lsmlab/lsmlab/engine"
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
	source := DiagnosisMarkdown(d, "https://example.org/playground/")
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<script", "<img", "<strong>c", "c0ffee", "secret-host", `href="https://example.com`} {
		if strings.Contains(page.String(), unwanted) {
			t.Errorf("the page has %q:\n%s", unwanted, source)
		}
	}
	for _, wanted := range []string{"<code>&lt;script&gt;x&lt;/script&gt;</code>", "<code>&quot;@name&quot;</code>",
		"<code>``**c**`</code>", `<a href="https://example.org/playground/#v=`} {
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

func TestDiagnosisWrapsAllButCode(t *testing.T) {
	d := diagnosis(t, "security=selinux lsm=yama,apparmor,smack")
	out := Diagnosis(d, false)
	r := d.Change.Recipes[0]
	for _, step := range slices.Concat(r.Steps, r.Verify, r.Undo) {
		for line := range strings.SplitSeq(step.Code, "\n") {
			if !strings.Contains(out, "    "+line+"\n") && width(line) > Width-4 {
				t.Errorf("%q is not on a line of its own", line)
			} else if width(line) > Width-4 {
				out = strings.Replace(out, line, "", 1)
			}
		}
	}
	for line := range strings.SplitSeq(out, "\n") {
		if width(line) > Width {
			t.Errorf("too wide: %q", line)
		}
	}
}
