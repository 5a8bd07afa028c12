package link

import (
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
)

const imageKey = "image"

// Image adds an image's facts. Its code stays behind.
func (w *Writer) Image(image *extract.Image) {
	w.Add(imageKey, extract.PublicText(image, publicFacts))
}

// publicFacts keeps of an image's release and command lines what a link keeps of a config's.
func publicFacts(f extract.Facts) extract.Facts {
	modules := append([]string{}, catalog.KnownModules()...)
	var parameters []string
	for _, m := range f.Modules {
		modules = append(modules, m.Name)
		for _, p := range m.Parameters {
			parameters = append(parameters, p.Name)
		}
	}
	f.Cmdline = cmdline.Parse(f.Cmdline[:min(len(f.Cmdline), cmdline.Size-1)]).Public(modules, parameters...)
	f.Release = release.Public(f.Release)
	c, err := kconfig.Parse(f.Config)
	if err != nil {
		return f
	}
	ubuntu := c.Ubuntu()
	delete(c.Values, "VERSION_SIGNATURE")
	if ubuntu {
		c.Values["VERSION_SIGNATURE"] = "Ubuntu"
	}
	if c.Values["CMDLINE"] != "" {
		c.Values["CMDLINE"] = publicBuiltinLine(c.Values["CMDLINE"])
	}
	c.Version, c.Whole = f.Release, f.Embedded
	f.Config = c.String()
	return f
}

// Image returns the link's image, or nil if it has none that can be read.
func (r *Reader) Image() *extract.Image {
	text, given := r.Last(imageKey)
	image := &extract.Image{}
	if !given || !r.Report("the image", image.UnmarshalText([]byte(text))) {
		return nil
	}
	return image
}
