package define

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/csource"
)

// An orphan is a callback with the clues to its module.
type orphan struct {
	Callback
	array, path string
	removed     bool
}

func (r *reader) callbacks(old, now *reading) error {
	for _, side := range []*reading{old, now} {
		for _, source := range side.Inits {
			at := side.position(source.Place)
			guard, compiled := r.guard(source.Conditions)
			switch {
			case !compiled || !side.touches(source.Line, source.LastLine):
				continue
			case source.EveryHook && source.Callback == catalog.StubPrefix:
				r.editsStubs = true
				r.assume("The change to the macro that gives bpf its stubs is passed over.")
				continue
			case source.EveryHook:
				return at.errorf("a callback on every hook, from a macro, is not read; write an LSM_HOOK_INIT for each")
			case max(len(source.Hook), len(source.Callback)) > limit.DefinedName:
				return at.errorf("a name may have at most %d characters", limit.DefinedName)
			}
			err := r.take(at)
			if err != nil {
				return err
			}
			c := Callback{Position: at, Hook: source.Hook, Name: source.Callback, Guard: guard}
			array := cmp.Or(source.Array, arrayIn(side.hunk.heading))
			r.orphans = append(r.orphans, orphan{c, array, side.hunk.path, side.removes})
		}
	}
	return nil
}

// arrayIn returns the array that a hunk's heading declares, if it does.
func arrayIn(heading string) string {
	_, rest, _ := strings.Cut(heading, "security_hook_list ")
	name, _, _ := strings.Cut(rest, "[")
	if !csource.IsIdentifier(name) {
		return ""
	}
	return name
}

// adopt gives each callback its module.
func (r *reader) adopt() error {
	names := slices.Clone(catalog.KnownModules())
	for _, m := range r.Modules {
		names = append(names, m.Name)
	}
	for _, o := range r.orphans {
		o.Module = r.owner(o, names)
		if !isModuleName(o.Module) {
			return o.errorf("nothing says whose callback %s is; begin its name with its module's, "+
				"or put it in that module's array, as in: struct security_hook_list selinux_hooks[] = { … };", o.Name)
		}
		if o.removed {
			r.RemovedCallbacks = append(r.RemovedCallbacks, o.Callback)
		} else {
			r.Callbacks = append(r.Callbacks, o.Callback)
		}
	}
	return nil
}

// owner tells a callback's module from the surest clue that there is.
func (r *reader) owner(o orphan, names []string) string {
	arrayName, conventional := strings.CutSuffix(o.array, "_hooks")
	for _, name := range names {
		if conventional && identifier(name) == arrayName {
			return name
		}
	}
	owner := cmp.Or(r.ownerOfFile(o.path, names), longestPrefix(o.Name, names), longestPrefix(o.array, names))
	if owner != "" {
		return owner
	}
	near := r.definedNear(o)
	isOwnArray := func(other orphan) bool { return other.array == identifier(near)+"_hooks" }
	if conventional && (near == "" || slices.ContainsFunc(r.orphans, isOwnArray)) {
		return arrayName // perhaps a module that only this kernel's image has
	}
	return near
}

// ownerOfFile returns the module that a file of the kernel's tree belongs to.
func (r *reader) ownerOfFile(file string, names []string) string {
	if file == "" {
		return ""
	}
	folder := path.Dir(file)
	for _, h := range r.homes {
		if h.path == file {
			return h.module
		}
	}
	for _, h := range r.homes {
		if path.Dir(h.path) == folder && folder != "security" {
			return h.module
		}
	}
	switch {
	case path.Base(file) == "commoncap.c":
		return "capability"
	case slices.Contains(names, path.Base(folder)), path.Dir(folder) == "security":
		return path.Base(folder)
	}
	return ""
}

// longestPrefix returns the module whose name begins a callback's or an array's.
func longestPrefix(callback string, names []string) string {
	longest := ""
	for _, name := range names {
		if len(name) > len(longest) && strings.HasPrefix(callback, identifier(name)+"_") {
			longest = name
		}
	}
	return longest
}

// definedNear returns the module that a callback's own file defines next, as a module's source has it, or else last.
func (r *reader) definedNear(o orphan) string {
	last := ""
	for _, h := range r.homes {
		if h.Text != o.Text || h.path != o.path {
			continue
		}
		if h.Line >= o.Line {
			return h.module
		}
		last = h.module
	}
	return last
}
