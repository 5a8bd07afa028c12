package run

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// start is the address of the code under test. Before it are a call to it and an int3.
const start = code.KernelBase + 6

func call(digits string) (*code.Program, []code.Step, error) {
	layout := asm.NewLayout(code.KernelBase)
	text, _ := hex.DecodeString("e801000000cc" + strings.ReplaceAll(digits, " ", ""))
	layout.Reserve(code.Symbol{Name: "f", Size: len(text)}, 1, 0)
	copy(layout.Text.Bytes, text)
	trace, err := New(layout.Program).Call(code.KernelBase)
	return layout.Program, trace, err
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name, code string
		rax        uint64
	}{
		{"a 32-bit write clears the top", "48c7c0ffffffff b8feffffff c3", 0xfffffffe},
		{"less is signed", "b8ffffffff 83f801 7c02 31c0 c3", 0xffffffff},
		{"equal is not greater", "b801000000 83f801 7f02 31c0 c3", 0},
		{"sar keeps the sign", "48c7c0c0ffffff 48c1f805 c3", 1<<64 - 2},
		{"the stack is last in, first out", "b807000000 50 31c0 50 58 58 c3", 7},
	} {
		_, trace, err := call(c.code)
		last := trace[len(trace)-1]
		if err != nil || last.Result != c.rax || last.StackDepth != 0 {
			t.Errorf("%s: %%rax is %#x at depth %d, %v", c.name, last.Result, last.StackDepth, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for code, want := range map[string]string{
		"ebfe":       "the call did not return within 4096 instructions",
		"e8fbffffff": "touched unmapped memory", // endless recursion
		"488b00 c3":  "touched unmapped memory at 0x0",
		"cc":         "ran into a trap at f+6",
		"ffe0":       "no code at 0x0",
		"90":         "no code at",
		"0f05":       "cannot decode 0f 05",
		"7200 c3":    "the condition 0x2 is not modelled",
	} {
		_, trace, err := call(code)
		if err == nil || !strings.Contains(err.Error(), want) || len(trace) > limit.Steps {
			t.Errorf("%s: %d steps and %v, want %q", code, len(trace), err, want)
		}
	}
}

func TestMispredictions(t *testing.T) {
	for _, c := range []struct {
		name, code string
		guessed    []uint64 // offsets from start
	}{
		{"a plain call", "e801000000 c3 c3", nil},
		{"safe RET", "e802000000 0f0b 488d642408 c3", []uint64{5}},
		// mov $f+30,%r11; call over pause, lfence, jmp; mov %r11,(%rsp); ret; and the target, a ret.
		{"a retpoline", "49c7c31e000081 e807000000 f390 0faee8 ebf9 4c891c24 c3 c3", []uint64{12, 14, 17}},
	} {
		program, trace, err := call(c.code)
		var guessed []uint64
		for _, s := range trace {
			for _, address := range program.Speculate(s.Guess) {
				guessed = append(guessed, address-start)
			}
		}
		if err != nil || !slices.Equal(guessed, c.guessed) {
			t.Errorf("%s: wrongly runs %d, want %d; %v", c.name, guessed, c.guessed, err)
		}
	}
}
