package cost

import (
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
)

func TestMeetChargesEachThingOnce(t *testing.T) {
	hook, callback := &code.Symbol{Address: 0x1000}, &code.Symbol{Address: 0x1050}
	jump := code.Instruction{Flow: code.Jump}
	steps := []struct {
		code.Step
		event Event
		want  []Event
	}{
		{code.Step{Instruction: code.Instruction{Flow: code.Call}, Taken: true}, Call, []Event{NewBranch}},
		{code.Step{Address: 0x1000, Symbol: hook, Data: 0x5000}, Instruction, []Event{FirstLine, DataLine}},
		{code.Step{Address: 0x1004, Symbol: hook, Data: 0x5018}, Instruction, nil},
		{code.Step{Address: 0x1040, Symbol: hook, Instruction: jump, Taken: true}, Branch, []Event{CodeLine, NewBranch}},
		{code.Step{Address: 0x1040, Symbol: hook, Instruction: jump, Taken: true}, Retpoline, nil},
		{code.Step{Address: 0x1050, Symbol: callback}, Nop, []Event{LateLine}},
	}
	var trace []code.Step
	var events []Event
	for _, s := range steps {
		trace, events = append(trace, s.Step), append(events, s.event)
	}
	for i, firsts := range Meet(trace, events) {
		if got := firsts.All(); !slices.Equal(got, steps[i].want) {
			t.Errorf("step %d meets %v, want %v", i, got, steps[i].want)
		}
	}
}
