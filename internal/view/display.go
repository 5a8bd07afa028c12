package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// These parameters say how a figure is shown. Every view has them.
var (
	StepParam   = &Param[int]{Name: "step", Parse: parseStep, Loose: true}
	LaneParam   = Loosely(Choice("lane", "Design", engine.List, "List", engine.Static, "Static calls"))
	StageParam  = Loosely(Choice("stage", "Stage", "running", "As it runs", "compiled", "As compiled"))
	UnfoldParam = Loosely(Toggle("unfold", "Show every instruction", false))
	ThemeParam  = Loosely(Choice("theme", "Theme", "", "Reader's", "light", "Light", "dark", "Dark"))
	SlideParam  = Loosely(Toggle("slide", "As a slide", false))
	ByParam     = Loosely(Choice("by", "Step by", "event", "Event", "instruction", "Instruction"))
	besideParam = Loosely(Choice("beside", "Beside the code", "c", "C", "bytes", "Bytes"))
	pageParam   = Loosely(Whole("page", "Page of a slide", 1, 10_000, 1))
	timeParam   = Loosely(Number("time", "Moment of a drawing's clock", "", 0, 1e9, 1, 0))

	ControlsParam = &Param[[]string]{Name: "controls", Parse: parseNames, KeepsEmpty: true}
)

var displayParams = []Parameter{
	StepParam, ByParam, LaneParam, StageParam, UnfoldParam, besideParam,
	ThemeParam, SlideParam, pageParam, timeParam, FirstParam, ControlsParam,
}

// firstStall is the step that prose calls "stall", since it cannot know its number.
const firstStall = -1

func parseStep(text string) (int, error) {
	if text == "stall" {
		return firstStall, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("step must be a whole number or stall, not %.64q", text)
	}
	return max(n, 0), nil
}

func parseNames(text string) ([]string, error) {
	return strings.Fields(strings.ReplaceAll(text, ",", " ")), nil
}

// AtStep returns the state at a step of its timeline.
func (s State) AtStep(step int) State {
	if step <= 0 {
		return StepParam.Unset(s)
	}
	return StepParam.With(s, strconv.Itoa(step))
}

// Slide reports whether the figure is on a 16:9 stage.
func (s State) Slide() bool { return SlideParam.Of(s) }

// Theme is "light", "dark", or empty for the reader's own.
func (s State) Theme() string { return ThemeParam.Of(s) }

// Page counts from 1, where a slide has more than fits its stage. The script, which can measure, divides it.
func (s State) Page() int { return pageParam.Of(s) }

// ShowsBytes reports whether a listing with room for only one of them has the bytes beside its code, or the C.
// Boot is about bytes.
func (m *Model) ShowsBytes() bool {
	isAboutBytes := m.Timeline() == BootTimeline || StageParam.Given(m.State)
	return besideParam.Of(m.State) == "bytes" || isAboutBytes && !besideParam.Given(m.State)
}
