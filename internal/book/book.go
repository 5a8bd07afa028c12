// Package book turns the Markdown in content/ into HTML with live figures.
// docs/writing.md describes the directives.
package book

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Chapter is one Markdown file.
type Chapter struct {
	File               string
	Title, Description string
	Scenario           string // a link that every figure and number starts from

	source []byte // with numbers filled in, and the front matter blanked so that lines keep their numbers
}

// A Link is a reference to another part of the site, to be checked once the site is built.
type Link struct {
	Where  string // "file:line"
	Target string // "/learn/list/"
}

// Read parses the front matter and fills in the numbers. A file with no front
// matter gives its title as a heading, and its description as the paragraph after it.
func Read(file string, data []byte) (*Chapter, error) {
	c := &Chapter{File: file}
	lines := strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	if err := errors.Join(c.readHead(lines), c.fillNumbers(lines)); err != nil {
		return nil, err
	}
	description := []string{strings.ReplaceAll(c.Description, "'", "’")}
	if err := c.fillNumbers(description); err != nil {
		return nil, err
	}
	c.Description = description[0]
	c.source = []byte(strings.Join(lines, "\n"))
	return c, nil
}

// errorf counts lines from 1.
func (c *Chapter) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", c.File, line, fmt.Sprintf(format, args...))
}

// readHead takes the title and the description from a file's first lines, and blanks those.
func (c *Chapter) readHead(lines []string) (err error) {
	var used int
	switch {
	case strings.HasPrefix(lines[0], "# "):
		used = c.readHeading(lines)
	case isRule(lines[0]):
		used, err = c.readFrontMatter(lines)
	}
	if err != nil {
		return err
	}
	if c.Title == "" || c.Description == "" {
		return c.errorf(1, "a page needs a title and a description, in front matter between two lines of ---")
	}
	clear(lines[:used])
	return nil
}

func isRule(line string) bool { return strings.TrimSpace(line) == "---" }

// readHeading reads a heading and the paragraph under it, and returns how many lines they take.
func (c *Chapter) readHeading(lines []string) int {
	c.Title = strings.TrimSpace(strings.TrimPrefix(lines[0], "# "))
	for i := 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if line == "" && c.Description != "" {
			return i
		}
		c.Description = strings.TrimSpace(c.Description + " " + line)
	}
	return len(lines)
}

// readFrontMatter reads "key: value" lines between two rules, and returns how many lines they take.
func (c *Chapter) readFrontMatter(lines []string) (int, error) {
	fields := map[string]*string{"title": &c.Title, "description": &c.Description, "scenario": &c.Scenario}
	for i := 1; i < len(lines); i++ {
		key, value, _ := strings.Cut(strings.TrimSpace(lines[i]), ":")
		switch {
		case isRule(lines[i]):
			return i + 1, nil
		case fields[key] != nil:
			*fields[key] = strings.TrimSpace(value)
		case key != "":
			return 0, c.errorf(i+1, "front matter takes title, description and scenario, not %.40q", key)
		}
	}
	return 0, c.errorf(1, "the front matter needs a line of --- to end it")
}

// A Setting is where a chapter is being placed.
type Setting struct {
	Root   string                     // the way to the site's root
	Prefix string                     // makes ids unique where chapters share a page
	Blocks map[string]templ.Component // what a fence of that name stands for
	Terms  map[string]string          // the glossary's definitions, by their ids

	Glossary    string                            // what a term's id is added to, to link to its definition
	ReadPicture func(name string) ([]byte, error) // nil where there can be none
}

// Render returns the chapter's body, and the internal links in it.
func (c *Chapter) Render(s Setting) (templ.Component, []Link, error) {
	w, document, err := c.parse(s)
	if err != nil {
		return nil, nil, err
	}
	html, err := w.write(document)
	return templ.Raw(html), w.links, err
}

// parse reads the Markdown, and builds its figures.
func (c *Chapter) parse(s Setting) (*writer, ast.Node, error) {
	w := &writer{Chapter: c, Setting: s}
	// The site's policy forbids inline styles, so a table's cells are aligned by attribute.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	w.markdown = goldmark.New(
		goldmark.WithExtensions(tables, extension.DefinitionList, extension.Typographer),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(w, 100))),
	)
	document := w.markdown.Parser().Parse(text.NewReader(c.source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if id, ok := node.AttributeString("id"); ok {
			node.SetAttributeString("id", s.Prefix+string(id.([]byte)))
		}
		if fence, ok := node.(*ast.FencedCodeBlock); ok && string(fence.Language(c.source)) == "figure" {
			if err := w.addFigure(fence); err != nil {
				return nil, nil, err
			}
		}
	}
	return w, document, nil
}

func (c *Chapter) lineAt(offset int) int { return 1 + bytes.Count(c.source[:offset], []byte("\n")) }
