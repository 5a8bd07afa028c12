// Package svg writes shapes as SVG: a drawing for a page, or a whole sheet as an image that needs no script, font or
// style sheet.
package svg

import (
	"slices"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// margin is the paper around an image, in px.
const margin = 24

// Shapes writes the inside of a picture on a page, as it stands at a moment. The page's style sheets give the looks.
func Shapes(all []*drawings.Shape, time float64) string {
	p := &pen{}
	p.shapes(all, scope{time: time})
	return string(p.svg)
}

// Sheet prints a sheet as an image. The theme is "light", "dark", or empty to follow the reader's.
func Sheet(s sheet.Sheet, theme string) string {
	l := layOut(s)
	width, height := l.right+2*margin, l.y+2*margin
	paper := box("blank", -margin, -margin, width, height)

	p := &pen{export: true, dark: theme == "dark"}
	p.write(`<svg xmlns="http://www.w3.org/2000/svg" role="img" xml:space="preserve"`)
	p.length("width", width)
	p.length("height", height)
	p.moments("viewBox", -margin, -margin, width, height)
	p.write(">")
	p.title(s.Title)
	if theme == "" {
		p.write("<style>", darkRules(), "</style>")
	}
	for _, part := range slices.Concat([]layer{{shapes: []*drawings.Shape{paper}}}, l.layers) {
		p.shapes(part.shapes, scope{time: part.time})
	}
	p.write("</svg>")
	return string(p.svg)
}
