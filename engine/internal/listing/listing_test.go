package listing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

func evaluate(t *testing.T, s engine.Scenario) engine.Report {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatalf("%s: %v", s.Link(), err)
	}
	return r
}

// outline prints what views draw a listing and a call from.
func outline(c *engine.Code) string {
	var b strings.Builder
	block := ""
	for _, in := range c.Running {
		if in.Block != block {
			block = in.Block
			fmt.Fprintf(&b, "%s:\n", block)
		}
		target := ""
		if in.Target.Function != "" {
			target = fmt.Sprint("→ ", in.Target.Offset)
		}
		line := fmt.Sprintf("%+5d %-8s %-6s %-7s %-42s %-6s %s",
			in.Offset, in.Role, in.Flow, in.Mnemonic, in.Operands, target, in.C)
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	for _, m := range c.Moments {
		marked := c.Trace[m.Step-1]
		mnemonic, _, _ := strings.Cut(marked.Text, " ")
		fmt.Fprintf(&b, "%-8s %2d %-6s in %-28s %s\n", m.Kind, m.Slot, mnemonic, marked.Function, m.Sentence)
	}
	return b.String()
}

func TestOutlines(t *testing.T) {
	var text strings.Builder
	for _, s := range []engine.Scenario{
		{Preset: "series", Hook: "file_open", Return: map[string]int{"bpf": -1}},
		{Preset: "series", Hook: "task_free", Cmdline: "spectre_v2=retpoline,lfence retbleed=off", CPU: "zen5"},
		{Preset: "series", Hook: "vm_enough_memory", Cmdline: "mitigations=off", Set: []string{"JUMP_LABEL=n"}},
		{Hook: "file_open", Cmdline: "lsm=bpf", Do: []string{"attach file_open -1"}},
	} {
		r := evaluate(t, s)
		for _, lane := range []engine.Lane{r.List, r.Static} {
			fmt.Fprintf(&text, "== %s, %s\n%s\n", s.Hook, lane.Dispatch, outline(lane.Code))
		}
	}
	shared.Golden(t, "testdata/outlines.txt", text.String())
}

func TestCodeAgreesWithItself(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	pick := func(among ...string) string { return among[r.IntN(len(among))] }
	for range 100 {
		s := engine.Scenario{
			Preset:  pick("debian-6.1", "debian-6.12", "fedora-43"),
			CPU:     pick("zen2", "zen5", "skylake", "icelake"),
			Cmdline: pick("", "mitigations=off", "retbleed=stuff", "spectre_v2=retpoline,lfence", "lsm=yama"),
			Hook:    pick("file_open", "capable", "task_free", "task_prctl", "getprocattr", "inode_init_security"),
			Set:     []string{pick("JUMP_LABEL=y", "JUMP_LABEL=y", "JUMP_LABEL=n")},
			BPFKeys: pick("always", "on-attach"),
			Return:  map[string]int{pick("apparmor", "selinux", "bpf", "smack"): -13},
		}
		if r.IntN(3) == 0 {
			s.Do = []string{"attach file_open -1"}
		}
		report := evaluate(t, s)
		for _, lane := range []*engine.Lane{&report.List, &report.Static} {
			err := checkLane(lane, report.Hook.Wrapper)
			if err != nil {
				t.Fatalf("%s, %s: %v\n%s", s.Link(), lane.Dispatch, err, outline(lane.Code))
			}
		}
	}
}

// checkLane holds a lane's listing, trace, moments and call against each other.
func checkLane(lane *engine.Lane, wrapper string) error {
	c := lane.Code
	for i, step := range c.Trace[:len(c.Trace)-1] {
		if step.Function != wrapper {
			continue
		}
		in := c.Running[slices.IndexFunc(c.Running,
			func(in engine.Instruction) bool { return in.Offset == step.Offset })]
		next := engine.Place{Function: c.Trace[i+1].Function, Offset: c.Trace[i+1].Offset}
		if step.Taken && in.Flow != engine.FlowReturn && !in.Indirect && in.Target != next {
			return fmt.Errorf("%s has the target %v, and goes to %v", in.Text, in.Target, next)
		}
		if in.Role == engine.RolePadding || in.Flow != step.Flow {
			return fmt.Errorf("%+v runs as %+v", in, step)
		}
	}

	column, runs := 0.0, 0
	for _, in := range c.Running {
		column += in.Cycles
		runs += in.Runs
	}
	isOthers := func(step engine.Step) bool { return step.Function != wrapper }
	own := len(slices.DeleteFunc(slices.Clone(c.Trace), isOthers))
	if math.Abs(column-c.Cost.Cycles) > 0.05 || runs != own {
		return fmt.Errorf("the instructions run %d times in %v cycles; want %d in %v", runs, column, own, c.Cost.Cycles)
	}
	return checkMoments(lane)
}

// A callback stays where it is when its module moves, so the call's bytes change.
func TestMovingAModuleChangesItsCall(t *testing.T) {
	firstCall := func(line string) string {
		listing := evaluate(t, engine.Scenario{Hook: "file_open", Cmdline: line}).Static.Code.Running
		return listing[slices.IndexFunc(listing,
			func(in engine.Instruction) bool { return in.Role == engine.RoleCall })].Bytes
	}
	if firstCall("lsm=apparmor,bpf") == firstCall("lsm=bpf,apparmor") {
		t.Error("slot 0 calls the same address, whoever holds it")
	}
}
