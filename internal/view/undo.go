package view

import (
	"errors"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// Undo names the edit that takes back the last change to the scenario. Made again, it takes itself back.
const Undo = "undo"

// A LastEdit is the latest change to the scenario: what it did, and what it replaced.
type LastEdit struct {
	Name     string `json:"name"`
	Sentence string `json:"sentence"`
	IsUndo   bool   `json:"is_undo,omitempty"`
	IsOpen   bool   `json:"is_open,omitempty"` // it was typed, and the next keystroke may be part of it

	Scenario   engine.Scenario   `json:"scenario"`
	Aside      Aside             `json:"aside,omitzero"`
	ConfigText string            `json:"config_text,omitempty"`
	Settings   map[string]string `json:"settings,omitempty"` // those that it changed; empty if they were not given
}

// account describes the edit that led to the next model. A run of keystrokes is one edit.
func (m *Model) account(next *Model, e Edit) *LastEdit {
	last := LastEdit{Scenario: m.Scenario, Aside: m.Aside, ConfigText: m.ConfigText}
	last.Settings = replaced(m.Settings(), next.Settings())
	before := m.Report
	if e.GoesOn && m.Last != nil && m.Last.IsOpen && m.Last.Name == e.Name {
		last = *m.Last
		before, _ = evaluate(withCode(last.Scenario)) // it was in force, so it boots
	}
	last.Name, last.IsOpen = e.Name, e.Typed
	last.IsUndo = e.Name == Undo && !m.Last.IsUndo
	last.Sentence = strings.TrimSpace(Tell(before, next.Report) + " " + next.Notice)
	return &last
}

// replaced returns the old values of the settings that differ.
func replaced(before, after map[string]string) map[string]string {
	old := map[string]string{}
	for _, settings := range []map[string]string{before, after} {
		for name := range settings {
			if before[name] != after[name] {
				old[name] = before[name]
			}
		}
	}
	return old
}

// closed returns the state with its last edit finished, so that no later keystroke is taken for part of it.
func (s State) closed() State {
	if s.Last != nil && s.Last.IsOpen {
		last := *s.Last
		last.IsOpen = false
		s.Last = &last
	}
	return s
}

// undo leaves alone the settings that were changed since, such as the open tab.
func undo(s State, _ Edit) (State, error) {
	last := s.Last
	if last == nil {
		return s, errors.New("there is nothing to undo")
	}
	s = s.WithoutDraft(last.Name)
	s.Scenario, s.Aside, s.ConfigText = withCode(last.Scenario), last.Aside, last.ConfigText
	return s.AtStep(0).WithSettings(last.Settings), nil
}
