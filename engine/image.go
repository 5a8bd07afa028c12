package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// An Image is what lsmlab keeps of a kernel image: its Release, Arch, Container and built-in Cmdline, its modules
// and hooks, and the code that calls them. Package kernelimage reads one. Do not modify it.
//
// In JSON and in links it is one string, which holds those facts and not the code.
type Image = extract.Image

// ImageHead is how many of a file's first bytes [IsImage] needs.
const ImageHead = sniff.Size

// IsImage reports whether a file that begins with these bytes is one for package kernelimage: a kernel, or something
// that is mistaken for one, such as an initramfs, which the reader's error then names. Text is not, even gzipped.
func IsImage(head []byte) bool { return sniff.ForReader(head[:min(len(head), ImageHead)]) }

// UnpackImage reads what kernelimage.Pack wrote, so that one program can read an image and another can use it.
func UnpackImage(data []byte) (*Image, error) {
	return extract.Unpack(data)
}

// configureImage returns the build that the scenario's image is, as its config amends it.
func configureImage(s Scenario) (*build.Build, error) {
	if s.Preset != "" {
		return nil, errors.New("give a preset or an image, not both")
	}
	if s.Kernel != "" {
		return nil, fmt.Errorf("an image cannot be treated as another release; this one is %s", s.Image.Release)
	}
	amendment, err := s.amendment()
	if err != nil {
		return nil, err
	}
	b, err := extract.Build(s.Image, amendment)
	if err != nil {
		return nil, err
	}
	for _, entry := range s.Set {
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

// amendment returns the config that is given beside an image, or nil.
func (s Scenario) amendment() (*kconfig.Config, error) {
	if s.Config == "" {
		return nil, nil
	}
	return kconfig.Parse(s.Config)
}

// IsAmendedBy reports whether a config could belong to the scenario's image: it names the image's release, or none.
// Only the first two numbers count, since Debian calls one kernel 6.1.195 in its config and 6.1.0-59 in its image.
func (s Scenario) IsAmendedBy(config string) bool {
	parsed, err := kconfig.Parse(config)
	if s.Image == nil || err != nil {
		return false
	}
	named, _ := release.Parse(parsed.Version)
	own, _ := release.Parse(s.Image.Release)
	sameArch := parsed.Architecture() == "" || parsed.Architecture() == s.Image.Arch
	return sameArch && (named == 0 || named == own)
}

// image reads a link's image together with its config, which the image may need in order to boot.
func (r *linkReader) image() {
	trial := r.scenario
	trial.Image = r.Image()
	if trial.Image == nil {
		return
	}
	trial.Preset, trial.Config = "", r.Config(true)
	r.Report("the image", r.adopt(trial))
}
