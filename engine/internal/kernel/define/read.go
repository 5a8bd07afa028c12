package define

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/csource"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// Read finds what some texts define. Each is C source or a patch; together they are one change.
// config is the text of the kernel's config, if there is one. It settles conditions on symbols of the texts' own.
func Read(texts []string, config string) (*Set, error) {
	if len(texts) > limit.Actions {
		return nil, Position{}.errorf("definitions may come in at most %d texts", limit.Actions)
	}
	r := &reader{
		config:    sync.OnceValue(func() *kconfig.Config { return kconfig.ParseEvery(config) }),
		undefined: map[string]bool{},
		ownFlags:  map[string]bool{},
		defines:   map[string]bool{},
		exports:   map[string]bool{},
		after:     map[string]string{},
	}
	err := r.decode(texts)
	if err != nil {
		return nil, err
	}
	for i, text := range r.texts {
		err := r.text(text, i)
		if err != nil {
			return nil, err
		}
	}
	err = r.finish()
	if err != nil {
		return nil, err
	}
	return &r.Set, nil
}

// decode makes the texts plain, and reads the lines that bear on them all.
func (r *reader) decode(texts []string) error {
	size := 0
	for i, text := range texts {
		text, err := plain(text)
		if err != nil {
			return Position{Text: i}.errorf("%v", err)
		}
		size += len(text)
		if size > limit.Definitions {
			return Position{}.errorf("the definitions are larger than the limit of %d MiB", limit.Definitions>>20)
		}
		if cause := damage(text); cause != "" {
			return Position{Text: i}.errorf("%s", cause)
		}
		r.texts = append(r.texts, text)
		r.readLinkComments(text)
		r.readUndefines(text)
		r.readOwnFlags(text)
	}
	return nil
}

// A reader gathers definitions, hunk by hunk.
type reader struct {
	Set
	texts     []string
	config    func() *kconfig.Config // with every symbol
	undefined map[string]bool        // the symbols that the texts say are off
	ownFlags  map[string]bool

	orphans []orphan          // callbacks whose module is not yet known
	homes   []home            // where modules are defined
	after   map[string]string // link order: by a module's name, or its file's or folder's, the module before it
	exports map[string]bool
	paths   []string        // of a patch's files, in order
	defines map[string]bool // by path, whether anything was taken from the file
	count   int             // of definitions taken
	seen    int             // of definitions read, those of a patch's context included
	lookups int             // of names in other files

	editsStubs bool // a patch touches the macro that gives bpf its stubs
}

// A reading is one side of a hunk, with what it defines.
type reading struct {
	*csource.File
	*side
	hunk    *hunk
	index   int  // of the text
	removes bool // it is the old side
}

func (r *reading) position(place csource.Place) Position {
	return Position{r.index, r.numbers[place.Line-1]}
}

func (r *reader) text(text string, index int) error {
	for _, h := range split(text) {
		_, seen := r.defines[h.path]
		if !seen && h.path != "" {
			r.paths = append(r.paths, h.path)
		}
		before := r.count
		err := r.hunk(h, index)
		if err != nil {
			return err
		}
		r.defines[h.path] = r.defines[h.path] || r.count > before
	}
	return nil
}

func (r *reader) hunk(h *hunk, index int) error {
	if path.Base(h.path) == "Makefile" {
		r.readMakefile(h)
	}
	if !isKernelSource(h.path) || !h.mayDefine() {
		return nil
	}
	h.reopenModule()
	old := &reading{csource.Read(h.old.text()), &h.old, h, index, true}
	now := &reading{csource.Read(h.new.text()), &h.new, h, index, false}
	for _, side := range []*reading{old, now} {
		const mostSeen = 50 * limit.Defined
		r.seen += len(side.Hooks) + len(side.Inits)
		if r.seen > mostSeen {
			return Position{Text: index}.errorf("there are more than the limit of %d definitions", limit.Defined)
		}
		for _, fault := range slices.Concat(side.Faults, side.Slips) {
			if side.touches(fault.Line, fault.LastLine) {
				return side.position(fault.Place).errorf("%s", fault.Message)
			}
		}
	}
	for _, name := range now.Exports {
		r.exports[name] = true
	}
	err := r.modules(old, now)
	if err != nil {
		return err
	}
	err = r.hooks(old, now)
	if err != nil {
		return err
	}
	return r.callbacks(old, now)
}

