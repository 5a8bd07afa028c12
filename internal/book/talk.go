package book

import (
	"bytes"
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/lsmlab/lsmlab/templates"
)

// Talk sets a file as slides. docs/talk.md describes the format.
func (c *Chapter) Talk(terms map[string]string, readPicture func(name string) ([]byte, error)) (templates.Talk, error) {
	w, document, err := c.parse(Setting{Terms: terms, Glossary: "#term-", ReadPicture: readPicture})
	if err != nil {
		return templates.Talk{}, err
	}
	t := talker{writer: w, slides: []templates.Slide{{}}}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		err = t.add(node)
		if err != nil {
			return templates.Talk{}, err
		}
	}
	if len(w.links) > 0 {
		link := w.links[0]
		return templates.Talk{}, errors.New(link.Where + ": a talk travels without the site, so " + link.Target +
			" would lead nowhere; give a whole https:// address")
	}
	return templates.Talk{Title: c.Title, Description: c.Description, Slides: t.slides, Terms: w.terms}, nil
}

// A talker adds to the last of its slides. The first is the title's.
type talker struct {
	*writer
	slides []templates.Slide
	figure *fenced // of the last slide
}

func (t *talker) add(node ast.Node) (err error) {
	slide := &t.slides[len(t.slides)-1]
	heading, isHeading := node.(*ast.Heading)
	f := t.figureAt(node)
	switch {
	case isHeading && heading.Level <= 2:
		title, err := t.inside(node)
		t.slides, t.figure = append(t.slides, templates.Slide{Title: title}), nil
		return err
	case node.Kind() == ast.KindBlockquote:
		notes, err := t.inside(node)
		slide.Notes += notes
		return err
	case f != nil:
		if slide.View != "" || slide.Body != "" || len(t.slides) == 1 {
			return t.errorf(f.first, "a figure fills its slide, so it must come straight after a ## heading")
		}
		t.figure, slide.View = f, f.View
		slide.Steps = []templates.Step{{Text: f.caption, Link: f.Link()}}
		return nil
	case t.figure != nil:
		return t.addSteps(slide, node)
	}
	body, err := t.render(node)
	slide.Body += body
	return err
}

// addSteps reads a list of phrases. Like a phrase in a chapter, each starts from the figure as it was written.
func (t *talker) addSteps(slide *templates.Slide, list ast.Node) error {
	const rule = "after a figure, a slide takes only a list of steps, each written - [words](act:EDITS), and > notes"
	if list.Kind() != ast.KindList {
		return t.errorf(max(t.lineOf(list), t.figure.last+1), rule)
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		line := t.lineOf(item)
		phrase := onlyLink(item)
		if phrase == nil || !bytes.HasPrefix(phrase.Destination, []byte("act:")) {
			return t.errorf(max(line, t.figure.last+1), rule)
		}
		edits := strings.TrimPrefix(string(phrase.Destination), "act:")
		state, err := t.after(t.figure, line, edits)
		if err != nil {
			return err
		}
		text, err := t.inside(phrase)
		if err != nil {
			return err
		}
		slide.Steps = append(slide.Steps, templates.Step{Text: text, Link: state.Link()})
	}
	return nil
}

// onlyLink returns the link that is the whole of a list's item, or nil.
func onlyLink(item ast.Node) *ast.Link {
	if item.ChildCount() != 1 || item.FirstChild().ChildCount() != 1 {
		return nil
	}
	link, _ := item.FirstChild().FirstChild().(*ast.Link)
	return link
}

// inside renders a node's children.
func (t *talker) inside(node ast.Node) (string, error) {
	var all string
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		html, err := t.render(child)
		if err != nil {
			return "", err
		}
		all += html
	}
	return all, nil
}
