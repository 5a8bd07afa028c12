package sheet

import (
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
)

func TestAColumnOfCyclesAddsUp(t *testing.T) {
	var column Tally
	var got []string
	for _, in := range []engine.Instruction{{Runs: 1, Cycles: 0.14}, {}, {Runs: 1, Cycles: 0.14}, {Runs: 2, Cycles: 0.14}} {
		got = append(got, column.Add(in))
	}
	if want := []string{"0.1", "", "0.2", "0.1"}; !slices.Equal(got, want) || column.Total() != "0.4" {
		t.Errorf("%q make %s", got, column.Total())
	}
}

func TestBriefLeavesOutFoldsAndLeavesTheSheetAlone(t *testing.T) {
	s := Sheet{Blocks: []Block{Fold{Title: "More"}, Para("The answer.")}}
	brief := s.Brief()
	if _, isFold := s.Blocks[0].(Fold); !isFold || len(brief.Blocks) != 1 || brief.Blocks[0] != Para("The answer.") {
		t.Errorf("%v, from %v", brief.Blocks, s.Blocks)
	}
}

func TestStepsAreRound(t *testing.T) {
	for end, want := range map[float64]float64{0.7: 0.2, 5: 1, 223: 50, 251: 100, 9000: 2000} {
		if got := Step(end, 5); got != want {
			t.Errorf("up to %v in five: %v, want %v", end, got, want)
		}
	}
}