// isKernelSource reports whether a file's definitions reach the kernel. An empty path is the user's own source.
func isKernelSource(file string) bool {
	isC := strings.HasSuffix(file, ".c") || strings.HasSuffix(file, ".h")
	top, _, _ := strings.Cut(file, "/")
	return file == "" || isC && top != "tools" && top != "Documentation"
}

// mayDefine spares most hunks of a large patch from being read as C.
func (h *hunk) mayDefine() bool {
	telling := func(line string) bool { return strings.Contains(line, "LSM") || strings.Contains(line, "(security_") }
	return telling(h.heading) || slices.ContainsFunc(h.new.lines, telling) || slices.ContainsFunc(h.old.lines, telling)
}

// reopenModule puts back the first line of a DEFINE_LSM that the hunk begins inside of, as its heading tells.
func (h *hunk) reopenModule() {
	if !strings.HasPrefix(h.heading, "DEFINE_") || len(h.new.lines) == 0 {
		return
	}
	for _, s := range []*side{&h.old, &h.new} {
		s.lines = slices.Insert(s.lines, 0, h.heading)
		s.numbers = slices.Insert(s.numbers, 0, h.new.numbers[0])
		s.changed = slices.Insert(s.changed, 0, false)
	}
}

// take counts one definition against the limit.
func (r *reader) take(at Position) error {
	r.count++
	if r.count > limit.Defined {
		return at.errorf("there are more than the limit of %d definitions", limit.Defined)
	}
	return nil
}

func (r *reader) assume(sentence string) {
	const most = 8
	if len(r.Assumptions) < most && !slices.Contains(r.Assumptions, sentence) {
		r.Assumptions = append(r.Assumptions, sentence)
	}
}

// finish settles what needs all the texts, and leaves their net effect.
func (r *reader) finish() error {
	err := r.adopt()
	if err != nil {
		return err
	}
	r.Hooks, r.RemovedHooks = cancel(r.Hooks, r.RemovedHooks, Hook.line)
	r.Callbacks, r.RemovedCallbacks = cancel(r.Callbacks, r.RemovedCallbacks, Callback.key)
	r.Modules = slices.DeleteFunc(r.Modules, func(m Module) bool { return sameModule(m.Was, m.Now) })
	if len(r.Hooks)+len(r.RemovedHooks)+len(r.Modules)+len(r.Callbacks)+len(r.RemovedCallbacks) == 0 {
		return Position{}.errorf("%s", r.whyNothing())
	}
	for i := range r.Hooks {
		r.Hooks[i].Exported = r.exports["security_"+r.Hooks[i].Name]
	}
	r.placeModules()
	slices.Sort(r.Unset)
	if len(r.String()) > limit.DefinedSource {
		return Position{}.errorf("the definitions alone take more than the limit of %d KiB, which is what a link holds",
			limit.DefinedSource>>10)
	}
	r.Skipped = slices.DeleteFunc(r.paths, func(path string) bool { return r.defines[path] })
	return nil
}

// whyNothing says why the texts have no net effect.
func (r *reader) whyNothing() string {
	changesDispatch := func(text string) bool { return strings.Contains(text, "lsm_static_call") }
	switch {
	case r.editsStubs || slices.ContainsFunc(r.texts, changesDispatch):
		return "this changes how callbacks are called, but no hook, module or callback. lsmlab has that change " +
			"built in: choose the dispatch and bpf's keys, with --dispatch and --bpf-keys"
	case r.count > 0 || len(r.homes) > 0:
		return "nothing that is modelled changes: hooks, callbacks, and modules' names, orders and flags stay the same"
	}
	return "there is no definition here: the text adds, changes and removes " +
		"no LSM_HOOK, DEFINE_LSM, DEFINE_EARLY_LSM or LSM_HOOK_INIT"
}

// cancel drops each addition that an equal removal undoes, with that removal. A line that merely moves is both.
func cancel[T any](added, removed []T, key func(T) string) ([]T, []T) {
	pending := map[string]int{}
	for _, item := range removed {
		pending[key(item)]++
	}
	cancelled := map[string]int{}
	added = slices.DeleteFunc(added, func(item T) bool {
		k := key(item)
		undone := cancelled[k] < pending[k]
		if undone {
			cancelled[k]++
		}
		return undone
	})
	removed = slices.DeleteFunc(removed, func(item T) bool {
		k := key(item)
		cancelled[k]--
		return cancelled[k] >= 0
	})
	return added, removed
}
