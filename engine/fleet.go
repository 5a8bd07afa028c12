package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/hosts"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// MaxMachines is the most that one fleet may have.
const MaxMachines = limit.Machines

// A Fleet is many machines, each checked alone, and grouped by what they need.
type Fleet struct {
	Groups   []Group   `json:"groups"`   // those that need something come first
	Machines []Machine `json:"machines"` // in the order of the input; no two have one name

	// Strays are errors with the code "no-host". Each is a run of lines in a stream that belongs to no machine.
	Strays []Finding `json:"strays"`
}

// A Group is the machines that need the same change, made by the same steps.
type Group struct {
	Outcome    string   `json:"outcome"` // as in [Change]; "unknown" also if a machine could not be read
	Suggestion *string  `json:"suggestion"`
	Machines   []string `json:"machines"`

	Summary string   `json:"summary"`
	Set     []string `json:"set"`
	Unset   []string `json:"unset"`
	Kconfig []string `json:"kconfig"`
	Recipe  *Recipe  `json:"recipe"` // nil if there is nothing to do, or the system is not known
}

// A Machine is one machine's answer, in short.
type Machine struct {
	Name       string   `json:"name"`
	Input      string   `json:"input"` // the name of the input that it came from
	Outcome    string   `json:"outcome"`
	Suggestion *string  `json:"suggestion"`
	Release    string   `json:"release"`
	Active     []string `json:"active"`
	Gained     []string `json:"gained"`
	Lost       []string `json:"lost"`
	Findings   []string `json:"findings"`         // the codes of Problems
	Reason     string   `json:"reason,omitempty"` // why the outcome is unknown
	Failed     bool     `json:"failed"`           // as [Diagnosis.Failed]

	Problems []Finding `json:"-"` // its errors and warnings, and the notes that fail it
	Text     string    `json:"-"` // its own part of the input, to give to [Check]; empty if it could not be read

	ownName string // what its input calls it
	needs   *Group // but for the names of the machines
}

// Failed reports whether any machine has, or any text belongs to no machine.
func (f Fleet) Failed() bool {
	return len(f.Strays) > 0 || slices.ContainsFunc(f.Machines, func(m Machine) bool { return m.Failed })
}

// CheckEach is [Check] for many machines. Each input is one, unless it is a stream with hosts' names in it, as pssh,
// pdsh, clush and Ansible print them. An input that cannot be read is a machine whose outcome is unknown. CheckEach
// fails if the request is wrong, if a limit is passed, or if a stream is of some other tool.
//
// To keep few inputs in memory at once, check them in batches and [Fleet.Join] the results.
func CheckEach(req CheckRequest) (Fleet, error) {
	err := req.validate()
	if err != nil {
		return Fleet{}, err
	}
	var parts []Fleet
	for _, in := range req.Inputs {
		in.Name = cmp.Or(in.Name, "the paste")
		part, err := req.checkInput(in)
		if err != nil {
			return Fleet{}, fmt.Errorf("%s: %w", in.Name, err)
		}
		parts = append(parts, part)
	}
	return Fleet{}.Join(parts...)
}

// Unreadable returns the fleet of one machine whose input could not be read. It fails any gate that the request has.
func (req CheckRequest) Unreadable(name string, why error) Fleet {
	m := req.unreadable(strings.TrimPrefix(why.Error(), name+": "))
	return Fleet{Machines: []Machine{m.named(name, name)}}
}

// checkInput returns the machines and the strays of one input, as yet in no groups.
func (req CheckRequest) checkInput(in Input) (Fleet, error) {
	text, err := input.Text(in.Data)
	if isPastLimit(err) {
		return Fleet{}, err
	}
	if err != nil {
		return req.Unreadable(in.Name, err), nil
	}
	all, strays, err := hosts.Split(text)
	if err != nil {
		return Fleet{}, err
	}
	if all == nil {
		m, err := req.checkHost(hosts.Host{Name: in.Name, Text: text})
		return Fleet{Machines: []Machine{m.named(in.Name, in.Name)}}, err
	}

	var fleet Fleet
	answers := map[hosts.Host]Machine{} // a set such as web[1-9999] has one text
	for _, h := range all {
		output := hosts.Host{Name: "its output", Text: h.Text, Failure: h.Failure}
		m, isAnswered := answers[output]
		if !isAnswered {
			m, err = req.checkHost(output)
			if err != nil {
				return Fleet{}, fmt.Errorf("%s: %w", h.Name, err)
			}
			answers[output] = m
		}
		fleet.Machines = append(fleet.Machines, m.named(h.Name, in.Name))
	}
	for _, s := range strays {
		fleet.Strays = append(fleet.Strays, strayFinding(in.Name, s))
	}
	return fleet, nil
}

