package svg

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A layout is the printer that sets a sheet's blocks as shapes, one under the other.
type layout struct {
	layers []layer
	x, y   float64 // where the next block begins
	right  float64 // the edge of the widest block so far
}

// A layer is shapes that share a clock.
type layer struct {
	shapes []*drawings.Shape
	time   float64
}

// Lengths, in px.
const (
	measure = drawings.Medium // the width of text
	leading = 20
	gap     = 10 // between blocks
	indent  = 22
)

func layOut(s sheet.Sheet) *layout {
	l := &layout{right: measure}
	l.paragraph("bold", s.Title)
	l.paragraph("soft fine", sheet.Facts(s.Setting))
	sheet.Print(l, s.Blocks...)
	sheet.Print(l, sheet.Each[sheet.Para](s.Step)...)
	return l
}

func (l *layout) add(shapes ...*drawings.Shape) { l.layers = append(l.layers, layer{shapes: shapes}) }

// put sets words on the current line, and returns where they end.
func (l *layout) put(class string, x float64, words string) float64 {
	end := x + width(class, words)
	l.right = max(l.right, end)
	if words != "" {
		l.add(label(class, x, l.y+leading/2, words))
	}
	return end
}

func (l *layout) paragraph(class, words string) {
	for _, line := range wrap(class, measure-l.x, strings.ReplaceAll(words, "`", "")) {
		l.put(class, l.x, line)
		l.y += leading
	}
}

func (l *layout) Heading(h sheet.Heading) {
	l.y += 1.5 * gap
	l.paragraph("bold", string(h))
}

func (l *layout) Para(p sheet.Para) {
	l.y += gap
	l.paragraph("", string(p))
}

func (l *layout) Note(n sheet.Note) {
	l.y += gap / 2
	l.paragraph("soft fine", string(n))
}

func (l *layout) Remark(r sheet.Remark) { l.barred(func() { l.paragraph("", string(r)) }) }

func (l *layout) Finding(f sheet.Finding) {
	l.barred(func() {
		l.paragraph("bold", f.Severity+": "+f.Code)
		l.paragraph("", f.Message)
		for _, d := range f.Details {
			l.paragraph("soft fine", d.Label+": "+d.Text)
		}
	})
}

// barred sets something beside a bar in the margin.
func (l *layout) barred(set func()) {
	l.y += gap
	top := l.y
	l.x += gap
	set()
	l.x -= gap
	l.add(box("inked", l.x, top, 3, l.y-top))
}

func (l *layout) List(list sheet.List) {
	for i, item := range list.Items {
		mark := "•"
		if list.Numbered {
			mark = strconv.Itoa(i+1) + "."
		}
		l.y += gap / 2
		l.put("soft", l.x, mark)
		l.x += indent
		l.paragraph("", item.Text)
		sheet.Print(l, item.Blocks...)
		l.x -= indent
	}
}

func (l *layout) Fold(f sheet.Fold) {
	l.Heading(sheet.Heading(f.Title))
	sheet.Print(l, f.Blocks...)
}

func (l *layout) Link(sheet.Link) {}

func (l *layout) Command(c sheet.Command) { l.Code(sheet.Lines(strings.Split(string(c), "\n")...)) }

// longestLine is how many characters of code are set on one line.
const longestLine = 110

func (l *layout) Code(code sheet.Code) {
	l.y += gap / 2
	hasMarks := slices.ContainsFunc(code, func(line sheet.Line) bool { return line.Marked })
	for _, line := range code {
		class := "fixed"
		switch {
		case line.Marked:
			class = "fixed bold"
		case hasMarks:
			class = "fixed soft"
		}
		top := l.y
		for part := range slices.Chunk([]rune(strings.ReplaceAll(line.Text, "\t", "    ")+" "), longestLine) {
			l.put(class, l.x+gap, string(part))
			l.y += leading
		}
		l.edge(line.LSM, l.x, top)
	}
}

// edge sets a module's hue beside the lines from top to here.
func (l *layout) edge(lsm string, x, top float64) {
	if Hue(lsm) != "" {
		l.add(hued(lsm, box("hued", x, top, 3, l.y-top)))
	}
}

func (l *layout) Drawing(d sheet.Drawing) { l.picture(d.Widest(), d.Still()) }

func (l *layout) Chart(c sheet.Chart) { l.picture(Chart(c).Widest(), 0) }

func (l *layout) picture(p drawings.Picture, time float64) {
	l.y += 1.5 * gap
	l.layers = append(l.layers, layer{[]*drawings.Shape{group(l.x, l.y, p.Shapes...)}, time})
	l.y += p.Height
	l.right = max(l.right, l.x+p.Width)
}

// titled sets a title, with a detail after it.
func (l *layout) titled(title, detail string) {
	if title == "" {
		return
	}
	l.put("soft fine", l.put("bold", l.x, title)+gap, detail)
	l.y += leading
}
