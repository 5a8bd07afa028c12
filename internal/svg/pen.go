package svg

import (
	"encoding/json"
	"html"
	"strings"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/text"
)

// A pen writes shapes as SVG.
type pen struct {
	svg []byte
	// An export has its looks written out as attributes, and nothing that only a script would use.
	export bool
	dark   bool
}

// A scope is what a shape takes from its surroundings.
type scope struct {
	time float64 // on its drawing's clock
	lsm  string  // the module of the group that it is in
}

var tags = [...]string{
	drawings.Stroke: "path", drawings.Box: "rect", drawings.Dot: "circle", drawings.Label: "text", drawings.Group: "g",
}

func (p *pen) shapes(all []*drawings.Shape, in scope) {
	for _, s := range all {
		if s.IsSeen(in.time) || !p.export {
			p.shape(s, in)
		}
	}
}

func (p *pen) shape(s *drawings.Shape, in scope) {
	class := s.Class
	if s.LSM != "" {
		in.lsm, class = s.LSM, strings.TrimSpace(s.Class+" "+Hue(s.LSM))
	}
	p.write("<", tags[s.Kind])
	p.geometry(s, in.time)
	if p.export {
		for _, look := range looks(s, in.lsm, p.dark) {
			p.attribute(look.name, look.value)
		}
	} else {
		p.attribute("class", class)
		p.behaviour(s)
	}
	if !s.IsSeen(in.time) {
		p.attribute("display", "none")
	}
	p.write(">")
	p.title(s.Tip)
	p.text(s.Text)
	p.shapes(s.Shapes, in)
	p.write("</", tags[s.Kind], ">")
}

func (p *pen) title(words string) {
	if words != "" {
		p.write("<title>")
		p.text(words)
		p.write("</title>")
	}
}

func (p *pen) text(words string) { p.write(html.EscapeString(text.Safe(words))) }

func (p *pen) geometry(s *drawings.Shape, time float64) {
	switch s.Kind {
	case drawings.Stroke:
		path := s.Path
		if s.Morph != nil {
			path = s.Morph.At(path, time)
		}
		p.path("d", path)
		if s.Motion != nil {
			p.write(` stroke-dasharray="`)
			p.number(s.Motion.Distance(time))
			p.write(` 99999"`)
		}
	case drawings.Box:
		p.length("x", s.At.X)
		p.length("y", s.At.Y)
		p.length("width", s.Width)
		p.length("height", s.Height)
		p.length("rx", s.Radius)
	case drawings.Dot:
		p.length("cx", s.At.X)
		p.length("cy", s.At.Y)
		p.length("r", s.Radius)
	case drawings.Label:
		p.length("x", s.At.X)
		p.length("y", s.At.Y)
		p.attribute("text-anchor", string(s.Anchor))
	case drawings.Group:
		at := s.Place(time)
		if at != (drawings.Point{}) || s.Key != "" || s.Angle != 0 {
			p.transform(at, s.Angle)
		}
	}
}

// behaviour writes what web/static/ts/clock.ts and handles.ts read.
func (p *pen) behaviour(s *drawings.Shape) {
	p.attribute("data-key", s.Key)
	p.attribute("data-edit", s.Edit)
	if s.Drops != nil {
		drops, _ := json.Marshal(s.Drops)
		p.attribute("data-drops", string(drops))
	}
	if s.During != nil {
		p.moments("data-during", s.During.From, s.During.To)
	}
	if s.Morph != nil {
		p.moments("data-morph", s.Morph.From, s.Morph.To)
		p.path("data-from", s.Path)
		p.path("data-into", s.Morph.Into)
	}
	if s.Motion == nil {
		return
	}
	marks := make([]float64, 0, 2*len(s.Motion.Marks))
	for _, m := range s.Motion.Marks {
		marks = append(marks, m.Time, m.Distance)
	}
	p.moments("data-marks", marks...)
	if s.Kind == drawings.Group {
		p.path("data-path", s.Motion.Path)
	}
}

func (p *pen) write(parts ...string) {
	for _, part := range parts {
		p.svg = append(p.svg, part...)
	}
}

func (p *pen) number(n float64) { p.svg = drawings.AppendNumber(p.svg, n) }

func (p *pen) attribute(name, value string) {
	if value != "" {
		p.write(" ", name, `="`, html.EscapeString(value), `"`)
	}
}

func (p *pen) length(name string, px float64) {
	if px != 0 {
		p.write(" ", name, `="`)
		p.number(px)
		p.write(`"`)
	}
}

func (p *pen) path(name string, path drawings.Path) {
	if !path.IsEmpty() {
		p.write(" ", name, `="`)
		p.svg = path.Append(p.svg)
		p.write(`"`)
	}
}

func (p *pen) transform(at drawings.Point, angle float64) {
	p.write(` transform="translate(`)
	p.svg = at.Append(p.svg)
	p.write(") rotate(")
	p.number(angle)
	p.write(`)"`)
}

func (p *pen) moments(name string, times ...float64) {
	p.write(" ", name, `="`)
	p.svg = appendMoments(p.svg, times)
	p.write(`"`)
}

// Moments writes times, all rounded alike so that their order is kept.
func Moments(times ...float64) string { return string(appendMoments(nil, times)) }

func appendMoments(text []byte, times []float64) []byte {
	for i, time := range times {
		if i > 0 {
			text = append(text, ' ')
		}
		text = drawings.AppendTime(text, time)
	}
	return text
}
