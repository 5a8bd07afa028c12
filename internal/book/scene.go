package book

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// write renders a document. A figure and the text that drives it, as far as its last phrase, are wrapped as one
// scene, within which the page keeps the figure in view.
func (w *writer) write(document ast.Node) (string, error) {
	rendered := map[ast.Node]string{}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		html, err := w.render(node)
		if err != nil {
			return "", err
		}
		rendered[node] = html
	}
	for _, f := range w.figures {
		if f.lastDriver != nil && follows(f.lastDriver, f.node) {
			rendered[f.node] = `<div class="scene">` + rendered[f.node]
			rendered[f.lastDriver] += "</div>\n"
		}
	}
	var html strings.Builder
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		html.WriteString(rendered[node])
	}
	return html.String(), nil
}

func follows(node, other ast.Node) bool {
	for node != nil && node != other {
		node = node.PreviousSibling()
	}
	return node != nil
}

// topLevel returns the paragraph, list or table that a node is in.
func topLevel(node ast.Node) ast.Node {
	for node.Parent() != nil && node.Parent().Kind() != ast.KindDocument {
		node = node.Parent()
	}
	return node
}
