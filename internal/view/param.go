package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A Param is one typed setting of a view. In a link, an edit or a form, its name is "ui." and its Name.
// Text gets into a state only through Parse, so a state never holds a value that its view cannot read.
type Param[T any] struct {
	Name    string
	Default T
	Parse   func(text string) (T, error)
	Field   Control // how it is offered; its Value is the default, as text

	// KeepsEmpty makes the empty text a value. Otherwise the empty text asks for the default.
	KeepsEmpty bool
	// Loose lets a link hold a value that Parse refuses, as links of format 1 may. The default then applies.
	Loose bool
	// Cosmetic keeps it out of a figure's setting, since it only chooses how the figure is shown.
	Cosmetic bool
}

// A Parameter is a Param of any type.
type Parameter interface {
	key() string
	loose() bool
	fact(State) sheet.Fact
	Control(State) Control
	Set(State, string) (State, error)
}

// A value is a parameter's text, with what that parsed to.
type value struct {
	text   string
	parsed any
}

// Of returns the parameter's value in a state.
func (p *Param[T]) Of(s State) T {
	if parsed, ok := s.values[p.Name].parsed.(T); ok {
		return parsed
	}
	return p.Default
}

// Given reports whether a state has a value of its own for the parameter.
func (p *Param[T]) Given(s State) bool {
	_, given := s.values[p.Name]
	return given
}

// Text returns the text that gave the parameter its value in a state, or nothing if it has its default.
func (p *Param[T]) Text(s State) string { return s.values[p.Name].text }

// FieldName is its name in a link, an edit or a form.
func (p *Param[T]) FieldName() string { return uiPrefix + p.Name }

// Unset returns the state with the parameter at its default.
func (p *Param[T]) Unset(s State) State {
	s.values = without(s.values, p.Name)
	return s
}

// With returns the state with a value that the program chose, and knows to be good.
func (p *Param[T]) With(s State, text string) State {
	s, err := p.Set(s, text)
	if err != nil {
		panic(err)
	}
	return s
}

func (p *Param[T]) key() string { return p.Name }

func (p *Param[T]) loose() bool { return p.Loose }

// Set returns the state with the value that a text gives.
func (p *Param[T]) Set(s State, text string) (State, error) {
	if text == "" && !p.KeepsEmpty {
		return p.Unset(s), nil
	}
	parsed, err := p.Parse(text)
	if err != nil {
		return s, err
	}
	s.values = with(s.values, p.Name, value{text, parsed})
	return s, nil
}

// Control returns the parameter's field, with its value in a state.
func (p *Param[T]) Control(s State) Control {
	c := p.Field
	c.Name = p.FieldName()
	if p.Given(s) {
		c.Value = p.Text(s)
	}
	if on, isToggle := any(p.Of(s)).(bool); isToggle {
		c.Value = onOff(on)
	}
	if c.Kind == "range" {
		c.Hint = strings.TrimSpace(c.Value + " " + c.Hint)
	}
	return c
}

// fact words a value that departs from the default. It has no text if there is nothing to say.
func (p *Param[T]) fact(s State) sheet.Fact {
	c := p.Control(s)
	if p.Cosmetic || c.Label == "" || c.Value == p.Field.Value {
		return sheet.Fact{}
	}
	return sheet.Fact{Text: c.Label + ": " + c.reading(), Control: p.Name}
}

// mostRadios is how many choices are set side by side. More go in a menu.
const mostRadios = 4

// Choice is one of some names, given in pairs with their titles. The first is the default.
func Choice(name, label string, namesAndTitles ...string) *Param[string] {
	options := Choices(namesAndTitles...)
	field := Control{Kind: "radio", Label: label, Value: options[0].Name, Options: options}
	if len(options) > mostRadios {
		field.Kind = "select"
	}
	parse := func(text string) (string, error) {
		if !slices.ContainsFunc(options, func(o engine.Choice) bool { return o.Name == text }) {
			valid := strings.Join(strings.Fields(field.Names()), ", ")
			return "", fmt.Errorf("%s must be one of %s, not %.64q", name, valid, text)
		}
		return text, nil
	}
	return &Param[string]{Name: name, Default: options[0].Name, Parse: parse, Field: field}
}

// Whole is a whole number on a slider.
func Whole(name, label string, least, most, byDefault int) *Param[int] {
	parse := func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%s must be a whole number from %d to %d, not %.64q", name, least, most, text)
		}
		return n, nil
	}
	field := Control{Kind: "range", Label: label, Value: strconv.Itoa(byDefault)}
	field.Min, field.Max, field.Step = float64(least), float64(most), 1
	return &Param[int]{Name: name, Default: byDefault, Parse: parse, Field: field}
}

// Number is a quantity on a slider.
func Number(name, label, unit string, least, most, step, byDefault float64) *Param[float64] {
	parse := func(text string) (float64, error) {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || n < least || n > most {
			return 0, fmt.Errorf("%s must be a number from %v to %v, not %.64q", name, least, most, text)
		}
		return n, nil
	}
	field := Control{Kind: "range", Label: label, Value: strconv.FormatFloat(byDefault, 'f', -1, 64), Hint: unit}
	field.Min, field.Max, field.Step = least, most, step
	return &Param[float64]{Name: name, Default: byDefault, Parse: parse, Field: field}
}

// Toggle is on or off.
func Toggle(name, label string, byDefault bool) *Param[bool] {
	parse := func(text string) (bool, error) {
		switch text {
		case "on", "1":
			return true, nil
		case "off", "0":
			return false, nil
		}
		return false, fmt.Errorf("%s must be on or off, not %.64q", name, text)
	}
	field := Control{Kind: "toggle", Label: label, Value: onOff(byDefault)}
	return &Param[bool]{Name: name, Default: byDefault, Parse: parse, Field: field}
}

// Text is any text. An emptied field stays empty.
func Text(name, label, byDefault string) *Param[string] {
	return &Param[string]{
		Name:       name,
		Default:    byDefault,
		Parse:      func(text string) (string, error) { return text, nil },
		Field:      Control{Kind: "text", Label: label, Value: byDefault},
		KeepsEmpty: byDefault != "",
	}
}

// Cosmetic marks a parameter as one that only chooses how a figure is shown.
func Cosmetic[T any](p *Param[T]) *Param[T] {
	p.Cosmetic = true
	return p
}

// Loosely marks a parameter as one whose bad value a link may hold.
func Loosely[T any](p *Param[T]) *Param[T] {
	p.Loose = true
	return p
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
