package widget_test

import (
	"bytes"
	"testing"

	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/imagetest"
	"github.com/lsmlab/lsmlab/internal/view"
)

// imageEdit is what the page sends once its reader has read a file.
func imageEdit(t *testing.T, file []byte) view.Edit {
	t.Helper()
	image, err := kernelimage.Read(bytes.NewReader(file), int64(len(file)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return view.Edit{Name: "image", Data: kernelimage.Pack(image)}
}

func playgroundAfter(t *testing.T, edits ...view.Edit) *view.Model {
	t.Helper()
	s, _ := figure.Views.Open("playground", "")
	m, err := view.Show(s)
	for _, e := range edits {
		if err == nil {
			m, err = m.Apply(e)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestConfigJoinsOrReplacesAnImage(t *testing.T) {
	config := func(version string) view.Edit {
		text := "# Linux/x86 " + version + " Kernel Configuration\nCONFIG_SECURITY=y\nCONFIG_LSM=\"yama\"\n"
		return view.Edit{Name: "file", Data: []byte(text)}
	}
	preset := view.Edit{Name: "preset", Value: "series"}
	whole := imageEdit(t, imagetest.Small())
	needy := imageEdit(t, imagetest.Kernel{Symbols: imagetest.NoSymbols}.Vmlinux())
	for name, c := range map[string]struct {
		edits         []view.Edit
		image, config bool
	}{
		"its own config amends it":           {[]view.Edit{whole, config("6.12.9")}, true, true},
		"another release's replaces it":      {[]view.Edit{whole, config("6.1.1")}, false, true},
		"a whole image needs no config":      {[]view.Edit{config("6.12.9"), whole}, true, false},
		"an image without symbols takes one": {[]view.Edit{config("6.12.9"), needy}, true, true},
		"a preset replaces both":             {[]view.Edit{whole, config("6.12.9"), preset}, false, false},
		"a second image starts afresh":       {[]view.Edit{whole, config("6.12.9"), whole}, true, false},
	} {
		s := playgroundAfter(t, c.edits...).Scenario
		if (s.Image != nil) != c.image || (s.Config != "") != c.config {
			t.Errorf("%s: has an image: %v; has a config: %v", name, s.Image != nil, s.Config != "")
		}
	}
}

func TestSavedStateFindsItsCodeAndKeepsItsFacts(t *testing.T) {
	unified := func(line string) view.Edit {
		return imageEdit(t, imagetest.EFI(
			imagetest.Section{Name: ".cmdline", Data: []byte(line)},
			imagetest.Section{Name: ".linux", Data: imagetest.Small()}))
	}
	saved := playgroundAfter(t, unified("lsm=yama")).Save()
	second := playgroundAfter(t, unified("lsm=yama"), unified("lsm=bpf"))
	if second.Scenario.Cmdline != "lsm=bpf" {
		t.Errorf("the second image boots with %q", second.Scenario.Cmdline)
	}
	s, err := figure.Views.Restore(saved)
	if err != nil || s.Scenario.Image.Code == nil || s.Scenario.Image.Cmdline != "lsm=yama" {
		t.Errorf("restored %+v: %v", s.Scenario, err)
	}
}
