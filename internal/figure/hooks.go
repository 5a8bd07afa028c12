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
	search := FindHooks(m.Report, queryParam.Of(m.State), sortParam.Of(m.State))
	m.Sheet, m.Data = HooksSheet(m.Report, search), search.Found
	if search.Unpriced != nil {
		m.Data = callbacksOf(search.Found)
	}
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
	Unpriced  error    // why the hooks have no costs, if they have none
}

// FindHooks searches a kernel's hooks, and orders them by one of Sorts. It finds those whose name or running modules
// contain every word of the query. If there are none, it finds those that aid.SearchHooks does.
func FindHooks(r *engine.Report, query, sort string) HookSearch {
	all, unpriced := engine.Hooks(r.Scenario)
	if unpriced != nil { // the scenario boots, so its code is all that can be wanting
		all = unpricedHooks(r)
	}
	terms := strings.Fields(strings.ToLower(query))
	isNamed := func(h engine.HookCost) bool {
		text := h.Name + " " + strings.Join(h.Modules, " ")
		return !slices.ContainsFunc(terms, func(w string) bool { return !strings.Contains(text, w) })
	}
	s := HookSearch{Found: slices.DeleteFunc(slices.Clone(all), func(h engine.HookCost) bool { return !isNamed(h) })}
	s.Unpriced = unpriced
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
		const also = "As a system call or a module, that also reaches "
		blocks = append(blocks, sheet.Note(also+words.Several(s.Related)+"."))
	}
	if len(s.Elsewhere) > 0 {
		blocks = append(blocks, sheet.Note("Only other releases or builds have "+words.Several(s.Elsewhere)+"."))
	}
	return blocks
}

// HooksSheet is the all-hooks table.
func HooksSheet(r *engine.Report, search HookSearch) sheet.Sheet {
	s := sheet.Sheet{Title: fmt.Sprintf("%d of %s", len(search.Found), words.Plural(len(r.Hooks), "hook"))}
	if search.Unpriced == nil {
		s.Title += ", in cycles per call on " + r.Mitigations.CPU
	} else {
		s.Notes("There are no costs: " + search.Unpriced.Error() + ".")
	}
	s.Add(sheet.Each[sheet.Para](search.Symbol)...)
	switch {
	case len(search.Found) == 0:
	case search.Unpriced == nil:
		s.Add(pricedTable(r, search.Found)...)
	default:
		s.Add(unpricedTable(r, search.Found))
	}
	s.Add(search.remarks()...)
	return s
}

func pricedTable(r *engine.Report, hooks []engine.HookCost) []sheet.Block {
	t := sheet.Table{Columns: sheet.Columns("hook", "#list", "#static", "#saving", "callbacks")}
	var costs []engine.Pair
	for _, h := range hooks {
		callbacks := sheet.Cell{Modules: h.Modules}
		t.Add(hookCell(r, h.Name), whole(h.List.Cycles), whole(h.Static.Cycles), whole(saving(h)), callbacks)
		costs = append(costs, h.Pair)
	}
	const ownLoop = " A large negative saving marks a hook with its own loop."
	return append([]sheet.Block{t}, sheet.Each[sheet.Note](margin(costs...)+ownLoop, r.Mitigations.Unpriced)...)
}

func unpricedTable(r *engine.Report, hooks []engine.HookCost) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("hook", "callbacks")}
	for _, h := range hooks {
		t.Add(hookCell(r, h.Name), sheet.Cell{Modules: h.Modules})
	}
	return t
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

// callbacksOf is the JSON of hooks that have no price.
func callbacksOf(hooks []engine.HookCost) []object {
	all := []object{}
	for _, h := range hooks {
		all = append(all, object{"name": h.Name, "modules": append([]string{}, h.Modules...)})
	}
	return all
}
