package widget_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/kernelimage"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/imagetest"
	"github.com/lsmlab/lsmlab/internal/view"
)

const (
	soundMachine  = "6.8.0-52-generic\nlockdown,capability,landlock,yama,apparmor\n"
	faultyMachine = "6.8.0-52-generic\nlockdown,capability,bpf,apparmor\n"
	aFleet        = "data-group"
)

// add drops files together, each a name and a content.
func (p *page) add(namesAndContents ...string) *page {
	var list []map[string]any
	var data []byte
	for pair := range slices.Chunk(namesAndContents, 2) {
		list = append(list, map[string]any{"name": pair[0], "size": len(pair[1])})
		data = append(data, pair[1]...)
	}
	value, _ := json.Marshal(list)
	return p.send(view.Edit{Name: "file", Value: string(value), Data: data})
}

func TestAnExamplesBuildGoesWithIt(t *testing.T) {
	const chosen = `value="debian-13" selected`
	p := open(t, "check", "").press("ui.build=&paste=" + url.QueryEscape(figure.Examples[1].Paste)).shows(chosen)
	p.typeIn("paste", "lsm=yama\n").lacks(chosen)
	p.press("ui.build=debian-13").typeIn("paste", "lsm=bpf\n").shows(chosen)
}

func TestTheCheckBoxLosesNothing(t *testing.T) {
	p := open(t, "check", "").typeIn("paste", "notes to self").reload().shows(">notes to self</textarea>")
	p.drop("lsm=yama\n").shows(">notes to self</textarea>", "Remove a file", "Copy as Markdown")
}

func TestAFirstEmptyLineIsKept(t *testing.T) {
	open(t, "check", "").typeIn("paste", "\nlsm=yama").reload().shows(">\n\nlsm=yama</textarea>")
}

func TestJunkClearsTheAnswer(t *testing.T) {
	p := open(t, "check", "").typeIn("paste", "lsm=yama\n").shows("Copy as Markdown")
	if p.typeIn("paste", "Dear all,\n").shows("data-lack").lacks("Copy as Markdown").export("txt").Error == "" {
		t.Error("junk can be exported")
	}
}

func TestFilesAddedOneAtATimeKeepTheirNames(t *testing.T) {
	p := open(t, "check", "").add("web1", soundMachine).lacks(aFleet)
	p.add("web1", faultyMachine).add("db.xz", "\xfd7zXZ\x00\x00\x04").reload()
	p.shows("1 of 3 machines fails", `name="open" value="web1 (2)"`, `name="open" value="db.xz"`, "not text")
	p.press("discard=db.xz").shows("1 of 2 machines fails").lacks("db.xz")
	p.press("discard=").typeIn("paste", "lsm=yama").shows("data-active").lacks(aFleet, "web1")
}

func TestAMachineOpensIntoItsWholeAnswer(t *testing.T) {
	const stream = "web[1-2]: capability,bpf,apparmor\ndb1: capability,yama\nclush: db2: command timeout"
	p := open(t, "check", "ui.build=debian-13").typeIn("paste", stream).shows(aFleet)
	p.press("open=web2").shows("bpf-before-major", "Each module, and why", "All machines").lacks(aFleet)
	if strings.Contains(p.Link, "web2") || !strings.Contains(p.export("txt").Output, "web2") {
		t.Errorf("the machine's name belongs in its download, and not in the link %s", p.Link)
	}
	p.press("open=db2").shows("command timeout", "All machines").lacks("data-active")
	p.press("open=").shows(aFleet)
}

func TestAFileMayBeAPartOfAMachine(t *testing.T) {
	p := open(t, "check", "").add("list", soundMachine, "grub", `GRUB_CMDLINE_LINUX="lsm=bpf,apparmor"`)
	p.shows("part of this machine").lacks(aFleet)
	p.add("other", soundMachine).shows("3 machines").press("part=grub").shows("part of list", "1 of 2 machines fails")
	p.press("open=list").shows("bpf-before-major")
	p.press("open=").press("discard=list").shows("2 machines").lacks("part of")
}

func TestAJSONFileSpoilsNoOther(t *testing.T) {
	p := open(t, "check", "").add("package.json", `{"name": "x"}`, "web1", faultyMachine)
	p.shows("This leaves out package.json", "bpf-before-major").lacks("profile")

	p = open(t, "playground", "").send(view.Edit{Name: "file", Value: "package.json", Data: []byte(`{"version": "1"}`)})
	if !strings.Contains(p.Error, `"package.json": it is not a kernel config`) {
		t.Errorf("the playground says %q", p.Error)
	}
}

func TestAnImageIsOfItsOwnMachine(t *testing.T) {
	file := imagetest.Small()
	image, err := kernelimage.Read(bytes.NewReader(file), int64(len(file)), nil)
	if err != nil {
		t.Fatal(err)
	}
	p := open(t, "check", "").send(view.Edit{Name: "image", Value: "vmlinuz", Data: kernelimage.Pack(image)})
	p.reload().shows("warden").add("web1", soundMachine, "web2", soundMachine).shows("3 machines")
	p.press("open=web1").lacks("warden").press("open=vmlinuz").shows("warden")
}

func TestOneClickConfirmsACandidate(t *testing.T) {
	p := open(t, "check", "ui.build=ubuntu-24.04").typeIn("paste", "name: web\nargs: lsm=landlock,apparmor,bpf\n")
	p.shows("Likely with your line", "line 2 of the paste", `data-act="reading=line-2"`)
	p.press("reading=line-2").shows("Active with your line", "You chose: lsm=landlock,apparmor,bpf applies").lacks("It applies")
	p.press("ui.readings=").shows("It applies")
}

func TestDroppedModulesCanBeRemovedOnPurpose(t *testing.T) {
	const leave = "leave=landlock+yama+tomoyo+ipe"
	p := open(t, "check", "ui.build=debian-13").typeIn("paste", "lsm=apparmor,bpf").shows("drops-default", leave)
	p.press(leave).shows(`value="landlock yama tomoyo ipe" selected`).lacks("drops-default")
}

func TestLockdownsModeIsShown(t *testing.T) {
	open(t, "check", "ui.build=debian-13").typeIn("paste", "lockdown=integrity").shows("integrity with your line, without Secure Boot")
}

func TestThePageNamesNoFlag(t *testing.T) {
	pastes, _ := filepath.Glob("../../cmd/lsmlab/testdata/cases/*.txt")
	if len(pastes) == 0 {
		t.Fatal("the users' cases have moved")
	}
	for _, path := range pastes {
		paste, _ := os.ReadFile(path)
		p := open(t, "check", "").typeIn("paste", string(paste))
		p.lacks("--steps", "--reading", "--each", "--verbose", "--add", "with --remove", "--preset")
	}
}

func TestManyWholeConfigsKeepTheStateSmall(t *testing.T) {
	r, _ := engine.Evaluate(engine.Scenario{Preset: "ubuntu-24.04"})
	config := r.Kernel.Config + strings.Repeat("CONFIG_SOME_DRIVER=m\n", 2000)
	p := open(t, "check", "")
	for _, name := range strings.Fields("a b c d e f g h") {
		p.add(name, config)
	}
	p.shows("8 machines need nothing")
	if len(p.State) > 5*len(config) {
		t.Errorf("the state has %d bytes, and each config %d", len(p.State), len(config))
	}
}
