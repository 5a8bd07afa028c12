package drawings

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func evaluate(t *testing.T, s engine.Scenario) *engine.Report {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatalf("%s: %v", s.Link(), err)
	}
	return &r
}

// eachReport tries seeded scenarios: any preset, CPU, order and hook, with now and then a refusal.
func eachReport(t *testing.T, count int, try func(*testing.T, *engine.Report)) {
	random, choices := rand.New(rand.NewPCG(1, 2)), engine.Choices()
	hasNoCode := func(p engine.Choice) bool { return strings.HasSuffix(p.Name, "-arm64") }
	choices.Presets = slices.DeleteFunc(choices.Presets, hasNoCode)
	for range count {
		s := engine.Scenario{
			Preset: pick(random, choices.Presets).Name, CPU: pick(random, choices.CPUs).Name,
			BPFKeys: pick(random, []string{"", "", "on-attach"}),
			Cmdline: pick(random, []string{"", "", "mitigations=off", "spectre_v2=retpoline,lfence"}),
		}
		if random.IntN(2) == 0 {
			names := slices.Clone(choices.Modules)
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			s = aid.WithList(s, names[:random.IntN(len(names))])
		}
		hooks := evaluate(t, s).Hooks
		s.Hook = pick(random, slices.Sorted(maps.Keys(hooks)))
		if random.IntN(2) == 0 {
			s.Hook = pick(random, []string{"file_open", "capable", "vm_enough_memory", "task_free"})
		}
		r := evaluate(t, s)
		if random.IntN(3) == 0 && len(r.List.Slots) > 0 && r.Hook.Type != "void" {
			s.Return = map[string]int{pick(random, r.List.Slots).LSM: -13}
			r = evaluate(t, s)
		}
		if random.IntN(3) == 0 && r.Hook.Name == "file_open" && slices.Contains(r.Active, "bpf") {
			s.Do = []string{"attach file_open -13", "attach file_open 0"}[random.IntN(2):]
			r = evaluate(t, s)
		}
		t.Run(s.Link(), func(t *testing.T) { try(t, r) })
	}
}

// A placed shape knows where its groups have put it.
type placed struct {
	*Shape
	origin Point
	turned bool
}

// flatten lists shapes, and those in groups, in the order drawn. Whatever moves is at its end.
func flatten(shapes []*Shape) (all []placed) {
	for _, s := range shapes {
		all = append(all, placed{Shape: s})
		at := s.At
		if s.Motion != nil {
			at = s.Motion.Position(forever)
		}
		for _, inner := range flatten(s.Shapes) {
			all = append(all, placed{inner.Shape, inner.origin.plus(at.X, at.Y), inner.turned || s.Angle != 0})
		}
	}
	return all
}

func withClass(shapes []*Shape, class string) []placed {
	return slices.DeleteFunc(flatten(shapes), func(p placed) bool { return p.Class != class })
}

// chips names the modules whose chips have a face, in the order drawn.
func chips(shapes []*Shape, face string) (names []string) {
	for _, s := range flatten(shapes) {
		if s.LSM != "" && len(s.Shapes) > 0 && s.Shapes[0].Class == face {
			names = append(names, s.LSM)
		}
	}
	return names
}

func says(shapes []*Shape, text string) bool {
	return slices.ContainsFunc(flatten(shapes), func(p placed) bool { return p.Text == text })
}

// sound checks that a drawing has a summary, that its text and boxes lie inside it, and that time runs forwards.
func sound(t *testing.T, f Figure) {
	t.Helper()
	if f.Summary == "" {
		t.Error("it has no summary")
	}
	const slack = 6
	for _, p := range pictures(f) {
		for _, s := range flatten(p.Shapes) {
			at, width := s.origin.plus(s.At.X, s.At.Y), s.Width
			if s.Kind == Label {
				width = TextWidth(s.Class, s.Text)
				at.X -= width * map[Anchor]float64{middle: 0.5, right: 1}[s.Anchor]
			}
			inside := at.X >= -slack && at.X+width <= p.Width+slack && at.Y >= -slack && at.Y+s.Height <= p.Height+slack
			measured := (s.Kind == Label || s.Kind == Box) && !s.turned
			if measured && !inside || s.Width < 0 || math.IsNaN(s.Path.Length()) {
				t.Errorf("at %v px, %q %q is at %v, and %.0f wide", p.Width, s.Class, s.Text, at, width)
			}
			if s.Motion != nil && !slices.IsSortedFunc(s.Motion.Marks, byTime) {
				t.Errorf("at %v px, time runs backwards: %v", p.Width, s.Motion.Marks)
			}
		}
	}
}

func pictures(f Figure) (all []Picture) {
	for _, width := range f.Widths {
		all = append(all, f.LayOut(width))
	}
	return all
}
