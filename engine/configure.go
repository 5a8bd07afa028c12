package engine

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// configure returns the scenario's build, with its switches and its definitions applied. The caller may change it.
func configure(s Scenario) (*build.Build, error) {
	base := configureConfig
	if s.Image != nil {
		base = configureImage
	}
	b, err := base(s)
	if err != nil {
		return nil, err
	}
	err = s.extend(b)
	if err != nil {
		return nil, err
	}
	return b, nil
}

// A recipe is all of a scenario that its build comes from, if it has no image.
type recipe struct {
	preset, config, kernel string
	set                    []string
}

func (r recipe) equal(other recipe) bool {
	isSameSource := r.preset == other.preset && r.config == other.config
	return isSameSource && r.kernel == other.kernel && slices.Equal(r.set, other.set)
}

type keptBuild struct {
	recipe
	build *build.Build // callers get copies
}

// lastBuild spares BenchmarkEdit parsing the config again: most edits change the command line alone.
var lastBuild atomic.Pointer[keptBuild]

// largestKeptConfig is several times a distribution's, and bounds the memory that lastBuild holds on to.
const largestKeptConfig = 1 << 20

// configureConfig returns the build that the scenario's config or preset describes.
func configureConfig(s Scenario) (*build.Build, error) {
	r := recipe{s.Preset, s.Config, s.Kernel, slices.Clone(s.Set)}
	last := lastBuild.Load()
	if last != nil && last.equal(r) {
		return last.build.Clone(), nil
	}
	b, err := r.follow()
	if err == nil && len(r.config) <= largestKeptConfig {
		lastBuild.Store(&keptBuild{r, b.Clone()})
	}
	return b, err
}

func (r recipe) follow() (b *build.Build, err error) {
	text := r.config
	if text == "" {
		text, err = preset.Config(cmp.Or(r.preset, preset.Default))
		if err != nil {
			return nil, err
		}
	}
	config, err := kconfig.Parse(text)
	if err != nil {
		return nil, err
	}
	b, err = build.Resolve(config, r.kernel)
	if err != nil {
		return nil, err
	}
	for _, entry := range r.set {
		err = b.Switch(entry)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}
