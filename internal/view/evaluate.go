package view

import (
	"reflect"
	"slices"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
)

// recent holds the scenarios that were booted last, with the latest at its end. A page keeps no model between edits,
// so without it a keystroke would boot three: where the typing began, where the last keystroke left it, and its own.
var recent struct {
	sync.Mutex
	boots []booted
}

const mostRecent = 4

type booted struct {
	scenario engine.Scenario
	report   *engine.Report
}

// evaluate boots a scenario. Nothing may change the report that it returns.
func evaluate(s engine.Scenario) (*engine.Report, error) {
	if report := recall(s); report != nil {
		return report, nil
	}
	report, err := engine.Evaluate(s)
	if err != nil {
		return nil, err
	}
	recent.Lock()
	defer recent.Unlock()
	recent.boots = append(recent.boots, booted{s, &report})
	if len(recent.boots) > mostRecent {
		recent.boots = slices.Delete(recent.boots, 0, 1)
	}
	return &report, nil
}

// recall returns a recent scenario's report, and makes that the latest. It returns nil for any other scenario.
func recall(s engine.Scenario) *engine.Report {
	recent.Lock()
	defer recent.Unlock()
	for i, b := range recent.boots {
		if reflect.DeepEqual(b.scenario, s) {
			recent.boots = append(slices.Delete(recent.boots, i, i+1), b)
			return b.report
		}
	}
	return nil
}
