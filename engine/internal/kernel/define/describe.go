package define

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// An Item is one thing taken from the texts.
type Item struct {
	Text, Line int    // as in a Position
	Action     string // "add", "change" or "remove"
	Kind       string // "hook", "module" or "callback"
	Name       string
	Module     string // of a callback
	Hook       string // of a callback
}

// Items lists all that was taken, in the order of the texts.
func (s *Set) Items() []Item {
	var items []Item
	take := func(at Position, kind, name string, was, is bool) {
		action := "change"
		if !was {
			action = "add"
		} else if !is {
			action = "remove"
		}
		items = append(items, Item{Text: at.Text, Line: at.Line, Action: action, Kind: kind, Name: name})
	}
	named := func(hooks []Hook, name string) bool {
		return slices.ContainsFunc(hooks, func(h Hook) bool { return h.Name == name })
	}
	for _, h := range s.RemovedHooks {
		if !named(s.Hooks, h.Name) {
			take(h.Position, "hook", h.Name, true, false)
		}
	}
	for _, h := range s.Hooks {
		take(h.Position, "hook", h.Name, named(s.RemovedHooks, h.Name), true)
	}
	for _, m := range s.Modules {
		take(m.Position, "module", m.Name, m.Was != nil, m.Now != nil)
	}
	for _, c := range s.RemovedCallbacks {
		items = append(items, Item{c.Text, c.Line, "remove", "callback", c.Name, c.Module, c.Hook})
	}
	for _, c := range s.Callbacks {
		items = append(items, Item{c.Text, c.Line, "add", "callback", c.Name, c.Module, c.Hook})
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(a.Text-b.Text, a.Line-b.Line) })
	return items
}

// notes says in a few sentences what was taken, what was passed over, and what is assumed.
func (s *Set) notes() []string {
	items := s.Items()
	var clauses []string
	for _, action := range []string{"add", "change", "remove"} {
		done := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Action != action })
		if len(done) > 0 {
			clauses = append(clauses, action+" "+summary(done))
		}
	}
	notes := []string{"The definitions " + strings.Join(clauses, "; they ") + ". " + s.PassedOver()}
	if slices.ContainsFunc(s.Modules, func(m Module) bool { return m.Was == nil && m.Guard == nil }) {
		notes = append(notes, "A new module is taken to be built, and to be counted in MAX_LSM_COUNT.")
	}
	if len(s.Unset) > 0 {
		symbols := "CONFIG_" + strings.Join(s.Unset, " or CONFIG_")
		notes = append(notes, "What needs "+symbols+" is not built, as that is not set.")
	}
	if len(s.Hooks) > len(s.RemovedHooks) {
		notes = append(notes, "A new hook is taken to have a plain wrapper, security_NAME, that stops at the first "+
			"result other than its default.")
	}
	return append(notes, s.Assumptions...)
}

// PassedOver says what in the texts was not read.
func (s *Set) PassedOver() string {
	if len(s.Skipped) == 0 {
		return "All other code, such as a callback's body, is passed over."
	}
	var quoted []string
	for _, path := range s.Skipped {
		quoted = append(quoted, spell.Quote(path))
	}
	return "All other code is passed over, and there is no definition in " + some(quoted, "files") + "."
}

// summary names some items: "the hook a, the module b and 4 callbacks of b".
func summary(items []Item) string {
	var phrases []string
	callbacks := map[string]int{}
	for _, item := range items {
		if item.Kind == "callback" {
			callbacks[item.Module]++
		} else {
			phrases = append(phrases, "the "+item.Kind+" "+item.Name)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(callbacks)) {
		count := strconv.Itoa(callbacks[owner]) + " callbacks"
		if callbacks[owner] == 1 {
			count = "one callback"
		}
		phrases = append(phrases, count+" of "+owner)
	}
	return some(phrases, "definitions")
}

// some lists the first few names, and counts the rest.
func some(names []string, plural string) string {
	const most = 5
	if len(names) > most+1 {
		names = append(slices.Clone(names[:most]), strconv.Itoa(len(names)-most)+" other "+plural)
	}
	return spell.And(names)
}
