package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/book"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
	"github.com/lsmlab/lsmlab/templates"
)

const glossaryFile = "content/glossary.md"

// ReadTalk reads a speaker's Markdown, however it was saved, and the pictures that it names.
// Its terms are those of the glossary in lsmlab's source. Its errors name the file and the line.
func ReadTalk(file string, source fs.FS) (templates.Talk, error) {
	glossary, err := readChapter(source, glossaryFile)
	if err != nil {
		return templates.Talk{}, err
	}
	saved, err := os.ReadFile(file)
	if err != nil {
		return templates.Talk{}, err
	}
	text, err := aid.ReadText(saved)
	if err != nil {
		return templates.Talk{}, fmt.Errorf("%s: %w", file, err)
	}
	chapter, err := book.Read(file, []byte(text))
	if err != nil {
		return templates.Talk{}, err
	}
	return chapter.Talk(glossary.Definitions(), func(picture string) ([]byte, error) {
		if !filepath.IsAbs(picture) {
			picture = filepath.Join(filepath.Dir(file), picture)
		}
		return os.ReadFile(picture)
	})
}

// talk sets the site's own talk, and offers its source. It also goes into the offline page.
func (p *press) talk() {
	const file = "content/talk.md"
	chapter, err := readChapter(p.source, file)
	if err == nil {
		p.offline.Talk, err = chapter.Talk(p.terms, nil)
	}
	if err != nil {
		p.fail(err)
		return
	}
	at := p.page("talk/", "A talk that you can give", "The book in twenty minutes, as slides with a speaker's notes.")
	talk := p.offline.Talk
	talk.Slides = slices.Clone(talk.Slides)
	for i, slide := range talk.Slides {
		if slide.View != "" {
			talk.Slides[i].Still = p.still(slide, "slide-"+strconv.Itoa(i+1)+".svg")
		}
	}
	p.set(at, templates.Article(at, templates.TalkPage(at, talk)))
	p.files["talk/talk.md"], err = fs.ReadFile(p.source, file)
	p.fail(err)
}

// still exports a slide's figure to a file beside the talk.
func (p *press) still(slide templates.Slide, name string) *templates.Still {
	state, _ := figure.Views.Open(slide.View, slide.Steps[0].Link) // reading the talk has tried the link
	m, err := view.Build(state)
	if err != nil {
		p.fail(err)
		return nil
	}
	svg, err := widget.Export(m, "svg")
	if err != nil {
		p.fail(err)
		return nil
	}
	p.files["talk/"+name] = []byte(svg)
	return &templates.Still{Path: name, Title: m.Title()}
}

// Talk returns an offline page that opens on a speaker's own talk.
func (b *Builder) Talk(talk templates.Talk) ([]byte, error) {
	files := Files{}
	bundles, err := b.bundle(files)
	if err != nil {
		return nil, err
	}
	p := &press{bundles: bundles, files: files}
	p.offline.Talk, p.offline.TalkFirst = talk, true
	p.offlinePage()
	return files["offline.html"], p.err
}

// IsTalk reports whether a file is one that Talk made.
func IsTalk(html []byte) bool { return bytes.Contains(html, []byte(`<template data-talk="first">`)) }
