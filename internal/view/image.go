package view

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

// opened holds the images that were opened last. A saved state or a link has only an image's facts, so
// this is where Back, and the share dialog's preview, find its code again.
var opened struct {
	sync.Mutex
	images []*engine.Image // the latest is last
}

// mostOpened bounds the memory: an image's code takes a megabyte or two.
const mostOpened = 4

// openImage makes the build the image whose extract the page's reader has sent.
func openImage(s *State, e Edit) error {
	image, err := aid.UnpackImage(e.Data)
	if err != nil {
		return err
	}
	config := s.Scenario.Config
	before := s.Scenario.Image
	newBuild(s)
	s.Scenario.Image, s.Scenario.Kernel = image, ""
	// An image that cannot be read whole asks for its config, which may have been opened first.
	if before == nil && len(image.Gaps) > 0 && aid.IsAmendedBy(s.Scenario, config) {
		s.Scenario.Config = config
	}
	// A line that the user typed is kept, and one that came with the image before is not.
	line := strings.TrimSpace(s.Scenario.Cmdline)
	if line == "" || before != nil && line == before.Cmdline {
		s.Scenario.Cmdline = image.Cmdline
	}
	opened.Lock()
	defer opened.Unlock()
	opened.images = append(opened.images[max(0, len(opened.images)+1-mostOpened):], image)
	return nil
}

// withCode gives a scenario's image its code again, if that image was opened here.
func withCode(s engine.Scenario) engine.Scenario {
	if s.Image == nil || s.Image.Code != nil || s.Image.Checksum == 0 {
		return s
	}
	opened.Lock()
	defer opened.Unlock()
	for _, image := range slices.Backward(opened.images) {
		if image.Checksum != s.Image.Checksum {
			continue
		}
		// The facts may differ, since two unified images may hold one kernel with different command lines.
		if !reflect.DeepEqual(image.Facts, s.Image.Facts) {
			image = &engine.Image{Facts: s.Image.Facts, Code: image.Code}
		}
		s.Image = image
		break
	}
	return s
}

// setConfig makes a config the build, unless it is one for the image in force, which it then amends.
func setConfig(s *State, data []byte) error {
	config, err := engine.ReadConfig(data)
	image := s.Scenario.Image
	amends := aid.IsAmendedBy(s.Scenario, config)
	newBuild(s)
	s.Scenario.Config = config
	if amends {
		s.Scenario.Image = image
	}
	return err
}

// ImageTitle names an image in the menu of builds.
func ImageTitle(s engine.Scenario) string {
	title := "Your image, " + s.Image.Release
	if s.Image.Code == nil && s.Image.Checksum != 0 {
		title = "An image's facts, " + s.Image.Release
	}
	if s.Config != "" {
		title += ", with a config"
	}
	return title
}
