// Package recipe is the first stage of the chain: it turns a preset, a config or an image into a build.
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/define"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/machine"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

// A Recipe is the fields of a scenario that its build comes from.
type Recipe struct {
	Preset, Config, Kernel, Machine string
	Set, Define                     []string
	Image                           *extract.Image
}

// Build returns the build, with its switches and its definitions applied.
func (r Recipe) Build() (*build.Build, error) {
	base := r.fromConfig
	if r.Image != nil {
		base = r.fromImage
	}
	b, err := base()
	if err != nil || len(r.Define) == 0 {
		return b, err
	}
	definitions, err := define.Read(r.Define, r.Config)
	if err != nil {
		return nil, err
	}
	return b, definitions.Apply(b)
}

// fromConfig returns the build that the config or the preset describes.
func (r Recipe) fromConfig() (b *build.Build, err error) {
	text := r.Config
	if text == "" {
		text, err = preset.Config(cmp.Or(r.Preset, preset.Default))
		if err != nil {
			return nil, err
		}
	}
	config, err := kconfig.Parse(text)
	if err != nil {
		return nil, err
	}
	r.fillGaps(config)
	b, err = build.Resolve(config, r.Kernel)
	if err != nil {
		return nil, err
	}
	for _, entry := range r.Set {
		err = b.Switch(entry)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

// fillGaps adds to a fragment of a config what the machine's mitigations prove, since vendors backport them.
func (r Recipe) fillGaps(config *kconfig.Config) {
	if r.Machine == "" {
		return
	}
	m, _ := machine.Parse(r.Machine) // whoever prices it reports what is wrong with it
	for _, symbol := range m.Proves() {
		if !config.Known(symbol) {
			config.Values[symbol] = "y"
		}
	}
}

// fromImage returns the build that the image is, as its config amends it.
func (r Recipe) fromImage() (*build.Build, error) {
	if r.Preset != "" {
		return nil, errors.New("give a preset or an image, not both")
	}
	if r.Kernel != "" {
		return nil, fmt.Errorf("an image cannot be treated as another release; this one is %s", r.Image.Release)
	}
	amendment, err := r.Amendment()
	if err != nil {
		return nil, err
	}
	b, err := extract.Build(r.Image, amendment)
	if err != nil {
		return nil, err
	}
	for _, entry := range r.Set {
		if !strings.HasPrefix(strings.TrimPrefix(entry, "CONFIG_"), "LSM=") {
			return nil, fmt.Errorf("cannot set %s: an image is already built. Start from its config to try that",
				spell.Quote(entry))
		}
		err = b.Switch(entry)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

// Amendment returns the config that is given beside an image, or nil.
func (r Recipe) Amendment() (*kconfig.Config, error) {
	if r.Config == "" {
		return nil, nil
	}
	return kconfig.Parse(r.Config)
}
