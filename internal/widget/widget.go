// Package widget answers a page's requests: state and edits in, HTML out.
package widget

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/svg"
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
	Shown  bool        `json:"shown"`  // the page now shows State, so what it already has may be left out
	Width  float64     `json:"width"`  // of the picture that is in sight, among those of a drawing; or 0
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
		return Response{IsImage: len(req.Edits) > 0 && aid.IsImage(req.Edits[0].Data)}
	}
	start, err := open(req, &res)
	if err != nil {
		return Response{Error: err.Error()}
	}
	m, changed := applyAll(start, req.Edits, &res)
	m.ID, m.Site = req.ID, req.Site
	isUpdate := req.Shown && req.State != "" && len(req.Edits) > 0
	if isUpdate {
		m.Spare = spare(req, start.State, m.State)
	}

	switch {
	case req.Export != "":
		res.Output, err = Export(m, req.Export)
	case changed || !isUpdate:
		res.Output, err = HTML(templates.Figure(m))
	}
	if err != nil {
		return Response{Error: err.Error()}
	}
	links := figure.LinksOf(m)
	res.Link, res.Playground, res.Home, res.Share = links.Own, links.Playground, links.Home, links.Share
	res.State, res.View, res.Active = m.Save(), m.View, m.Report.Active
	return res
}

// spare works out what a page that shows one state need not be sent, to show the next.
func spare(req Request, shown, next view.State) view.Spare {
	changesMoreThanLine := func(e view.Edit) bool { return e.Name != "cmdline" }
	typedPaste := func(e view.Edit) bool { return e.Typed && e.Name == "paste" && e.Value == next.Paste }
	return view.Spare{
		OtherWidths: req.Width,
		Build:       len(shown.Drafts) == 0 && !slices.ContainsFunc(req.Edits, changesMoreThanLine),
		Paste:       slices.ContainsFunc(req.Edits, typedPaste),
	}
}

// open returns the model that a request starts from.
func open(req Request, res *Response) (*view.Model, error) {
	if req.State != "" {
		m, err := restore(req)
		if err == nil || req.View == "" {
			return m, err
		}
		// Another release may have saved it. The link still holds most of it.
	}
	s, problems := figure.Views.Open(req.View, req.Link)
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

func restore(req Request) (*view.Model, error) {
	s, err := figure.Views.Restore(req.State)
	if err != nil {
		return nil, err
	}
	if len(req.Edits) > 0 { // each of them builds the figure anew
		return view.Boot(s)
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

// HTML renders a component.
func HTML(c templ.Component) (string, error) {
	var b bytes.Buffer
	err := c.Render(context.Background(), &b)
	return b.String(), err
}

// Formats are the forms that Export writes.
var Formats = []string{"svg", "json", "txt"}

// Export sets a view as a self-contained image, as data, or as 72-column text.
func Export(m *view.Model, format string) (string, error) {
	if m.Lack != nil {
		return "", m.Lack
	}
	switch format {
	case "svg":
		return svg.Sheet(m.Sheet, m.Theme()), nil
	case "txt":
		return text.Sheet(m.Sheet, false), nil
	case "json":
		out, err := json.MarshalIndent(m.Data, "", "  ")
		return text.SafeJSON(string(out)) + "\n", err
	}
	return "", fmt.Errorf("unknown format %.64q; choose from %s", format, strings.Join(Formats, ", "))
}
