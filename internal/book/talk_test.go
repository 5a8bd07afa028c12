package book

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsmlab/lsmlab/templates"
)

const (
	talkTitle  = "---\ntitle: T\ndescription: D\n---\n\n"
	talkFigure = "## A <b>\n\n```figure\nview: order\ncaption: As *built*.\n```\n\n"
)

func readTalk(text string) (templates.Talk, error) {
	c, err := Read("my.md", []byte(talkTitle+text))
	if err != nil {
		return templates.Talk{}, err
	}
	pictures := fstest.MapFS{"my dot.png": {Data: []byte("dot")}}
	return c.Talk(map[string]string{"hook": "A question."}, pictures.ReadFile)
}

func TestTalk(t *testing.T) {
	const steps = "- [One](act:cmdline=lsm%3Dbpf)\n- [Two](act:cpu=zen3)\n\n"
	talk, err := readTalk("> Hello.\n\n" + talkFigure + steps + "> Say {{hooks}}.\n\n## B\n\nWords.\n")
	if err != nil || len(talk.Slides) != 3 {
		t.Fatalf("%+v, %v", talk, err)
	}
	title, figure, words := talk.Slides[0], talk.Slides[1], talk.Slides[2]
	if title.Notes != "<p>Hello.</p>\n" || figure.Notes != "<p>Say 266.</p>\n" || words.Body != "<p>Words.</p>\n" {
		t.Errorf("the slides are %+v", talk.Slides)
	}
	if strings.Contains(figure.Title, "<b>") || figure.View != "order" || figure.Steps[0].Text != "As <em>built</em>." {
		t.Errorf("the figure is %+v", figure)
	}
	last := figure.Steps[2].Link
	if !strings.Contains(last, "cpu=zen3") || strings.Contains(last, "cmdline") {
		t.Errorf("a step should start from the figure as it was written, but its link is %s", last)
	}
}

func TestTalkCarriesItsPicturesAndTerms(t *testing.T) {
	inCaption := strings.Replace(talkFigure, "*built*", "a [hook](term:)", 1)
	talk, err := readTalk("## A\n\n![A dot](my%20dot.png) on [hooks](term:hook)\n\n" + inCaption)
	if err != nil {
		t.Fatal(err)
	}
	const link = `<a class="term" href="#term-hook" title="A question.">`
	want := `<p><img src="data:image/png;base64,ZG90" alt="A dot"> on ` + link + "hooks</a></p>\n"
	if talk.Slides[1].Body != want {
		t.Errorf("got %s, want %s", talk.Slides[1].Body, want)
	}
	if caption := talk.Slides[2].Steps[0].Text; caption != "As a "+link+"hook</a>." {
		t.Errorf("the caption is %s", caption)
	}
	if len(talk.Terms) != 1 || talk.Terms[0].Meaning != "A question." {
		t.Errorf("the terms are %+v", talk.Terms)
	}
}

func TestTalkErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		talkFigure + "Words.\n":                   "my.md:13: after a figure, a slide takes only a list of steps",
		talkFigure + "- Words\n":                  "my.md:13: after a figure",
		talkFigure + "- [One](act:cpu=zen9)\n":    "my.md:13: bad phrase",
		"## A\n\nWords.\n\n" + talkFigure[10:]:    "my.md:10: a figure fills its slide",
		"## A\n\n[The book](/learn/) has it.\n":   "my.md:8: a talk travels without the site",
		"## A\n\n![](lost.png)\n":                 "my.md:8: bad picture: open lost.png",
		"## A\n\n![A](notes.txt)\n":               "my.md:8: bad picture: notes.txt is not PNG",
		"## A\n\n![A](https://a.example/a.png)\n": "my.md:8: a talk needs no network",
	} {
		_, err := readTalk(text)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
