package kernelimage_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

func tryRead(file []byte) (*engine.Image, error) {
	return kernelimage.Read(bytes.NewReader(file), int64(len(file)), nil)
}

func read(t testing.TB, file []byte) *engine.Image {
	t.Helper()
	image, err := tryRead(file)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func evaluate(t testing.TB, s engine.Scenario) engine.Report {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func expectActive(t *testing.T, s engine.Scenario, want string) {
	t.Helper()
	if got := strings.Join(evaluate(t, s).Active, ","); got != want {
		t.Errorf("with %q, %s are active; want %s", s.Cmdline, got, want)
	}
}

func expectNote(t *testing.T, s engine.Scenario, want string) {
	t.Helper()
	if notes := strings.Join(evaluate(t, s).Notes, "\n"); !strings.Contains(notes, want) {
		t.Errorf("no note says %q:\n%s", want, notes)
	}
}

func hasGap(image *engine.Image, kind extract.GapKind) bool {
	return slices.ContainsFunc(image.Gaps, func(g extract.Gap) bool { return g.Kind == kind })
}

// TestEveryLayout reads each combination of what kernels differ in, and must find the same facts in all.
func TestEveryLayout(t *testing.T) {
	for format := imagetest.OffsetsAfter; format <= imagetest.SymbolTable; format++ {
		for bits := range 1 << 5 {
			k := imagetest.Kernel{
				Symbols:       format,
				ARM64:         bits&1 != 0,
				Static:        bits&2 != 0,
				NoDataSymbols: bits&4 != 0,
				Shuffled:      bits&8 != 0,
				NoBPF:         bits&16 != 0,
			}
			t.Run(fmt.Sprintf("%+v", k), func(t *testing.T) { checkSmall(t, k, read(t, k.Vmlinux())) })
		}
	}
}

func checkSmall(t *testing.T, k imagetest.Kernel, image *engine.Image) {
	bpf, slots := ",bpf", 6
	want := map[string][]string{
		"capable":            {"capability cap_capable", "apparmor apparmor_capable"},
		"file_ioctl":         {"capability cap_file_ioctl", "warden warden_file_ioctl"},
		"file_open":          {"lockdown lockdown_file_open", "yama yama_file_open", "apparmor apparmor_file_open"},
		"file_export":        {"warden warden_file_export"},
		"file_free_security": {"apparmor apparmor_file_free_security"},
	}
	if k.NoBPF {
		bpf, slots = "", 5
	} else {
		for hook := range want {
			want[hook] = append(want[hook], "bpf bpf_lsm_"+hook)
		}
	}
	b := boot{Version: imagetest.Release, Hooks: want}
	b.Active = strings.Split("lockdown,capability,yama,warden,apparmor"+bpf, ",")
	if k.Static {
		b.Slots = &slots
	}
	compareTables(t, engine.Scenario{Image: image}, b)
	expectActive(t, engine.Scenario{Image: image, Cmdline: "warden=0 security=selinux"}, "lockdown,capability,yama"+bpf)

	if hasGap(image, extract.NoDataSymbols) != k.NoDataSymbols || hasGap(image, extract.Randomised) != k.Shuffled {
		t.Errorf("the gaps are %v", image.Gaps)
	}
	keysUnknown := k.Shuffled && k.NoDataSymbols && k.Static
	if (image.Code == nil) != keysUnknown || hasGap(image, extract.NoCode) != keysUnknown {
		t.Fatalf("has code: %v, with the gaps %v", image.Code != nil, image.Gaps)
	}
	if !keysUnknown && len(image.Code.Functions) != len(imagetest.Hooks) {
		t.Errorf("%d functions, want one for each hook", len(image.Code.Functions))
	}
}

func TestAnImageNamesItsContainers(t *testing.T) {
	x86, arm := imagetest.Kernel{Static: true}, imagetest.Kernel{Static: true, ARM64: true}
	for want, c := range map[string]struct {
		kernel imagetest.Kernel
		file   []byte
	}{
		"vmlinux":                      {x86, x86.Vmlinux()},
		"bzImage, gzip":                {x86, imagetest.Small()},
		"arm64 Image":                  {arm, arm.Image()},
		"EFI zboot, zstd, arm64 Image": {arm, imagetest.Zboot(imagetest.Compress("zstd", arm.Image()))},
	} {
		image := read(t, c.file)
		if image.Container != want {
			t.Errorf("the container is %q, want %q", image.Container, want)
		}
		checkSmall(t, c.kernel, image)
	}
}

func TestUnifiedImageBringsItsLine(t *testing.T) {
	line := func(text string) imagetest.Section { return imagetest.Section{Name: ".cmdline", Data: []byte(text)} }
	linux, profile := imagetest.Section{Name: ".linux", Data: imagetest.Small()}, imagetest.Section{Name: ".profile"}

	image := read(t, imagetest.EFI(line("root=/dev/vda\nlsm=bpf\n\x00"), linux))
	expectActive(t, engine.Scenario{Image: image}, "lockdown,capability,bpf")
	replaced := engine.Scenario{Image: image, Cmdline: "lsm=yama"}
	expectActive(t, replaced, "lockdown,capability,yama")
	expectNote(t, replaced, "Secure Boot")

	image = read(t, imagetest.EFI(line("lsm=bpf"), linux, profile, line("lsm=yama"), profile, line("lsm=warden")))
	expectActive(t, engine.Scenario{Image: image}, "lockdown,capability,yama")
	expectNote(t, engine.Scenario{Image: image}, "several profiles")
}

func TestBuiltInLine(t *testing.T) {
	for _, nameless := range []bool{false, true} {
		image := read(t, imagetest.Kernel{Cmdline: "lsm=yama,apparmor", NoDataSymbols: nameless}.Vmlinux())
		expectActive(t, engine.Scenario{Image: image}, "lockdown,capability,yama,apparmor")
		expectActive(t, engine.Scenario{Image: image, Cmdline: "apparmor=0"}, "lockdown,capability,yama")
	}
}

func TestUnknownHookTakesItsDefaultFromBPFsStub(t *testing.T) {
	for _, k := range []imagetest.Kernel{{}, {ARM64: true}} {
		s := engine.Scenario{Image: read(t, k.Vmlinux()), Hook: "file_export", Return: map[string]int{"warden": -1}}
		r := evaluate(t, s)
		if r.Hook.Default != "-EOPNOTSUPP" || r.Lane().Call.Value != "-EPERM" {
			t.Errorf("the default is %s, and the result %s", r.Hook.Default, r.Lane().Call.Value)
		}
		expectNote(t, s, "Hooks new to lsmlab: file_export")
	}
}

const wholeConfig = `# Linux/x86 6.12.9 Kernel Configuration
# Symbols not listed are off.
CONFIG_X86_64=y
CONFIG_SECURITY=y
CONFIG_SECURITY_YAMA=y
CONFIG_LSM="yama"
`

func TestWithoutSymbolsAConfigIsNeeded(t *testing.T) {
	image := read(t, imagetest.Kernel{Symbols: imagetest.NoSymbols}.Vmlinux())
	_, err := engine.Evaluate(engine.Scenario{Image: image})
	if err == nil || !strings.Contains(err.Error(), "give the kernel's config as well, or open its vmlinux") {
		t.Errorf("alone it gives %v", err)
	}
	if len(extract.Doubts(image, nil)) == 0 {
		t.Error("it raises no doubt")
	}
	expectActive(t, engine.Scenario{Image: image, Config: wholeConfig}, "capability,yama")

	embedding := read(t, imagetest.Kernel{Symbols: imagetest.NoSymbols, Config: wholeConfig}.Vmlinux())
	expectActive(t, engine.Scenario{Image: embedding}, "capability,yama")
	expectNote(t, engine.Scenario{Image: embedding}, "without CONFIG_KALLSYMS")
}

func TestConfigAmendsAnImage(t *testing.T) {
	image := read(t, imagetest.Small())
	s := engine.Scenario{Image: image, Config: `CONFIG_LSM="bpf,apparmor"`}
	expectActive(t, s, "lockdown,capability,bpf,apparmor")
	expectNote(t, s, "overrides what the image says of CONFIG_LSM")

	s.Config = "CONFIG_SECURITY_SMACK=y\n# CONFIG_SECURITY_YAMA is not set"
	s.Cmdline = "lsm=smack,yama"
	expectActive(t, s, "lockdown,capability,yama")
	expectNote(t, s, "contradicts the image about CONFIG_SECURITY_SMACK, CONFIG_SECURITY_YAMA")

	expectActive(t, engine.Scenario{Image: image, Set: []string{"LSM=warden"}}, "lockdown,capability,warden")
	for want, s := range map[string]engine.Scenario{
		"already built":   {Image: image, Set: []string{"SECURITY_SMACK=y"}},
		"another release": {Image: image, Kernel: "6.1"},
		"not both":        {Image: image, Preset: "debian-13"},
	} {
		_, err := engine.Evaluate(s)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
