package view

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// DefineView names the editor of definitions.
const DefineView = "define"

// exampleParam chooses what the editor opens on.
var exampleParam = loosely(Choice("example", "Example", "both", "Both", "hook", "A hook", "module", "A module"))

const exampleHook = `/* A new hook: type, default, name, parameters. */
LSM_HOOK(int, 0, file_export, struct file *file, int flags)

/* A module that exists can join it. */
LSM_HOOK_INIT(file_export, landlock_file_export)
`

const exampleModule = `/* A new module, and its callbacks. */
LSM_HOOK_INIT(file_open, warden_open)
LSM_HOOK_INIT(file_ioctl, warden_ioctl)

DEFINE_LSM(warden) = {
	.name = "warden",
	.order = LSM_ORDER_LAST, /* needs no place in lsm= */
};
`

// example returns the text that the editor opens on, in a form that this kernel can take.
func (m *Model) example() string {
	hook, module := exampleHook, exampleModule
	if !slices.Contains(m.Report.Active, "landlock") {
		hook = strings.Replace(hook, "landlock_", "capability_", 1)
	}
	if slices.Index(options.Releases, m.Report.Kernel.Release) < slices.Index(options.Releases, "6.4") {
		// There is no LSM_ORDER_LAST yet.
		module = strings.Replace(module, "LSM_ORDER_LAST", "LSM_ORDER_FIRST", 1)
	}
	switch exampleParam.Of(m.State) {
	case "hook":
		return hook
	case "module":
		return module
	}
	return hook + "\n" + module
}

// emptied is the key in State.Parked that says the editor was emptied by hand, and so shows no example.
const emptied = "define emptied"

// definitions is the text in the editor, and whether that is only the example, not yet in force.
func (m *Model) definitions() (text string, isExample bool) {
	texts := m.wanted().Define
	_, isDraft := m.Drafts["define"]
	if len(texts) == 0 && m.Parked[emptied] == "" && !isDraft {
		return m.example(), true
	}
	if len(texts) > 1 {
		d, _ := engine.ReadDefinitions(texts...) // they have been in force, so they can be read
		return d.Source, false
	}
	return strings.Join(texts, ""), false
}

func defineField(m *Model) Control {
	text, _ := m.definitions()
	return Control{Kind: "area", Name: "define", Label: "C source, or a whole patch", Value: text}
}

// longestDefinitions is the most that is kept as it was typed. A longer patch is reduced to its definitions.
const longestDefinitions = 32 << 10

func typeDefinitions(s *State, e Edit) error {
	s.Scenario.Define, s.Aside.Define = nil, nil
	s.Parked = without(s.Parked, emptied)
	if strings.TrimSpace(e.Value) == "" {
		if e.Typed {
			s.Parked = with(s.Parked, emptied, "yes")
		}
		return nil
	}
	s.Scenario.Define = []string{e.Value}
	if len(e.Value) <= longestDefinitions {
		return nil
	}
	// It is tried whole first, so that an error gives a line of the user's text.
	whole := s.Scenario
	whole.Hook, whole.Do, whole.Return = "", nil, nil
	_, err := engine.Evaluate(whole)
	if err != nil {
		return err
	}
	d, err := engine.ReadDefinitions(e.Value)
	s.Scenario.Define = []string{d.Source}
	return err
}

// holdsDefinitions tells a dropped patch or C file from a config.
func holdsDefinitions(data []byte) bool {
	return slices.ContainsFunc([]string{"LSM_HOOK(", "LSM_HOOK_INIT(", "DEFINE_LSM(", "DEFINE_EARLY_LSM("},
		func(macro string) bool { return bytes.Contains(data, []byte(macro)) })
}

func openDefinitions(s *State, data []byte) error {
	text, err := engine.ReadText(data)
	if err != nil {
		return err
	}
	*s = s.withoutDraft("define")
	if s.View == Playground {
		*s = panelParam.With(*s, DefineView)
	}
	return typeDefinitions(s, Edit{Value: text})
}

func definedInWords(s engine.Scenario) string {
	if len(s.Define) == 0 {
		return ""
	}
	return "with definitions"
}

// A Defining is the body of the editor: what its text does to the kernel.
type Defining struct {
	Text      string
	IsExample bool // the text is not in force; what it would do is shown all the same

	Read          engine.Definitions
	Report        *engine.Report // with the definitions, for the hook that is drawn
	Before, After engine.Sizes
	Trouble       string // why there is nothing to show for the text, if it is not simply empty
}

