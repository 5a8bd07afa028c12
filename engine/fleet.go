package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/check/hosts"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// MaxMachines is the most that one fleet may have.
const MaxMachines = limit.Machines

// A Fleet is many machines, each checked alone, and grouped by what they need.
type Fleet struct {
	Groups   []Group   `json:"groups"`   // those that need something come first
	Machines []Machine `json:"machines"` // in the order of the input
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

	key string
}

// A Machine is one machine's answer, in short.
type Machine struct {
	Name       string   `json:"name"`
	Outcome    string   `json:"outcome"`
	Suggestion *string  `json:"suggestion"`
	Release    string   `json:"release"`
	Active     []string `json:"active"`
	Gained     []string `json:"gained"`
	Lost       []string `json:"lost"`
	Findings   []string `json:"findings"`         // the codes of its errors and warnings
	Reason     string   `json:"reason,omitempty"` // why the outcome is unknown
	Failed     bool     `json:"failed"`           // as [Diagnosis.Failed]
}

// Failed reports whether any machine has.
func (f Fleet) Failed() bool {
	return slices.ContainsFunc(f.Machines, func(m Machine) bool { return m.Failed })
}

// CheckEach is [Check] for many machines. Each input is one, unless it is a stream with hosts' names in
// it, as pssh, pdsh, clush and Ansible print them. An input that cannot be read is a machine whose
// outcome is unknown. CheckEach fails only if the request itself is wrong.
//
// In an input with no name, a heading such as "==> web1 <==" begins each machine too.
//
// To keep few inputs in memory at once, check them in batches and [Fleet.Add] the results.
func CheckEach(req CheckRequest) (Fleet, error) {
	fleet := Fleet{Groups: []Group{}, Machines: []Machine{}}
	err := req.validate()
	if err != nil {
		return fleet, err
	}
	for _, in := range req.Inputs {
		machines, err := machinesIn(in)
		if err != nil {
			fleet.Add(req.Unreadable(in.Name, err))
		}
		for _, h := range machines {
			fleet.Add(req.checkHost(h))
		}
	}
	return fleet, nil
}

// machinesIn returns the machines that an input speaks of, with their text decoded.
func machinesIn(in Input) ([]hosts.Host, error) {
	text, err := input.Text(in.Data)
	if err != nil {
		return nil, err
	}
	var all []hosts.Host
	if in.Name == "" { // the page puts a heading above each file that is added to its box
		all, err = hosts.Sections(text)
	}
	if all == nil && err == nil {
		all, err = hosts.Split(text)
	}
	if all == nil && err == nil {
		all = []hosts.Host{{Name: cmp.Or(in.Name, "the paste"), Text: text}}
	}
	return all, err
}

func (req CheckRequest) checkHost(h hosts.Host) Fleet {
	req.Inputs = []Input{{Name: h.Name, Data: []byte(h.Text)}}
	d, err := req.check(false)
	if h.Failure != "" && (err != nil || d.Likely == nil) {
		err = errors.New("the command failed there: " + h.Failure)
	}
	if err != nil {
		return req.Unreadable(h.Name, err)
	}

	m := Machine{Name: h.Name, Release: d.Release, Active: d.Active, Suggestion: d.Suggestion, Failed: d.Failed()}
	for _, f := range d.Findings {
		if f.Severity != string(finding.Note) && !slices.Contains(m.Findings, f.Code) {
			m.Findings = append(m.Findings, f.Code)
		}
	}
	c := d.Change
	switch {
	case c == nil && d.Active != nil:
		c = &Change{Outcome: string(advice.Nothing)}
	case c == nil:
		c = &Change{Outcome: string(advice.Unknown), Summary: "Not given: " + strings.Join(d.Missing, ", ") + "."}
	}
	return fleetOf(m, c)
}

// Unreadable returns the fleet of one machine whose input could not be read. It fails any gate that the request has.
func (req CheckRequest) Unreadable(name string, why error) Fleet {
	hasGate := len(req.Require)+len(req.Forbid)+len(req.FailOn) > 0
	reason := strings.TrimPrefix(why.Error(), name+": ")
	return fleetOf(Machine{Name: name, Failed: hasGate}, &Change{Outcome: string(advice.Unknown), Summary: reason})
}

func fleetOf(m Machine, c *Change) Fleet {
	m.Outcome, m.Gained, m.Lost, m.Findings = c.Outcome, nonNil(c.Gained), nonNil(c.Lost), nonNil(m.Findings)
	g := Group{
		Outcome: c.Outcome, Suggestion: m.Suggestion, Machines: []string{m.Name}, Summary: c.Summary,
		Set: nonNil(c.Set), Unset: nonNil(c.Unset), Kconfig: nonNil(c.Kconfig),
	}
	switch advice.Outcome(c.Outcome) {
	case advice.Nothing:
		g.Summary = finding.FleetNeedsNothing
	case advice.Unknown:
		g.Summary, m.Reason = finding.FleetIsUnknown, c.Summary
	}
	var steps Recipe
	if len(c.Recipes) > 0 && c.Recipes[0].Detected {
		steps = c.Recipes[0]
		steps.Clue = "" // each machine has its own
		g.Recipe = &steps
	}
	g.key = fmt.Sprintf("%q", []any{g.Outcome, g.Summary, g.Set, g.Unset, g.Kconfig, steps.Steps, steps.Undo})
	return Fleet{[]Group{g}, []Machine{m}}
}

// groupOrder has first what there is most to do about.
var groupOrder = []advice.Outcome{
	advice.Parameter, advice.Reboot, advice.Rebuild, advice.Impossible, advice.Unknown, advice.Nothing,
}

// Add puts the machines of another result of [CheckEach] in the fleet, each in the group that it belongs to.
func (f *Fleet) Add(other Fleet) {
	f.Machines = append(f.Machines, other.Machines...)
	for _, g := range other.Groups {
		same := slices.IndexFunc(f.Groups, func(own Group) bool { return own.key == g.key })
		if same >= 0 {
			f.Groups[same].Machines = append(f.Groups[same].Machines, g.Machines...)
			continue
		}
		rank := func(g Group) int { return slices.Index(groupOrder, advice.Outcome(g.Outcome)) }
		at := slices.IndexFunc(f.Groups, func(own Group) bool { return rank(own) > rank(g) })
		if at < 0 {
			at = len(f.Groups)
		}
		g.Machines = slices.Clone(g.Machines)
		f.Groups = slices.Insert(f.Groups, at, g)
	}
}
