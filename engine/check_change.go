package engine

import (
	"cmp"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/steps"
)

// machineOf surveys what the input shows of how the machine boots.
func (req CheckRequest) machineOf(p *paste.Paste, a *advice.Answer) steps.Machine {
	clues := steps.Clues{
		Preset:  req.Scenario.Preset,
		Release: cmp.Or(a.Uname, a.Running.Release()),
		Files:   a.Files,
		Sources: p.Sources,
	}
	if a.Build != nil && req.Scenario.Preset == "" {
		clues.Release = cmp.Or(clues.Release, a.Build.Version)
	}
	if a.Running != nil {
		clues.Running = a.Running.Text
	}
	return steps.Survey(clues)
}

// recipes gives the steps for the system that the user named or the input shows and,
// if everyRecipe is set, for all the others.
func (req CheckRequest) recipes(p *paste.Paste, a *advice.Answer, everyRecipe bool) ([]Recipe, error) {
	all := []Recipe{}
	var own steps.System
	var err error
	if req.Steps != "" {
		own, err = steps.Named(req.Steps)
	}
	if err != nil || a.Change == nil || a.Change.To == nil {
		return all, err
	}

	machine := req.machineOf(p, a)
	change := steps.Change{Set: a.Change.Set, Unset: a.Change.Unset}
	change.Pending = a.Change.Outcome == advice.Reboot && a.Intended.InFile
	clue := "your choice"
	if req.Steps == "" {
		own, clue = machine.System()
	}
	if clue != "" {
		all = appendRecipe(all, own.Name, clue, own.Recipe(machine, change))
	}
	for _, s := range steps.All() {
		if everyRecipe && s.Name != own.Name {
			all = appendRecipe(all, s.Name, "", s.Recipe(machine, change))
		}
	}
	return all, nil
}

func describeChange(a *advice.Answer, recipes []Recipe) *Change {
	c := a.Change
	out := &Change{
		Outcome: string(c.Outcome), Summary: c.Summary, Caveats: nonNil(c.Caveats),
		Set: nonNil(c.Set), Unset: nonNil(c.Unset), Cmdline: c.Line,
		Kconfig: nonNil(c.Kconfig), ConfigLSM: c.ConfigLSM,
		Before: slices.Clone(c.Before), Active: slices.Clone(c.After),
		Gained: nonNil(c.Gained), Lost: nonNil(c.Lost), Moved: nonNil(c.Moved),
		Recipes: recipes,
	}
	switch {
	case c.Before == nil:
	case c.FromDefault:
		out.From = FromDefault
	default:
		out.From = FromRunning
	}
	if c.To != nil {
		out.Verify = steps.Verify
	}
	return out
}

func appendRecipe(all []Recipe, name, clue string, r steps.Recipe) []Recipe {
	if len(r.Apply) == 0 {
		return all
	}
	return append(all, Recipe{
		Loader: name, Title: r.Title, Detected: clue != "", Clue: clue,
		Steps: recipeSteps(r.Apply), Verify: recipeSteps(r.Verify), Undo: recipeSteps(r.Undo),
	})
}

func recipeSteps(from []steps.Step) []RecipeStep {
	all := []RecipeStep{}
	for _, s := range from {
		all = append(all, RecipeStep(s))
	}
	return all
}
