package view

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// reorder rewrites lsm= for a "start", "stop" or "move". A move is "MODULE,TO", where TO is the module whose
// place it takes, or "earlier" or "later"; those are relative so that clicks made while the engine is busy all count.
func reorder(s *State, e Edit) error {
	name, target, _ := strings.Cut(e.Value, ",")
	var edited engine.Scenario
	var err error
	switch e.Name {
	case "start":
		edited, err = aid.WithStarted(s.Scenario, name)
	case "stop":
		edited, err = aid.WithStopped(s.Scenario, name)
	default:
		edited, err = moved(s.Scenario, name, target)
	}
	s.Scenario = edited
	return err
}

func moved(s engine.Scenario, name, target string) (engine.Scenario, error) {
	by, isRelative := map[string]int{"earlier": -1, "later": 1}[target]
	if !isRelative {
		return aid.WithMoved(s, name, target)
	}
	r, err := engine.Evaluate(s)
	if err != nil {
		return s, err
	}
	list := sheet.Order{Modules: r.Modules}.Movable()
	from := slices.Index(list, name)
	if from < 0 || from+by < 0 || from+by >= len(list) {
		return s, nil
	}
	return aid.WithMoved(s, name, list[from+by])
}
