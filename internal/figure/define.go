package figure

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// define is the editor of definitions, and beside it what its text does.
var define = &view.View{
	Name: "define", Title: "Define a hook or a module", Ignores: view.TheHook,
	Params: []view.Parameter{exampleParam}, Fields: view.Fields{"define": view.One(editorField)},
	Build: buildDefine,
}

func buildDefine(m *view.Model) error {
	text, isGiven := definitions(m)
	s := m.Scenario
	if !isGiven {
		s.Define = []string{text} // the example is not in force, but what it would do is shown
	}
	d, err := defining(s)
	m.Sheet, m.Data = sheet.Sheet{Title: "What the definitions do", Untitled: true}, d.read

	var effect, price []sheet.Block
	if _, isRefused := m.Drafts["define"]; isRefused && d.report != nil {
		effect = append(effect, sheet.Remark("The text has a fault, so this is what it did before."))
	}
	switch {
	case len(m.Aside.Define) > 0:
		effect = append(effect, sheet.Remark("These definitions do not fit this kernel, so they are set aside."))
	case err != nil:
		effect = append(effect, sheet.Remark(words.Sentence(err)))
	case d.report == nil:
		effect = append(effect, sheet.Note("Write LSM_HOOK, DEFINE_LSM or LSM_HOOK_INIT, or paste a patch."))
	default:
		effect, price = append(effect, d.effect(isGiven)...), d.price(m)
	}
	m.Sheet.Add(sheet.Beside{Parts: [][]sheet.Block{editor(m, text, isGiven), effect}})
	m.Sheet.Add(price...)
	return nil
}

func editor(m *view.Model, text string, isGiven bool) []sheet.Block {
	field := sheet.Controls{"define"}
	switch {
	case !m.InPlayground:
		return []sheet.Block{field}
	case isGiven:
		return []sheet.Block{field, sheet.Buttons{{Label: "Take the definitions out", Edits: "define="}}}
	}
	add := sheet.Button{Label: "Add this to the kernel", Edits: "define=" + url.QueryEscape(text), Primary: true}
	return []sheet.Block{field, sheet.Buttons{add}}
}

// defined is what some definitions do to a kernel.
type defined struct {
	read          engine.Definitions
	report        *engine.Report // with the definitions, for the hook that is drawn; nil if there are none
	before, after engine.Sizes
}

func defining(s engine.Scenario) (d defined, err error) {
	if len(s.Define) == 0 {
		return d, nil
	}
	d.read, err = engine.ReadDefinitions(s.Define...)
	if err != nil {
		return d, err
	}
	r, err := engine.Evaluate(s)
	if err != nil {
		return d, err
	}
	// If the chosen hook is none of those that the text is about, the first of those is drawn.
	d.report = &r
	hooks := d.hooks()
	if len(hooks) > 0 && !slices.Contains(hooks, r.Hook.Name) {
		s.Hook = hooks[0]
		r, err = engine.Evaluate(s)
		if err != nil {
			return d, err
		}
	}
	d.after, err = engine.Footprint(s)
	if err != nil {
		return d, err
	}
	s.Define, s.Do, s.Return = nil, nil, nil // the last two may name what the first defines
	d.before, err = engine.Footprint(s)
	return d, err
}

// effect says who starts, and who is called on each hook. While the definitions are in force, a hook can be chosen.
func (d defined) effect(isInForce bool) []sheet.Block {
	blocks := []sheet.Block{sheet.Heading("Modules, in boot order"), sheet.Modules("", d.report.Active)}
	for _, module := range d.modules() {
		blocks = append(blocks, fate(module)...)
	}
	if len(d.hooks()) > 0 {
		blocks = append(blocks, sheet.Heading("Hooks, and who is called on each"))
	}
	for _, hook := range d.hooks() {
		callers := sheet.Chips{Label: hook}
		for _, c := range d.report.Hooks[hook] {
			callers.Items = append(callers.Items, sheet.Chip{LSM: c.LSM})
		}
		if isInForce && hook != d.report.Hook.Name {
			callers.Edits = "hook=" + url.QueryEscape(hook)
		}
		blocks = append(blocks, callers)
	}
	taken := sheet.Fold{Title: "What was taken from the text: " + words.Plural(len(d.read.Taken), "definition")}
	taken.Blocks = []sheet.Block{d.taken()}
	return append(blocks, taken, sheet.Note(d.read.PassedOver))
}

