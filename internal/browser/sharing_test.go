package browser

import (
	"encoding/base64"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lsmlab/lsmlab/internal/figure"
)

// misfits shows each page of a slide, and lists those that do not fit the stage or are too small to read.
const misfits = `(async (attributes) => {
	const widget = document.createElement("lsm-widget"), faults = [];
	for (const [name, value] of Object.entries({slide: "", ...attributes})) widget.setAttribute(name, value);
	const shown = new Promise(done => widget.addEventListener("lsm-change", done));
	$("#stage").replaceChildren(widget);
	await shown;
	const stage = $(".slide", widget.shadowRoot), figure = $(".widget", stage);
	for (let page = 1, more = true; more; page++) {
		const type = parseFloat(getComputedStyle(figure).fontSize);
		const {scrollWidth: width, scrollHeight: height} = stage;
		if (height > 720 || width > 1280 || figure.offsetHeight > 640 || type < 16) {
			faults.push("page " + page + " is " + width + " by " + height + ", in type of " + type);
		}
		const isPaged = !$("[data-stepper]", stage);
		more = page < 3 && isPaged && widget.press(new KeyboardEvent("keydown", {key: "PageDown"}));
	}
	return faults;
})`

func TestEveryViewFitsASlide(t *testing.T) {
	b := newTab(t)
	b.host("", script+`<div id="stage" style="width: 1280px"></div>`)
	b.until(`customElements.get("lsm-widget")`)
	slides := []map[string]string{
		{"view": "check", "link": "ui.build=ubuntu-24.04&ui.add=bpf"},
		{"view": "call", "link": "ui.lane=list&ui.step=stall"},
		{"view": "playground", "link": "ui.panel=workload&ui.workload=fork_exec_wait"},
		{"view": "compare", "link": "preset=debian-6.1&ui.a=v%3D1"},
		{"view": "lanes", "link": "hook=task_free&ui.step=9"},
	}
	for _, v := range figure.Views.Figures() {
		slides = append(slides, map[string]string{"view": v.Name})
	}
	for _, attributes := range slides {
		for _, fault := range eval[[]string](b, misfits+"("+quote(attributes)+")") {
			t.Errorf("%v: %s", attributes, fault)
		}
	}
}

func TestATablesPagesHoldEveryRowOnce(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "slides/#v=1&ui.view=hooks&ui.query=path")
	b.until(`$w(".pager:not([hidden])")`)
	b.expect(`(() => {
		const seen = [], rows = $$w("tbody tr");
		do seen.push(...rows.filter(row => row.checkVisibility()));
		while ($("lsm-widget").press(new KeyboardEvent("keydown", {key: "ArrowRight"})));
		return seen.length == rows.length && seen.every((row, i) => row == rows[i]) && $w("thead").checkVisibility();
	})()`)
	b.until(`location.hash.includes("ui.page=" + $w(".pager span").textContent.split(" / ")[1])`)
}

func TestTheDialogHandsOnWhatItShows(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&ui.panel=cpus")
	b.untilText(".panel", "nearly a tie")
	b.click("[data-share]")
	b.until(`$w(".panel", "[data-preview]")`)
	b.expect(`($w("textarea", "[data-preview]").focus(), $("[data-preview]").shadowRoot.activeElement == null)`)
	text := b.download("[data-export=txt]")
	if !strings.Contains(text, "each machine's own") {
		t.Errorf("the text is not of the tab on screen: %.200s", text)
	}

	b.download("[data-export=png]")
	const bytes = "new Uint8Array(await saved.arrayBuffer())"
	file := eval[string](b, `btoa(Array.from(`+bytes+`, c => String.fromCharCode(c)).join(""))`)
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(file)))
	b.check(err)
	colours := map[any]bool{}
	for y := range picture.Bounds().Dy() {
		colours[picture.At(picture.Bounds().Dx()/5, y)] = true
	}
	if picture.Bounds().Dx() < 1000 || len(colours) < 10 {
		t.Errorf("the PNG is %v, with %d colours down one column", picture.Bounds(), len(colours))
	}
}

func TestTheOfflinePageLosesNothing(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.click("[data-share]")
	b.click("dialog [value=dark]")
	b.untilText("dialog .snippet", `theme="dark"`)
	offline := filepath.Join(t.TempDir(), "lsmlab.html")
	b.check(os.WriteFile(offline, []byte(b.download("[data-offline]")), 0o644))

	b.visit("file://" + offline)
	b.until(`$w("[data-theme=dark] .playground")`)
	choose := func(name string) {
		b.run(`($("select").value = "` + name + `", $("select").dispatchEvent(new Event("change")))`)
		b.until(`$w("[data-view=` + name + `]")`)
	}
	choose("check")
	b.run(`$("lsm-widget").set({paste: "lsm=yama", "ui.add": "bpf"})`)
	b.click("[data-present]")
	b.until(`$w(".slide")`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!$w(".slide") && !$("lsm-widget").state.link.includes("ui.slide")`)
	choose("seccomp")
	b.expect(`$w("[data-status]").textContent == ""`)
	choose("check")
	b.expect(`$w("[data-theme=dark] [name=paste]").value == "lsm=yama" && $w("[name='ui.add']").value == "bpf"`)
}

func TestAnEditMadeOnAChangeIsNotLeftWaiting(t *testing.T) {
	b := newTab(t)
	b.host("", script+`<lsm-widget view="order"></lsm-widget>`)
	b.until(`$w(".order")`)
	b.expect(`await (async widget => {
		const changed = new Promise(done => widget.addEventListener("lsm-change", done));
		widget.set({cpu: "zen3"});
		await changed;
		return (await widget.set({hook: "capable"})).link.includes("hook=capable");
	})($("lsm-widget"))`)
}

func TestOpenInLsmlabLeadsToTheCase(t *testing.T) {
	b := newTab(t)
	b.host("", script+`<lsm-widget view="apparmor" params="cores=7"></lsm-widget>`)
	b.until(`$w(".credit[href]")`)
	b.visit(eval[string](b, `$w(".credit").href`))
	b.until(`location.pathname == "/cases/apparmor/" && $$("[name='ui.cores']").some(field => field.value == 7)`)
}
