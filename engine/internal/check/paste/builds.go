package paste

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// configs gathers the parts of every config in a paste.
type configs struct {
	named []*part // lines of a known release, one part for each kernel
	loose *part   // lines of no known release; they amend every other part
	last  *part   // the one of named that this section has had, and that goes on below an interruption
}

// add reports false if there is no room for the part.
func (c *configs) add(p *part) bool {
	same := slices.IndexFunc(c.named, func(other *part) bool { return other.origin == p.origin })
	into := c.last
	switch {
	case same >= 0 && !(p.isHeaded && c.named[same].isHeaded):
		into = c.named[same]
	case p.origin != "" && len(c.named) == limit.Rivals:
		return false
	case p.origin != "":
		c.named, c.last = append(c.named, p), p
		return len(p.earlier) <= limit.Rivals
	case into == nil:
		c.loose = cmp.Or(c.loose, newPart())
		into = c.loose
	}
	into.absorb(p)
	return len(into.earlier) <= limit.Rivals
}

func (p *part) absorb(other *part) {
	for _, replaced := range other.earlier {
		p.set(replaced[0], replaced[1])
	}
	for _, symbol := range slices.Sorted(maps.Keys(other.Values)) {
		p.set(symbol, other.Values[symbol])
	}
	p.Arch = cmp.Or(p.Arch, other.Arch)
	p.Whole = p.Whole || other.Whole
	p.isMenuWhole = p.isMenuWhole || other.isMenuWhole
	p.assignments += other.assignments
}

// rivals returns each build that the paste may mean, the given one first.
func (c *configs) rivals(given *Config) []*Config {
	if given != nil && (given.Final || c.named == nil && c.loose == nil) {
		return []*Config{given}
	}
	var all []*Config
	add := func(c *Config) {
		isSame := func(other *Config) bool { return other.Version == c.Version && maps.Equal(other.Values, c.Values) }
		if !slices.ContainsFunc(all, isSame) {
			all = append(all, c)
		}
	}
	parts := c.named
	if parts == nil && c.loose != nil {
		parts = []*part{newPart()}
	}
	for i, own := range parts {
		p := newPart()
		p.Version, p.origin = own.Version, own.origin
		p.absorb(own)
		p.absorb(cmp.Or(c.loose, newPart()))
		build := p.settled()
		if given != nil && build.Whole {
			add(given)
		} else if given != nil {
			build = given.with(build.Values, "the paste")
		}
		add(build)
		for _, replaced := range p.earlier {
			if i == 0 {
				add(build.with(map[string]string{replaced[0]: replaced[1]}, kconfig.Line(replaced[0], replaced[1])))
			}
		}
	}
	return all
}

// settled returns the part as a build, with all that it shows to be off.
func (p *part) settled() *Config {
	c := &Config{Config: p.Clone(), Origin: cmp.Or(p.origin, "config")}
	c.Settle(p.assignments)
	for _, symbol := range kconfig.Symbols {
		if p.isMenuWhole && inMenu(symbol) && kconfig.IsBool(symbol) && !c.Known(symbol) {
			c.Values[symbol] = "n"
		}
	}
	return c
}

// with returns the config, which may be nil, with some other values.
func (c *Config) with(values map[string]string, origin string) *Config {
	amended := &Config{Config: newPart().Clone(), Origin: origin}
	switch {
	case c != nil && c.Final:
		return c
	case c != nil:
		amended = &Config{Config: c.Clone(), Origin: excerpt(c.Origin + ", amended by " + origin), Preset: c.Preset}
	}
	maps.Copy(amended.Values, values)
	return amended
}

func (c *Config) label() string {
	list, hasList := c.Values["LSM"]
	if hasList {
		return c.Origin + ": " + excerpt(list)
	}
	return c.Origin
}
