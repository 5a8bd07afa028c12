package book

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/lsmlab/lsmlab/templates"
)

var (
	definition = regexp.MustCompile(`(?m)^(.+)\n: (.+)$`)
	reference  = regexp.MustCompile(` See \[.*$`)
	markup     = regexp.MustCompile("[`*\\[]|\\]\\([^)]*\\)")
)

// Definitions returns the terms of a glossary, as plain text, by their ids.
func (c *Chapter) Definitions() map[string]string {
	terms := map[string]string{}
	for _, match := range definition.FindAllStringSubmatch(string(c.source), -1) {
		terms[termID(match[1])] = markup.ReplaceAllString(reference.ReplaceAllString(match[2], ""), "")
	}
	return terms
}

func termID(term string) string { return strings.Join(strings.Fields(strings.ToLower(term)), "-") }

// textIn returns the text in a node.
func textIn(n ast.Node, source []byte) string {
	if text, ok := n.(*ast.Text); ok {
		return string(text.Value(source))
	}
	var all string
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all += textIn(child, source)
	}
	return all
}

func (w *writer) definedTerm(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	id := w.Prefix + termID(textIn(n, source))
	return either(out, entering, `<dt id="`+html.EscapeString(id)+`">`, "</dt>\n")
}

// term links a word to the glossary, and carries its definition. Without an id, the word is its own.
func (w *writer) term(out util.BufWriter, n ast.Node, word, id string, entering bool) (ast.WalkStatus, error) {
	id = cmp.Or(id, termID(word))
	meaning, defined := w.Terms[id]
	if !defined {
		return ast.WalkStop, w.errorf(w.lineOf(n), "the glossary has no term %q", id)
	}
	if !slices.ContainsFunc(w.terms, func(t templates.Term) bool { return t.ID == id }) {
		w.terms = append(w.terms, templates.Term{ID: id, Word: word, Meaning: meaning})
	}
	target := html.EscapeString(w.Glossary + id)
	return either(out, entering, `<a class="term" href="`+target+`" title="`+html.EscapeString(meaning)+`">`, "</a>")
}
