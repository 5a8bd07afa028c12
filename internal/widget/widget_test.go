package widget_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/imagetest"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

// Embeds name views: add to this list, and remove nothing.
func TestViewNames(t *testing.T) {
	const names = `playground lanes order slots code boot call keys cost cpus idle scaling workload workloads
		hooks series mitigations macro unroll define footprint compare
		check io-uring usercopy seccomp apparmor
		track syscall lineup nodes predictor stacks coil bytes cold command lookups bypass queue`
	for name := range strings.FieldsSeq(names) {
		if _, err := figure.Views.Find(name); err != nil {
			t.Error(err)
		}
	}
}

const arm64 = "v=1&config=SECURITY,ARM64&CONFIG_LSM=yama,bpf"

// awkward are scenarios with no code, no hook, no module or no callback. Where there is no code, a view that needs it
// may refuse to export, but only with this reason, which it must then show on the page too.
var awkward = []struct{ link, reason string }{
	{"v=1", ""},
	{arm64, "x86-64 only"},
	{"v=1&set=SECURITY=n", "not built"},
	{"v=1&hook=ib_pkey_access", "not built"},
	{"v=1&cmdline=lsm=&hook=uring_cmd&ui.step=stall", ""},
	{"v=1&preset=series&set=JUMP_LABEL=n&hook=task_prctl&ui.step=999&ui.timeline=boot", ""},
}

// alwaysExport are the views that have something to show for any kernel.
var alwaysExport = strings.Fields("playground lanes order slots keys hooks macro unroll check series")

func TestEveryViewInEveryForm(t *testing.T) {
	for _, v := range figure.Views.Figures() {
		for _, c := range awkward {
			p := open(t, v.Name, c.link)
			mayRefuse := c.reason != "" && !slices.Contains(alwaysExport, v.Name) && p.has("data-lack")
			for _, format := range widget.Formats {
				res := p.export(format)
				if mayRefuse && strings.Contains(res.Error, c.reason) && p.has(c.reason) {
					continue
				}
				if fault := res.Error + exportFault(format, res.Output); fault != "" {
					t.Errorf("%s of %s as %s: %s\n%.600s", v.Name, c.link, format, fault, res.Output)
				}
			}
		}
	}
}

// exportFault says what is wrong with an export, if anything is.
func exportFault(format, out string) string {
	command := strings.Split(engine.CollectCommand(), "\n") // which is to be copied, and so is never folded
	tooWide := func(line string) bool {
		return utf8.RuneCountInString(line) > 72 && !slices.Contains(command, strings.TrimPrefix(line, "    "))
	}
	switch {
	case out == "":
		return "it is empty"
	case format == "json" && !json.Valid([]byte(out)), format == "svg" && xml.Unmarshal([]byte(out), new(any)) != nil:
		return "it does not parse"
	case format == "txt" && slices.ContainsFunc(strings.Split(out, "\n"), tooWide):
		return "it is wider than 72 columns"
	}
	// A drawing program would miss all of these.
	markup := strings.Join(tags.FindAllString(out, -1), "")
	for _, word := range []string{"href", "NaN", "var(", "light-dark", "foreignObject", " class="} {
		if format == "svg" && strings.Contains(markup, word) {
			return "it holds " + word
		}
	}
	return ""
}

