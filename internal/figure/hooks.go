package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var hooks = &view.View{
	Name: "hooks", Title: "All hooks", Controls: []string{"query", "sort"}, Ignores: view.TheHook,
	Params: hooksParams,
	Build:  buildHooks,
}

var (
	queryParam = &view.Param[string]{
		Name:  "query",
		Parse: anyText,
		Field: view.Control{Kind: "text", Label: "Search", Hint: "hook or module"},
	}
	sortParam = view.Loosely(
		view.Choice("sort", "Sort by", "saving", "saving", "callbacks", "callbacks", "name", "name"))

	hooksParams = []view.Parameter{queryParam, sortParam}
)

func buildHooks(m *view.Model) error {
	query, sort := queryParam.Of(m.State), sortParam.Of(m.State)
	priced, err := engine.Hooks(m.Scenario)
	if err != nil { // there is no code to price, but there are still hooks
		found := FindHooks(m.Report, unpricedHooks(m.Report), query, sort)
		m.Sheet, m.Data = unpricedHooksSheet(m.Report, found, err), callbacksOf(found.Found)
		return nil
	}
	found := FindHooks(m.Report, priced, query, sort)
	m.Sheet, m.Data = HooksSheet(m.Report, found), found.Found
	return nil
}

// Sorts are the orders of the all-hooks table.
var Sorts = []string{"saving", "callbacks", "name"}

// A HookSearch is what a query finds.
type HookSearch struct {
	Found     []engine.HookCost
	Related   []string // other hooks that the query reaches, as a system call or as a module that is off
	Elsewhere []string // hooks that this kernel lacks
	Symbol    string   // what the query is, if it is a function that a profile or a stack trace might show
}

// FindHooks searches a kernel's hooks, and orders them by one of Sorts. It finds those whose name or running modules
// contain every word of the query. If there are none, it finds those that aid.SearchHooks does.
func FindHooks(r *engine.Report, all []engine.HookCost, query, sort string) HookSearch {
	terms := strings.Fields(strings.ToLower(query))
	isNamed := func(h engine.HookCost) bool {
		text := h.Name + " " + strings.Join(h.Modules, " ")
		return !slices.ContainsFunc(terms, func(w string) bool { return !strings.Contains(text, w) })
	}
	s := HookSearch{Found: slices.DeleteFunc(slices.Clone(all), func(h engine.HookCost) bool { return !isNamed(h) })}
	if len(terms) > 0 {
		anyNamed := len(s.Found) > 0
		for _, entry := range aid.SearchHooks(query, r.Kernel.Catalog) {
			i := slices.IndexFunc(all, func(h engine.HookCost) bool { return h.Name == entry.Name })
			switch {
			case i < 0:
				s.Elsewhere = append(s.Elsewhere, entry.Name)
			case !anyNamed:
				s.Found = append(s.Found, all[i])
			case !isNamed(all[i]):
				s.Related = append(s.Related, entry.Name)
			}
		}
	}
	if len(terms) == 1 && strings.Contains(query, "_") {
		symbol, known := engine.ExplainSymbol(r.Scenario, terms[0])
		isHalfTyped := symbol.Hook == "" && len(s.Found) > 0
		if known && !isHalfTyped {
			s.Symbol = symbolSentence(symbol)
		}
	}
	sortHooks(s.Found, sort)
	return s
}

func sortHooks(found []engine.HookCost, sort string) {
	slices.SortStableFunc(found, func(a, b engine.HookCost) int {
		switch sort {
		case "name":
			return 0
		case "callbacks":
			return len(b.Modules) - len(a.Modules)
		}
		return cmp.Compare(saving(b), saving(a))
	})
}

// saving is the difference of the two costs as they are shown, so that a row adds up.
func saving(h engine.HookCost) float64 {
	return math.Round(h.List.Cycles) - math.Round(h.Static.Cycles)
}

// remarks says what the table leaves out.
func (s HookSearch) remarks() (blocks []sheet.Block) {
	if len(s.Found)+len(s.Elsewhere) == 0 && s.Symbol == "" {
		return []sheet.Block{sheet.Para("No hook, module or system call of any release has that name.")}
	}
	if len(s.Related) > 0 {
		blocks = append(blocks, sheet.Note("As a system call or a module, that also reaches "+words.Few(8, s.Related)+"."))
	}
	if len(s.Elsewhere) > 0 {
		blocks = append(blocks, sheet.Note("Only other releases or builds have "+words.Few(8, s.Elsewhere)+"."))
	}
	return blocks
}

// HooksSheet is the all-hooks table.
func HooksSheet(r *engine.Report, search HookSearch) sheet.Sheet {
	hooks := search.Found
	total := words.Plural(len(r.Hooks), "hook")
	s := sheet.Sheet{Title: fmt.Sprintf("%d of %s, in cycles per call on %s", len(hooks), total, r.Mitigations.CPU)}
	s.Add(sheet.Each[sheet.Para](search.Symbol)...)
	if len(hooks) == 0 {
		s.Add(search.remarks()...)
		return s
	}
	t := sheet.Table{Columns: sheet.Columns("hook", "#list", "#static", "#saving", "callbacks")}
	for _, h := range hooks {
		t.Rows = append(t.Rows, []sheet.Cell{
			hookCell(r, h.Name), whole(h.List.Cycles), whole(h.Static.Cycles), whole(saving(h)), {Modules: h.Modules},
		})
	}
	s.Add(t, sheet.Note("A large negative saving marks a hook with its own loop."))
	noteUnpriced(&s, r)
	s.Add(search.remarks()...)
	return s
}

// unpricedHooks lists the hooks of a kernel whose code is not modelled.
func unpricedHooks(r *engine.Report) (all []engine.HookCost) {
	for _, name := range slices.Sorted(maps.Keys(r.Hooks)) {
		h := engine.HookCost{Pair: engine.Pair{Name: name}}
		for _, c := range r.Hooks[name] {
			if c.Enabled {
				h.Modules = append(h.Modules, c.LSM)
			}
		}
		all = append(all, h)
	}
	return all
}

func unpricedHooksSheet(r *engine.Report, search HookSearch, why error) sheet.Sheet {
	hooks := search.Found
	s := sheet.Sheet{Title: fmt.Sprintf("%d of %s", len(hooks), words.Plural(len(r.Hooks), "hook"))}
	s.Notes("There are no costs: " + why.Error() + ".")
	s.Add(sheet.Each[sheet.Para](search.Symbol)...)
	if len(hooks) == 0 {
		s.Add(search.remarks()...)
		return s
	}
	t := sheet.Table{Columns: sheet.Columns("hook", "callbacks")}
	for _, h := range hooks {
		t.Rows = append(t.Rows, []sheet.Cell{hookCell(r, h.Name), {Modules: h.Modules}})
	}
	s.Add(t)
	s.Add(search.remarks()...)
	return s
}

// callbacksOf is the JSON of hooks that have no price.
func callbacksOf(hooks []engine.HookCost) []object {
	all := []object{}
	for _, h := range hooks {
		all = append(all, object{"name": h.Name, "modules": append([]string{}, h.Modules...)})
	}
	return all
}
