package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost/footprint"
	"github.com/lsmlab/lsmlab/engine/internal/diff"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// Diff compares two scenarios. The hook whose code it compares is b's, or else
// a's; if neither names one, it is one that differs. An error names its side, A or B.
func Diff(a, b Scenario) (Difference, error) { return DiffOn(a, b, nil, nil) }

// DiffOn is [Diff] on the given machines, and for a workload. Of each machine only its Machine, CPU and Profile
// matter; with none, each side is on its own. The counts are as for [PriceCounts], or nil.
func DiffOn(a, b Scenario, machines []Scenario, counts []byte) (Difference, error) {
	var c comparison
	var err error
	for i, s := range []Scenario{a, b} {
		c.given[i] = s
		c.kernels[i], err = boot(s)
		if err != nil {
			return Difference{}, fmt.Errorf("%s: %w", sideNames[i], err)
		}
		c.tables[i] = c.kernels[i].table()
	}
	c.Notes = []string{}
	err = c.makeAlike()
	if err != nil {
		return Difference{}, err
	}
	c.modules()
	c.findings()
	c.answers()
	c.hooks()
	c.sizes()
	err = cmp.Or(c.code(), c.costs(machines, counts))
	if err != nil {
		return Difference{}, err
	}
	c.judge()
	return c.Difference, nil
}

var sideNames = [2]string{"A", "B"}

// A comparison fills in a Difference, part by part.
type comparison struct {
	Difference
	given   [2]Scenario
	kernels [2]*kernel
	tables  [2]*dispatch.Table // each in the design that its scenario chose
	alike   [2]*kernel         // as they are called and counted
}

func (c *comparison) note(sentence string) { c.Notes = append(c.Notes, sentence) }

func (c *comparison) modules() {
	a, b := c.kernels[0], c.kernels[1]
	c.Gained = diff.Only(b.running(), a.running())
	c.Lost = diff.Only(a.running(), b.running())
	c.Moved = diff.Moved(a.order.Active(), b.order.Active())
}

func (c *comparison) findings() {
	c.Findings, c.Resolved = []Finding{}, []Finding{}
	var found [2][]Finding
	for i, k := range c.kernels {
		s := c.given[i]
		s.Preset = k.scenario.Preset
		s.Cmdline = cmp.Or(s.Cmdline, " ") // an empty line is known here, not missing
		d, err := Check(CheckRequest{Scenario: s})
		if err != nil {
			c.note("Findings are not compared, because " + sideNames[i] + " cannot be checked: " + err.Error())
			return
		}
		found[i] = d.Findings
	}
	c.Findings = append(c.Findings, unmatched(found[1], found[0])...)
	c.Resolved = append(c.Resolved, unmatched(found[0], found[1])...)
}

// unmatched returns the findings that have no like among the others.
func unmatched(findings, others []Finding) []Finding {
	// The same finding names whichever list is in force.
	gist := func(f Finding) string { return f.Code + strings.ReplaceAll(f.Message, "CONFIG_LSM", "lsm=") }
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		return slices.ContainsFunc(others, func(other Finding) bool { return gist(other) == gist(f) })
	})
}

func (c *comparison) answers() {
	a, b := c.alike[0].table(), c.alike[1].table()
	programmed := diff.Common(a, b, func(was, now *dispatch.Hook) bool {
		return len(was.Programs)+len(now.Programs) > 0
	})
	unanswered := diff.Common(a, b, diff.Unanswered)
	c.AnswersChanged, c.Answers = []string{}, []AnswerChange{}
	for _, change := range dispatch.Compare(a, b) {
		if slices.Contains(programmed, change.Hook) {
			continue // a program is a policy
		}
		if slices.Contains(unanswered, change.Hook) {
			continue
		}
		answer := AnswerChange{Hook: change.Hook, ByStub: change.ByStub}
		answer.By = [2]string{change.Before.By, change.After.By}
		h, _ := a.Hook(change.Hook)
		if !h.Void {
			answer.Results = [2]string{catalog.Value(change.Before.Result), catalog.Value(change.After.Result)}
		}
		c.AnswersChanged = append(c.AnswersChanged, change.Hook)
		c.Answers = append(c.Answers, answer)
	}
	if slices.ContainsFunc(c.Answers, func(a AnswerChange) bool { return !a.ByStub }) {
		c.note("A callback is taken to allow by returning 0, though a real one may decline to answer.")
	}
	results := diff.Common(a, b, func(was, now *dispatch.Hook) bool {
		before, after := dispatch.Ask(was, c.given[0].Return), dispatch.Ask(now, c.given[1].Return)
		hasProgram := len(was.Programs)+len(now.Programs) > 0
		isTold := before != dispatch.Ask(was, nil) || after != dispatch.Ask(now, nil)
		return was.Void == now.Void && before.Result != after.Result && (hasProgram || isTold)
	})
	c.ResultsChanged = diff.Only(results, c.AnswersChanged)
}

