package book

import (
	"context"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/templates"
)

// A writer renders the nodes that the book sets in its own way.
type writer struct {
	*Chapter
	Setting
	markdown goldmark.Markdown
	figures  []*fenced
	links    []Link
	terms    []templates.Term // that were used, each once
}

func (w *writer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, w.fence)
	r.Register(ast.KindCodeSpan, codeSpan)
	r.Register(ast.KindLink, w.link)
	r.Register(ast.KindImage, w.picture)
	r.Register(table.KindDefinitionTerm, w.definedTerm)
	r.Register(table.KindTable, scrollingTable)
}

func (w *writer) render(node ast.Node) (string, error) {
	var html strings.Builder
	err := w.markdown.Renderer().Render(&html, w.source, node)
	return html.String(), err
}

func scrollingTable(out util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	const opening = `<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>`
	return either(out, entering, opening, "</table></div>\n")
}

func either(out util.BufWriter, entering bool, opening, closing string) (ast.WalkStatus, error) {
	if !entering {
		opening = closing
	}
	_, err := out.WriteString(opening)
	return ast.WalkContinue, err
}

func (w *writer) fence(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	fence := n.(*ast.FencedCodeBlock)
	language, code := string(fence.Language(source)), string(fence.Lines().Value(source))
	if f := w.figureAt(fence); f != nil {
		return ast.WalkContinue, f.component.Render(context.Background(), out)
	}
	if block := w.Blocks[language]; block != nil {
		return ast.WalkContinue, block.Render(context.Background(), out)
	}
	lexer := lexers.Fallback
	if language != "" {
		if lexer = lexers.Get(language); lexer == nil {
			line := w.lineAt(fence.Info.Segment.Start)
			return ast.WalkStop, w.errorf(line, "%q is neither a directive nor a language", language)
		}
	}
	tokens, err := lexer.Tokenise(nil, code)
	if err != nil {
		return ast.WalkStop, err
	}
	return either(out, true, "<pre><code>"+highlight(tokens.Tokens())+"</code></pre>\n", "")
}

// highlight uses weight and grey, since hue is for modules.
func highlight(tokens []chroma.Token) string {
	var b strings.Builder
	for _, t := range tokens {
		switch text := html.EscapeString(t.Value); {
		case t.Type.InCategory(chroma.Keyword), t.Type == chroma.NameTag:
			b.WriteString("<b>" + text + "</b>")
		case t.Type.InCategory(chroma.Comment) && !t.Type.InSubCategory(chroma.CommentPreproc):
			b.WriteString("<i>" + text + "</i>")
		default:
			b.WriteString(text)
		}
	}
	return b.String()
}

var modules = engine.Choices().Modules

// phoneLine is how many characters of code fit on the narrowest line.
const phoneLine = 32

// codeSpan sets a module's name as its chip, and keeps other code on one line if it fits.
func codeSpan(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	code := textIn(n, source)
	markup := "<code>" + html.EscapeString(code) + "</code>"
	if slices.Contains(modules, code) {
		markup = `<span class="chip m-` + code + `">` + code + "</span>"
	} else if len(code) <= phoneLine {
		markup = `<code class="whole">` + html.EscapeString(code) + "</code>"
	}
	_, err := either(out, entering, markup, "")
	return ast.WalkSkipChildren, err
}

func (w *writer) link(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	target, line := string(n.(*ast.Link).Destination), w.lineOf(n)
	if edits, ok := strings.CutPrefix(target, "act:"); ok {
		f, err := w.actOn(line, edits)
		if err != nil {
			return ast.WalkStop, err
		}
		f.lastDriver = topLevel(n)
		data := `data-figure="` + f.ID + `" data-act="` + html.EscapeString(edits) + `"`
		return either(out, entering, `<span class="act" role="button" tabindex="0" `+data+`>`, "</span>")
	}
	if id, ok := strings.CutPrefix(target, "term:"); ok {
		return w.term(out, n, textIn(n, source), id, entering)
	}
	if !strings.HasPrefix(target, "https://") {
		if !strings.HasPrefix(target, "/") {
			return ast.WalkStop, w.errorf(line, "the link %q must start with /, https://, act: or term:", target)
		}
		w.links = append(w.links, Link{fmt.Sprintf("%s:%d", w.File, line), target})
		target = w.Root + target[1:]
	}
	return either(out, entering, `<a href="`+html.EscapeString(target)+`">`, "</a>")
}

// lineOf finds a node by its first piece of text, or else by the block that it is in.
func (w *writer) lineOf(n ast.Node) int {
	for inner := n; inner != nil; inner = inner.FirstChild() {
		if t, ok := inner.(*ast.Text); ok {
			return w.lineAt(min(t.Segment.Start, len(w.source)))
		}
	}
	for outer := n; outer != nil; outer = outer.Parent() {
		if outer.Type() == ast.TypeBlock && outer.Lines().Len() > 0 {
			return w.lineAt(min(outer.Lines().At(0).Start, len(w.source)))
		}
	}
	return 1
}
