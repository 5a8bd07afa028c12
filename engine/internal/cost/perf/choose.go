package perf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// plainEvent returns an event without its modifiers or its kind of core: cpu_atom/cycles/P is cycles.
func plainEvent(event string) string {
	if strings.HasPrefix(event, "cpu") && strings.Contains(event, "/") {
		event = between(event, "/", "/")
	}
	name, _, _ := strings.Cut(event, ":")
	return name
}

// isTime reports whether an event's samples fall in proportion to time.
func isTime(event string) bool {
	return slices.Contains([]string{"cycles", "cpu-cycles", "ref-cycles", "cpu-clock", "task-clock"}, plainEvent(event))
}

// choose makes one profile of a text's tables. Shares of different events do not add, so it takes
// the first that measures time, or else the first.
func choose(tables []*table) (Profile, error) {
	chosen := tables[max(0, slices.IndexFunc(tables, func(t *table) bool { return isTime(t.Event) }))]
	byCore := map[string]*table{} // a hybrid CPU has a table for each kind of core
	leftOut := chosen.members > 1
	for _, t := range tables {
		isSameEvent := t.Event == chosen.Event
		isOtherCore := strings.HasPrefix(t.Event, "cpu_") && plainEvent(t.Event) == plainEvent(chosen.Event)
		switch {
		case !isSameEvent && !isOtherCore:
			leftOut = true
		case byCore[t.Event] != nil && !t.live:
			return Profile{}, fmt.Errorf("there are two reports of %s here; give one at a time", spell.Quote(t.Event))
		case byCore[t.Event] == nil || !t.stale:
			byCore[t.Event] = t // of perf top's screens, the last that has new samples
		}
	}
	p, err := merge(byCore)
	if err != nil {
		return p, err
	}
	if leftOut {
		p.notes = append(p.notes, "Several events were recorded, and only "+p.Event+" is read.")
	}
	if chosen.guessed {
		p.notes = append(p.notes, "The rows have no heading, so their percentages are taken as Children and Self.")
	}
	return p, nil
}

// merge weighs the table of each kind of core by its count of events.
func merge(byCore map[string]*table) (Profile, error) {
	events := slices.Sorted(maps.Keys(byCore))
	if len(events) == 1 {
		return byCore[events[0]].Profile, nil
	}
	total := 0.0
	for _, event := range events {
		if byCore[event].count == 0 {
			return Profile{}, errors.New("each kind of core has a table, and without its line \"Event count\" " +
				"the tables cannot be weighed")
		}
		total += byCore[event].count
	}
	p := Profile{Event: plainEvent(events[0]), Kernel: map[string]float64{}}
	for _, event := range events {
		t := byCore[event]
		p.Listed += t.Listed * t.count / total
		for function, share := range t.Kernel {
			p.Kernel[function] += share * t.count / total
		}
	}
	p.notes = []string{"The tables of each kind of core are added, in proportion to their cycles."}
	return p, nil
}