// fate explains a module that is not in the list.
func fate(module engine.Module) []sheet.Block {
	if module.Active {
		return nil
	}
	if module.Starts {
		return sheet.Each[sheet.Remark](module.Name + " starts, but with no callback it does not appear in the list.")
	}
	blocks := sheet.Each[sheet.Remark](module.Name + " does not start: " + strings.TrimSuffix(module.Reason, ".") + ".")
	if module.Movable {
		blocks = append(blocks, sheet.Buttons{{Label: "Start it", Edits: "start=" + url.QueryEscape(module.Name)}})
	}
	return blocks
}

// price draws one call of the hook in the kernel's own design, and counts the whole kernel's bytes.
func (d defined) price(m *view.Model) (blocks []sheet.Block) {
	r := d.report
	if r.Hook.Wrapper != "" {
		drawing := drawings.Track(r, drawings.TrackOptions{Only: r.Dispatch, Bars: true})
		blocks = append(blocks, sheet.Heading("One call of "+r.Hook.Name), m.Drawing(drawing))
	}
	if view.Priced(r) {
		blocks = append(blocks, sheet.Note(ranges(r.Lane())))
	}
	blocks = append(blocks, sheet.Heading("What it costs the whole kernel"), d.sizes())
	return append(blocks, sheet.Each[sheet.Note](d.sizeNotes()...)...)
}

// hooks lists the first few of the built hooks that the text adds, or whose callbacks it changes.
func (d defined) hooks() (hooks []string) {
	const most = 8
	for _, taken := range d.read.Taken {
		name := taken.Hook
		if taken.Kind == "hook" {
			name = taken.Name
		}
		_, built := d.report.Hooks[name]
		if built && len(hooks) < most && !slices.Contains(hooks, name) {
			hooks = append(hooks, name)
		}
	}
	return hooks
}

// modules returns the fate of each module that the text adds or changes.
func (d defined) modules() []engine.Module {
	return slices.DeleteFunc(slices.Clone(d.report.Modules), func(m engine.Module) bool {
		return !slices.ContainsFunc(d.read.Taken, func(t engine.Definition) bool {
			return t.Kind == "module" && t.Name == m.Name
		})
	})
}

// taken lists what was read from the text, by line.
func (d defined) taken() sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("#line", "what was taken")}
	for _, taken := range d.read.Taken {
		what := taken.Action + "s the " + taken.Kind + " " + taken.Name
		if taken.Kind == "callback" {
			what = taken.Action + "s " + taken.Name + ", the callback of " + taken.Module + " on " + taken.Hook
		}
		t.Add(sheet.Cell{Text: strconv.Itoa(taken.Line)}, sheet.Cell{Text: what})
	}
	return t
}

// sizes sets the kernel's footprint with the definitions beside that without them.
func (d defined) sizes() sheet.Table {
	var slots [2]int
	before, after := d.before.List, d.after.List
	if d.report.Dispatch == engine.Static {
		slots = [2]int{d.before.Slots, d.after.Slots}
		before, after = d.before.Static, d.after.Static
	}
	return sizeTable([2]string{"without", "with"}, slots, [2]engine.Size{before, after})
}

// sizeNotes say what the hook that is drawn takes, and whose figures these are.
func (d defined) sizeNotes() []string {
	notes := d.after.Notes
	if d.before.Real != "" {
		const unlike = "The code without the definitions is the image's, so the two are not alike in kind."
		notes = append([]string{unlike}, notes...)
	}
	i := slices.IndexFunc(d.after.Hooks, func(h engine.HookSize) bool { return h.Name == d.report.Hook.Name })
	if i < 0 {
		return notes
	}
	h := d.after.Hooks[i]
	own := h.Name + " alone takes " + words.Whole(float64(h.List.Total())) + " bytes as a list, and " +
		words.Whole(float64(h.Static.Total())) + " with static calls."
	return append([]string{own}, notes...)
}
