package view

import (
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Aside is what the user asked for, where the kernel in force cannot give it. It returns as soon as it fits.
type Aside struct {
	Set  []string `json:"set,omitempty"` // every switch, if any of them does not fit
	Do   []string `json:"do,omitempty"`  // every action, since later ones refer to earlier ones by number
	Hook string   `json:"hook,omitempty"`

	Define []string       `json:"define,omitempty"`
	Return map[string]int `json:"return,omitempty"` // the answers of modules that do not start
}

// Wanted is the scenario with what was set aside put back.
func (s State) Wanted() engine.Scenario {
	wanted := s.Scenario
	if len(s.Aside.Set) > 0 {
		wanted.Set = s.Aside.Set
	}
	if len(s.Aside.Define) > 0 {
		wanted.Define = s.Aside.Define
	}
	if len(s.Aside.Do) > 0 {
		wanted.Do = s.Aside.Do
	}
	for module, answer := range s.Aside.Return {
		wanted.Return = with(wanted.Return, module, answer)
	}
	if s.Aside.Hook != "" {
		wanted.Hook = s.Aside.Hook
	}
	return wanted
}

// fit boots as much as it can of what is wanted, and sets the rest aside. It says what is newly set aside.
// What the edit itself asked for is never set aside: if that does not fit, the edit is refused.
func fit(s State, e Edit) (_ State, _ *engine.Report, notice string, err error) {
	wanted, before := s.Wanted(), s.Aside
	s.Aside = Aside{}
	whole, err := evaluate(wanted)
	if err == nil {
		s.Scenario = wanted
		return s, whole, "", nil
	}

	f := fitting{scenario: wanted}
	f.scenario.Set, f.scenario.Do, f.scenario.Hook = nil, nil, ""
	f.scenario.Define, f.scenario.Return = nil, nil
	if err := f.add(func(*engine.Scenario) {}); err != nil {
		return s, nil, "", err
	}
	var notices []string
	report := func(isNew bool, what string, cause error) {
		if isNew {
			notices = append(notices, what+" set aside: "+cause.Error()+".")
		}
	}
	for _, entry := range wanted.Set {
		err := f.add(func(s *engine.Scenario) { s.Set = append(slices.Clip(s.Set), entry) })
		if err == nil {
			continue
		}
		if strings.HasPrefix("CONFIG_"+entry, e.Name+"=") {
			return s, nil, "", err
		}
		s.Aside.Set = wanted.Set
		report(len(before.Set) == 0, "A switch is", err)
	}
	cause := f.add(func(s *engine.Scenario) { s.Define = wanted.Define })
	if cause != nil {
		if e.Name == "define" || e.OpensDefinitions() {
			return s, nil, "", cause
		}
		s.Aside.Define = wanted.Define
		report(len(before.Define) == 0, "The definitions are", cause)
	}
	for _, module := range slices.Sorted(maps.Keys(wanted.Return)) {
		// An answer goes when its module does.
		cause = f.add(func(s *engine.Scenario) { s.Return = with(s.Return, module, wanted.Return[module]) })
		if cause != nil && strings.HasPrefix(e.Name, "return") {
			return s, nil, "", cause
		}
	}
	if err := f.add(func(s *engine.Scenario) { s.Do = wanted.Do }); err != nil {
		if e.Name == "do" {
			return s, nil, "", err
		}
		s.Aside.Do = wanted.Do
		report(len(before.Do) == 0, "What was done after boot is", err)
	}
	if err := f.add(func(s *engine.Scenario) { s.Hook = wanted.Hook }); err != nil {
		if e.Name == "hook" {
			return s, nil, "", err
		}
		s.Aside.Hook = wanted.Hook
		report(before.Hook == "", "The hook is", err)
	}
	s.Scenario = f.scenario
	return s, f.report, strings.Join(notices, " "), nil
}

// shelveAnswers sets aside the answers of modules that do not start, so that no setting names one that is not asked.
func shelveAnswers(s State, r *engine.Report) (State, *engine.Report) {
	for module, answer := range s.Scenario.Return {
		starts := slices.ContainsFunc(r.Modules, func(m engine.Module) bool { return m.Name == module && m.Starts })
		if !starts {
			s.Scenario.Return, s.Aside.Return = without(s.Scenario.Return, module), with(s.Aside.Return, module, answer)
		}
	}
	if s.Aside.Return != nil {
		r, _ = evaluate(s.Scenario) // it booted with those answers
	}
	return s, r
}

// A fitting is a scenario that is put together piece by piece, and always boots.
type fitting struct {
	scenario engine.Scenario
	report   *engine.Report
}

// add keeps a change if the scenario still boots with it.
func (f *fitting) add(change func(*engine.Scenario)) error {
	trial := f.scenario
	change(&trial)
	report, err := evaluate(trial)
	if err == nil {
		f.scenario, f.report = trial, report
	}
	return err
}
