package book

import (
	"encoding/base64"
	"html"
	"mime"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// picture puts an image's bytes in the page, so that a talk stays one file.
func (w *writer) picture(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	target, line := string(n.(*ast.Image).Destination), w.lineOf(n)
	address, err := url.Parse(target)
	switch {
	case w.ReadPicture == nil:
		return ast.WalkStop, w.errorf(line, "only a talk takes pictures")
	case err != nil:
		return ast.WalkStop, w.errorf(line, "bad picture: %v", err)
	case address.Scheme != "" || address.Host != "":
		return ast.WalkStop, w.errorf(line, "a talk needs no network, so save %.80s beside it", target)
	}
	kind := mime.TypeByExtension(path.Ext(address.Path))
	if !strings.HasPrefix(kind, "image/") {
		return ast.WalkStop, w.errorf(line, "bad picture: %s is not PNG, JPEG, GIF, WebP, AVIF or SVG", target)
	}
	content, err := w.ReadPicture(address.Path)
	if err != nil {
		return ast.WalkStop, w.errorf(line, "bad picture: %v", err)
	}
	data := "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
	_, err = out.WriteString(`<img src="` + data + `" alt="` + html.EscapeString(textIn(n, source)) + `">`)
	return ast.WalkSkipChildren, err
}
