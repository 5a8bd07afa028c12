// Package aid is what the pages and the commands need of the model, beside the engine: edits of a scenario, the
// reference's facts, and the kind of a file. It is exported only so that they can share it, and is not an API.
package aid

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/check/advice"
	"github.com/lsmlab/lsmlab/engine/internal/check/steps"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/sniff"
)

// Programs lists what people ask for by name, and that needs bpf with all that attaching needs.
func Programs() []engine.Choice {
	var all []engine.Choice
	for _, p := range advice.Programs {
		all = append(all, engine.Choice{Name: p.Name, Title: p.Title})
	}
	return all
}

// Systems lists the ways of setting the command line that [engine.Check] has steps for.
func Systems() []engine.Choice {
	var all []engine.Choice
	for _, s := range steps.All() {
		all = append(all, engine.Choice{Name: s.Name, Title: s.Title})
	}
	return all
}

// ReadText returns a file's text, whatever its compression, encoding and line ends.
func ReadText(data []byte) (string, error) { return input.Text(data) }

// ImageHead is how many of a file's first bytes [IsImage] needs.
const ImageHead = sniff.Size

// IsImage reports whether a file that begins with these bytes is one for package kernelimage: a kernel, or something
// that is mistaken for one, such as an initramfs, which the reader's error then names. Text is not, even gzipped.
func IsImage(head []byte) bool { return sniff.ForReader(head[:min(len(head), ImageHead)]) }

// UnpackImage reads what kernelimage.Pack wrote, so that one program can read an image and another can use it.
func UnpackImage(data []byte) (*engine.Image, error) {
	return extract.Unpack(data)
}

// IsAmendedBy reports whether a config could belong to the scenario's image: it names the image's release, or none.
// Only the first two numbers count, since Debian calls one kernel 6.1.195 in its config and 6.1.0-59 in its image.
func IsAmendedBy(s engine.Scenario, config string) bool {
	parsed, err := kconfig.Parse(config)
	if s.Image == nil || err != nil {
		return false
	}
	named, _ := release.Parse(parsed.Version)
	own, _ := release.Parse(s.Image.Release)
	sameArch := parsed.Architecture() == "" || parsed.Architecture() == s.Image.Arch
	return sameArch && (named == 0 || named == own)
}
