package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

var track = &view.View{
	Name: "track", Title: "The track", Controls: []string{"cmdline", "cpu"}, AboutHook: true,
	Params: []view.Parameter{lanesParam, plainParam, throwParam, scaleParam},
	Build:  buildTrack,
}

var (
	lanesParam = view.Cosmetic(
		view.Choice("lanes", "Show", "both", "Both", engine.List, "List", engine.Static, "Static calls"))
	plainParam = view.Cosmetic(view.Toggle("plain", "Leave out the cycles", false))
	throwParam = view.Cosmetic(view.Toggle("keys", "Let a click throw bpf's key", false))
	scaleParam = view.Cosmetic(view.Whole("scale", "Least cycles across the bars", 0, 2000, 0))
)

func buildTrack(m *view.Model) error {
	r, plain := m.Report, plainParam.Of(m.State)
	o := drawings.TrackOptions{
		Plain: plain, Bars: !plain, Scale: float64(scaleParam.Of(m.State)),
		Refusals: true, Keys: throwParam.Of(m.State),
	}
	drawn := []*engine.Lane{&r.List, &r.Static}
	switch lanesParam.Of(m.State) {
	case engine.List:
		o.Only, drawn = engine.List, drawn[:1]
	case engine.Static:
		o.Only, drawn = engine.Static, drawn[1:]
	}
	draw(m, drawings.Track(r, o))
	m.Data = r
	if plain {
		m.Sheet.Setting = view.Setting(r, view.TheMachine) // without cycles, the machine makes no difference
	}
	if !plain && o.Only == "" && r.Hook.Wrapper != "" {
		m.Sheet.Add(sheet.Para(r.Verdict))
	}
	if !plain && m.HasCode() {
		m.Sheet.Notes(ranges(drawn...))
	}
	return nil
}
