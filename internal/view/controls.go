package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// A Control is one form field. Its Name is that of the Edit it makes.
type Control struct {
	// Kind is select, radio, search, text, area, source (an area with line numbers), range, toggle or file;
	// or cmdline or programs, which are unique.
	Kind           string
	Name, Label    string
	Value, Hint    string
	Refused        string // why Value is not in force, if it is not
	LSM            string // the module that it is about
	Long           bool   // it needs a row to itself
	Options        []engine.Choice
	Min, Max, Step float64
}

// Names joins the options' names with spaces.
func (c Control) Names() string {
	names := make([]string, len(c.Options))
	for i, o := range c.Options {
		names[i] = o.Name
	}
	return strings.Join(names, " ")
}

// reading is the control's value as a reader sees it.
func (c Control) reading() string {
	for _, o := range c.Options {
		if o.Name == c.Value {
			return o.Title
		}
	}
	if c.Kind == "range" {
		return c.Hint
	}
	return cmp.Or(c.Value, "nothing")
}

// Stepper names the control that moves along a timeline.
const Stepper = "stepper"

// Shows reports whether the view has the named control unless it is told otherwise.
func (v *View) Shows(name string) bool { return slices.Contains(v.Controls, name) }

// ControlNames lists the controls that the figure shows.
func (m *Model) ControlNames() []string {
	if ControlsParam.Given(m.State) {
		return ControlsParam.Of(m.State)
	}
	names := slices.Clone(m.Entry.Controls)
	if m.Entry.Declared != nil {
		for _, p := range m.Entry.Declared() {
			names = append(names, p.key())
		}
	}
	return names
}

// Shows reports whether the figure has the named control.
func (m *Model) Shows(name string) bool { return slices.Contains(m.ControlNames(), name) }

// HasStepper reports whether the figure shows its stepper. A slide keeps its view's, since the arrow keys drive that.
func (m *Model) HasStepper() bool {
	isWanted := m.Shows(Stepper) || m.Slide() && m.Entry.Shows(Stepper)
	return isWanted && m.Steps() > 0
}

// Controls returns the fields behind some names. A name may stand for several, or for none.
// A field whose text was refused shows that text.
func (m *Model) Controls(names ...string) (all []Control) {
	for _, name := range names {
		if describe := m.describer(name); describe != nil {
			all = append(all, describe(m)...)
		}
	}
	for i := range all {
		c := &all[i]
		if reason := m.refused[c.Name]; reason != nil {
			c.Refused = reason.Error()
		}
		if draft, ok := m.Drafts[c.Name]; ok {
			c.Value, c.Refused = draft.Text, draft.Reason
		}
	}
	return all
}

// KnownControl reports whether a name means anything in this view.
func (m *Model) KnownControl(name string) bool {
	return name == "none" || name == Stepper || m.describer(name) != nil
}

// describer finds a control: first among the view's own, and then among those that any view may show.
func (m *Model) describer(name string) func(*Model) []Control {
	if m.Entry.Fields[name] != nil {
		return m.Entry.Fields[name]
	}
	p := m.parameter(name)
	isOwn := p != nil && !slices.Contains(displayParams, p)
	switch {
	case fields[name] != nil && !isOwn:
		return fields[name]
	case p == nil || p.Control(m.State).Kind == "":
		return nil
	}
	return func(m *Model) []Control { return []Control{m.paramField(p)} }
}

// paramField shows the value that the engine used, if the parameter is one that the engine declares.
func (m *Model) paramField(p Parameter) Control {
	for _, inForce := range m.InForce {
		if inForce.Name == uiPrefix+p.key() && m.refused[inForce.Name] == nil {
			return inForce
		}
	}
	return p.Control(m.State)
}

// One describes a name that stands for a single control.
func One(describe func(*Model) Control) func(*Model) []Control {
	return func(m *Model) []Control { return []Control{describe(m)} }
}

// Choices pairs names with their titles.
func Choices(namesAndTitles ...string) (all []engine.Choice) {
	for pair := range slices.Chunk(namesAndTitles, 2) {
		all = append(all, engine.Choice{Name: pair[0], Title: pair[1]})
	}
	return all
}

// PlainChoices titles each choice with its name.
func PlainChoices(names []string) (all []engine.Choice) {
	for _, name := range names {
		all = append(all, engine.Choice{Name: name, Title: name})
	}
	return all
}

// Menu is a control with a list that drops down.
func Menu(name, label, value string, options ...[]engine.Choice) Control {
	return Control{Kind: "select", Name: name, Label: label, Value: value, Options: slices.Concat(options...)}
}

// Radios is a control whose choices stand side by side.
func Radios(name, label, value string, namesAndTitles ...string) Control {
	return Control{Kind: "radio", Name: name, Label: label, Value: value, Options: Choices(namesAndTitles...)}
}
