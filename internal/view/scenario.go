package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// scenarioEdits are the edits that change what boots, by name. Each changes a copy of the state.
var scenarioEdits = map[string]func(*State, Edit) error{
	"kernel":   func(s *State, e Edit) error { s.Scenario.Kernel = e.Value; return nil },
	"cmdline":  func(s *State, e Edit) error { s.Scenario.Cmdline = e.Value; return nil },
	"dispatch": func(s *State, e Edit) error { s.Scenario.Dispatch = e.Value; return nil },
	"bpf-keys": func(s *State, e Edit) error { s.Scenario.BPFKeys = e.Value; return nil },
	"caches":   setCaches,
	"syntax":   func(s *State, e Edit) error { s.Scenario.Syntax = e.Value; return nil },
	"hook":     setHook,
	"machine":  setMachine,
	"cpu":      setCPU,
	"preset":   setPreset,
	"define":   typeDefinitions,
	"file":     openFile,
	"image":    openImage,
	"set":      each(setSymbol),
	"do":       each(do),
	"return":   each(setReturn),
	"move":     reorder,
	"start":    reorder,
	"stop":     reorder,
}

// editScenario makes an edit to the scenario, and boots the result.
func (m *Model) editScenario(s State, e Edit) (*Model, error) {
	var err error
	var notice string
	symbol, isSwitch := strings.CutPrefix(e.Name, "CONFIG_")
	module, isReturn := strings.CutPrefix(e.Name, "return.")
	switch {
	case isSwitch:
		notice, err = flip(&s, symbol, e.Value)
	case isReturn:
		err = typeReturn(&s, module, strings.TrimSpace(e.Value))
	case e.Name == "config":
		notice, err = m.typeConfig(&s, e.Value)
	case scenarioEdits[e.Name] != nil:
		err = scenarioEdits[e.Name](&s, e)
	default:
		err = fmt.Errorf("there is no control named %.64q", e.Name)
	}
	if err != nil {
		return nil, err
	}
	if s.Scenario.Cmdline != m.Scenario.Cmdline {
		s = s.WithoutDraft("cmdline").rebooted()
	}
	s, report, setAside, err := fit(s, e)
	if err != nil {
		return nil, err
	}
	s, report = shelveAnswers(s, report)
	if e.Name != "syntax" { // the same instructions, spelt otherwise
		s = s.AtStep(0)
	}
	if e.Name != "config" {
		s.ConfigText = followConfig(s.ConfigText, m.Report, report)
	}
	if isSwitch {
		notice = cmp.Or(notice, followed(m.Report, report, symbol))
	}
	if e.Name == "define" && len(e.Value) > longestTyped {
		notice = reducedNotice
	}
	next := m.next(s, report, e)
	next.isRebooted = true
	next.Notice = strings.TrimSpace(notice + " " + setAside)
	return next, nil
}

// each lets an edit hold several values, separated by semicolons as in the widget's attributes.
func each(one func(*State, string) error) func(*State, Edit) error {
	return func(s *State, e Edit) error {
		if e.Value == "" {
			return one(s, "")
		}
		for part := range strings.SplitSeq(e.Value, ";") {
			part = strings.TrimSpace(part)
			if part == "" {
				continue
			}
			if err := one(s, part); err != nil {
				return err
			}
		}
		return nil
	}
}

func setHook(s *State, e Edit) error {
	s.Scenario.Hook = strings.TrimSpace(e.Value)
	s.Aside.Hook = ""
	return nil
}

// setMachine takes a link's words for a machine. Its own core then sets the prices.
func setMachine(s *State, e Edit) error {
	s.Scenario.Machine = e.Value
	s.Scenario.CPU, s.Scenario.Profile = "", nil
	return nil
}

func setCPU(s *State, e Edit) error {
	if e.Value == "" && (s.Scenario.Profile != nil || s.Scenario.Machine != "") {
		return nil // the menu's entry for the machine that is in force
	}
	s.Scenario.CPU = e.Value
	s.Scenario.Profile, s.Scenario.Machine = nil, ""
	return nil
}

func setCaches(s *State, e Edit) error {
	s.Scenario.Caches = e.Value
	if e.Value == engine.Hot { // the default, which a link need not name
		s.Scenario.Caches = ""
	}
	return nil
}

// newBuild drops all that described the build before.
func newBuild(s *State) {
	*s = s.WithoutDraft("config")
	s.Scenario.Preset, s.Scenario.Config, s.ConfigText = "", "", ""
	s.Scenario.Image = nil
	s.Scenario.Set, s.Aside.Set = nil, nil
}

func setPreset(s *State, e Edit) error {
	newBuild(s)
	s.Scenario.Preset = e.Value
	s.Scenario.Kernel, s.Scenario.Dispatch = "", ""
	return nil
}

func setSymbol(s *State, entry string) (err error) {
	symbol, value, _ := strings.Cut(entry, "=")
	s.Aside.Set = nil
	s.Scenario, err = aid.WithSymbol(s.Scenario, symbol, value)
	return err
}

// do adds an action. The empty action is a reboot, which undoes them all.
func do(s *State, action string) error {
	s.Aside.Do = nil
	if action == "" {
		s.Scenario.Do = nil
	} else {
		s.Scenario.Do = append(slices.Clip(s.Scenario.Do), action)
	}
	return nil
}

func setReturn(s *State, entry string) (err error) {
	module, _, _ := strings.Cut(entry, "=")
	s.Aside.Return = without(s.Aside.Return, module)
	s.Scenario, err = s.Scenario.WithReturn(entry)
	return err
}

// typeReturn reads one module's field. Emptied, the module allows again.
func typeReturn(s *State, module, text string) error {
	if text == "" {
		s.Scenario.Return, s.Aside.Return = without(s.Scenario.Return, module), without(s.Aside.Return, module)
		return nil
	}
	return setReturn(s, module+"="+text)
}

const unhookSELinux = "disable selinux"

// rebooted returns the state as a new command line leaves it: SELinux is hooked again, and programs are loaded anew.
func (s State) rebooted() State {
	isUnhook := func(action string) bool { return action == unhookSELinux }
	s.Scenario.Do = slices.DeleteFunc(slices.Clone(s.Scenario.Do), isUnhook)
	s.Aside.Do = slices.DeleteFunc(slices.Clone(s.Aside.Do), isUnhook)
	return s
}
