package view

import (
	"reflect"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
)

// latest is the last scenario that was booted, with its report. A page keeps no model between edits, and each edit
// starts from the scenario that the one before led to, so without this every edit would boot twice.
var latest struct {
	sync.Mutex
	scenario engine.Scenario
	report   *engine.Report
}

// evaluate boots a scenario. Nothing may change the report that it returns.
func evaluate(s engine.Scenario) (*engine.Report, error) {
	latest.Lock()
	scenario, report := latest.scenario, latest.report
	latest.Unlock()
	if report != nil && reflect.DeepEqual(scenario, s) {
		return report, nil
	}

	booted, err := engine.Evaluate(s)
	if err != nil {
		return nil, err
	}
	latest.Lock()
	latest.scenario, latest.report = s, &booted
	latest.Unlock()
	return &booted, nil
}
