package cases

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// A Param is one input of a case, described well enough to make a control of it.
type Param struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"`
	Kind    string   `json:"kind"`  // "range", "choice", "text" or "toggle"
	Value   string   `json:"value"` // the one in force; "on" or "off" for a toggle
	Unit    string   `json:"unit,omitempty"`
	Min     float64  `json:"min"` // Min, Max and Step are for a range; with Step 1 it takes whole numbers only
	Max     float64  `json:"max"`
	Step    float64  `json:"step"`
	Choices []string `json:"choices,omitempty"`
}

// declare adds a parameter, whose Value is its default, and returns the value in force.
func (w *work) declare(p Param) string {
	value, given := w.given[p.Name]
	if given {
		p.Value = value
	}
	w.Params = append(w.Params, p)
	return p.Value
}

func (w *work) refuse(name, valid, value string) {
	w.err = cmp.Or(w.err, fmt.Errorf("%s must be %s, not %s", name, valid, spell.Quote(value)))
}

func (w *work) number(p Param, byDefault float64) float64 {
	p.Kind = "range"
	p.Value = strconv.FormatFloat(byDefault, 'f', -1, 64)
	value := w.declare(p)
	n, err := strconv.ParseFloat(value, 64)
	inRange := p.Min <= n && n <= p.Max // false of NaN
	onStep := p.Step != 1 || n == math.Trunc(n)
	if err != nil || !inRange || !onStep {
		kind := "a number"
		if p.Step == 1 {
			kind = "a whole number"
		}
		w.refuse(p.Name, strings.TrimSpace(fmt.Sprintf("%s from %v to %v %s", kind, p.Min, p.Max, p.Unit)), value)
	}
	w.Params[len(w.Params)-1].Value = strconv.FormatFloat(n+0, 'f', -1, 64)
	return n
}

func (w *work) choice(name, label, byDefault string, choices ...string) string {
	value := w.declare(Param{Name: name, Label: label, Kind: "choice", Value: byDefault, Choices: choices})
	if !slices.Contains(choices, value) {
		w.refuse(name, "one of "+strings.Join(choices, ", "), value)
	}
	return value
}

func (w *work) toggle(name, label string, byDefault bool) bool {
	value := w.declare(Param{Name: name, Label: label, Kind: "toggle", Value: onOff(byDefault)})
	if value != "on" && value != "off" {
		w.refuse(name, "on or off", value)
	}
	return value == "on"
}

func (w *work) text(name, label, byDefault string) string {
	value := w.declare(Param{Name: name, Label: label, Kind: "text", Value: byDefault})
	if len(value) > limit.Cmdline {
		w.refuse(name, fmt.Sprintf("at most %d bytes", limit.Cmdline), value)
		return ""
	}
	return value
}

// checked ends the declarations. No value is fit for use unless it returns nil.
func (w *work) checked() error {
	var names []string
	for _, p := range w.Params {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(w.given)) {
		if !slices.Contains(names, name) {
			return spell.Unknown("parameter", name, names)
		}
	}
	return w.err
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