func TestEdits(t *testing.T) {
	for _, c := range []struct{ from, edits, link, message string }{
		{"cmdline=selinux=1", "move=bpf,yama", "cmdline=selinux=1+lsm=landlock,bpf,yama,apparmor,tomoyo,ipe", ""},
		{"cmdline=security=selinux", "stop=yama", "lsm=landlock,selinux,bpf,ipe", ""},
		{"cmdline=lsm=apparmor,selinux,yama,bpf", "stop=yama", "lsm=apparmor,selinux,bpf", ""},
		{"cmdline=lsm=yama,Typo,tomoyo,bpf", strings.Repeat("&move=bpf,earlier", 3), "lsm=bpf,yama,Typo,tomoyo", ""},
		{"cmdline=lsm=apparmor,selinux,yama", "move=apparmor,later", "lsm=yama,apparmor,selinux", ""},
		{"", "CONFIG_SECURITY=off&CONFIG_SECURITY=on&hook=capable", "debian-6.12&hook=capable", ""},
		{"preset=arch-6.17", "start=apparmor", "lsm=landlock,lockdown,yama,apparmor,bpf", ""},
		{"preset=series", "CONFIG_SECURITY_APPARMOR=on", "set=SECURITY_APPARMOR=y", "also set SECURITY_PATH=y"},
		{"", "CONFIG_SECURITY_SMACK=on&CONFIG_SECURITY_SMACK=off&hook=capable", "debian-6.12&hook=capable", ""},
		{"hook=file_post_open", "preset=debian-6.1", "v=1&preset=debian-6.1", "The hook is set aside"},
		{"hook=file_post_open", "preset=debian-6.1&preset=debian-13", "hook=file_post_open", ""},
		{"cpu=zen3", "machine=zen5 srso=safe-ret", "machine=zen5+srso=safe-ret", ""},
		{"", "hook=nope&cpu=zen3", "cpu=zen3", "unknown hook"},
		{"", "hook=nope&hook=capable", "hook=capable", ""},
		{"", "return.bpf=x", "v=1", "neither a 32-bit integer"},
		{"", "set=SECURITY_YAMA=n; SECURITY_TOMOYO=n", "set=SECURITY_YAMA=n&set=SECURITY_TOMOYO=n", ""},
		{"", "do=attach capable 0;attach capable -1", "do=attach+capable+0&do=attach+capable+-1", ""},
		{"ui.by=instruction", "step=1&step=1&step=-1&step=1", "ui.step=2", ""},
		{"ui.step=9", "cpu=zen3&ui.tab=code", "cpu=zen3&ui.tab=code", ""},
		{"ui.step=9", "syntax=intel", "syntax=intel&ui.step=9", ""},
		{"", "ui.lane=sideways", "v=1", "lane must be one of list, static"},
		{"", "ui.lain=list", "v=1", `no parameter "lain"`},
		{"ui.panel=workload&ui.ns=fast&ui.workload=fstat", "", "ui.panel=workload&ui.workload=fstat", "nanoseconds"},
	} {
		res := widget.Handle(widget.Request{View: "playground", Link: c.from, Edits: view.Pairs(c.edits)})
		message := res.Error + res.Notice
		saysIt := strings.Contains(message+res.Output, c.message) && (c.message != "" || message == "")
		if !strings.Contains(res.Link, c.link) || !saysIt {
			t.Errorf("%s then %s: %s (%s)\nwant %s (%s)", c.from, c.edits, res.Link, message, c.link, c.message)
		}
	}
}

func TestOwnConfigReplacesAnEarlierBuild(t *testing.T) {
	for paste, kept := range map[string]bool{"lsm=bpf": true, "CONFIG_SECURITY=y\nCONFIG_LSM=\"yama\"": false} {
		p := open(t, "check", "ui.build=debian-13").typeIn("paste", paste)
		if p.Error != "" || strings.Contains(p.Link, "ui.build=debian-13") != kept {
			t.Errorf("%q: %s %s", paste, p.Link, p.Error)
		}
	}
}

func benchmark(b *testing.B, first view.Edit, edits ...view.Edit) {
	state := widget.Handle(widget.Request{View: "playground", Edits: []view.Edit{first}}).State
	for i := 0; b.Loop(); i++ {
		edit := edits[i%len(edits)]
		state = widget.Handle(widget.Request{State: state, Shown: true, Width: 960, Edits: []view.Edit{edit}}).State
	}
}

var reorderings = view.Pairs("cmdline=lsm=yama,apparmor,bpf&cmdline=lsm=yama,bpf,apparmor&cmdline=lsm=bpf,yama,apparmor" +
	"&cmdline=lsm=apparmor,yama,bpf&cmdline=lsm=apparmor,bpf,yama")

func BenchmarkEdit(b *testing.B) {
	benchmark(b, view.Edit{Name: "hook", Value: "file_ioctl"}, reorderings...)
}

func BenchmarkEditWithAnImage(b *testing.B) {
	path, _ := imagetest.Given(b)
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	image, err := kernelimage.Read(bytes.NewReader(data), int64(len(data)), nil)
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, view.Edit{Name: "image", Data: kernelimage.Pack(image)}, reorderings...)
}

func BenchmarkStep(b *testing.B) {
	benchmark(b, view.Edit{Name: "ui.step", Value: "9"},
		view.Edit{Name: "step", Value: "1"}, view.Edit{Name: "step", Value: "-1"})
}
