package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/define"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// Definitions are what lsmlab takes from the texts in [Scenario.Define].
type Definitions struct {
	Taken      []Definition `json:"taken"`       // in the order of the texts
	PassedOver string       `json:"passed_over"` // in sentences, with what was assumed
	Source     string       `json:"source"`      // the definitions alone, as C that reads the same; links carry it
}

// A Definition is one hook, module or callback that a text adds, changes or removes.
type Definition struct {
	Text   int    `json:"text"`   // which of the texts, counted from 0
	Line   int    `json:"line"`   // counted from 1
	Action string `json:"action"` // "add", "change" or "remove"
	Kind   string `json:"kind"`   // "hook", "module" or "callback"
	Name   string `json:"name"`
	Module string `json:"module,omitempty"` // a callback's
	Hook   string `json:"hook,omitempty"`   // a callback's
}

// A DefinitionError is a fault in the texts of [Scenario.Define]. Any function that takes a scenario may return one.
type DefinitionError struct {
	Text    int // which of the texts, counted from 0
	Line    int // counted from 1; 0 if no one line is at fault
	Message string
}

func (e *DefinitionError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d of the definitions: %s", e.Line, e.Message)
}

// ReadDefinitions finds LSM_HOOK, DEFINE_LSM, DEFINE_EARLY_LSM and LSM_HOOK_INIT in C source, or in patches
// as they are mailed. A patch's removed lines remove. Whether the definitions fit a kernel is for [Evaluate] to say.
func ReadDefinitions(texts ...string) (Definitions, error) {
	set, err := define.Read(texts, "")
	if err != nil {
		return Definitions{}, publicError(err)
	}
	d := Definitions{Source: set.String()}
	d.PassedOver = strings.Join(slices.Concat([]string{set.PassedOver()}, set.Assumptions), " ")
	for _, item := range set.Items() {
		d.Taken = append(d.Taken, Definition(item))
	}
	return d, nil
}

func publicError(err error) error {
	fault, ours := errors.AsType[*define.Error](err)
	if ours {
		return &DefinitionError{Text: fault.Text, Line: fault.Line, Message: fault.Message}
	}
	return err
}

// definedSource returns the definitions alone, or "" if there are none that can be read.
func (s Scenario) definedSource() string {
	if len(s.Define) == 0 {
		return ""
	}
	set, err := define.Read(s.Define, s.Config)
	if err != nil {
		return ""
	}
	return set.String()
}

// outOfSlots refuses definitions that give a hook more callbacks than slots, as the kernel does by a panic.
func (k *kernel) outOfSlots() error {
	if len(k.scenario.Define) == 0 || !k.Catalog.Static {
		return nil
	}
	slots := k.Slots()
	i := slices.IndexFunc(k.static.Hooks, func(h dispatch.Hook) bool { return len(h.Callbacks) > slots })
	if i < 0 {
		return nil
	}
	h := &k.static.Hooks[i]
	const message = "%s would have %d callbacks but only %d slots, so the kernel would panic as it boots"
	return &DefinitionError{Message: fmt.Sprintf(message, h.Name, len(h.Callbacks), slots)}
}