func (c *comparison) hooks() {
	a, b := c.tables[0], c.tables[1]
	was, now := diff.Hooks(a), diff.Hooks(b)
	c.HooksAdded = diff.Only(now, was)
	c.HooksRemoved = diff.Only(was, now)
	c.HooksRedefined = diff.Common(a, b, diff.Redefined)
	if c.given[0].Image != nil || c.given[1].Image != nil {
		// An image does not show a hook's parameters, so those of a hook that no release has are unknown.
		c.HooksRedefined = slices.DeleteFunc(c.HooksRedefined, func(name string) bool { return !catalog.Defines(name) })
	}
	before, after := diff.Callbacks(a), diff.Callbacks(b)
	c.CallbacksAdded = publicCallbacks(diff.Only(after, before))
	c.CallbacksRemoved = publicCallbacks(diff.Only(before, after))
}

func publicCallbacks(callbacks []diff.Callback) []HookCallback {
	public := make([]HookCallback, len(callbacks))
	for i, c := range callbacks {
		public[i] = HookCallback(c)
	}
	return public
}

func (c *comparison) sizes() {
	var sources [2]string
	for i, k := range c.kernels {
		t := c.tables[i]
		if t.Static {
			slots := t.Slots
			c.Slots[i] = &slots
		}
		_, total := footprint.New(k.Build, k.meter()).Hooks(t)
		c.Footprint[i] = Size(total)
		sources[i] = k.footprintSource(t)
	}
	c.FootprintNote = sources[0]
	if sources[0] != sources[1] {
		c.FootprintNote = "The footprints are not alike in kind. A: " + sources[0] + " B: " + sources[1]
	}
}

// code reports on each side, and merges their listings of one hook.
func (c *comparison) code() error {
	name, err := c.chooseHook()
	if err != nil {
		return err
	}
	var listings [2][]Instruction
	var keys [2][]string
	for i, k := range c.kernels {
		r, err := c.report(i, name)
		if err != nil {
			return fmt.Errorf("%s: %w", sideNames[i], err)
		}
		c.Sides[i] = Side{
			Release:  r.Kernel.Release,
			Catalog:  r.Kernel.Catalog,
			Dispatch: r.Dispatch,
			Active:   k.order.Active(),
			Link:     c.given[i].Link(),
			Notes:    k.notes(),
			Report:   &r,
		}
		code := r.Lane().Listed()
		if code != nil {
			listings[i] = code.Running
		}
		for _, in := range listings[i] {
			keys[i] = append(keys[i], likeness(in))
		}
	}
	c.Hook = HookChange{Name: name, Lines: []ListingLine{}}
	for _, m := range diff.Align(keys[0], keys[1]) {
		var in Instruction
		if m.B >= 0 {
			in = listings[1][m.B]
		} else {
			in = listings[0][m.A]
		}
		text := strings.TrimSpace(in.Mnemonic + " " + in.Operands)
		c.Hook.Lines = append(c.Hook.Lines, ListingLine{Index: [2]int{m.A, m.B}, Text: text, LSM: in.LSM})
	}
	return nil
}

// likeness is what two instructions must share to count as the same.
func likeness(in Instruction) string {
	switch {
	case in.Flow == FlowNop:
		return in.Flow + " " + strconv.Itoa(in.Slot) // so that a slot is set against its namesake
	case strings.HasPrefix(in.Operands, "+"): // a place in this function
		return in.Mnemonic + " " + in.Role
	}
	return in.Mnemonic + " " + in.Operands
}

// report evaluates one side for a hook, which it may lack.
func (c *comparison) report(side int, hook string) (Report, error) {
	_, err := c.tables[side].Hook(hook)
	if err != nil {
		return c.kernels[side].report(), nil
	}
	s := c.given[side]
	s.Hook = hook
	return Evaluate(s)
}

// chooseHook returns the hook that was asked for, or else the usual one, unless another shows more.
func (c *comparison) chooseHook() (string, error) {
	asked := cmp.Or(c.given[1].Hook, c.given[0].Hook)
	if asked != "" {
		h, err := c.tables[1].Hook(asked)
		if err != nil {
			h, _ = c.tables[0].Hook(asked)
		}
		_, known := c.kernels[1].Catalog.Index(asked)
		switch {
		case h != nil:
			return h.Name, nil
		case known:
			return asked, nil // neither builds it
		}
		return "", err
	}
	differing := diff.Common(c.tables[0], c.tables[1], diff.Recalled)
	if len(differing) == 0 || slices.Contains(differing, defaultHook) {
		return defaultHook, nil
	}
	return differing[0], nil
}

// judge sums the parts up.
func (c *comparison) judge() {
	serious := func(f Finding) bool { return f.Severity != "note" }
	changes := len(c.Gained) + len(c.Lost) + len(c.Moved) + len(c.AnswersChanged) + len(c.ResultsChanged) +
		len(c.HooksAdded) + len(c.HooksRemoved) + len(c.CallbacksAdded) + len(c.CallbacksRemoved)
	c.Behaviour = changes > 0 || slices.ContainsFunc(c.Findings, serious) || slices.ContainsFunc(c.Resolved, serious)

	remarks := len(c.Findings) + len(c.Resolved) + len(c.HooksRedefined)
	sameSize := c.tables[0].Slots == c.tables[1].Slots && c.Footprint[0] == c.Footprint[1]
	sameCalls := maps.Equal(c.Sides[0].Calls, c.Sides[1].Calls)
	sameCost := sameCalls && !slices.ContainsFunc(c.Costs, CPUChange.Differs)
	sameCode := !slices.ContainsFunc(c.Hook.Lines, ListingLine.Differs)
	c.Same = !c.Behaviour && remarks == 0 && sameSize && sameCost && sameCode
}
