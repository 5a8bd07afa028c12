package define

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/csource"
)

// A home is where a module is defined.
type home struct {
	Position
	module, path string
}

// modules pairs each DEFINE_LSM on one side of a hunk with its namesake on the other.
func (r *reader) modules(old, now *reading) error {
	var changes []Module
	for _, side := range []*reading{old, now} {
		for _, source := range side.Modules {
			at := side.position(source.Place)
			guard, compiled := r.guard(source.Conditions)
			if !compiled {
				continue
			}
			source.Name = r.name(source, side.hunk.path)
			if fault := r.faultIn(source); fault != "" && side.touches(source.Line, source.LastLine) {
				return at.errorf("%s", fault)
			}
			r.homes = append(r.homes, home{at, source.Name, side.hunk.path})
			m := r.newModule(source)
			pair := slices.IndexFunc(changes, func(c Module) bool { return c.Name == m.Name && c.Now == nil })
			switch {
			case side.removes:
				changes = append(changes, Module{Position: at, Name: m.Name, Was: m})
			case pair >= 0:
				changes[pair].Position, changes[pair].Now = at, m
			default:
				changes = append(changes, Module{Position: at, Name: m.Name, Now: m, Guard: guard})
			}
			if len(r.homes) > limit.Defined {
				return at.errorf("there are more than the limit of %d definitions", limit.Defined)
			}
		}
	}
	for _, change := range changes {
		if sameModule(change.Was, change.Now) {
			continue
		}
		err := r.take(change.Position)
		if err != nil {
			return err
		}
		err = r.merge(change)
		if err != nil {
			return err
		}
	}
	return nil
}

// faultIn says what is wrong with a DEFINE_LSM, or returns "".
func (r *reader) faultIn(m csource.Module) string {
	orders := []string{"LSM_ORDER_FIRST", "LSM_ORDER_MUTABLE", "LSM_ORDER_LAST"}
	flags := []string{"LSM_FLAG_LEGACY_MAJOR", "LSM_FLAG_EXCLUSIVE"}
	if !isModuleName(m.Name) {
		return fmt.Sprintf("a module's name may have up to %d characters, but no comma, quote or backslash; this is %s",
			limit.DefinedName, spell.Quote(m.Name))
	}
	if m.Order != "" && m.Order != "0" && !slices.Contains(orders, m.Order) {
		return spell.Unknown("order", m.Order, orders).Error()
	}
	for _, flag := range m.Flags {
		if !slices.Contains(flags, flag) && !r.ownFlags[flag] {
			return spell.Unknown("flag", flag, flags).Error()
		}
	}
	return ""
}

var flagDefinition = regexp.MustCompile(`define[ \t]+(LSM_\w+)`)

// readOwnFlags notes the flags that a text defines for itself.
func (r *reader) readOwnFlags(text string) {
	for _, match := range flagDefinition.FindAllStringSubmatch(text, -1) {
		r.ownFlags[match[1]] = true
	}
}

