package view

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// emptied is the key in State.Parked that says the editor of definitions was emptied by hand.
const emptied = "define emptied"

// Definitions returns the text for the editor, and whether the user has given one, though it be empty.
func (s State) Definitions() (text string, isGiven bool) {
	texts := s.Wanted().Define
	if len(texts) > 1 {
		d, _ := engine.ReadDefinitions(texts...) // they have been in force, so they can be read
		return d.Source, true
	}
	_, isDraft := s.Drafts["define"]
	return strings.Join(texts, ""), len(texts) > 0 || s.Parked[emptied] != "" || isDraft
}

// DefineField is the editor of definitions.
func DefineField(m *Model) Control {
	text, _ := m.Definitions()
	return Control{Kind: "source", Name: "define", Label: "C source, or a whole patch", Value: text}
}

func typeDefinitions(s *State, e Edit) error {
	s.Scenario.Define, s.Aside.Define = nil, nil
	s.Parked = without(s.Parked, emptied)
	if strings.TrimSpace(e.Value) == "" {
		if e.Typed {
			s.Parked = with(s.Parked, emptied, "yes")
		}
		return nil
	}
	s.Scenario.Define = []string{e.Value}
	if len(e.Value) <= longestTyped {
		return nil
	}
	// It is tried whole first, so that an error gives a line of the user's text.
	whole := s.Scenario
	whole.Hook, whole.Do, whole.Return = "", nil, nil
	_, err := engine.Evaluate(whole)
	if err != nil {
		return err
	}
	d, err := engine.ReadDefinitions(e.Value)
	s.Scenario.Define = []string{d.Source}
	return err
}

// OpensDefinitions tells a dropped patch or C file from a config.
func (e Edit) OpensDefinitions() bool {
	if e.Data == nil {
		return false
	}
	isUsed := func(macro string) bool { return bytes.Contains(e.Data, []byte(macro)) }
	if slices.ContainsFunc([]string{"LSM_HOOK(", "LSM_HOOK_INIT(", "DEFINE_LSM(", "DEFINE_EARLY_LSM("}, isUsed) {
		return true
	}
	_, err := engine.ReadDefinitions(string(e.Data)) // it may be packed, or encoded for mail
	return err == nil
}

func openDefinitions(s *State, data []byte) error {
	text, err := aid.ReadText(data)
	if err != nil {
		return err
	}
	*s = s.WithoutDraft("define")
	return typeDefinitions(s, Edit{Value: text})
}
