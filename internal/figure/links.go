package figure

import (
	"github.com/lsmlab/lsmlab/internal/view"
)

// Links are the ways on from a figure.
type Links struct {
	Own        string // the figure itself
	Playground string // the playground, on what the figure shows
	Home       string // the page that shows the figure best: an address from the site's root
	Share      string // the dialog that shares the figure
}

// LinksOf returns the ways on from a figure.
func LinksOf(m *view.Model) Links {
	scenario := m.Scenario.Link()
	link := func(s view.State) string { return scenario + view.Query(s.Settings()) }

	sharing := fromParam.With(m.As(share.Name), m.View).Carrying(m.State, view.ThemeParam)
	sharing = settingsParam.With(sharing, view.Query(m.Settings()))
	links := Links{Own: link(m.State), Playground: link(inPlayground(m)), Share: link(sharing)}

	figure := link(m.As(m.View).Carrying(m.State, m.Entry.OwnParams()...)) + "&ui.view=" + m.View
	switch {
	case m.Entry.Home != "":
		links.Home = m.Entry.Home + "#" + figure
	case m.Entry.OwnModel:
		links.Home = "embed/#" + figure
	default:
		links.Home = "playground/#" + links.Playground
	}
	return links
}

// PlaygroundLink returns the link that opens the playground on what this figure shows.
func PlaygroundLink(m *view.Model) string { return inPlayground(m).Link() }

// inPlayground is the playground's state at the same moment of the same lane.
func inPlayground(m *view.Model) view.State {
	s := m.As(Playground).Carrying(m.State, playgroundParams...)
	s = s.Carrying(m.State, view.LaneParam, view.ByParam, view.UnfoldParam)
	s = s.AtStep(m.LaneStep())
	if m.LaneStep() > 0 && m.Entry.Lane != "" {
		s = view.LaneParam.With(s, m.Design())
	}
	if m.Entry.Tab != "" && m.Entry.Tab != tab(s) {
		s = tabParam.With(s, m.Entry.Tab)
	}
	if m.Timeline() == view.BootTimeline || view.StageParam.Of(m.State) == "compiled" {
		s = view.TimelineParam.With(s, view.BootTimeline)
	}
	asPanel, err := panelParam.Set(s, m.View)
	if err != nil {
		return s
	}
	return asPanel
}
