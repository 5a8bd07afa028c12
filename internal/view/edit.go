package view

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// An Edit is one use of a control: its name and new value. A dropped file has Data instead.
type Edit struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Typed  bool   `json:"typed"`   // the value is already in its field
	GoesOn bool   `json:"goes_on"` // it is a keystroke that follows closely on another in the same field
	Data   []byte `json:"-"`
}

// ErrNotOwn is how one of a view's own edits leaves an edit to be made to the scenario, as any view would.
var ErrNotOwn = errors.New("this edit is the scenario's")

// Apply boots a state and makes one edit to it.
func Apply(s State, e Edit) (*Model, error) {
	m, err := Boot(s)
	if err != nil {
		return nil, err
	}
	return m.Apply(e)
}

// Apply makes an edit, and boots again only if that changes the scenario. It always returns a model: if the edit is
// refused, that has the last good result, with what was typed as a draft.
func (m *Model) Apply(e Edit) (*Model, error) {
	next, err := m.try(e)
	if err != nil {
		kept := m.State
		if !e.GoesOn {
			kept = kept.closed()
		}
		if e.Typed {
			kept = kept.withDraft(e.Name, e.Value, err)
		}
		return build(kept, m.Report), err
	}
	if !next.isRebooted {
		return next, nil
	}
	if e.Name != "config" {
		next.Untyped = nil
	}
	next = next.retryDrafts()
	if m.Entry.Tells && e.Name != "syntax" {
		next.Last, next.Notice = m.account(next, e), ""
	}
	return next, nil
}

// retryDrafts takes in the drafts that have become good, as a newer kernel makes a hook's name good.
func (m *Model) retryDrafts() *Model {
	for _, field := range slices.Sorted(maps.Keys(m.Drafts)) {
		next, err := m.try(Edit{Name: field, Value: m.Drafts[field].Text})
		if err == nil {
			next.Notice = cmp.Or(next.Notice, m.Notice)
			m = next
		}
	}
	return m
}

func (m *Model) try(e Edit) (*Model, error) {
	// Any change turns back to the first page, and to the drawing's own moment.
	s := timeParam.Unset(pageParam.Unset(m.WithoutDraft(e.Name)))
	change := m.pageEdit(e)
	if change == nil {
		return m.editScenario(s, e)
	}
	s, err := change(s, e)
	if err == ErrNotOwn {
		return m.editScenario(s, e)
	}
	if err != nil {
		return nil, err
	}
	// A view's own edit may change the scenario too, or replace the whole state.
	isRebooted := e.Name == Undo || s.Last != m.Last || !reflect.DeepEqual(s.Scenario, m.Scenario)
	report := m.Report
	if isRebooted {
		report, err = evaluate(s.Scenario)
		if err != nil {
			return nil, err
		}
	}
	next := m.next(s, report, e)
	next.isRebooted = isRebooted
	return next, next.refused[e.Name]
}

// next builds the state that an edit has led to.
func (m *Model) next(s State, r *engine.Report, e Edit) *Model {
	if m.Entry.Settle != nil && s.View == m.View {
		s = m.Entry.Settle(m.State, s, e)
	}
	return build(s, r)
}

// pageEdit returns the function that makes an edit, or nil if the edit is one of the scenario's.
func (m *Model) pageEdit(e Edit) func(State, Edit) (State, error) {
	switch {
	case m.Entry.Edits[e.Name] != nil:
		return m.Entry.Edits[e.Name]
	case strings.HasPrefix(e.Name, uiPrefix):
		return setParameter
	case e.Name == "step":
		return m.stepBy
	case e.Name == "view":
		return changeView
	case e.Name == Undo:
		return undo
	case e.Name == "pin":
		return keepAsFirst
	}
	return nil
}

func setParameter(s State, e Edit) (State, error) {
	name := strings.TrimPrefix(e.Name, uiPrefix)
	p := s.parameter(name)
	if p == nil {
		return s, fmt.Errorf("the %s view has no parameter %.64q", s.View, name)
	}
	startsAnotherTimeline := p == LaneParam || p == TimelineParam
	if startsAnotherTimeline {
		s = s.AtStep(0)
	}
	return p.Set(s, e.Value)
}

// stepBy is relative, so that clicks made while the engine is busy all count.
func (m *Model) stepBy(s State, e Edit) (State, error) {
	by, err := strconv.Atoi(e.Value)
	if err != nil {
		return s, fmt.Errorf("step takes a number of steps, not %.64q", e.Value)
	}
	return s.AtStep(m.stepAfter(by)), nil
}

// changeView keeps the scenario and the paste. Each view's settings wait until it is shown again.
func changeView(s State, e Edit) (State, error) {
	if _, err := s.views.Find(e.Value); err != nil {
		return s, err
	}
	s.Parked = with(s.Parked, "view "+s.View, Query(s.Settings()))
	next := s.As(e.Value).WithSettings(SettingsIn(s.Parked["view "+e.Value]))
	next = SlideParam.Unset(ThemeParam.Unset(next))
	return next.Carrying(s, ThemeParam, SlideParam), nil
}
