package cost

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// products gives the core of each product that has one of the built-in cores.
var products = map[string]string{
	"rome": "zen2", "matisse": "zen2", "renoir": "zen2", "castlepeak": "zen2",
	"milan": "zen3", "milanx": "zen3", "vermeer": "zen3", "cezanne": "zen3", "chagall": "zen3",
	"genoa": "zen4", "genoax": "zen4", "bergamo": "zen4", "siena": "zen4", "raphael": "zen4", "phoenix": "zen4",
	"turin": "zen5", "graniteridge": "zen5", "strixpoint": "zen5",
	"kabylake": "skylake", "coffeelake": "skylake", "cometlake": "skylake",
	"skylakesp": "skylake", "cooperlake": "cascadelake", "cascadelakesp": "cascadelake", "icelakesp": "icelake",
}

// relatives gives the nearest built-in core of some others.
var relatives = map[string]string{
	"zen": "zen2", "zen1": "zen2", "naples": "zen2", "zen6": "zen5", "venice": "zen5",
	"haswell": "skylake", "broadwell": "skylake",
	"tigerlake": "icelake", "rocketlake": "icelake",
	"alderlake": "sapphirerapids", "raptorlake": "sapphirerapids",
	"emeraldrapids": "sapphirerapids", "graniterapids": "sapphirerapids",
}

// armProducts begin the names of arm64 processors.
var armProducts = []string{
	"graviton", "ampere", "altra", "axion", "cobalt", "grace", "neoverse", "cortex", "apple", "arm", "aarch64",
}

// padding is what people write in and around a processor's name.
var padding = strings.NewReplacer(" ", "", "-", "", "_", "", "amd", "", "intel", "", "epyc", "", "xeon", "", "aws", "")

// AsNearest returns a profile as it stands in for a core that has none.
func (p Profile) AsNearest() *Profile {
	p.Title += ", the nearest known core"
	p.StandsIn = true
	return &p
}

// Named returns one of Profiles, by its own name or by a product's.
func Named(name string) (*Profile, error) {
	plain := padding.Replace(strings.ToLower(name))
	var names []string
	for _, p := range Profiles {
		switch {
		case p.Name == name, p.Name == products[plain], padding.Replace(p.Name) == plain:
			return p, nil
		case p.Name == relatives[plain]:
			return p.AsNearest(), nil
		}
		names = append(names, p.Name)
	}
	isArm := slices.ContainsFunc(armProducts, func(start string) bool { return strings.HasPrefix(plain, start) })
	if isArm {
		return nil, fmt.Errorf("the CPU %s is arm64, and only x86-64 has prices; "+
			"with an arm64 config or image, lsmlab counts calls instead", spell.Quote(name))
	}
	// A name that is spelt nearly the same is no nearer in hardware, so none is suggested.
	return nil, fmt.Errorf("unknown CPU %s; choose from %s, or a product such as milan or genoa",
		spell.Quote(name), strings.Join(names, ", "))
}
