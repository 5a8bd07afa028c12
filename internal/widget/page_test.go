package widget_test

import (
	"html"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

// A page stands for the script: it sends a figure's edits, and holds the last answer.
type page struct {
	widget.Response
	t *testing.T
}

func open(t *testing.T, name, link string) *page {
	t.Helper()
	p := &page{widget.Handle(widget.Request{View: name, Link: link}), t}
	if p.Output == "" {
		t.Fatalf("%s does not open on %s: %s", name, link, p.Error)
	}
	return p
}

func (p *page) send(edits ...view.Edit) *page {
	p.Response = widget.Handle(widget.Request{State: p.State, Edits: edits})
	return p
}

// press makes edits that must all be taken.
func (p *page) press(edits string) *page {
	p.t.Helper()
	if p.send(view.Pairs(edits)...).Error != "" {
		p.t.Fatalf("%s: %s", edits, p.Error)
	}
	return p
}

func (p *page) typeIn(field, text string) *page {
	return p.send(view.Edit{Name: field, Value: text, Typed: true})
}

func (p *page) drop(content string) *page {
	return p.send(view.Edit{Name: "file", Data: []byte(content)})
}

// reload starts from the saved state alone, as an engine that has never seen it does.
func (p *page) reload() *page {
	p.Response = widget.Handle(widget.Request{State: p.State})
	return p
}

func (p *page) export(format string) widget.Response {
	return widget.Handle(widget.Request{State: p.State, Export: format})
}

func (p *page) has(text string) bool {
	return strings.Contains(p.Output, text) || strings.Contains(html.UnescapeString(p.Output), text)
}

func (p *page) shows(texts ...string) *page {
	p.t.Helper()
	for _, text := range texts {
		if !p.has(text) {
			p.t.Errorf("%s does not show %q. %s%s", p.Link, text, p.Error, p.Notice)
		}
	}
	return p
}

func (p *page) lacks(texts ...string) *page {
	p.t.Helper()
	for _, text := range texts {
		if p.has(text) {
			p.t.Errorf("%s shows %q", p.Link, text)
		}
	}
	return p
}