func buildDefine(m *Model) error {
	text, isExample := m.definitions()
	s := m.Scenario
	if isExample {
		s.Define = []string{text}
	}
	d, err := Remember(m, "define", strings.Join(s.Define, ""), func() (Defining, error) { return defining(s) })
	if err != nil {
		d = Defining{Trouble: Sentenced(err)}
	}
	if len(m.Aside.Define) > 0 {
		d.Trouble = "These definitions do not fit this kernel, so they are set aside."
	}
	d.Text, d.IsExample = text, isExample
	m.Body = d
	return nil
}

func defining(s engine.Scenario) (d Defining, err error) {
	if len(s.Define) == 0 {
		return d, nil
	}
	d.Read, err = engine.ReadDefinitions(s.Define...)
	if err != nil {
		return d, err
	}
	r, err := engine.Evaluate(s)
	if err != nil {
		return d, err
	}
	// If the chosen hook is none of those that the text is about, the first of those is drawn.
	d.Report = &r
	hooks := d.Hooks()
	if len(hooks) > 0 && !slices.Contains(hooks, r.Hook.Name) {
		s.Hook = hooks[0]
		r, err = engine.Evaluate(s)
		if err != nil {
			return d, err
		}
	}
	d.After, err = engine.Footprint(s)
	if err != nil {
		return d, err
	}
	s.Define, s.Do, s.Return = nil, nil, nil // the last two may name what the first defines
	d.Before, err = engine.Footprint(s)
	return d, err
}

// Hooks lists the first few of the built hooks that the text adds, or whose callbacks it changes.
func (d Defining) Hooks() (hooks []string) {
	const most = 8
	for _, taken := range d.Read.Taken {
		name := taken.Hook
		if taken.Kind == "hook" {
			name = taken.Name
		}
		_, built := d.Report.Hooks[name]
		if built && len(hooks) < most && !slices.Contains(hooks, name) {
			hooks = append(hooks, name)
		}
	}
	return hooks
}

// Modules returns the fate of each module that the text adds or changes.
func (d Defining) Modules() []engine.Module {
	return slices.DeleteFunc(slices.Clone(d.Report.Modules), func(m engine.Module) bool {
		return !slices.ContainsFunc(d.Read.Taken, func(t engine.Definition) bool {
			return t.Kind == "module" && t.Name == m.Name
		})
	})
}

// Track draws one call of the hook, in the kernel's own design.
func (d Defining) Track() drawings.Figure {
	return drawings.Track(d.Report, drawings.TrackOptions{Only: d.Report.Dispatch, Bars: true})
}

// Taken lists what was read from the text, by line.
func (d Defining) Taken() sheet.Table {
	t := sheet.Table{Columns: []sheet.Column{{Title: "line", Number: true}, {Title: "what was taken"}}}
	for _, taken := range d.Read.Taken {
		what := taken.Action + "s the " + taken.Kind + " " + taken.Name
		if taken.Kind == "callback" {
			what = taken.Action + "s " + taken.Name + ", the callback of " + taken.Module + " on " + taken.Hook
		}
		t.Rows = append(t.Rows, []sheet.Cell{{Text: strconv.Itoa(taken.Line)}, {Text: what}})
	}
	return t
}

// Sizes sets the kernel's footprint with the definitions beside that without them.
func (d Defining) Sizes() sheet.Table {
	var slots [2]int
	before, after := d.Before.List, d.After.List
	if d.Report.Dispatch == engine.Static {
		slots = [2]int{d.Before.Slots, d.After.Slots}
		before, after = d.Before.Static, d.After.Static
	}
	return sizeTable([2]string{"without", "with"}, slots, [2]engine.Size{before, after})
}

// SizeNotes say what the hook that is drawn takes, and whose figures these are.
func (d Defining) SizeNotes() []string {
	notes := d.After.Notes
	if d.Before.Real != "" {
		const unlike = "The code without the definitions is the image's, so the two are not alike in kind."
		notes = append([]string{unlike}, notes...)
	}
	i := slices.IndexFunc(d.After.Hooks, func(h engine.HookSize) bool { return h.Name == d.Report.Hook.Name })
	if i < 0 {
		return notes
	}
	h := d.After.Hooks[i]
	own := h.Name + " alone takes " + sheet.Whole(float64(h.List.Total())) + " bytes as a list, and " +
		sheet.Whole(float64(h.Static.Total())) + " with static calls."
	return append([]string{own}, notes...)
}

func exportDefine(m *Model) (sheet.Sheet, any) {
	d := m.Body.(Defining)
	s := sheet.Sheet{Title: "What the definitions do"}
	if d.Report == nil {
		s.Add(paragraphs("There are no definitions in force.", d.Trouble)...)
		return s, d.Read
	}
	s.Add(d.Taken(), sheet.Note(d.Read.PassedOver), moduleRow("Active", d.Report.Active), d.Sizes())
	s.Notes(d.SizeNotes()...)
	return s, d.Read
}
