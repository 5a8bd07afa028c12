package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
	"github.com/lsmlab/lsmlab/templates"
)

// siteOf returns the root URL by which a request reached us. The Worker's requests carry their scheme.
func siteOf(r *http.Request) string {
	if r.TLS != nil || r.URL.Scheme == "https" || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host + "/"
	}
	return "http://" + r.Host + "/"
}

func title(m *view.Model) string {
	if !m.Entry.AboutHook {
		return m.Title() + " · lsmlab"
	}
	return m.Report.Hook.Name + " on Linux " + m.Report.Kernel.Release + " · lsmlab"
}

// permalink exists because a fragment never reaches a server, so link previews cannot see one.
func permalink(r *http.Request) (string, string, error) {
	m, err := model(r.URL.RawQuery, figure.Playground)
	if err != nil {
		return "", "", err
	}
	site, link := siteOf(r), m.Link()+"&ui.view="+m.View
	target := site + "embed/#" + link
	if m.Entry.WholePage {
		target = site + cmp.Or(m.Entry.Home, "playground/") + "#" + m.Link()
	}
	description := "Active: " + cmp.Or(strings.Join(m.Report.Active, ", "), "nothing") + ". " + m.Report.Verdict
	oembed := site + "api/oembed?url=" + url.QueryEscape(site+"p?"+link)
	html, err := widget.HTML(templates.Permalink(title(m), description, site+"preview.png", target, oembed))
	return html, "text/html; charset=utf-8", err
}

func oembed(r *http.Request) (string, string, error) {
	query, site := r.URL.Query(), siteOf(r)
	if format := cmp.Or(query.Get("format"), "json"); format != "json" {
		return "", "", statusError{http.StatusNotImplemented, errors.New("only format=json is offered")}
	} else if !query.Has("url") {
		return "", "", errors.New("the url parameter is missing")
	}
	link, ours := ownLink(site, query.Get("url"))
	if !ours {
		const only = "only this site's playground, embed, slide and permalink URLs can be embedded"
		return "", "", statusError{http.StatusNotFound, errors.New(only)}
	}
	m, err := model(link, "lanes")
	if err != nil {
		return "", "", statusError{http.StatusNotFound, err} // oEmbed's status for a URL that has no embed
	}
	width, err1 := bounded(query, "maxwidth", 800)
	height, err2 := bounded(query, "maxheight", 520)
	if err := cmp.Or(err1, err2); err != nil {
		return "", "", err
	}
	name := m.View
	if name == figure.Playground { // a frame has no room for a whole window
		name = "lanes"
	}
	return asJSON(map[string]any{
		"version": "1.0", "type": "rich", "title": title(m), "width": width, "height": height,
		"provider_name": "lsmlab", "provider_url": site,
		"html": figure.Frame(site+"embed/#"+m.Link()+"&ui.view="+name, title(m), strconv.Itoa(width), height),
	})
}

// ownLink returns the state in one of this site's URLs.
func ownLink(site, address string) (link string, ok bool) {
	rest, ok := strings.CutPrefix(address, site)
	rest, fragment, _ := strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest, "?")
	switch strings.TrimSuffix(path, "/") {
	case "p":
		return query, ok
	case "playground", "embed", "slides":
		return fragment, ok
	}
	return "", false
}

func bounded(query url.Values, name string, preferred int) (int, error) {
	if !query.Has(name) {
		return preferred, nil
	}
	most, err := strconv.Atoi(query.Get(name))
	if err != nil || most < 1 {
		return 0, fmt.Errorf("%s must be a positive number of pixels", name)
	}
	return min(most, preferred), nil
}
