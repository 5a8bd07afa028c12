package kernelimage_test

import (
	"os"
	"slices"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

// A boot is what a real kernel did.
type boot struct {
	Version, Cmdline, CPU string
	Active                []string
	Slots                 *int
	Hooks                 map[string][]string
	Functions             map[string]struct{ Address, Bytes string }
}

func open(t testing.TB, path string) *engine.Image {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		t.Fatal(err)
	}
	image, err := kernelimage.Read(f, info.Size(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// eachRecordedImage runs a test on each image that has boots.
func eachRecordedImage(t *testing.T, test func(t *testing.T, name string, image *engine.Image)) {
	imagetest.EachRecorded(t, func(t *testing.T, name, path string) { test(t, name, open(t, path)) })
}

func TestRealBoots(t *testing.T) {
	eachRecordedImage(t, func(t *testing.T, name string, image *engine.Image) {
		eachBoot(t, name, func(t *testing.T, want boot) {
			s := engine.Scenario{Image: image, Cmdline: want.Cmdline, CPU: want.CPU}
			compareTables(t, s, want)
			compareFunctions(t, s, want)
		})
	})
}

func compareTables(t *testing.T, s engine.Scenario, want boot) {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	if r.Kernel.Version != want.Version {
		t.Errorf("the release is %s, want %s", r.Kernel.Version, want.Version)
	}
	if !slices.Equal(r.Active, want.Active) {
		t.Errorf("active: %v, want %v", r.Active, want.Active)
	}
	if (r.Slots == nil) != (want.Slots == nil) || r.Slots != nil && *r.Slots != *want.Slots {
		t.Errorf("slots: %v, want %v", r.Slots, want.Slots)
	}
	if len(r.Hooks) != len(want.Hooks) {
		t.Errorf("%d hooks, want %d", len(r.Hooks), len(want.Hooks))
	}
	for hook, callbacks := range want.Hooks {
		bound, exists := r.Hooks[hook]
		if got := spelt(bound); !exists || !slices.Equal(got, callbacks) {
			t.Errorf("%s: %v, want %v", hook, got, callbacks)
		}
	}
}

// compareFunctions demands every byte of every function as it ran, padding included.
func compareFunctions(t *testing.T, s engine.Scenario, want boot) {
	t.Helper()
	wrappers, err := engine.Wrappers(s)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]engine.Wrapper{}
	for _, w := range wrappers {
		byName[w.Name] = w
	}
	for name, ran := range want.Functions {
		got := byName[name]
		// This one has an atomic instruction, which boot replaces to suit the CPU.
		if s.Image.Arch == "arm64" && name == "security_inode_copy_up" {
			got.Running = alternativesAsRun(s.Image, got, ran.Bytes)
		}
		if got.Address != ran.Address || got.Running != ran.Bytes {
			t.Errorf("%s:\n got %s %s\nwant %s %s", name, got.Address, got.Running, ran.Address, ran.Bytes)
		}
	}
}

// alternativesAsRun returns a function's running bytes, with those that are marked as alternatives taken from ran.
func alternativesAsRun(image *engine.Image, w engine.Wrapper, ran string) string {
	running := []byte(w.Running)
	for _, f := range image.Code.Functions {
		for _, site := range f.Sites {
			if f.Name == w.Name && site.Kind == code.Alternative {
				copy(running[2*site.Offset:], ran[2*site.Offset:][:2*site.Len])
			}
		}
	}
	return string(running)
}

// spelt writes callbacks as the recordings do.
func spelt(callbacks []engine.Callback) []string {
	var all []string
	for _, c := range callbacks {
		all = append(all, c.LSM+" "+c.Callback)
	}
	return all
}
