package machine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// core returns the built-in core that the facts name, or else the nearest. With no facts at all it is "".
func (f *Facts) core(r mitigation.Report) (name string, isNearest bool) {
	number := func(key string) int {
		n, err := strconv.Atoi(f.values[key])
		if err != nil {
			return -1
		}
		return n
	}
	vendor := f.values["vendor_id"] + " " + f.Name()
	family, model := number("cpu family"), number("model")
	isIntel := strings.Contains(vendor, "Intel")
	isAMD := strings.Contains(vendor, "AMD") || strings.Contains(vendor, "Hygon")
	switch {
	case isAMD && family >= 0x17:
		return amdCore(family, model)
	case isIntel && family == 6 && model > 0:
		return intelCore(model, number("stepping"), r)
	case isIntel && family > 15:
		return "sapphirerapids", true
	case !isIntel && !isAMD && f.values["vendor_id"] == "" && r == (mitigation.Report{}):
		return "", false
	}
	return likeliestCore(r, isIntel, isAMD), true
}

func amdCore(family, model int) (name string, isNearest bool) {
	switch {
	case family == 0x17:
		isZen1 := model < 0x30 || 0x50 <= model && model < 0x60
		return "zen2", isZen1
	case family == 0x19 && (0x10 <= model && model < 0x20 || model >= 0x60):
		return "zen4", false
	case family == 0x19:
		return "zen3", model < 0
	case family == 0x1a:
		isZen6 := 0x50 <= model && model < 0x60 || model >= 0x80
		return "zen5", isZen6
	case family > 0x1a:
		return "zen5", true
	}
	return "zen2", true
}

// Intel's models of family 6, by core.
const (
	skylakeServer = 0x55 // and, from stepping 5, Cascade Lake
	sapphire      = 0x8f
)

var (
	skylakeClients = []int{0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6}
	iceLakes       = []int{0x6a, 0x6c, 0x7d, 0x7e}
	afterIceLake   = []int{0x8c, 0x8d, 0xa7} // Tiger Lake and Rocket Lake
)

func intelCore(model, stepping int, r mitigation.Report) (name string, isNearest bool) {
	hasEIBRS := r.EIBRS == mitigation.Yes || strings.HasPrefix(r.Spectre, "eibrs")
	switch {
	case model == skylakeServer && (stepping >= 5 || hasEIBRS):
		return "cascadelake", false
	case model == skylakeServer, slices.Contains(skylakeClients, model):
		return "skylake", false
	case slices.Contains(iceLakes, model):
		return "icelake", false
	case slices.Contains(afterIceLake, model):
		return "icelake", true
	case model >= sapphire:
		return "sapphirerapids", model != sapphire
	}
	return "skylake", true
}

// likeliestCore returns a core that gets such mitigations on bare metal.
func likeliestCore(r mitigation.Report, isIntel, isAMD bool) string {
	has := func(flaw string) bool { return flaw != "" && flaw != mitigation.Unaffected }
	hasEIBRS := r.EIBRS == mitigation.Yes || strings.HasPrefix(r.Spectre, "eibrs")
	isAMD = !isIntel && (isAMD || has(r.SRSO) || r.Retbleed == "unret")
	switch {
	case isAMD && hasEIBRS:
		return "zen4"
	case isAMD && r.Retbleed == mitigation.Unaffected:
		return "zen3"
	case isAMD:
		return "zen2"
	case hasEIBRS && has(r.Retbleed):
		return "cascadelake"
	case hasEIBRS && has(r.ITS):
		return "icelake"
	case hasEIBRS:
		return "sapphirerapids"
	case isIntel, r.Spectre == "ibrs":
		return "skylake"
	case r.Retbleed == mitigation.Unaffected:
		return "zen3"
	}
	return cost.Default
}
