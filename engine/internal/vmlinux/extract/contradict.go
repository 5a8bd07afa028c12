package extract

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// Contradictions names what shows that a config, which may be nil, is not the image's own.
// A fragment may give another CONFIG_LSM, to try it.
func Contradictions(im *Image, config *kconfig.Config) []string {
	own, err := kconfig.Parse(im.Config)
	if config == nil || err != nil {
		return nil
	}
	own.Whole = im.Embedded
	var all []string
	named, _ := release.Parse(config.Version)
	built, _ := release.Parse(im.Release)
	if named != 0 && named != built {
		all = append(all, "the release")
	}
	if config.Architecture() != "" && config.Architecture() != im.Arch {
		all = append(all, "the architecture")
	}
	for _, symbol := range slices.Concat(kconfig.Modules, []string{"SECURITY_LOCKDOWN_LSM_EARLY"}) {
		if own.Known(symbol) && config.Known(symbol) && own.On(symbol) != config.On(symbol) {
			all = append(all, "CONFIG_"+symbol)
		}
	}
	list, hasList := own.Values["LSM"]
	if hasList && config.Whole && config.Values["LSM"] != list {
		all = append(all, "CONFIG_LSM")
	}
	return all
}