func isPastLimit(err error) bool {
	_, is := errors.AsType[limit.Error](err)
	return is
}

func strayFinding(input string, s hosts.Stray) Finding {
	lines := "This line belongs"
	if s.Last > s.First {
		lines = fmt.Sprintf("The text from here to line %d belongs", s.Last)
	}
	return Finding{
		Code: "no-host", Severity: "error", Message: lines + " to no host. " + s.Reason,
		Token: fmt.Sprintf("%.120s", s.Text), Input: input, Line: s.First,
		Fix: "Put the host's name back, or take the text out.",
	}
}

// checkHost fails only past a limit.
func (req CheckRequest) checkHost(h hosts.Host) (Machine, error) {
	if h.Failure != "" {
		return req.unreadable("the command failed there: " + h.Failure), nil
	}
	if strings.TrimSpace(h.Text) == "" {
		return req.unreadable("there is no output"), nil
	}
	req.Inputs = []Input{{Name: h.Name, Data: []byte(h.Text)}}
	d, err := req.check(false)
	if isPastLimit(err) {
		return Machine{}, err
	}
	if err != nil {
		return req.unreadable(strings.TrimPrefix(err.Error(), h.Name+": ")), nil
	}

	change := d.Change
	switch {
	case change == nil && d.Active != nil:
		change = &Change{Outcome: "nothing"}
	case change == nil:
		change = &Change{Outcome: "unknown", Summary: whyUnknown(d)}
	}
	m := needing(change, d.Suggestion)
	m.Release, m.Active, m.Failed, m.Text = d.Release, d.Active, d.Failed(), h.Text
	for _, f := range d.Findings {
		if f.Severity == "note" && !d.Fails(f) {
			continue
		}
		f.Token = strings.Clone(f.Token) // or it would keep the whole input in memory
		m.Problems = append(m.Problems, f)
		if !slices.Contains(m.Findings, f.Code) {
			m.Findings = append(m.Findings, f.Code)
		}
	}
	if slices.Contains(m.Findings, "several-machines") { // one of them would be hidden
		m.Failed = true
	}
	return m, nil
}

func whyUnknown(d Diagnosis) string {
	if d.Likely == nil || len(d.Missing) == 0 {
		return d.Verdict
	}
	return "Not given: " + strings.Join(d.Missing, ", ") + "."
}

func (req CheckRequest) unreadable(reason string) Machine {
	m := needing(&Change{Outcome: "unknown", Summary: reason}, nil)
	m.Failed = len(req.Require)+len(req.Forbid)+len(req.FailOn) > 0
	return m
}

// needing returns a machine that needs a change.
func needing(c *Change, suggestion *string) Machine {
	g := &Group{
		Outcome: c.Outcome, Suggestion: suggestion, Summary: c.Summary,
		Set: nonNil(c.Set), Unset: nonNil(c.Unset), Kconfig: nonNil(c.Kconfig),
	}
	m := Machine{
		Outcome: c.Outcome, Suggestion: suggestion, Gained: nonNil(c.Gained), Lost: nonNil(c.Lost),
		Findings: []string{}, needs: g,
	}
	switch c.Outcome {
	case "nothing":
		g.Summary = "Change nothing."
	case "unknown":
		g.Summary, m.Reason = "The input does not settle what is needed.", c.Summary
	}
	if len(c.Recipes) > 0 && c.Recipes[0].Detected {
		steps := c.Recipes[0]
		steps.Clue = "" // each machine has its own
		g.Recipe = &steps
	}
	return m
}

func (m Machine) named(name, input string) Machine {
	m.Name, m.ownName, m.Input = name, name, input
	return m
}
