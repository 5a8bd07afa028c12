package aid

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/recipe"
)

// WithList returns the scenario with lsm= set to the given modules, and the rest of its command line kept.
func WithList(s engine.Scenario, modules []string) engine.Scenario {
	s.Cmdline = cmdline.Parse(s.Cmdline).With("lsm", strings.Join(modules, ","))
	return s
}

// WithSymbol returns the scenario with one more entry in Set, less the entries that no longer matter.
func WithSymbol(s engine.Scenario, symbol, value string) (engine.Scenario, error) {
	// Switching back at once restores what depended on the symbol, as in menuconfig.
	if last := len(s.Set) - 1; last >= 0 && sameSymbol(symbol, s.Set[last]) {
		s.Set = s.Set[:last]
	}
	s.Set = append(slices.Clone(s.Set), symbol+"="+value)
	want, err := buildOf(s)
	if err != nil {
		return engine.Scenario{}, err
	}
	// Try whole symbols first: switching one on and then off leaves nothing to say.
	for _, same := range []func(a, b string) bool{sameSymbol, func(a, b string) bool { return a == b }} {
		for _, entry := range slices.Clone(s.Set) {
			trial := s
			trial.Set = slices.DeleteFunc(slices.Clone(s.Set), func(e string) bool { return same(e, entry) })
			if got, err := buildOf(trial); err == nil && got.Config.String() == want.Config.String() {
				s = trial
			}
		}
	}
	return s, nil
}

func sameSymbol(a, b string) bool {
	a, _, _ = strings.Cut(a, "=")
	return strings.HasPrefix(b, a+"=")
}

// buildOf must give the build that the engine does. The engine cannot lend its own, whose type is internal.
func buildOf(s engine.Scenario) (*build.Build, error) {
	return recipe.Recipe{
		Preset: s.Preset, Config: s.Config, Kernel: s.Kernel, Machine: s.Machine,
		Set: s.Set, Define: s.Define, Image: s.Image,
	}.Build()
}
