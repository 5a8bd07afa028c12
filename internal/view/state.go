package view

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// A State is everything about one figure. Only part of it goes into a Link.
// It is a value: whatever changes it returns a new one, and leaves the old as it was.
type State struct {
	View     string          `json:"view"`
	Scenario engine.Scenario `json:"scenario"` // what is in force; it always boots

	Aside      Aside            `json:"aside,omitzero"`        // what was asked for, but does not fit this kernel
	Drafts     map[string]Draft `json:"drafts,omitempty"`      // what was typed but refused, by field
	ConfigText string           `json:"config_text,omitempty"` // the config as it was typed, comments and all
	Paste      string           `json:"paste,omitempty"`       // the check view's text
	Files      []File           `json:"files,omitempty"`       // and its files
	Opened     string           `json:"opened,omitempty"`      // the machine of its fleet that is shown

	Untyped *Untyped  `json:"untyped,omitempty"` // set while the config's text is being typed in
	Last    *LastEdit `json:"last,omitempty"`    // kept only by a view that tells of its edits

	// Parked holds settings that wait for their subject, such as another view, to be shown again.
	Parked map[string]string `json:"parked,omitempty"`
	// Scale is the cycles across a cost bar. It is kept so that the bars hold still.
	Scale float64 `json:"scale,omitempty"`

	views     Registry
	values    map[string]value  // of the view's parameters, by name; read them with Param.Of
	strangers map[string]string // a link's settings that this view does not have
}

// A Draft is text that was refused. It stays in its field until it is mended, or something makes it good.
type Draft struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// uiPrefix marks the keys of a link that belong to the page, not the engine.
const uiPrefix = "ui."

// Open reads a link. With no name the view is the link's own "ui.view", or else the first of fallback.
// The problems are the scenario's. A parameter that is refused becomes a draft.
func (r Registry) Open(name, link string, fallback ...string) (s State, problems []string) {
	s.views = r
	s.Scenario, problems = engine.ParseLink(link)
	s.Scenario = withCode(s.Scenario)
	if _, fragment, ok := strings.Cut(link, "#"); ok {
		link = fragment
	}
	settings := SettingsIn(link)
	s.View = cmp.Or(name, settings["view"], cmp.Or(fallback...))
	delete(settings, "view")
	migratePin(s.View, settings)
	return s.WithSettings(settings), problems
}

// SettingsIn returns a query's "ui." pairs, less that prefix. Of two values, the later wins.
func SettingsIn(query string) map[string]string {
	settings := map[string]string{}
	for _, e := range Pairs(query) {
		if name, ok := strings.CutPrefix(e.Name, uiPrefix); ok {
			settings[name] = e.Value
		}
	}
	return settings
}

// Pairs splits "a=1&b=2" into edits, in order, passing over what is malformed.
func Pairs(query string) (edits []Edit) {
	for pair := range strings.SplitSeq(query, "&") {
		name, escaped, ok := strings.Cut(pair, "=")
		value, err := url.QueryUnescape(escaped)
		if ok && err == nil {
			edits = append(edits, Edit{Name: name, Value: value})
		}
	}
	return edits
}

// WithSettings gives parameters their values from text, as a link does.
func (s State) WithSettings(settings map[string]string) State {
	for name, text := range settings {
		p := s.parameter(name)
		if p == nil {
			s.strangers = with(s.strangers, name, text)
			continue
		}
		next, err := p.Set(s, text)
		switch {
		case err == nil:
			s = next.WithoutDraft(uiPrefix + name)
		case !p.loose():
			s = s.withDraft(uiPrefix+name, text, err)
		}
	}
	return s
}

// Settings returns the parameters that have been given, as text.
func (s State) Settings() map[string]string {
	settings := map[string]string{}
	maps.Copy(settings, s.strangers)
	for name, v := range s.values {
		settings[name] = v.text
	}
	return settings
}

// parameter returns the view's parameter of that name, or nil.
func (s State) parameter(name string) Parameter {
	v := s.views.named(s.View)
	if v == nil {
		return nil
	}
	for _, p := range v.Parameters() {
		if p.key() == name {
			return p
		}
	}
	return nil
}

// Views returns the registry that opened the state.
func (s State) Views() Registry { return s.views }

// Strangers returns the settings of its link that the view has no parameter for.
func (s State) Strangers() map[string]string { return maps.Clone(s.strangers) }

// Park returns the state with a text set by under a key. The empty text takes the key out.
func (s State) Park(key, text string) State {
	if text == "" {
		s.Parked = without(s.Parked, key)
	} else {
		s.Parked = with(s.Parked, key, text)
	}
	return s
}

// Link returns the part of the state that can be shared.
func (s State) Link() string { return s.Scenario.Link() + Query(s.Settings()) }

// Query writes settings as they follow a scenario in a link.
func Query(settings map[string]string) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		text := strings.ReplaceAll(url.QueryEscape(settings[name]), "%2C", ",")
		b.WriteString("&" + uiPrefix + url.QueryEscape(name) + "=" + text)
	}
	return b.String()
}

// As returns the same scenario in another view, with that view's defaults.
func (s State) As(name string) State {
	s.View, s.values, s.strangers = name, nil, nil
	return s
}

// Carrying copies some parameters' values from another state.
func (s State) Carrying(from State, params ...Parameter) State {
	settings := map[string]string{}
	for _, p := range params {
		if v, given := from.values[p.key()]; given {
			settings[p.key()] = v.text
		}
	}
	return s.WithSettings(settings)
}

func (s State) withDraft(field, text string, reason error) State {
	s.Drafts = with(s.Drafts, field, Draft{text, reason.Error()})
	return s
}

// WithoutDraft returns the state without the text that a field had refused.
func (s State) WithoutDraft(field string) State {
	s.Drafts = without(s.Drafts, field)
	return s
}

// A saved state is what a page keeps in its history.
type saved struct {
	State
	Settings map[string]string `json:"ui"`
}

// Save writes the whole state, for Restore.
func (s State) Save() string {
	data, _ := json.Marshal(saved{s, s.Settings()})
	return string(data)
}

// Restore reads what Save wrote.
func (r Registry) Restore(text string) (State, error) {
	var s saved
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return State{}, err
	}
	s.views, s.Scenario = r, withCode(s.Scenario)
	restored := s.WithSettings(s.Settings)
	restored.Drafts = s.Drafts // a field may have both a good value and a later draft
	return restored, nil
}

// with returns a copy of a map that has one more entry. States share maps, so none is changed in place.
func with[V any](m map[string]V, key string, value V) map[string]V {
	next := make(map[string]V, len(m)+1)
	maps.Copy(next, m)
	next[key] = value
	return next
}

// without returns a map that lacks a key.
func without[V any](m map[string]V, key string) map[string]V {
	if _, present := m[key]; !present {
		return m
	}
	next := maps.Clone(m)
	delete(next, key)
	return next
}
