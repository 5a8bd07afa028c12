// Package build settles which kernel a scenario means: its release, the
// catalog that describes it, and a config with no unknowns left.
package build

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A Build is one kernel image.
type Build struct {
	Release release.Version // governs behaviour; at least release.Oldest
	Tree    release.Tree    // Release, with the vendor whose patches apply
	Catalog *catalog.Catalog
	Config  *kconfig.Config // whole
	Assumed []string        // symbols that the given config left unknown
	Notes   []string        // each approximation made, as a sentence
	tooNew  []string        // symbols that only the borrowed catalog has
}

// fallback is the release assumed when nothing names one.
const fallback = release.StaticCalls

// Resolve completes a config. kernel, if not empty, overrides the header's release.
func Resolve(given *kconfig.Config, kernel string) (*Build, error) {
	return ResolveWith(given, kernel, nil)
}

// ResolveWith is Resolve for a kernel whose own catalog is at hand, as an
// image's is. If exact is nil, the nearest of those built in is used.
func ResolveWith(given *kconfig.Config, kernel string, exact *catalog.Catalog) (*Build, error) {
	b := &Build{Config: given.Clone(), Catalog: exact}
	own, _ := release.Parse(given.Version)
	err := b.chooseRelease(own, kernel)
	if err != nil {
		return nil, err
	}
	ported := own != 0 && max(own, release.Oldest) != b.Release
	if release.Identify(kernel).Vendor != release.Mainline {
		b.Config.Version = kernel // it names the vendor as well as the release
	}
	b.Tree = b.Config.Tree(b.Release)
	if exact == nil {
		b.chooseCatalog(ported)
		b.chooseUpdate(kernel, given.Version)
	}
	if !given.Whole {
		b.assume()
	}
	if _, listed := b.Config.Values["LSM"]; !listed && b.Config.On("SECURITY") {
		b.Config.Values["LSM"] = DefaultList(b.Config, b.Release)
		b.Assumed = append(b.Assumed, "LSM")
		b.note("CONFIG_LSM is not given; Kconfig's default for %s is assumed.", b.Release)
	}
	if ported {
		b.port(own)
	}
	b.deriveLandlockLog()
	for symbol := range release.Symbols {
		if !b.Tree.HasSymbol(symbol) && !b.Config.On(symbol) { // if it is on, a vendor has backported it
			b.tooNew = append(b.tooNew, symbol)
		}
	}
	return b, nil
}

// Has reports whether this kernel's source has the symbol, set or not.
func (b *Build) Has(symbol string) bool {
	_, found := b.Catalog.Rules.Find(symbol)
	return found && !slices.Contains(b.tooNew, symbol)
}

// HasModule reports whether this kernel's source has the module, built or not.
func (b *Build) HasModule(name string) bool {
	m := b.Catalog.Module(name)
	return m != nil && !slices.Contains(b.tooNew, m.Symbol)
}

// Builds reports whether the module is built into this kernel.
func (b *Build) Builds(name string) bool {
	m := b.Catalog.Module(name)
	return m != nil && m.Built(b.Config)
}

