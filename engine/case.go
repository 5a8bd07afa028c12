package engine

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/cases"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// A CaseReport is one case study, worked for the parameters in force.
type CaseReport struct {
	Name   string            `json:"name"`
	Title  string            `json:"title"`
	CPU    string            `json:"cpu"` // its title
	Params []Param           `json:"params"`
	Values map[string]string `json:"values"` // every result, and a few facts, as they should read in prose

	Results  []CaseResult  `json:"results"`
	Curves   []CaseCurve   `json:"curves,omitempty"`
	Listings []CaseListing `json:"listings,omitempty"`
	Notes    []string      `json:"notes"` // sources and assumptions, as sentences
}

// What a case's result rests on.
const (
	BasisPublished = "published" // someone's measurement, or plain arithmetic on one
	BasisModel     = "model"
	BasisFitted    = "fitted" // it depends on a parameter that was chosen to match what it is compared with
	BasisAssumed   = "assumed"
)

// The parts of a case's report.
type (
	Param      = cases.Param  // one input, described well enough to make a control of it
	CaseResult = cases.Result // one figure, with its unit and its basis
	CaseCurve  = cases.Curve  // a result as one input varies
)

// A CaseListing is a function or a filter. A filter's offsets count instructions.
type CaseListing struct {
	Function
	Ran []int `json:"ran"` // the offsets executed, in order
}

// Cases lists the case studies.
func Cases() (all []Choice) {
	for _, c := range cases.All {
		all = append(all, Choice{c.Name, c.Title})
	}
	return all
}

// Case works one of [Cases] on the scenario's CPU. Parameters that are not given take their defaults.
func Case(name string, params map[string]string, s Scenario) (CaseReport, error) {
	worked, err := cases.Work(name, params, caseScenario(s))
	if err != nil {
		return CaseReport{}, err
	}
	r := CaseReport{Name: name, Title: worked.Title, CPU: worked.CPU, Values: worked.Values, Notes: worked.Notes}
	r.Params, r.Results, r.Curves = worked.Params, worked.Results, worked.Curves
	for _, l := range worked.Listings {
		r.Listings = append(r.Listings, CaseListing{Function{l.Name, caseInstructions(l)}, l.Ran})
	}
	return r, nil
}

func caseScenario(s Scenario) cases.Scenario {
	return cases.Scenario{
		Cmdline:  s.Cmdline,
		Dispatch: s.Dispatch,
		Boot: func(cmdline string) (cases.Kernel, error) {
			withLine := s
			withLine.Cmdline = cmdline
			return caseKernel(withLine)
		},
		BootSeries: func() (cases.Kernel, error) {
			_, err := configure(s) // the build goes unused, but a mistake in it is still one
			if err != nil {
				return cases.Kernel{}, err
			}
			series := Scenario{Preset: preset.Series, Cmdline: s.Cmdline, Dispatch: s.Dispatch, Caches: s.Caches}
			series.Machine, series.CPU, series.Profile = s.Machine, s.CPU, s.Profile
			return caseKernel(series)
		},
	}
}

func caseKernel(s Scenario) (cases.Kernel, error) {
	k, err := bootPriced(s)
	if err != nil {
		return cases.Kernel{}, err
	}
	return cases.Kernel{Meter: k.meter(), Build: k.Build, Line: k.line, Syntax: k.syntax()}, nil
}

func caseInstructions(l cases.Listing) []Instruction {
	if l.Function != nil {
		return describeCode(l.Function).Running
	}
	var all []Instruction
	for pc, line := range l.Filter {
		all = append(all, Instruction{Offset: pc, Bytes: line.Bytes, Text: line.Text, Slot: -1})
	}
	return all
}

// Result returns the result of that name, or the zero value.
func (r *CaseReport) Result(name string) CaseResult {
	i := slices.IndexFunc(r.Results, func(c CaseResult) bool { return c.Name == name })
	if i >= 0 {
		return r.Results[i]
	}
	return CaseResult{}
}

// Param returns the value in force of the parameter of that name.
func (r *CaseReport) Param(name string) string {
	i := slices.IndexFunc(r.Params, func(p Param) bool { return p.Name == name })
	if i >= 0 {
		return r.Params[i].Value
	}
	return ""
}
