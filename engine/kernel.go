package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/order"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/recipe"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

var errNoSymbols = errors.New("this config has none of the symbols that bear on security modules, such as CONFIG_LSM")

// A kernel is a scenario once booted, with its hooks bound in both designs.
// Nothing changes it after boot returns, and no result shares its memory.
type kernel struct {
	*build.Build
	scenario     Scenario // with its defaults filled in
	image        *Image   // the scenario's as it was given; the one above has no code if definitions outdate it
	line         cmdline.Line
	order        *order.Order
	list, static *dispatch.Table

	profile     *cost.Profile
	mitigations mitigation.Selection
	options     emit.Options
	noCode      error // why code and cycles do not apply
}

func boot(s Scenario) (*kernel, error) {
	err := s.validate()
	if err != nil {
		return nil, err
	}
	b, err := configure(s)
	if err != nil {
		return nil, err
	}
	err = s.validateReturns(b.ModuleNames())
	if err != nil {
		return nil, err
	}
	k := newKernel(s, b)
	k.profile, err = k.scenario.profile()
	if err != nil {
		return nil, err
	}
	k.scenario.CPU = k.profile.Name
	k.Notes = append(k.Notes, k.machineNotes()...)
	k.mitigations = mitigation.Select(k.profile.CPU, b.Config, b.Release, k.line)
	k.order = order.Boot(k.Catalog, k.Release, k.Config, k.line)
	err = k.bind()
	if err != nil {
		return nil, err
	}
	return k, nil
}

// configure returns the scenario's build.
func configure(s Scenario) (*build.Build, error) {
	b, err := s.recipe().Build()
	return b, publicError(err)
}

func (s Scenario) recipe() recipe.Recipe {
	return recipe.Recipe{
		Preset: s.Preset, Config: s.Config, Kernel: s.Kernel, Machine: s.Machine,
		Set: s.Set, Define: s.Define, Image: s.Image,
	}
}

// newKernel settles all that comes before the kernel's first instruction.
func newKernel(s Scenario, b *build.Build) *kernel {
	if b.Catalog.Static {
		s.Dispatch = cmp.Or(s.Dispatch, Static) // a vendor may have backported static calls
	}
	k := &kernel{Build: b, scenario: s.withDefaults(b.Release), image: s.Image}
	k.options = emit.OptionsOf(b.Config, b.Release)
	loader, notes := extract.Line(s.Image, s.Cmdline)
	k.Notes = append(k.Notes, notes...)
	k.line, notes = cmdline.Effective(b.Config, loader)
	k.Notes = append(k.Notes, notes...)
	if s.Image != nil && s.Image.Code != nil && len(s.Define) > 0 {
		k.scenario.Image = &Image{Facts: s.Image.Facts}
		k.Notes = append(k.Notes, "The image was compiled without the definitions, so all code is the model's.")
	}
	arch := b.Config.Architecture()
	if arch != "" && arch != "x86_64" {
		const message = "code and cycles are modelled for x86-64 only, and this %s is for %s"
		source := "config"
		if s.Image != nil {
			source = "image"
		}
		k.noCode = fmt.Errorf(message, source, spell.Quote(arch))
	}
	return k
}

// bind registers the modules' callbacks in both designs, and then does what happens at run time.
func (k *kernel) bind() error {
	keys := dispatch.Keys(k.scenario.BPFKeys)
	k.static = dispatch.Bind(k.Build, k.order, true, keys)
	err := k.static.DoAll(k.scenario.Do)
	if keys == dispatch.Always {
		k.list = k.static.AsLists()
	} else {
		k.list = dispatch.Bind(k.Build, k.order, false, dispatch.Always)
		err = cmp.Or(err, k.list.DoAll(k.scenario.Do))
	}
	return cmp.Or(err, k.outOfSlots())
}

// bootPriced is boot for callers that have nothing to give but cycles.
func bootPriced(s Scenario) (*kernel, error) {
	k, err := boot(s)
	if err != nil {
		return nil, err
	}
	return k, k.noCode
}

// table returns the design that the scenario chose.
func (k *kernel) table() *dispatch.Table {
	if k.scenario.Dispatch == Static {
		return k.static
	}
	return k.list
}

func (s Scenario) validate() error {
	oneOf := func(kind, value string, valid ...string) error {
		if value != "" && !slices.Contains(valid, value) {
			return spell.Unknown(kind, value, valid)
		}
		return nil
	}
	switch {
	case s.Preset != "" && s.Config != "":
		return errors.New("give a preset or a config, not both")
	case len(s.Config) > limit.Input:
		return fmt.Errorf("the config is larger than the limit of %d MiB", limit.Input>>20)
	case len(s.Cmdline) > limit.Cmdline:
		return fmt.Errorf("the command line is longer than the limit of %d bytes", limit.Cmdline)
	case strings.Contains(s.Cmdline, "\x00"):
		return errors.New("the command line contains a NUL byte")
	case len(s.Do) > limit.Actions || len(s.Set) > limit.Actions:
		return fmt.Errorf("a scenario holds at most %d actions and %[1]d switches", limit.Actions)
	}
	policies := []string{string(dispatch.Always), string(dispatch.OnAttach), string(dispatch.AsPosted)}
	return cmp.Or(
		oneOf("dispatch", s.Dispatch, List, Static),
		oneOf("bpf-keys policy", s.BPFKeys, policies...),
		oneOf("state of the caches", s.Caches, Hot, Cold),
		oneOf("syntax", s.Syntax, "att", "intel"),
	)
}

// validateReturns waits for the build, which may have modules of its own.
func (s Scenario) validateReturns(modules []string) error {
	for _, module := range slices.Sorted(maps.Keys(s.Return)) {
		if !slices.Contains(modules, module) {
			return spell.Unknown("module", module, modules)
		}
		if n := s.Return[module]; n != int(int32(n)) {
			return fmt.Errorf("%s cannot return %d: a result has 32 bits", module, n)
		}
	}
	return nil
}

func (s Scenario) withDefaults(v release.Version) Scenario {
	if s.Config == "" && s.Image == nil {
		s.Preset = cmp.Or(s.Preset, preset.Default)
	}
	if v >= release.StaticCalls && s.Image == nil || s.Preset == preset.Series {
		s.Dispatch = cmp.Or(s.Dispatch, Static)
	}
	s.Dispatch = cmp.Or(s.Dispatch, List)
	s.BPFKeys = cmp.Or(s.BPFKeys, string(dispatch.Always))
	s.Caches = cmp.Or(s.Caches, Hot)
	s.Hook = cmp.Or(s.Hook, defaultHook)
	return s
}

// clone returns a copy that shares no memory that could be changed. An image never is.
func (s Scenario) clone() Scenario {
	s.Set = slices.Clone(s.Set)
	s.Define = slices.Clone(s.Define)
	s.Do = slices.Clone(s.Do)
	s.Return = maps.Clone(s.Return)
	if s.Profile != nil {
		profile := *s.Profile
		profile.Prices = maps.Clone(profile.Prices)
		profile.Nanoseconds = maps.Clone(profile.Nanoseconds)
		s.Profile = &profile
	}
	return s
}
