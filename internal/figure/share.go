package figure

import (
	"cmp"
	"html"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// share is the dialog that hands a figure on. It has the figure's scenario as its own.
var share = &view.View{
	Name: "share", Title: "Share or embed", WholePage: true, IsDialog: true,
	Params: []view.Parameter{fromParam, settingsParam, ofParam, offerParam, heightParam},
	Fields: view.Fields{"of": view.One(viewField), "offer": view.One(offerField)},
	Build:  buildSharing,
}

var (
	fromParam     = view.Text("from", "The view that is shared", "")
	settingsParam = view.Text("settings", "Its settings", "")
	ofParam       = view.Text("of", "View", "") // the view to hand on, if it is another
	offerParam    = view.Choice("offer", "Controls", "same", "As here", "default", "The usual", "none", "Hidden")
	heightParam   = view.Loosely(view.Whole("height", "The preview's height", 0, 20_000, 0))
)

// A Sharing is a figure as it will be handed on.
type Sharing struct {
	View, Theme, Controls string // the preview's attributes
	State                 string // its link attribute

	entry          *view.View
	dressed, slide view.State // the figure with the theme and the controls that were chosen, and as a slide
	height         int        // of its iframe, in pixels
}

// PrintTo prints nothing but on a page.
func (s Sharing) PrintTo(p sheet.Printer) {
	if page, ok := p.(Templates); ok {
		page.Share(s)
	}
}

// leastFrameHeight is in pixels.
const leastFrameHeight = 320

func buildSharing(m *view.Model) error {
	figure := sharedFigure(m)
	entry, err := m.Views().Find(figure.View)
	if err != nil {
		return err
	}
	bare := view.SlideParam.Unset(view.ThemeParam.Unset(view.ControlsParam.Unset(figure)))
	s := Sharing{View: figure.View, Theme: m.Theme(), State: bare.Link(), entry: entry}
	switch offer := offerParam.Of(m.State); {
	case offer == "none":
		s.Controls = "none"
	case offer == "same" && view.ControlsParam.Given(figure):
		s.Controls = cmp.Or(view.ControlsParam.Text(figure), "none")
	}
	s.dressed = bare.Carrying(m.State, view.ThemeParam)
	if s.Controls != "" {
		s.dressed = view.ControlsParam.With(s.dressed, s.Controls)
	}
	s.slide = s.dressed
	if figure.View == Playground {
		s.slide = alone(s.dressed, m.Report, foremost(s.dressed))
	}
	s.height = max(heightParam.Of(m.State), leastFrameHeight)
	m.Sheet.Add(s)
	return nil
}

// sharedFigure is the figure as it was. Any other view starts clean, unless it is on the playground's open tab.
func sharedFigure(m *view.Model) view.State {
	origin := m.As(fromParam.Of(m.State)).WithSettings(view.SettingsIn(settingsParam.Of(m.State)))
	name := cmp.Or(ofParam.Of(m.State), origin.View)
	switch {
	case name == origin.View:
		return origin
	case origin.View == Playground && slices.Contains(panels[tab(origin)], name):
		return alone(origin, m.Report, name)
	}
	return origin.As(name)
}

// Snippets are a figure's addresses, and the HTML that embeds it.
type Snippets struct{ Link, Slide, Script, Frame string }

// Snippets writes them for the site that has the given root.
func (s Sharing) Snippets(site string) Snippets {
	embed := site + "embed/#" + s.dressed.Link() + "&ui.view=" + s.View
	attributes := attribute("view", s.View) + attribute("theme", s.Theme) + attribute("controls", s.Controls) +
		attribute("link", s.State)
	all := Snippets{
		Link:   embed,
		Slide:  site + "slides/#" + s.slide.Link() + "&ui.view=" + s.slide.View,
		Script: script(site+"widget.js") + "\n<lsm-widget" + attributes + "></lsm-widget>",
		Frame:  Frame(embed, "lsmlab: "+s.entry.Title, "100%", s.height) + "\n" + script(site+"frame.js"),
	}
	if s.entry.WholePage {
		all.Link = site + cmp.Or(s.entry.Home, "playground/") + "#" + s.State
	}
	return all
}

func script(src string) string { return "<script" + attribute("src", src) + " defer></script>" }

// Frame writes the iframe that shows an embed page.
func Frame(src, title, width string, height int) string {
	return "<iframe" + attribute("src", src) + attribute("title", title) + attribute("width", width) +
		attribute("height", strconv.Itoa(height)) + ` frameborder="0" loading="lazy" allow="clipboard-write"></iframe>`
}

func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(value) + `"`
}

// viewField offers the views that can show the same state. One with a model of its own shares with no other.
func viewField(m *view.Model) view.Control {
	from := fromParam.Of(m.State)
	origin, err := m.Views().Find(from)
	standsAlone := err == nil && origin.OwnModel
	var siblings []engine.Choice
	for _, v := range m.Views().Figures() {
		if v.Name == from || !v.OwnModel && !standsAlone {
			siblings = append(siblings, engine.Choice{Name: v.Name, Title: v.Title})
		}
	}
	return view.Menu("ui.of", "View", sharedFigure(m).View, siblings)
}

// offerField has three choices only if the figure's own controls are not its view's usual ones.
func offerField(m *view.Model) view.Control {
	c := offerParam.Control(m.State)
	if !view.ControlsParam.Given(sharedFigure(m)) {
		c.Options = view.Choices("same", "Shown", "none", "Hidden")
		if c.Value == "default" {
			c.Value = "same"
		}
	}
	return c
}
