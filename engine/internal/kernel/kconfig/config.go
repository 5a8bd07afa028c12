// Package kconfig reads, edits and writes the part of a kernel's build
// configuration that bears on security modules.
package kconfig

import (
	"maps"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A Config is what is known of a build.
type Config struct {
	Arch    string            // from the header: "x86", "arm64"; may be empty
	Version string            // from the header: "6.12.122"; may be empty
	Whole   bool              // a missing symbol is off; otherwise it is unknown
	Values  map[string]string // by canonical symbol: "y", "m", "n", or an unquoted string
}

// On reports whether the symbol is known to be y or m, as IS_ENABLED does.
func (c *Config) On(symbol string) bool {
	v := c.Values[symbol]
	return v == "y" || v == "m"
}

// Known reports whether the config settles the symbol either way.
func (c *Config) Known(symbol string) bool {
	_, ok := c.Values[symbol]
	return ok || c.Whole
}

// Holds evaluates a guard: symbols that must all be on, or off if marked with "!".
func (c *Config) Holds(guard []string) bool {
	for _, term := range guard {
		if symbol, negated := strings.CutPrefix(term, "!"); c.On(symbol) == negated {
			return false
		}
	}
	return true
}

// Clone returns a copy that can be edited.
func (c *Config) Clone() *Config {
	clone := *c
	clone.Values = maps.Clone(c.Values)
	if clone.Values == nil {
		clone.Values = map[string]string{}
	}
	return &clone
}

// Architecture returns "x86_64", "arm64", the header's word for another, or "" if unknown.
func (c *Config) Architecture() string {
	switch {
	case c.On("X86_64"):
		return "x86_64"
	case c.On("ARM64"):
		return "arm64"
	case c.On("X86_32"):
		return "i386"
	case c.Arch == "x86":
		return "x86_64"
	}
	return c.Arch
}

// Ubuntu reports whether this kernel is built from Ubuntu's tree, by its signature or its release.
func (c *Config) Ubuntu() bool {
	signed := strings.HasPrefix(c.Values["VERSION_SIGNATURE"], "Ubuntu")
	return signed || release.Identify(c.Version).Vendor == release.Ubuntu
}

// Tree returns the source that the config is for, when built as the given release.
func (c *Config) Tree(v release.Version) release.Tree {
	if c.Ubuntu() {
		return release.Tree{Version: v, Vendor: release.Ubuntu}
	}
	own := release.Identify(c.Version)
	if max(own.Version, release.Oldest) != v {
		return release.Tree{Version: v} // backports belong to one version
	}
	own.Version = v
	if own.Enterprise() && own.Build == 0 {
		own.Build = c.leastBuild(own.Vendor)
	}
	return own
}

// leastBuild dates an enterprise kernel by its symbols. Links of format 1 may lack the build number.
func (c *Config) leastBuild(vendor release.Vendor) int {
	least := 0
	for symbol, trait := range release.Symbols {
		switch {
		case !c.On(symbol):
		case vendor == release.EL8:
			least = max(least, trait.EL8)
		default:
			least = max(least, trait.EL9)
		}
	}
	return least
}

// WholeMark lets a short text stand for a whole config.
const WholeMark = "# Symbols not listed are off."

// IsWholeMark reports whether a line is WholeMark, whatever a web page or a mailer did to its spaces and its "#".
func IsWholeMark(line string) bool {
	if len(line) > 4*len(WholeMark) || !strings.Contains(line, "Symbols") {
		return false
	}
	words := strings.Fields(strings.Replace(line, "#", " ", 1)) // a no-break space counts as a space
	return "# "+strings.Join(words, " ") == WholeMark
}

// String writes the config in .config form. Parse reads it back unchanged.
func (c *Config) String() string {
	var b strings.Builder
	if c.Version != "" {
		b.WriteString("# Linux/" + c.Arch + " " + c.Version + " Kernel Configuration\n")
	}
	if c.Whole {
		b.WriteString(WholeMark + "\n")
	}
	v, _ := release.Parse(c.Version)
	for _, symbol := range Symbols {
		value, ok := c.Values[symbol]
		implied := value == "n" && IsBool(symbol) || value == "0" && symbol == number
		if ok && !(c.Whole && implied) {
			b.WriteString(Line(Spelling(symbol, v), value))
			b.WriteByte('\n')
		}
	}
	return b.String()
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Line writes one assignment in .config form.
func Line(name, value string) string {
	switch symbol := canonical[name]; {
	case symbol == number:
	case !IsBool(symbol):
		value = `"` + escaper.Replace(value) + `"`
	case value == "n":
		return "# CONFIG_" + name + " is not set"
	}
	return "CONFIG_" + name + "=" + value
}
