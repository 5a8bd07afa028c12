package view

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// teller is a view that draws nothing, and tells of its edits.
var teller = Registry{{Name: "teller", Tells: true, Build: func(*Model) error { return nil }}}

func open(t *testing.T, link string) *Model {
	t.Helper()
	s, problems := teller.Open("teller", link)
	m, err := Build(s)
	if err != nil || problems != nil {
		t.Fatal(err, problems)
	}
	return m
}

// after makes edits as a page does, with the state saved and restored before each.
func after(t *testing.T, m *Model, edits ...Edit) *Model {
	t.Helper()
	for _, e := range edits {
		s, err := teller.Restore(m.Save())
		if err != nil {
			t.Fatal(err)
		}
		m, err = Apply(s, e)
		if err != nil && !e.Typed {
			t.Fatalf("%s=%.64s: %v", e.Name, e.Value, err)
		}
	}
	return m
}

// keystrokes types a text between two others, a letter at a time.
func keystrokes(field, before, text, rest string) (edits []Edit) {
	for i := range len(text) {
		edits = append(edits, Edit{Name: field, Value: before + text[:i+1] + rest, Typed: true, GoesOn: i > 0})
	}
	return edits
}

// same compares two models' links, and all that their reports say.
func same(a, b *Model) bool {
	ours, theirs := *a.Report, *b.Report
	ours.Scenario, theirs.Scenario = engine.Scenario{}, engine.Scenario{}
	return a.Link() == b.Link() && reflect.DeepEqual(ours, theirs)
}

func TestSentences(t *testing.T) {
	for _, c := range [][2]string{
		{"cmdline=lsm=bpf", "landlock, yama, apparmor, tomoyo and ipe no longer run; file_open goes from about "},
		{"cmdline=lsm=bpf,apparmor", " cycles. bpf comes before apparmor"},
		{"cmdline=quiet", "The same modules run, and file_open still takes about "},
		{"cmdline=mitigations=off", "The kernel now uses plain calls and plain returns; file_open goes from about "},
		{"CONFIG_SECURITY_SMACK=on", "smack is built but does not run; each hook has 12 slots, not 11; file_open "},
		{"move=bpf,earlier", "bpf now comes before tomoyo; file_open still takes about "},
		{"do=attach+file_open+-1", "A BPF program is attached to file_open; file_open now returns -EPERM, and goes "},
		{"hook=capable", "capable asks capability, apparmor and bpf, and takes about "},
		{"hook=ib_pkey_access", "ib_pkey_access is not in this build."},
		{"kernel=6.11", "ipe no longer runs; each hook is now a linked list; file_open goes from about "},
		{"kernel=6.1&stop=integrity", "integrity no longer runs"},
		{"preset=debian-6.1", "ipe no longer runs; ima and evm are no longer modules; each hook is now a linked list"},
		{"cpu=zen3", " cycles on AMD Zen 3."},
		{"define=LSM_HOOK(int, 0, knock, void)", "The kernel has 267 hooks, not 266; file_open still"},
		{"stop=yama&undo=", "yama now runs; file_open still takes about "},
	} {
		edits, want := c[0], c[1]
		got := after(t, open(t, "hook=file_open"), Pairs(edits)...).Last.Sentence
		if !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", edits, got, want)
		}
	}
}

func randomEdit(m *Model, random *rand.Rand) Edit {
	pick := func(among ...string) string { return among[random.IntN(len(among))] }
	module := m.Report.Modules[random.IntN(len(m.Report.Modules))].Name
	switches := m.Controls("modules", "options", "code")
	c := switches[random.IntN(len(switches))]
	edits := []Edit{
		{Name: c.Name, Value: onOff(c.Value == "off")},
		{Name: "cmdline", Value: "lsm=" + module + pick(",bpf", ",apparmor,yama", ",nosuch mitigations=off")},
		{Name: pick("start", "stop"), Value: module},
		{Name: "move", Value: module + pick(",earlier", ",later")},
		{Name: "preset", Value: Options.Presets[random.IntN(len(Options.Presets))].Name},
		{Name: "kernel", Value: pick(Options.Releases...)},
		{Name: "cpu", Value: Options.CPUs[random.IntN(len(Options.CPUs))].Name},
		{Name: "hook", Value: pick("file_open", "capable", "task_free", "path_mkdir")},
		{Name: "do", Value: pick("attach file_open -1", "")},
		{Name: "return." + module, Value: "-13"},
		{Name: "caches", Value: pick(engine.Hot, engine.Cold)},
	}
	return edits[random.IntN(len(edits))]
}

