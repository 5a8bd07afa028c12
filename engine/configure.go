package engine

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
)

// configure returns the scenario's build, with its switches and its definitions applied.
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

// configureConfig returns the build that the scenario's config or preset describes.
func configureConfig(s Scenario) (b *build.Build, err error) {
	text := s.Config
	if text == "" {
		text, err = preset.Config(cmp.Or(s.Preset, preset.Default))
		if err != nil {
			return nil, err
		}
	}
	config, err := kconfig.Parse(text)
	if err != nil {
		return nil, err
	}
	s.fillGaps(config)
	b, err = build.Resolve(config, s.Kernel)
	if err != nil {
		return nil, err
	}
	for _, entry := range s.Set {
		err = b.Switch(entry)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}