// ModuleNames lists the names that mean a module here: those of every release, then this kernel's own.
func (b *Build) ModuleNames() []string {
	names := catalog.KnownModules()
	for i := range b.Catalog.Modules {
		name := b.Catalog.Modules[i].Name
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Counts reports whether the module adds one to MAX_LSM_COUNT, as it does if built, enabled or not.
func (b *Build) Counts(m *catalog.Module) bool { return m.Built(b.Config) && !m.Uncounted }

// Slots returns MAX_LSM_COUNT. For a kernel with lists, it is what the January 2023 series would make it.
func (b *Build) Slots() int {
	if b.Catalog.Slots > 0 {
		return b.Catalog.Slots
	}
	slots := 0
	for i := range b.Catalog.Modules {
		if b.Counts(&b.Catalog.Modules[i]) {
			slots++
		}
	}
	for _, symbol := range b.Catalog.SpareSlots {
		if b.Config.On("SECURITY") && b.Config.On(symbol) {
			slots++
		}
	}
	return slots
}

func (b *Build) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

func (b *Build) chooseRelease(own release.Version, kernel string) error {
	v := own
	if kernel != "" {
		var ok bool
		v, ok = release.Parse(kernel)
		if !ok || !v.Exists() || v/1000 > release.Newest/1000+1 {
			return unknownRelease(kernel, v)
		}
	}
	_, hasList := b.Config.Values["LSM"]
	switch {
	case v == 0:
		v = fallback
		b.note("The release is not given; %s is assumed.", v)
	case v < release.Oldest && (!hasList || own >= release.Oldest):
		return fmt.Errorf("kernel %s is too old: CONFIG_LSM and lsm= came with %s. Before that, security= "+
			"picks one major module and the rest start in a fixed order", v, release.Oldest)
	case v < release.Oldest:
		b.note("%s predates CONFIG_LSM, so this vendor has backported it; the rules of %s are used.", v, release.Oldest)
		v = release.Oldest
	}
	b.Release = v
	return nil
}

func unknownRelease(kernel string, parsed release.Version) error {
	var names []string
	for _, v := range release.All() {
		if parsed == 0 {
			names = append(names, v.String())
		} else if v <= parsed {
			names = []string{v.String()}
		}
	}
	nearest, _ := spell.Nearest(kernel, names)
	return fmt.Errorf("unknown release %s; the nearest is %q (known: %s to %s)",
		spell.Quote(kernel), nearest, release.Oldest, release.Newest)
}

func (b *Build) chooseCatalog(ported bool) {
	b.Catalog = catalog.Nearest(b.Tree)
	if !ported && b.Config.On("SECURITY_LANDLOCK") && b.Catalog.Module("landlock") == nil {
		b.Catalog = catalog.Nearest(b.Config.Tree(release.Landlock)) // go by symbols: vendors backport modules
	}
	source := release.Identify(b.Catalog.Name)
	switch {
	case b.Release > release.Newest:
		b.note("%s is newer than any release lsmlab knows; the rules and hooks of %s are used.",
			b.Release, b.Catalog.Name)
	case source.Version != b.Release:
		b.note("There is no catalog for %s; hooks and callbacks are those of the nearest, %s.",
			b.Release, b.Catalog.Name)
	case source.Build != b.Tree.Build:
		b.note("There is no catalog for this build; hooks, callbacks and their dispatch are those of the nearest, %s.",
			b.Catalog.Name)
	}
	b.noteVendor(source.Vendor)
}

// chooseUpdate goes by the first version that names a stable update. A vendor's third number need not be one.
func (b *Build) chooseUpdate(versions ...string) {
	for _, version := range versions {
		update, named := b.Catalog.Release.Update(version)
		if named && b.Tree.Vendor == release.Mainline && b.Release == b.Catalog.Release {
			b.Catalog = b.Catalog.AtUpdate(update)
			return
		}
	}
}

// noteVendor says how far the vendor's patches are modelled, given whose catalog is in use.
func (b *Build) noteVendor(source release.Vendor) {
	switch {
	case source == release.Ubuntu && b.Catalog.Module("smack").Exclusive:
		b.note("Ubuntu's %s lets AppArmor stack with SELinux or Smack, which still exclude each other.", b.Release)
	case source == release.Ubuntu:
		b.note("Ubuntu's %s lets AppArmor and Smack stack with SELinux. Other vendor patches are not modelled.",
			b.Release)
	case b.Tree.Has(release.StackedAppArmor):
		b.note("AppArmor is assumed to stack with other major modules, " +
			"as it does in Ubuntu's 5.4, 5.15, 6.5 and 6.8. Other vendor patches are not modelled.")
	case source == release.EL9:
		// Its catalog is the vendor's own.
	case strings.Contains(b.Config.Version, ".el") || b.Release == release.Oldest:
		b.note("Vendor patches are not modelled. " +
			"Enterprise kernels backport hooks, log messages and even static calls.")
	}
}

// port adapts a config to a release other than its own, as olddefconfig would.
func (b *Build) port(own release.Version) {
	for _, symbol := range kconfig.Switches {
		_, exists := b.Catalog.Rules.Find(symbol)
		if !exists {
			b.Config.Values[symbol] = "n"
		}
	}
	for symbol := range release.Symbols {
		if !b.Tree.HasSymbol(symbol) {
			b.Config.Values[symbol] = "n"
		}
	}
	if own < release.SpectreDefault {
		b.Config.Values["MITIGATION_SPECTRE_V2"], b.Config.Values["MITIGATION_RETBLEED"] = "y", "y"
	}
}

// deriveLandlockLog sets a symbol that has no prompt, and so may be missing from a config that was ported, switched
// or reduced. Kconfig turns it on for audit or for tracepoints, which each of the tracers here selects.
func (b *Build) deriveLandlockLog() {
	const symbol = "SECURITY_LANDLOCK_LOG"
	exists := b.Release >= release.LandlockLog && b.Config.On("SECURITY_LANDLOCK")
	switch {
	case !exists:
		delete(b.Config.Values, symbol)
	case slices.ContainsFunc([]string{"AUDIT", "FUNCTION_TRACER", "BPF_EVENTS"}, b.Config.On):
		b.Config.Values[symbol] = "y"
	}
}

// Switch applies "SYMBOL=y", "SYMBOL=n" or "LSM=list" as menuconfig would.
func (b *Build) Switch(entry string) error {
	defer b.deriveLandlockLog()
	name, value, _ := strings.Cut(strings.TrimPrefix(entry, "CONFIG_"), "=")
	symbol, known := kconfig.Canonical(name)
	switch {
	case !known:
		return spell.Unknown("symbol", name, kconfig.Symbols)
	case symbol == "LSM" && len(value) <= limit.Cmdline && !strings.ContainsFunc(value, unicode.IsControl):
		b.Config.Values[symbol] = value
	case !kconfig.IsBool(symbol) || value != "y" && value != "n":
		return fmt.Errorf("cannot set %s: write SYMBOL=y, SYMBOL=n or LSM=list", spell.Quote(entry))
	case value == "n":
		return b.Catalog.Rules.Disable(b.Config, symbol)
	case !b.Has(symbol) && slices.Contains(kconfig.Switches, symbol):
		return fmt.Errorf("CONFIG_%s does not exist in %s", name, b.Release)
	default:
		b.Catalog.Rules.Enable(b.Config, symbol)
	}
	return nil
}
