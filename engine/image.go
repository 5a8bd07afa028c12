package engine

import (
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

// An Image is what lsmlab keeps of a kernel image: its Release, Arch, Container and built-in Cmdline, its modules
// and hooks, and the code that calls them. Package kernelimage reads one. Do not modify it.
//
// In JSON and in links it is one string, which holds those facts and not the code.
type Image = extract.Image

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
