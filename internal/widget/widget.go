// Package widget answers a page's requests: state and edits in, HTML out.
package widget

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/templates"
)

// A Request continues from State or, if that is empty, starts from View and Link.
type Request struct {
	ID     string      `json:"id"`
	Site   string      `json:"site"`
	View   string      `json:"view"`
	Link   string      `json:"link"`
	State  string      `json:"state"`
	Edits  []view.Edit `json:"edits"`
	Shown  bool        `json:"shown"`  // the page now shows State, so unchanged parts may be left out
	Width  float64     `json:"width"`  // of the picture that the page shows, among those of its drawing; or 0
	Export string      `json:"export"` // one of Formats, in place of HTML
	Sniff  bool        `json:"sniff"`  // only say whether the file that the first edit begins is a kernel image
}

// A Response has no Output if nothing on the page is to change.
type Response struct {
	Output     string   `json:"output"`
	State      string   `json:"state"` // opaque; unlike Link, it holds all that the user typed
	View       string   `json:"view"`
	Link       string   `json:"link"`
	Playground string   `json:"playground"` // the link that opens the playground on this figure
	Home       string   `json:"home"`       // the page that shows it best, from the site's root
	Share      string   `json:"share"`      // the link that opens the dialog on it
	Active     []string `json:"active"`
	Notice     string   `json:"notice"`
	Error      string   `json:"error"`
	Field      string   `json:"field"` // the edit that Error is about
	IsImage    bool     `json:"is_image,omitempty"`
}

// Handle applies a request's edits in order. One that fails is passed over, so the last good result stays.
func Handle(req Request) (res Response) {
	if req.Sniff {
		return Response{IsImage: len(req.Edits) > 0 && engine.IsImage(req.Edits[0].Data)}
	}
	start, err := open(req, &res)
	if err != nil {
		return Response{Error: err.Error()}
	}
	m, changed := applyAll(start, req.Edits, &res)
	m.ID, m.Site, m.Holds = req.ID, req.Site, view.Holds{Width: req.Width}
	if req.Shown && req.State != "" && len(req.Edits) > 0 {
		m.Over(start, req.Edits)
	}
	res.State = m.Save()
	defer keep(req.ID, res.State, m)

	switch {
	case req.Export != "":
		res.Output, err = Export(m, req.Export)
	case changed || !req.Shown || req.State == "" || len(req.Edits) == 0:
		res.Output, err = HTML(templates.Figure(m))
	}
	if err != nil {
		return Response{Error: err.Error()}
	}
	links := m.Links()
	res.Link, res.Playground, res.Home, res.Share = links.Own, links.Playground, links.Home, links.Share
	res.View, res.Active = m.View, m.Report.Active
	return res
}

// open returns the model that a request starts from.
func open(req Request, res *Response) (*view.Model, error) {
	if m := take(req.ID, req.State); m != nil {
		return m, nil
	}
	if req.State != "" {
		m, err := restore(req.State)
		if err == nil || req.View == "" {
			return m, err
		}
		// Another release may have saved it. The link still holds most of it.
	}
	s, problems := view.Open(req.View, req.Link)
	m, err := view.Show(s)
	if err != nil {
		return nil, err
	}
	problems = append(problems, m.Refusals()...)
	if len(problems) > 0 {
		res.Notice = "Part of the link could not be read: " + strings.Join(problems, "; ") + "."
	}
	return m, nil
}

func restore(saved string) (*view.Model, error) {
	s, err := view.Restore(saved)
	if err != nil {
		return nil, err
	}
	return view.Show(s)
}

// applyAll reports the last edit that was refused, unless a later one of the same field was taken.
func applyAll(m *view.Model, edits []view.Edit, res *Response) (_ *view.Model, changed bool) {
	for _, e := range edits {
		var err error
		m, err = m.Apply(e)
		changed = changed || err == nil || e.Typed
		if err != nil {
			res.Error, res.Field = err.Error(), e.Name
			continue
		}
		res.Notice = m.Notice
		if res.Field == e.Name {
			res.Error, res.Field = "", ""
		}
	}
	return m, changed
}

// usualFigure is room for the playground after an edit, in bytes.
const usualFigure = 40 << 10

// HTML renders a component.
func HTML(c templ.Component) (string, error) {
	var b strings.Builder
	b.Grow(usualFigure)
	err := c.Render(context.Background(), &b)
	return b.String(), err
}

// Formats are the forms that Export writes.
var Formats = []string{"svg", "json", "txt"}

// Export sets a view as a self-contained image, as data, or as 72-column text.
func Export(m *view.Model, format string) (string, error) {
	s, data, err := m.Export()
	if err != nil {
		return "", err
	}
	switch format {
	case "svg":
		return HTML(templates.Picture(m, s))
	case "txt":
		return text.Sheet(s, false), nil
	case "json":
		out, err := json.MarshalIndent(data, "", "  ")
		return text.SafeJSON(string(out)) + "\n", err
	}
	return "", fmt.Errorf("unknown format %.64q; choose from %s", format, strings.Join(Formats, ", "))
}
