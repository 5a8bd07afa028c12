package widget_test

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/svg"
)

func TestEmptyIsAValue(t *testing.T) {
	p := open(t, "usercopy", "").typeIn("ui.boot", "").shows(`name="ui.boot" value=""`)
	for _, again := range []*page{p, open(t, "usercopy", p.Link)} {
		if data := again.export("json").Output; !strings.Contains(data, `"checks": "on"`) {
			t.Errorf("with an empty line the checks are not on:\n%.400s", data)
		}
	}
}

func TestACaseKeepsItsGoodValuesBesideABadOne(t *testing.T) {
	p := open(t, "seccomp", "ui.call=nosuchcall&ui.show=cost")
	p.shows(`value="nosuchcall"`, "data-refused", "Cycles in the filter")
	p.typeIn("ui.call", "read").lacks("data-refused")
}

func TestExportsAreOfTheTabOnScreen(t *testing.T) {
	for tab, name := range map[string]string{
		"cpus": "cpus", "scaling": "scaling", "idle": "idle",
		"workload": "workload", "hooks": "hooks",
	} {
		const link = "hook=capable&ui.query=file&ui.workload=fstat"
		p := open(t, "playground", link).press("show=" + tab)
		for _, format := range []string{"svg", "txt"} {
			if p.export(format).Output != open(t, name, link).export(format).Output {
				t.Errorf("the %s of the %s tab is not that of the %s view", format, tab, name)
			}
		}
		open(t, "share", p.Share).shows("slides/#v=1", "&ui.view="+name+`"`)
	}
}

func TestTheCostTabIsDownloadedWhole(t *testing.T) {
	text := open(t, "playground", "ui.step=9").press("show=cost").export("txt").Output
	for _, name := range []string{"cost", "cpus", "scaling", "idle", "workload"} {
		for _, block := range model(t, name, "").Sheet.Blocks {
			bars, _ := block.(sheet.Bars)
			for _, bar := range bars.Rows {
				if !strings.Contains(text, bar.Text) {
					t.Errorf("the download lacks %s's %q", name, bar.Text)
				}
			}
		}
	}
}

func TestAnExportHasTheThemeAskedFor(t *testing.T) {
	const lightPaper, darkPaper = ` fill="#fbfaf7"`, ` fill="#15171a"`
	for _, name := range []string{"lanes", "cpus"} {
		dark := open(t, name, "ui.theme=dark").export("svg").Output
		readers := open(t, name, "").export("svg").Output
		if strings.Contains(dark, lightPaper) || !strings.Contains(dark, darkPaper) {
			t.Errorf("%s is not dark", name)
		}
		if !strings.Contains(readers, lightPaper) || !strings.Contains(readers, "prefers-color-scheme") {
			t.Errorf("%s does not follow its reader", name)
		}
	}
}

func TestEachSharedViewStartsClean(t *testing.T) {
	figure := open(t, "call", "cpu=zen3&ui.step=9&ui.controls=stepper+cpu")
	dialog := open(t, "share", figure.Share).shows("ui.step=9", `controls="stepper cpu"`, `allow="clipboard-write"`)
	dialog.press("ui.of=boot").shows(`view="boot"`, "cpu=zen3").lacks("ui.step", `controls="stepper cpu"`)
	dialog.press("ui.of=call").shows("ui.step=9")

	// A slide's arrows need its stepper, even if a page has hidden that.
	dialog.press("ui.offer=none").shows(`controls="none"`)
	open(t, "call", "ui.controls=none&ui.slide=1").shows("data-stepper")
}

func TestChangingViewKeepsWhatWasTyped(t *testing.T) {
	p := open(t, "check", "ui.add=bpf&ui.theme=dark").typeIn("paste", "lsm=yama")
	p.press("view=seccomp").lacks("data-refused").press("ui.show=tree").press("view=io-uring").lacks("data-refused")
	p.press("view=check").shows(">lsm=yama</textarea>")
	if !strings.HasSuffix(p.Link, "&ui.add=bpf&ui.theme=dark") {
		t.Errorf("the link is %s", p.Link)
	}
}

func TestOpenInLsmlabLeadsToTheFigure(t *testing.T) {
	for _, c := range []struct{ view, link, start, holds string }{
		{"apparmor", "ui.cores=8", "cases/apparmor/#", "ui.cores=8"},
		{"cpus", "hook=capable", "playground/#", "ui.panel=cpus"},
		{"code", "", "playground/#", "ui.tab=code"},
		{"lanes", "ui.step=25", "playground/#", "ui.lane=list&ui.step=25&ui.tab=slots"},
	} {
		if home := open(t, c.view, c.link).Home; !strings.HasPrefix(home, c.start) || !strings.Contains(home, c.holds) {
			t.Errorf("%s opens %s", c.view, home)
		}
	}
}

func TestASettingWithoutAControlIsNamed(t *testing.T) {
	p := open(t, "slots", "cmdline=lsm=yama,bpf&hook=capable&cpu=zen3")
	p.shows(`class="setting"`, "lsm=yama,bpf", "the hook capable").lacks("Zen 3")
}

func TestTheScalingChartKeepsItsAxis(t *testing.T) {
	open(t, "scaling", "").lacks("usual mitigations").press("cmdline=mitigations%3Doff").shows("usual mitigations")
}

func TestAListingsImageHasItsArrowsAndItsMoment(t *testing.T) {
	const link = "ui.lane=static&ui.step=15"
	m := model(t, "call", link)
	image := open(t, "call", link).export("svg").Output
	for _, arrow := range svg.Arrows(lane.Selected(m).Layout()).Shapes {
		if line := arrow.Shapes[0].Path.Append(nil); !strings.Contains(image, string(line)) {
			t.Errorf("the image lacks the arrow %s", line)
		}
	}
	for _, text := range []string{"slot 0: landlock", "rc = landlock(", "NOP  × 7", m.Sentence()[:10]} {
		if !strings.Contains(image, text) {
			t.Errorf("the image lacks %q", text)
		}
	}
}

func TestThePredictorCountsEveryClick(t *testing.T) {
	p := open(t, "predictor", "").press("then=c&then=t").shows("Call 3", "wrong, so it starts again")
	if !strings.Contains(p.Link, "ui.history=ct") {
		t.Error(p.Link)
	}
}
