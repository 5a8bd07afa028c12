package engine

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/preset"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A Scenario is one build, one boot of it, and one hook to look at. The zero
// value is Debian's 6.12 on a Zen 2, looking at file_ioctl.
type Scenario struct {
	Preset  string   `json:"preset,omitempty"`  // one of Choices().Presets
	Config  string   `json:"config,omitempty"`  // .config text, whole or a fragment; instead of Preset
	Set     []string `json:"set,omitempty"`     // "SYMBOL=y", "SYMBOL=n" or "LSM=list", in order, as in menuconfig
	Kernel  string   `json:"kernel,omitempty"`  // the release, "6.12"; by default the config's own
	Cmdline string   `json:"cmdline,omitempty"` // the boot loader's command line

	// Image is the build itself, instead of Preset. Config then amends it, and Set may change only LSM.
	Image *Image `json:"image,omitempty"`

	// Define holds C source or patches that add to the build, or remove from it. See [ReadDefinitions].
	Define []string `json:"define,omitempty"`

	// Machine is a core and the mitigations that its kernel reports, in the words that [ReadMachine] gives.
	// CPU or Profile then changes only the prices.
	Machine string `json:"machine,omitempty"`

	CPU     string   `json:"cpu,omitempty"`     // one of Choices().CPUs, or a product such as "milan"
	Profile *Profile `json:"profile,omitempty"` // a calibrated CPU; instead of CPU
	Caches  string   `json:"caches,omitempty"`  // [Hot], the default, or [Cold]

	Dispatch string `json:"dispatch,omitempty"` // "list" or "static"; by default what the release has
	BPFKeys  string `json:"bpf_keys,omitempty"` // "always" (the default), "on-attach" or "as-posted"

	Do     []string       `json:"do,omitempty"`     // "attach HOOK RETVAL", "detach N" or "disable selinux", in order
	Return map[string]int `json:"return,omitempty"` // what a module's callbacks return; otherwise they allow

	Hook   string `json:"hook,omitempty"`
	Syntax string `json:"syntax,omitempty"` // of listings: "att" (the default) or "intel"
}

// The two designs.
const (
	List   = "list"
	Static = "static"
)

// Limits on input, in bytes.
const (
	MaxInput   = limit.Input       // a config or paste, before and after gzip
	MaxRequest = limit.RequestBody // the body of an HTTP request
)

const defaultHook = "file_ioctl"

// ReadConfig reads a config file, gzipped or not and however it was saved, and
// returns the few dozen lines that matter, for [Scenario.Config].
func ReadConfig(data []byte) (string, error) {
	text, err := input.Text(data)
	if err != nil {
		return "", err
	}
	config, err := kconfig.Parse(text)
	if err != nil {
		return "", err
	}
	if reduced := config.String(); config.Whole || len(config.Values) > 0 {
		return reduced, nil
	}
	return "", errNoSymbols
}

// A Choice is one valid value of a field.
type Choice struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// Options lists the valid values of a Scenario's fields.
type Options struct {
	Presets  []Choice `json:"presets"`
	CPUs     []Choice `json:"cpus"`
	Releases []string `json:"releases"`
	Modules  []string `json:"modules"`
	Catalogs []string `json:"catalogs"` // the kernel trees that were read, of which a release picks the nearest
}

// Choices returns the valid values of a Scenario's fields.
func Choices() Options {
	o := Options{Modules: slices.Clone(catalog.KnownModules()), Catalogs: catalog.Every()}
	for _, p := range preset.All() {
		o.Presets = append(o.Presets, Choice{p.Name, p.Title})
	}
	for _, p := range cost.Profiles {
		o.CPUs = append(o.CPUs, Choice{p.Name, p.Title})
	}
	for _, v := range release.All() {
		o.Releases = append(o.Releases, v.String())
	}
	return o
}
