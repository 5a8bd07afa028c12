// Package view is a figure's state machine: a state and the user's edits go in, and a model comes out.
// It knows no particular figure and no markup. Package figure has the views, and each builds one sheet.
package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A View is one way to look at a scenario.
type View struct {
	Name, Title string

	// Build sets the model's Sheet, and its Data for JSON. An error is shown in the figure's place.
	Build func(*Model) error

	// Params are its own parameters. It also has those of display.go.
	Params []Parameter
	// Declared lists more parameters, which it must ask the engine for. All of them are shown as controls.
	Declared func() []Parameter
	// Controls names those that it shows unless told otherwise: parameters, its own Fields, or any view's.
	Controls []string
	// Fields are controls that a parameter alone cannot describe.
	Fields Fields
	// Edits are those that it alone knows, or that it treats in its own way.
	Edits Edits
	// Settle, if it is set, has the last word on the state that an edit leads to.
	Settle func(before, after State, e Edit) State

	// Steps counts the steps of a view that has a timeline of its own, and Sentence says what the current one does.
	// Without them the stepper follows the selected lane.
	Steps    func(*Model) int
	Sentence func(*Model) string

	Ignores   Parts  // of a scenario, which make no difference to it
	Timeline  string // BootTimeline if it steps through boot's patches rather than a call
	Lane      string // the lane that it selects by default, if that is not the kernel's own
	Pace      int    // milliseconds that Play gives a step, if not the usual
	NeedsCode bool   // it has nothing to show without x86 code for the hook
	Races     bool   // its drawing has a clock of its own, so the stepper waits until it is asked for
	Narrow    bool   // it needs no more width than a chapter's text
	WholePage bool   // its template places the controls and the status line itself
	Tells     bool   // it says what each change to the scenario did, and can undo it
	IsDialog  bool   // it is about another figure, so it cannot be embedded
	OwnModel  bool   // it is not about the scenario's kernel, so the playground cannot show it
	AboutHook bool   // a preview of it is titled with its hook and its kernel
	Tab       string // the playground's tab that shows the same thing
	Home      string // the page that it belongs to, if that is not the playground
}

// Fields describe controls, by the names that embeds know them by.
type Fields map[string]func(*Model) []Control

// Edits make changes to a state, by the names of the controls that ask for them.
type Edits map[string]func(State, Edit) (State, error)

// Parameters lists the view's own parameters, and then those that every view has.
func (v *View) Parameters() []Parameter { return slices.Concat(v.OwnParams(), displayParams) }

// ControlNames lists every control that is the view's own, whether or not it is shown by default.
func (v *View) ControlNames() []string {
	names := slices.Sorted(maps.Keys(v.Fields))
	for _, p := range v.OwnParams() {
		if v.Fields[p.key()] == nil {
			names = append(names, p.key())
		}
	}
	return names
}

// OwnParams lists the parameters that are the view's own.
func (v *View) OwnParams() []Parameter {
	if v.Declared == nil {
		return v.Params
	}
	return slices.Concat(v.Params, v.Declared())
}

// HasParam reports whether one of the view's own parameters has that name.
func (v *View) HasParam(name string) bool {
	return slices.ContainsFunc(v.OwnParams(), func(p Parameter) bool { return p.key() == name })
}

// A Registry is a set of views. A state remembers the one that opened it, since an edit may change its view.
type Registry []*View

// Figures lists the views that can be embedded.
func (r Registry) Figures() []*View {
	return slices.DeleteFunc(slices.Clone(r), func(v *View) bool { return v.IsDialog })
}

// Find returns the view of that name, if it can be embedded.
func (r Registry) Find(name string) (*View, error) {
	v := r.named(name)
	if v == nil || v.IsDialog {
		return nil, r.unknown(name)
	}
	return v, nil
}

// named returns the view or dialog of that name, or nil.
func (r Registry) named(name string) *View {
	for _, v := range r {
		if v.Name == name {
			return v
		}
	}
	return nil
}

func (r Registry) unknown(name string) error {
	var names []string
	for _, v := range r.Figures() {
		names = append(names, v.Name)
	}
	return fmt.Errorf("unknown view %.64q; choose from %s", name, strings.Join(names, ", "))
}