func TestTheSentenceAgreesAndUndoRestores(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 1))
	for range 25 {
		m := open(t, "hook=file_open")
		for range 8 {
			e := randomEdit(m, random)
			next, err := m.Apply(e)
			if err != nil {
				continue
			}
			if missing := untold(m.Report, next.Report, next.Last.Sentence); missing != "" {
				t.Errorf("%s, then %v: %q is wrong about %s", m.Link(), e, next.Last.Sentence, missing)
			}
			undone := after(t, next, Edit{Name: Undo})
			if !same(undone, m) {
				t.Errorf("undoing %v leaves %s, not %s", e, undone.Link(), m.Link())
			}
			if redone := after(t, undone, Edit{Name: Undo}); redone.Link() != next.Link() || redone.Last.IsUndo {
				t.Errorf("redoing %v leaves %s, not %s", e, redone.Link(), next.Link())
			}
			m = next
		}
	}
}

// untold names the first fact on which a sentence and two reports disagree.
func untold(before, after *engine.Report, sentence string) string {
	says := func(module, verb string) bool {
		return slices.ContainsFunc(strings.Split(sentence, "; "), func(clause string) bool {
			subjects, _, found := strings.Cut(clause, verb)
			return found && slices.Contains(strings.Fields(strings.ReplaceAll(subjects, ",", "")), module)
		})
	}
	for _, module := range Options.Modules {
		ran, runs := slices.Contains(before.Active, module), slices.Contains(after.Active, module)
		agrees := says(module, " no longer run") == (ran && !runs) && says(module, " now run") == (runs && !ran)
		if hasIntegrity(before) != hasIntegrity(after) && (module == "ima" || module == "evm") {
			agrees = says(module, " no longer ") == (ran && !runs) && says(module, " now ") == (runs && !ran)
		}
		if !agrees && module != "integrity" { // which securityfs never shows
			return module
		}
	}
	hasNewSlots := after.Slots != nil && (before.Slots == nil || *before.Slots != *after.Slots)
	if hasNewSlots && !strings.Contains(sentence, " "+strconv.Itoa(*after.Slots)+" slot") {
		return "the slots"
	}
	if Priced(after) && !strings.Contains(sentence, " "+words.Whole(after.Lane().Code.Cost.Cycles)+" cycles") {
		return "the cycles"
	}
	for _, warning := range Warnings(after) {
		if strings.Contains(sentence, warning) == slices.Contains(Warnings(before), warning) {
			return warning
		}
	}
	return ""
}

func TestARunOfKeystrokesIsOneEdit(t *testing.T) {
	m := after(t, open(t, ""), keystrokes("cmdline", "", "lsm=bpf", "")...)
	m = after(t, m, keystrokes("cmdline", "lsm=bpf", ",apparmor", "")...)
	if !strings.HasPrefix(m.Last.Sentence, "apparmor now runs; ") || strings.Contains(m.Last.Sentence, "no longer") {
		t.Errorf("the second run says %q", m.Last.Sentence)
	}
	if line := after(t, m, Edit{Name: Undo}).Scenario.Cmdline; line != "lsm=bpf" {
		t.Errorf("Undo leaves %q", line)
	}

	// Each run begins with text that is refused.
	m = after(t, m, slices.Concat(keystrokes("hook", "", "capable", ""), keystrokes("hook", "", "task_free", ""))...)
	if undone := after(t, m, Edit{Name: Undo}); undone.Scenario.Hook != "capable" || len(undone.Drafts) > 0 {
		t.Errorf("Undo leaves the hook %q, and the drafts %v", undone.Scenario.Hook, undone.Drafts)
	}
}

func TestAnAnswerGoesAndReturnsWithItsModule(t *testing.T) {
	m := after(t, open(t, "hook=file_open"), Pairs("return.tomoyo=-13&stop=tomoyo")...)
	if setting := sheet.Facts(m.Sheet.Setting); strings.Contains(setting+m.Link(), "-13") {
		t.Errorf("tomoyo is gone, but the setting is %q", setting)
	}
	if result := after(t, m, Pairs("start=tomoyo")...).Report.Lane().Call.Result; result != -13 {
		t.Errorf("tomoyo is back, but the result is %d", result)
	}
}
