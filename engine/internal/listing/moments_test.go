package listing_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestEachCallbackAnswersOnceOnEveryCPU(t *testing.T) {
	for _, cpu := range engine.Choices().CPUs {
		for _, line := range []string{"", "lsm=bpf", "retbleed=stuff", "spectre_v2=retpoline,lfence"} {
			for _, s := range []engine.Scenario{
				{Hook: "file_open"},
				{Hook: "file_open", Do: []string{"attach file_open -1"}},
				{Hook: "file_open", Do: []string{"attach file_open -1", "attach file_open 0"}},
				{Hook: "file_open", Do: []string{"attach file_open 0"}},
				{Hook: "task_free", Do: []string{"attach task_free 0"}},
			} {
				s.CPU, s.Cmdline = cpu.Name, line
				r := evaluate(t, s)
				for _, lane := range []*engine.Lane{&r.List, &r.Static} {
					err := checkLane(lane, r.Hook.Wrapper)
					if err != nil {
						t.Fatalf("%s, %s: %v\n%s", s.Link(), lane.Dispatch, err, outline(lane.Code))
					}
				}
			}
		}
	}
}

// checkMoments holds a lane's moments against its trace, and against the hook's rule.
func checkMoments(lane *engine.Lane) error {
	c := lane.Code
	called, answered := []string{}, []string{}
	steps, clock := 0, 0.0
	for _, m := range c.Moments {
		if m.Step <= steps || math.Abs(m.Start-clock) > 0.001 {
			return fmt.Errorf("%+v does not follow the moment before", m)
		}
		if !isAbout(m, c.Trace[m.Step-1]) {
			return fmt.Errorf("%+v ends at %+v", m, c.Trace[m.Step-1])
		}
		steps = m.Step
		clock += m.Cycles
		switch m.Kind {
		case engine.MomentCall:
			called = append(called, lane.Slots[m.Slot].Callback.Callback)
		case engine.MomentCallback:
			answered = append(answered, lane.Slots[m.Slot].Callback.Callback)
		case engine.MomentProgram:
			if len(answered) == len(called) {
				return errors.New("bpf answers before its program has run")
			}
		case engine.MomentSkip:
			if lane.Slots[m.Slot+m.Count-1].Enabled {
				return fmt.Errorf("%+v skips a key that is on", m)
			}
		}
	}
	switch {
	case steps != len(c.Trace) || math.Abs(clock-c.Cost.Cycles) > 0.011:
		return fmt.Errorf("the moments end at step %d and cycle %v", steps, clock)
	case c.Moments[0].Kind != engine.MomentEnter || c.Moments[len(c.Moments)-1].Kind != engine.MomentResult:
		return errors.New("the moments do not run from entering to the result")
	case !slices.Equal(called, lane.Call.Ran) || !slices.Equal(answered, lane.Call.Ran):
		return fmt.Errorf("%q are called and %q answer, but the rule runs %q", called, answered, lane.Call.Ran)
	}
	return nil
}

// isAbout reports whether a moment's sentence could be about a step.
func isAbout(m engine.Moment, step engine.Step) bool {
	switch m.Kind {
	case engine.MomentEnter:
		return step.Flow == engine.FlowCall
	case engine.MomentSkip:
		return step.Role == engine.RoleKey || step.Role == engine.RoleWalk
	case engine.MomentCall:
		return step.Role == engine.RoleCall && step.Taken
	case engine.MomentGuess:
		return strings.HasPrefix(step.Text, "mov") && step.Stack != step.Predictor
	case engine.MomentWait:
		return step.Stall
	case engine.MomentProgram:
		return strings.HasPrefix(step.Function, "bpf_prog_")
	case engine.MomentCallback:
		return step.LSM == m.LSM && (step.Role == engine.RoleResult || step.Role == engine.RoleReturn)
	case engine.MomentLeave:
		return step.Role == engine.RoleReturn
	}
	return step.Flow == engine.FlowReturn
}
