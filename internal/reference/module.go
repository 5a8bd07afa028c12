package reference

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// A Module is one page of the reference.
type Module struct {
	aid.ModuleHistory
	Where  string  // the trees that have it, in words
	Newest string  // the newest of them
	Hooks  []*Hook // that it implements there
}

func (b *Book) newModule(history aid.ModuleHistory) *Module {
	newest := history.Catalogs[len(history.Catalogs)-1]
	m := &Module{ModuleHistory: history, Where: b.which(history.Catalogs), Newest: treeName(newest)}
	isOwn := func(c engine.Callback) bool { return c.LSM == m.Name }
	for _, h := range b.Hooks {
		r := h.Nearest(newest)
		if r.Catalog == newest && slices.ContainsFunc(r.Callbacks, isOwn) {
			m.Hooks = append(m.Hooks, h)
		}
	}
	return m
}

// Path is the module's page, from the site's root.
func (m *Module) Path() string { return "modules/" + m.Name + "/" }

// A Fate is what becomes of a module on some presets, when they boot with no parameters.
type Fate struct {
	Title   string
	Presets []Preset
}

// A Preset is a distribution's kernel.
type Preset struct{ Title, Link string }

// Fates boots every preset, and returns for each module the presets that start it, only build it, or lack it.
func Fates() (map[string][]Fate, error) {
	fates := map[string][]Fate{}
	for _, preset := range engine.Choices().Presets {
		if preset.Name == "series" { // no machine runs it
			continue
		}
		s := engine.Scenario{Preset: preset.Name}
		r, err := engine.Evaluate(s)
		if err != nil {
			return nil, err
		}
		for _, m := range r.Modules {
			if fates[m.Name] == nil {
				fates[m.Name] = []Fate{{Title: "Starts"}, {Title: "Built, but does not start"}, {Title: "Not built"}}
			}
			fate := &fates[m.Name][2]
			switch {
			case m.Starts:
				fate = &fates[m.Name][0]
			case m.Built:
				fate = &fates[m.Name][1]
			}
			fate.Presets = append(fate.Presets, Preset{preset.Title, s.Link()})
		}
	}
	return fates, nil
}
