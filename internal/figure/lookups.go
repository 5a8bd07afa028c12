package figure

import (
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/view"
)

var lookups = ofCase("seccomp", &view.View{
	Name: "lookups", Title: "seccomp: four ways to look", Controls: []string{"number"}, Ignores: view.TheMachine,
	Params: []view.Parameter{numberParam},
	Build:  buildLookups,
})

var numberParam = view.Whole("number", "System call number", 0, drawings.Numbers-1, 39)

// drawnRules is a seccomp list short enough to draw. It has a rule that reads an argument, and leaves two calls out.
const drawnRules = "0-40 socket:1 42-45"

func buildLookups(m *view.Model) error {
	number := numberParam.Of(m.State)
	given := map[string]string{"allow": drawnRules, "call": strconv.Itoa(number), "show": "tree"}
	tree, err := engine.Case("seccomp", given, m.Scenario)
	if err != nil {
		return err
	}
	given["show"] = "chain"
	return drawCase(m, "seccomp", given, func(chain *engine.CaseReport) drawings.Figure {
		return drawings.Lookups(chain, &tree, number)
	})
}
