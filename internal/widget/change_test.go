package widget_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/imagetest"
)

const porter = `LSM_HOOK(int, 0, door_knock, int times)
LSM_HOOK_INIT(door_knock, porter_knock)
DEFINE_LSM(porter) = { .name = "porter" };
`

func TestTheEditorOpensOnAWorkingExample(t *testing.T) {
	for _, link := range []string{"v=1", "preset=debian-6.1", "preset=series", "preset=rhel-9.2", "kernel=5.1", arm64} {
		p := open(t, "playground", link).press("show=define")
		p.shows("DEFINE_LSM(warden)", ">warden</span>", "Add this to the kernel")
		if strings.Contains(p.Link, "define=") {
			t.Errorf("looking at the example put it in force: %s", p.Link)
		}
	}
}

func TestTheExampleAvoidsAVendorsNames(t *testing.T) {
	p := open(t, "playground", "v=1").send(imageEdit(t, imagetest.Small())).press("show=define")
	p.shows("DEFINE_LSM(porter)", "Modules, in boot order").lacks("already has")
}

func TestTheEditorNumbersItsLinesAndSaysWhatItAssumes(t *testing.T) {
	p := open(t, "playground", "v=1").press("show=define").typeIn("define", "#ifdef CONFIG_OWN\n"+porter+"#endif")
	p.shows(">1\n2\n3\n4\n5\n<", "CONFIG_OWN&#34; is assumed to hold")
}

func TestACommentLeavesTheExampleOutOfForce(t *testing.T) {
	p := open(t, "playground", "v=1").press("show=define")
	example := model(t, "define", "v=1").Controls("define")[0].Value
	p.typeIn("define", "// to try later\n"+example).reload().shows("to try later", "Add this to the kernel")
	if strings.Contains(p.Link, "define=") {
		t.Errorf("a comment put the example in force: %s", p.Link)
	}
	p.typeIn("define", strings.ReplaceAll(example, "warden", "keeper")).shows(`data-lsm="keeper"`)
}

func TestDefining(t *testing.T) {
	p := open(t, "playground", "v=1").press("show=define").typeIn("define", porter)
	p.shows("porter does not start", "adds the hook door_knock")
	p.press("start=porter&hook=door_knock&return.porter=-1").shows(`data-lsm="porter"`, "m-spare")
	good := p.Link

	p.typeIn("define", porter+"LSM_HOOK_INIT(door_knok, porter_ring)")
	if !strings.Contains(p.Error, "ine 4") || p.Link != good {
		t.Errorf("error %q, link %s", p.Error, p.Link)
	}
	p.reload().shows("porter_ring", "this is what it did before", `data-lsm="porter"`)
	open(t, "playground", good).shows(`data-lsm="porter"`, "LSM_HOOK(int, 0, door_knock, int times)")

	// The hook and the answer went with the definitions, and an emptied editor stays empty.
	p.typeIn("define", "").reload().lacks(`data-lsm="porter"`, "DEFINE_LSM(warden)")
	p.press("define=").shows("DEFINE_LSM(warden)")
}

func TestDefinitionsWaitForAKernelThatTheyFit(t *testing.T) {
	p := open(t, "playground", "v=1").press("show=define").typeIn("define", "LSM_HOOK_INIT(file_truncate, yama_cut)")
	p.press("preset=debian-6.1").shows("yama_cut", "they are set aside")
	p.press("preset=debian-6.12").lacks("they are set aside")
	if !strings.Contains(p.Link, "yama_cut") {
		t.Errorf("the definitions did not come back: %s", p.Link)
	}
}

func TestDroppingALongPatch(t *testing.T) {
	patch := "--- a/fs/a.c\n+++ b/fs/a.c\n@@ -1 +1,4000 @@\n" + strings.Repeat("+int secret_work(void);\n", 4000)
	p := open(t, "playground", "v=1").drop(patch + "+LSM_HOOK_INIT(nothing, yama_nothing)\n")
	if !strings.Contains(p.Error, "ine 4004") {
		t.Errorf("error %q", p.Error)
	}
	p.drop(patch+"+LSM_HOOK(int, 0, knock, void)\n").shows("adds the hook knock", "secret_work")
	if strings.Contains(p.Link, "secret_work") {
		t.Errorf("the link holds the rest of the patch: %.200s", p.Link)
	}
}

func TestComparing(t *testing.T) {
	const same = "Nothing differs between A and B."
	p := open(t, "playground", "v=1").press("show=compare").shows("B gains ipe,", "call hook_file_ioctl")
	p.press("cpu=zen5").shows("On AMD Zen 5").lacks("Zen 2 for A")
	p.press("ui.machines=zen3,icelake").shows("On AMD Zen 5", "On AMD Zen 3", "On Intel Ice Lake")
	p.press("swap=").shows("B loses ipe,")
	p.press("a-preset=debian-6.1").shows(same)
	p.typeIn("a-cmdline", "root=UUID=1234 lsm=integrity,apparmor").reload().shows("root=UUID=1234", "inode_setxattr")
	if strings.Contains(p.Link, "1234") {
		t.Errorf("the link names the machine: %s", p.Link)
	}
	open(t, "playground", p.Link).shows("inode_setxattr")
	p.press("show=code").lacks("inode_setxattr</")
	p.press("show=compare&pin=").shows(same)
	p.typeIn("ui.a", "preset=nonsense").shows("nonsense").typeIn("ui.a", "preset=series").shows("B loses selinux")
}

func TestCompareOnItsOwnKeepsA(t *testing.T) {
	p := open(t, "compare", "v=1").shows("B gains ipe,", "B's build")
	p.press("cpu=zen3").shows("B gains ipe,").lacks("Zen 2 for A")
	p.press("preset=debian-6.1").shows("Nothing differs")
}

func TestCompareOpensOnADifference(t *testing.T) {
	for _, preset := range engine.Choices().Presets {
		open(t, "compare", "v=1&cmdline=quiet&preset="+preset.Name).lacks("Nothing differs")
	}
	open(t, "compare", "v=1&cmdline=lsm=apparmor").shows("B loses").lacks("debian-6.1 (")
}

func TestAPinOfFormat1OpensInCompare(t *testing.T) {
	pin := "&ui.pin=" + url.QueryEscape("v=1&preset=debian-6.12&cmdline=lsm=apparmor")
	for _, rest := range []string{"", "&ui.tab=code&ui.step=3", "&ui.panel=cpus"} {
		open(t, "playground", "v=1&cmdline=lsm=apparmor,bpf"+pin+rest).shows(`data-tab="compare"`, "B gains bpf")
	}
	open(t, "cost", "v=1"+pin).shows(`class="pinned"`)
}
