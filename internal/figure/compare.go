package figure

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// compare says how two kernels differ. B is the state's own scenario, and A is a link.
var compare = &view.View{
	Name: "compare", Title: "Compare two kernels",
	Controls: []string{"a-preset", "a", "a-cmdline", "preset", "cmdline", "cpu", "machines"},
	Ignores:  view.TheKernel | view.TheHook, // it names both sides itself
	Params:   []view.Parameter{machinesParam, countsParam, secondsParam},
	Fields:   bothSidesFields, Edits: compareEdits, Settle: settleCompare,
	Build: buildCompare,
}

// machinesParam names CPUs that have a row, besides the scenario's own.
var machinesParam = &view.Param[[]engine.Scenario]{Name: "machines", Parse: parseMachines}

func parseMachines(text string) (machines []engine.Scenario, err error) {
	names := strings.Split(text, ",")
	if len(names) > len(view.Options.CPUs) {
		return nil, errors.New("that is more machines than there are")
	}
	for _, name := range names {
		machine := engine.Scenario{CPU: strings.TrimSpace(name)}
		_, err = engine.Evaluate(machine)
		if err != nil {
			return nil, err
		}
		machines = append(machines, machine)
	}
	return machines, nil
}

func machinesField(m *view.Model) []view.Control {
	if !hasCycles(m.Report) {
		return nil
	}
	var all []string
	for _, cpu := range view.Options.CPUs {
		all = append(all, cpu.Name)
	}
	choices := append(view.Choices("", "None", strings.Join(all, ","), "All"), view.Options.CPUs...)
	given := machinesParam.Text(m.State)
	if !slices.ContainsFunc(choices, func(c engine.Choice) bool { return c.Name == given }) {
		choices = append(choices, engine.Choice{Name: given, Title: given})
	}
	return []view.Control{view.Menu(machinesParam.FieldName(), "More machines", given, choices)}
}

func buildCompare(m *view.Model) error {
	a, damage := first(m.State)
	c, err := Compare(question(m, a))
	if err != nil {
		return err
	}
	m.Sheet, m.Data = c.Summary(), c.Data()
	if !m.Slide() {
		m.Sheet = c.Sheet()
		m.Sheet.Blocks = slices.Insert(m.Sheet.Blocks, len(m.Sheet.Brief().Blocks), deeds(m, c)...)
	}
	if damage != nil {
		m.Refuse(view.FirstParam.Name, damage)
		m.Sheet.Blocks = slices.Insert(m.Sheet.Blocks, 0, sheet.Block(sheet.Remark(words.Sentence(damage))))
	}
	return nil
}

// question takes B as it was given. With its defaults filled in, its link would hold its design for good.
func question(m *view.Model, a engine.Scenario) Question {
	b := m.Scenario
	b.Hook = cmp.Or(b.Hook, m.Report.Scenario.Hook)
	q := Question{Sides: [2]engine.Scenario{a, b}}
	if others := machinesParam.Of(m.State); others != nil {
		q.Machines = append([]engine.Scenario{b}, others...)
	}
	if !countsParam.Given(m.State) {
		return q
	}
	counts := []byte(countsParam.Of(m.State))
	_, err := engine.PriceCounts(b, counts)
	switch {
	case err == nil:
		q.Counts, q.Seconds = counts, secondsParam.Of(m.State)
		q.Shared = []string{CountsInWords("your counts", q.Seconds)}
	case !errors.Is(err, engine.ErrPerf): // a profile is no fault, but has no counts
		m.Refuse(countsParam.Name, err)
	}
	return q
}

// deeds are the comparison's buttons, if the figure has controls.
func deeds(m *view.Model, c *Comparison) []sheet.Block {
	if !m.InPlayground && !m.Shows("a-preset") {
		return nil
	}
	return []sheet.Block{sheet.Buttons{
		{Label: "Make A what B is now", Edits: "pin="},
		{Label: "Swap them", Edits: "swap="},
		{Label: "Copy as Markdown", Markdown: c.Address()},
	}}
}
