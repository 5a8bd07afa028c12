package book

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark/ast"

	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/templates"
)

// A fenced figure is a block of "key: value" lines: view, caption, controls, and any key of a link.
type fenced struct {
	*view.Model
	node        ast.Node
	first, last int      // lines of its fences
	lastDriver  ast.Node // the last paragraph with a phrase for it
	caption     string   // as HTML
	component   templ.Component
}

func (w *writer) addFigure(fence *ast.FencedCodeBlock) error {
	f := &fenced{node: fence, first: w.lineAt(fence.Info.Segment.Start)}
	f.last = f.first + fence.Lines().Len() + 1
	var name, caption string
	link := []string{w.Scenario}
	for line := range strings.Lines(string(fence.Lines().Value(w.source))) {
		key, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); key {
		case "view":
			name = value
		case "caption":
			caption = value
		case "controls":
			link = append(link, "ui.controls="+url.QueryEscape(value))
		default:
			link = append(link, url.QueryEscape(key)+"="+url.QueryEscape(value))
		}
	}
	state, problems := figure.Views.Open(name, strings.Join(link, "&"))
	m, err := view.Build(state)
	switch {
	case len(problems) > 0:
		return w.errorf(f.first, "bad figure: %s", problems[0])
	case err != nil:
		return w.errorf(f.first, "bad figure: %v", err)
	case caption == "":
		return w.errorf(f.first, "bad figure: it needs a caption")
	}
	if i := slices.IndexFunc(m.ControlNames(), func(c string) bool { return !m.KnownControl(c) }); i >= 0 {
		return w.errorf(f.first, "bad figure: the %s view has no control %q", name, m.ControlNames()[i])
	}
	var html bytes.Buffer
	if err := w.markdown.Convert([]byte(caption), &html); err != nil {
		return err
	}
	m.ID, m.Site = w.Prefix+"figure"+strconv.Itoa(len(w.figures)+1), w.Root
	if err := m.Lack; err != nil {
		return w.errorf(f.first, "bad figure: %v", err)
	}
	f.Model = m
	f.caption = strings.TrimSuffix(strings.TrimPrefix(html.String(), "<p>"), "</p>\n")
	f.component = templates.Captioned(m, templ.Raw(f.caption), !m.Entry.OwnModel)
	w.figures = append(w.figures, f)
	return nil
}

func (w *writer) figureAt(node ast.Node) *fenced {
	for _, f := range w.figures {
		if f.node == node {
			return f
		}
	}
	return nil
}

// actOn finds the figure that the reader saw last, or else the first, and tries a phrase on it.
func (w *writer) actOn(line int, edits string) (*fenced, error) {
	if len(w.figures) == 0 {
		return nil, w.errorf(line, "there is no figure for this phrase to act on")
	}
	f := w.figures[0]
	for _, later := range w.figures {
		if later.last < line {
			f = later
		}
	}
	_, err := w.after(f, line, edits)
	return f, err
}

// after returns the state in which a phrase leaves a figure.
func (w *writer) after(f *fenced, line int, edits string) (view.State, error) {
	state, pairs := f.State, view.Pairs(edits)
	if len(pairs) != strings.Count(edits, "&")+1 {
		return state, w.errorf(line, "bad phrase: %q is not NAME=VALUE pairs", edits)
	}
	for _, e := range pairs {
		m, err := view.Apply(state, e)
		if err != nil {
			return state, w.errorf(line, "bad phrase: %v", err)
		}
		state = m.State
	}
	return state, nil
}
