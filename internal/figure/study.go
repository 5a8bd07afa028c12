package figure

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

// caseStudies has a view for each of the engine's case studies.
func caseStudies() (all view.Registry) {
	for _, c := range engine.Cases() {
		all = append(all, &view.View{
			Name: c.Name, Title: c.Title, Home: "cases/" + c.Name + "/",
			OwnModel: true, Ignores: view.TheKernel | view.TheHook,
			Declared: sync.OnceValue(func() []view.Parameter { return caseParams(c.Name) }),
			Build:    buildCase,
		})
	}
	return all
}

// caseParams asks the engine for a case's parameters. The engine also judges their values.
func caseParams(name string) (all []view.Parameter) {
	report, _ := engine.Case(name, nil, engine.Scenario{})
	for _, declared := range report.Params {
		p := view.Text(declared.Name, declared.Label, declared.Value)
		p.Field = caseControl(declared)
		p.Field.Hint = declared.Unit
		p.KeepsEmpty = declared.Kind == "text"
		p.Cosmetic = declared.Name == "show"
		all = append(all, p)
	}
	return all
}

// longLabel is the length past which a text field gets a row to itself. Its label decides, since a field must not
// change as it is typed in.
const longLabel = 16

func caseControl(p engine.Param) view.Control {
	c := view.Control{Kind: p.Kind, Name: "ui." + p.Name, Label: p.Label, Value: p.Value}
	switch p.Kind {
	case "choice":
		c.Kind, c.Options = "select", view.PlainChoices(p.Choices)
	case "range":
		n, _ := strconv.ParseFloat(p.Value, 64)
		c.Min, c.Max, c.Step = p.Min, p.Max, p.Step
		c.Hint = strings.TrimSpace(words.Number(n) + " " + p.Unit)
	case "text":
		c.Long = len(p.Label) > longLabel
	}
	return c
}

func buildCase(m *view.Model) error {
	given := caseSettings(m)
	report, err := engine.Case(m.View, given, m.Scenario)
	if err != nil {
		report, err = admitCase(m, given)
	}
	for _, p := range report.Params {
		m.InForce = append(m.InForce, caseControl(p))
	}
	if err != nil {
		return err
	}
	m.Sheet, m.Data = CaseSheet(report), report
	return nil
}

// caseSettings returns the values that are meant for the case study. A misspelt one is among them, to be reported.
func caseSettings(m *view.Model) map[string]string {
	given := m.As(m.View).Carrying(m.State, m.Entry.Declared()...).Settings()
	for name, text := range m.Strangers() {
		isAnotherPages := playground.HasParam(name) || check.HasParam(name)
		if !isAnotherPages {
			given[name] = text
		}
	}
	return given
}

// admitCase finds which values are at fault, by letting them in one at a time.
func admitCase(m *view.Model, given map[string]string) (engine.CaseReport, error) {
	report, err := engine.Case(m.View, nil, m.Scenario)
	if err != nil {
		return report, err
	}
	admitted := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		admitted[name] = given[name]
		next, err := engine.Case(m.View, admitted, m.Scenario)
		if err != nil {
			m.Refuse(name, err)
			delete(admitted, name)
			continue
		}
		report = next
	}
	return report, nil
}
