package engine

import (
	"cmp"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/check/paste"
	"github.com/lsmlab/lsmlab/engine/internal/check/steps"
)

// Systems lists the ways of setting the command line that [Check] has steps for.
func Systems() []Choice {
	var all []Choice
	for _, s := range steps.All() {
		all = append(all, Choice{s.Name, s.Title})
	}
	return all
}

// A toldSystem is the system that the steps are for, and what told it.
type toldSystem struct {
	steps.System
	clue string
}

// system returns the system that the user named or the input shows, or nil.
func (req CheckRequest) system(p *paste.Paste, a *advice.Answer) (*toldSystem, error) {
	if req.Steps != "" {
		s, err := steps.Named(req.Steps)
		if err != nil {
			return nil, err
		}
		// The input may tell a closer form of the one that was named.
		detected := req.detect(p, a)
		isPlainName := slices.ContainsFunc(steps.All(), func(all steps.System) bool { return all.Title == s.Title })
		if detected != nil && detected.Name == s.Name && isPlainName {
			s = detected.System
		}
		return &toldSystem{s, "your choice"}, nil
	}
	return req.detect(p, a), nil
}

func (req CheckRequest) detect(p *paste.Paste, a *advice.Answer) *toldSystem {
	if a.Change == nil {
		return nil
	}
	clues := steps.Clues{Preset: req.Scenario.Preset, Release: cmp.Or(a.Uname, a.Running.Release())}
	if a.Build != nil && req.Scenario.Preset == "" {
		clues.Release = cmp.Or(clues.Release, a.Build.Version)
	}
	if a.Running != nil {
		clues.Running = a.Running.Text
	}
	for _, s := range p.Sources {
		clues.Inputs = append(clues.Inputs, steps.Input(s))
	}
	s, clue, isTold := steps.Detect(clues)
	if !isTold {
		return nil
	}
	return &toldSystem{s, clue}
}

// describeChange gives the steps for the machine's own system and, if everyRecipe is set, for all the others.
func describeChange(a *advice.Answer, system *toldSystem, everyRecipe bool) *Change {
	c := a.Change
	out := &Change{
		Outcome: string(c.Outcome), Summary: c.Summary, Caveats: nonNil(c.Caveats),
		Set: nonNil(c.Set), Unset: nonNil(c.Unset), Cmdline: c.Line,
		Kconfig: nonNil(c.Kconfig), ConfigLSM: c.ConfigLSM,
		Before: slices.Clone(c.Before), Active: slices.Clone(c.After),
		Gained: nonNil(c.Gained), Lost: nonNil(c.Lost), Moved: nonNil(c.Moved),
		Recipes: []Recipe{},
	}
	switch {
	case c.Before == nil:
	case c.FromDefault:
		out.From = FromDefault
	default:
		out.From = FromRunning
	}
	if c.To == nil {
		return out
	}
	out.Verify = steps.Verify

	change := steps.Change{Set: c.Set, Unset: c.Unset}
	change.Pending = c.Outcome == advice.Reboot && a.Intended.InFile
	if a.Running != nil { // undoing goes back to what ran, and never to a draft
		change.Before = a.Running.Text
	}
	if system != nil {
		out.Recipes = appendRecipe(out.Recipes, system.System, system.clue, change)
	}
	for _, s := range steps.All() {
		if everyRecipe && (system == nil || s.Name != system.Name) {
			out.Recipes = appendRecipe(out.Recipes, s, "", change)
		}
	}
	return out
}

func appendRecipe(all []Recipe, s steps.System, clue string, c steps.Change) []Recipe {
	r := s.Recipe(c)
	if len(r.Apply) == 0 {
		return all
	}
	return append(all, Recipe{
		Loader: s.Name, Title: s.Title, Detected: clue != "", Clue: clue,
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
