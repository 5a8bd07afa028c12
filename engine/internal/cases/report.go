package cases

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/listing"
)

// A Report is one worked case. The engine's CaseReport describes its parts.
type Report struct {
	Title, CPU string
	Params     []Param
	Values     map[string]string
	Results    []Result
	Curves     []Curve
	Listings   []Listing
	Notes      []string
}

// What a result rests on.
const (
	published = "published"
	modelled  = "model"
	fitted    = "fitted"
	assumed   = "assumed"
)

// A Result is one figure. Its Name is also its key in Values.
type Result struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	Basis string  `json:"basis"`
}

// A Curve is a result as one input varies.
type Curve struct {
	Name  string    `json:"name"`
	Basis string    `json:"basis"`
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
}

// A Listing is a function or a filter.
type Listing struct {
	Name     string
	Function *listing.Listing
	Filter   []FilterLine
	Ran      []int // the offsets executed, in order
}

// A FilterLine is one instruction of classic BPF.
type FilterLine struct{ Bytes, Text string }

// A work is a report in the making.
type work struct {
	Report
	given map[string]string
	err   error // the first bad parameter
}

// put adds a result, and returns its value as reported.
func (w *work) put(basis, name string, value float64, unit string) float64 {
	value = round(value)
	w.Results = append(w.Results, Result{name, value, unit, basis})
	w.Values[name] = format(value, unit)
	return value
}

func (w *work) plot(basis, name string, xs []float64, y func(x float64) float64) {
	c := Curve{Name: name, Basis: basis, X: slices.Clone(xs)}
	for _, x := range xs {
		c.Y = append(c.Y, round(y(x)))
	}
	w.Curves = append(w.Curves, c)
}

// putRange says how sure a result of the model is, as the value "range".
func (w *work) putRange(what string, low, high float64, unit string) {
	if high > 0 {
		least, _, _ := strings.Cut(format(max(low, 0), unit), " ")
		span := least + " to " + format(high, unit)
		w.Values["range"] = "The model's figures are estimates. The range for " + what + " is " + span + "."
	}
}

func (w *work) note(sentence string) { w.Notes = append(w.Notes, sentence) }

// round keeps six decimals, so that every platform reports the same bits. Adding 0 clears the sign of −0.
func round(n float64) float64 { return math.Round(n*1e6)/1e6 + 0 }

// counted are the units that have a singular.
var counted = []string{"cycles", "instructions", "calls", "cores"}

// format writes three significant digits at most, or a whole number: "1.12%", "32.5 ns", "2,868 ns".
func format(n float64, unit string) string {
	size := math.Abs(n)
	scale := 1.0
	switch {
	case unit == "cycles": // the prices bear two digits at most
		if size < 10 {
			scale = 10
		}
	case size < 10:
		scale = 100
	case size < 100:
		scale = 10
	}
	s := strconv.FormatFloat(math.Round(size*scale)/scale, 'f', -1, 64)
	for i := len(s) - 3; size >= 100 && i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if n < 0 && s != "0" {
		s = "−" + s
	}
	switch {
	case unit == "%":
		return s + unit
	case s == "1" && slices.Contains(counted, unit):
		unit = strings.TrimSuffix(unit, "s")
	}
	return s + " " + unit
}
