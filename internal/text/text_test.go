package text

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/sheet"
)

func sample() sheet.Sheet {
	table := sheet.Table{Columns: sheet.Columns("hook", "#cycles")}
	table.Add(sheet.Cell{Text: "file_open"}, sheet.Cell{Text: "97"})
	s := sheet.Sheet{Title: "A title", Setting: []sheet.Fact{{Text: "Linux 6.12"}, {Text: "Zen 2"}}, Step: "A step."}
	s.Add(
		sheet.Para("A sentence."),
		table,
		sheet.Bars{Rows: []sheet.Bar{{Label: "list", Value: 2, Text: "2", Style: sheet.Hatched}}, Scale: 8},
		sheet.List{Numbered: true, Items: []sheet.Item{{Text: "Run:", Blocks: []sheet.Block{sheet.Command("reboot")}}}},
		sheet.Link{Title: "Open it", Address: "playground/#a=(b)"},
		sheet.Buttons{{Label: "Only a page has this"}},
	)
	s.Notes("One note.", "", "Another.")
	return s
}

func TestASheetAsText(t *testing.T) {
	const want = `A title
Linux 6.12 · Zen 2

A sentence.

  hook       cycles
  file_open      97

  list  ///////////////                                                2

1. Run:
       reboot

- One note.
- Another.

A step.
`
	if got := Sheet(sample(), false); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestASheetAsMarkdown(t *testing.T) {
	got := Markdown(sample(), "https://example.org/")
	for _, want := range []string{
		"**A title**\n\nLinux 6.12 · Zen 2\n",
		"| hook | cycles |\n|---|--:|\n| file\\_open | 97 |\n",
		"```\n  list  ////",
		"1. Run:\n\n   ```\n   reboot\n   ```\n",
		"[Open it](https://example.org/playground/#a=%28b%29)",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks %q:\n%s", want, got)
		}
	}
}

func TestTheUsersTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Safe("lsm=bpf"), "lsm=bpf"},
		{Safe("é\n≈"), "é\n≈"},
		{Safe("\x1b[2J\x7f\u202e\xff"), `\x1b[2J\x7f\u202e\xff`},
		{SafeJSON("\"é\u009b\""), `"é\u009b"`},
		{escape("<b> *a* [x](y)"), `&lt;b&gt; \*a\* \[x\](y)`},
		{escape("ask @root about #1"), "ask `@root` about `#1`"},
		{codeSpan("a`b"), "`` a`b ``"},
		{fence("````", 3), "`````"},
		{markdownCell("a|b"), "| a¦b "},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestLongLinesLoseNothing(t *testing.T) {
	long := strings.Repeat("landlock,yama apparmor ", 12)
	squeezed := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for name, lines := range map[string][]string{
		"Wrap": strings.Split(Wrap(long, "", "  "), "\n"),
		"Fold": Fold(long),
	} {
		for _, line := range lines {
			if width(line) > Width {
				t.Errorf("%s: %q is too wide", name, line)
			}
		}
		if squeezed(strings.Join(lines, "")) != squeezed(long) {
			t.Errorf("%s: %q", name, lines)
		}
	}
}