// isModuleName accepts any string that can stand in a list, and in C without an escape.
func isModuleName(name string) bool {
	isOdd := func(c rune) bool { return !unicode.IsPrint(c) || strings.ContainsRune(`,"\`, c) }
	return name != "" && len(name) <= limit.DefinedName && !strings.ContainsFunc(name, isOdd)
}

// identifier spells a module's name as its source would in the names of functions: exec-gate is exec_gate.
func identifier(name string) string {
	spelt := strings.Map(func(c rune) rune {
		if csource.IsIdentifier("_" + string(c)) {
			return c
		}
		return '_'
	}, name)
	if !csource.IsIdentifier(spelt) {
		return "_" + spelt
	}
	return spelt
}

// name returns a module's name, which its own hunk may not show.
func (r *reader) name(source csource.Module, file string) string {
	const mostLookups = 32
	folder := path.Base(path.Dir(file))
	inFolder := path.Base(path.Dir(path.Dir(file))) == "security"
	if source.Unseen == "" {
		return source.Name
	}
	if inFolder && slices.Contains(catalog.KnownModules(), folder) && folder != "integrity" {
		return folder
	}
	r.lookups++
	for _, text := range r.texts {
		if r.lookups > mostLookups {
			break
		}
		name, found := csource.MacroString(text, source.Unseen)
		if found {
			return name
		}
	}
	isMacro := source.Name == strings.ToUpper(source.Name)
	if inFolder && isMacro {
		return folder
	}
	return source.Name
}

func (r *reader) newModule(source csource.Module) *catalog.Module {
	m := &catalog.Module{
		Name:        source.Name,
		Early:       source.Early,
		First:       source.First,
		Last:        source.Last && !source.First,
		Exclusive:   source.Exclusive,
		LegacyMajor: source.LegacyMajor,
		Xattr:       source.Xattr,
		Off:         source.Off,
	}
	if source.EarlyIf != nil {
		guard, compiled := r.guard(source.EarlyIf)
		m.Early = compiled && len(guard) == 0
		if len(guard) == 1 && guard[0][0] != '!' {
			m.EarlyIf = guard[0]
		}
	}
	for _, p := range source.Parameters {
		guard, compiled := r.guard(p.Conditions)
		plain := csource.IsIdentifier(strings.NewReplacer(".", "_", "-", "_").Replace(p.Name))
		if compiled && plain && len(p.Name) <= limit.DefinedName {
			m.Parameters = append(m.Parameters, catalog.Parameter{Name: p.Name, Boolean: p.Boolean, Guard: guard})
		}
	}
	return m
}

func sameModule(a, b *catalog.Module) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.Equal(moduleLines(a), moduleLines(b))
}

// merge adds a change to those before it, as when one patch of a series amends another.
func (r *reader) merge(change Module) error {
	i := slices.IndexFunc(r.Modules, func(m Module) bool { return identifier(m.Name) == identifier(change.Name) })
	if i < 0 {
		r.Modules = append(r.Modules, change)
		return nil
	}
	earlier := &r.Modules[i]
	switch {
	case change.Was == nil && earlier.Now != nil:
		return change.errorf("the module %s is defined twice", change.Name)
	case change.Was != nil && earlier.Now == nil:
		return change.errorf("the module %s has already been removed", change.Name)
	case change.Was == nil || change.Now == nil:
		earlier.Now, earlier.Guard = change.Now, change.Guard
	default:
		amend(earlier.Now, change.Was, change.Now)
	}
	return nil
}

// amend changes in a module just what differs between two views of it. A hunk may show only a part.
func amend(m, was, now *catalog.Module) {
	flags := func(m *catalog.Module) []*bool {
		return []*bool{&m.Early, &m.First, &m.Last, &m.Exclusive, &m.LegacyMajor, &m.Xattr, &m.Off}
	}
	for i, flag := range flags(m) {
		if *flags(was)[i] != *flags(now)[i] {
			*flag = *flags(now)[i]
		}
	}
	if was.EarlyIf != now.EarlyIf {
		m.EarlyIf = now.EarlyIf
	}
	if len(was.Parameters) != len(now.Parameters) {
		m.Parameters = now.Parameters
	}
}

// readMakefile notes behind which known module each added object is linked.
func (r *reader) readMakefile(h *hunk) {
	before := ""
	for i, line := range h.new.lines {
		_, objects, assigns := strings.Cut(line, "=")
		if !assigns || !strings.HasPrefix(line, "obj-") {
			continue
		}
		for object := range strings.FieldsSeq(objects) {
			name := strings.TrimSuffix(strings.TrimSuffix(object, "/"), ".o")
			switch {
			case h.new.changed[i]:
				r.after[name] = before
			case name == "integrity":
				before = "" // the last folder, so what follows it is linked last
			case name == "commoncap":
				before = "capability"
			case slices.Contains(catalog.KnownModules(), name):
				before = name
			}
		}
	}
}

// linkComment begins the line that stands for a Makefile in plain source: "// link warden after landlock".
const linkComment = "// link "

func (r *reader) readLinkComments(text string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, linkComment) {
			continue
		}
		words := strings.Fields(line[len(linkComment):])
		if len(words) == 3 && words[1] == "after" && slices.Contains(catalog.KnownModules(), words[2]) {
			r.after[identifier(words[0])] = words[2]
		}
	}
}

// placeModules gives each new module its place in the link order.
func (r *reader) placeModules() {
	for i := range r.Modules {
		m := &r.Modules[i]
		for _, h := range r.homes {
			if h.module != m.Name || m.Was != nil {
				continue
			}
			file := strings.TrimSuffix(path.Base(h.path), ".c")
			folder := path.Base(path.Dir(h.path))
			m.After = cmp.Or(r.after[identifier(m.Name)], r.after[folder], r.after[file])
		}
	}
}
