package figure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
)

// exampleParam chooses what the editor opens on.
var exampleParam = view.Cosmetic(view.Loosely(
	view.Choice("example", "Example", "both", "Both", "hook", "A hook", "module", "A module")))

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
func example(m *view.Model) string {
	hook, module := exampleHook, exampleModule
	if !slices.Contains(m.Report.Active, "landlock") {
		hook = strings.Replace(hook, "landlock_", "capability_", 1)
	}
	if slices.Index(view.Options.Releases, m.Report.Kernel.Release) < slices.Index(view.Options.Releases, "6.4") {
		// There is no LSM_ORDER_LAST yet.
		module = strings.Replace(module, "LSM_ORDER_LAST", "LSM_ORDER_FIRST", 1)
	}
	// A vendor's kernel may have these names already.
	if _, exists := m.Report.Hooks["file_export"]; exists {
		hook = strings.ReplaceAll(hook, "file_export", "file_lend")
	}
	if slices.ContainsFunc(m.Report.Modules, func(own engine.Module) bool { return own.Name == "warden" }) {
		module = strings.ReplaceAll(module, "warden", "porter")
	}
	switch exampleParam.Of(m.State) {
	case "hook":
		return hook
	case "module":
		return module
	}
	return hook + "\n" + module
}

// definitions is the text in the editor. Until the user has given one, it is the example.
func definitions(m *view.Model) (text string, isGiven bool) {
	text, isGiven = m.Definitions()
	if !isGiven {
		text = cmp.Or(m.Parked[annotated], example(m))
	}
	return text, isGiven
}

// annotated is the key under which the example is parked, with the comments that the user has typed in it.
const annotated = "define annotated"

// annotateExample keeps the example out of force while typing has changed none of its definitions.
func annotateExample(s view.State, e view.Edit) (view.State, error) {
	_, isGiven := s.Definitions()
	if isGiven || !e.Typed {
		return s, view.ErrNotOwn
	}
	m, err := view.Boot(s)
	if err != nil {
		return s, err
	}
	offered, _ := engine.ReadDefinitions(example(m))
	typed, err := engine.ReadDefinitions(e.Value)
	if err != nil || typed.Source != offered.Source {
		return s, view.ErrNotOwn
	}
	return s.Park(annotated, e.Value), nil
}

// editorField opens on the example.
func editorField(m *view.Model) view.Control {
	c := view.DefineField(m)
	c.Value, _ = definitions(m)
	return c
}
