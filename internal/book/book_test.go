package book_test

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/book"
	"github.com/lsmlab/lsmlab/internal/widget"
)

const (
	head   = "---\ntitle: T\ndescription: D\n---\n\n" // so the body starts on line 6
	figure = "```figure\nview: slots\npreset: series\ncaption: C\n```\n"
)

func render(source string) (string, error) {
	c, err := book.Read("x.md", []byte(source))
	if err != nil {
		return "", err
	}
	terms := map[string]string{"nop": "Does <nothing>."}
	body, _, err := c.Render(book.Setting{Root: "../", Glossary: "../glossary/#", Terms: terms})
	if err != nil {
		return "", err
	}
	return widget.HTML(body)
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"It has {{slots preset=series}} slots.", "It has 3 slots."},
		{"{{first-fill hook=file_open}} to {{last-fill hook=file_open}}", "15 to 22"},
		{"`bpf` and `<b>`", `<span class="chip m-bpf">bpf</span> and <code class="whole">&lt;b&gt;</code>`},
		{"[NOP](term:)", `<a class="term" href="../glossary/#nop" title="Does &lt;nothing&gt;.">NOP</a>`},
		{"Safe RET\n: A thunk.", `<dt id="safe-ret">`},
		{figure + "\n[a](act:cpu=zen3)\n\nafter", "</span></p>\n</div>\n<p>after"},
		{"| a |\n|--:|\n| 1 |", `<td align="right">1</td>`},
		{"[a](/learn/)", `<a href="../learn/">a</a>`},
		{"```c\nreturn 0; /* x */\n```", "<b>return</b> 0; <i>/* x */</i>"},
		{figure, `data-link="v=1&amp;preset=series"`},
		{figure + "\n" + figure + "\n[a](act:cpu=zen3)", `data-figure="figure2" data-act="cpu=zen3"`},
		{figure + "\n\n\n\n[a](act:cpu=zen3)\n" + figure, `data-figure="figure1" data-act="cpu=zen3"`},
	} {
		if got, err := render(head + c.body); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%q: %v\n got %.400s\nwant %s", c.body, err, got, c.want)
		}
	}
}

func TestScenarioIsWhereNumbersAndFiguresStart(t *testing.T) {
	const body = "{{slots}} and {{slots preset=debian-6.12}}\n\n```figure\nview: track\ncaption: C\n```\n"
	got, err := render("---\ntitle: T\ndescription: D\nscenario: preset=series\n---\n\n" + body)
	if err != nil || !strings.Contains(got, "3 and 11") || !strings.Contains(got, `data-link="v=1&amp;preset=series"`) {
		t.Errorf("%v: %.400s", err, got)
	}
}

func TestTitleAndDescription(t *testing.T) {
	for _, source := range []string{
		head + "Words.",
		"--- \r\ntitle:T \r\n\r\ndescription: D\t\r\n--- \r\nWords.",
		"# T\n\nD\n\nWords.",
		"# T \nD\n \nWords.",
	} {
		c, err := book.Read("x.md", []byte(source))
		if err != nil || c.Title != "T" || c.Description != "D" {
			t.Errorf("%q gave %+v and %v", source, c, err)
		}
		body, _ := render(source)
		if body != "<p>Words.</p>\n" {
			t.Errorf("%q has the body %q", source, body)
		}
	}
}

func TestDefinitionsArePlainText(t *testing.T) {
	c, err := book.Read("x.md", []byte(head+"Safe RET\n: A `ret` in a [thunk](/a/). See [it](/b/).\n"))
	if err != nil || c.Definitions()["safe-ret"] != "A ret in a thunk." {
		t.Errorf("%v: %q", err, c.Definitions())
	}
}

func TestMistakesNameFileAndLine(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"no front matter", "x.md:1: a page needs a title"},
		{"---\ntitel: T\n---\n", "x.md:2: front matter takes"},
		{"---\ntitle: T\n", "x.md:1: the front matter needs"},
		{head + "a\n{{slots preset=x}}", "x.md:7: bad number"},
		{head + "{{slotz}}", `x.md:6: bad number {{slotz}}: there is no "slotz"`},
		{head + "```figur\n```", `x.md:6: "figur" is neither`},
		{head + "\n[a](act:cpu=zen3)", "x.md:7: there is no figure"},
		{head + "[slot](term:)", `x.md:6: the glossary has no term "slot"`},
		{head + "[a](learn/)", "x.md:6: the link"},
		{head + figure + "\n[a](act:hook=nope)", `x.md:12: bad phrase: unknown hook "nope"`},
		{head + strings.Replace(figure, "slots", "slot", 1), `x.md:6: bad figure: unknown view "slot"`},
		{head + strings.Replace(figure, "preset:", "prest:", 1), `x.md:6: bad figure: "prest"`},
		{head + strings.Replace(figure, "caption: C", "cpu: zen2", 1), "x.md:6: bad figure: it needs a caption"},
		{
			head + strings.Replace(figure, "preset: series", "controls: x", 1),
			`x.md:6: bad figure: the slots view has no control "x"`,
		},
	} {
		if _, err := render(c.source); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.source, err, c.want)
		}
	}
}
