package browser

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/recorded"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

// host visits a page of another origin. It also serves its own copy of frame.js.
func (b *tab) host(policy, body string) {
	b.Helper()
	url := serve(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/frame.js":
			files.ServeHTTP(w, r)
		case "/":
			w.Header().Set("Content-Security-Policy", policy)
			io.WriteString(w, `<!doctype html><html lang="en"><title>Host</title><body>`+strings.ReplaceAll(body, "SITE/", b.site))
		}
	}))
	b.visit(strings.Replace(url, "127.0.0.1", "localhost", 1))
}

const script = `<script src="SITE/widget.js" defer></script>`

func TestWidgetUnderHostileCSS(t *testing.T) {
	b := newTab(t)
	b.host("", script+`<style>
		* { color: lime !important; font: italic 40px/3 fantasy !important; letter-spacing: 9px !important; text-transform: uppercase; --ink: red; --paper: red; }
		body { direction: rtl; } div, span, button, .chip { display: none !important; }</style>
		<input autofocus><lsm-widget view="slots" theme="light" controls="cmdline returns" link="https://x.example/playground/#v=1&preset=series&hook=capable"
			preset="debian-6.1" kernel="6.1" cmdline="lsm=selinux,bpf" cpu="zen3" dispatch="static" bpf-keys="on-attach" hook="file_ioctl" syntax="intel"
			set="SECURITY_YAMA=n; SECURITY_TOMOYO=n" do="attach file_ioctl -1; attach capable 0" return="selinux=0" params="lane=static"></lsm-widget>`)
	b.until(`$w(".finding")?.textContent.includes("gives -EPERM")`)
	b.expect(`$("lsm-widget").state.link == ` + quote("v=1&preset=debian-6.1&kernel=6.1&set=SECURITY_YAMA=n&set=SECURITY_TOMOYO=n&cmdline=lsm=selinux,bpf&cpu=zen3&dispatch=static"+
		"&bpf-keys=on-attach&do=attach+file_ioctl+-1&do=attach+capable+0&return=selinux=0&hook=file_ioctl&syntax=intel&ui.controls=cmdline+returns&ui.lane=static"))
	b.expect(`(s => s.color == "rgb(28, 30, 33)" && s.fontSize == "14px" && s.letterSpacing == "normal" && s.direction == "ltr")(getComputedStyle($w(".lane-title")))`)
	b.expect(`$w(".chip").checkVisibility()`)

	b.run(`["lsm-change", "lsm-error"].map(type => addEventListener(type, e => window[type] = e.detail))`)
	b.expect(`(await $("lsm-widget").set({cmdline: "lsm=apparmor"})).active.join() == "lockdown,capability,apparmor" && window["lsm-change"].active.length == 3`)
	b.expect(`(await $("lsm-widget").set({cpu: "zen9"})).link.includes("cpu=zen3") && window["lsm-error"].message.includes("unknown CPU")`)
	b.run(`$("lsm-widget").setAttribute("view", "cost")`)
	b.until(`$w("[data-view=cost]")`)
	b.expect(`document.activeElement == $("input") && location.hash == "" && scrollY == 0`)
}

func TestThirtyWidgetsShareOneEngine(t *testing.T) {
	b := newTab(t)
	b.inject(spy)
	body, views := script+script, figure.Views.Figures()
	for i := range 30 {
		body += fmt.Sprintf(`<lsm-widget view="%s"></lsm-widget>`, views[i%len(views)].Name)
	}
	b.host("", `<p style="height: 3000px"></p>`+body)
	b.until(`customElements.get("lsm-widget")`)
	b.expect(`workers.length == 0`) // nothing is near the screen yet
	b.until(`$$("lsm-widget").every(w => $("[data-live] [data-view]", w.shadowRoot) || void w.scrollIntoView())`)
	b.expect(`workers.length == 1`)
	b.expect(`$$("lsm-widget").every(w => $("[data-status]", w.shadowRoot).textContent == "")`)
}

func TestWidgetUnderTheDocumentedPolicy(t *testing.T) {
	b := newTab(t)
	b.host(fmt.Sprintf("default-src 'self'; script-src %s 'wasm-unsafe-eval'; connect-src %[1]s; worker-src blob:", b.site), script+`<lsm-widget></lsm-widget>`)
	b.until(`$w(".drawing")`)
}

func TestIframeUnderAStrictPolicy(t *testing.T) {
	b := newTab(t)
	b.inject(`addEventListener("message", e => e.data.lsmlab == "change" && (window.change = e.data))`)
	b.host("default-src 'none'; img-src 'self'; script-src 'self'; frame-src "+b.site,
		`<iframe src="SITE/embed/#v=1&ui.view=order" title="lsmlab" width="100%" height="50"></iframe><script src="/frame.js" defer></script>`)
	b.until(`$("iframe").height > 400 && window.change?.active.length == 10`)
	tall := eval[string](b, `$("iframe").height`)
	b.run(`$("iframe").contentWindow.postMessage({lsmlab: "set", values: {preset: "series"}}, "*")`)
	b.until(`change.active.join() == "capability,selinux,bpf" && $("iframe").height < ` + tall)
	b.expect(`document.activeElement == document.body`)
}

func TestSlide(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "slides/#v=1&preset=series&ui.view=boot")
	b.until(`$w(".slide .listing")`)
	b.do(chromedp.KeyEvent(kb.PageDown + kb.ArrowRight))
	b.until(`location.hash.includes("ui.step=2")`)
	b.expect(`getComputedStyle($w(".listing table")).fontSize == "24px" && Math.abs($("lsm-widget").offsetWidth / $("lsm-widget").offsetHeight - 16 / 9) < 0.01`)

	// In a deck, a key that the slide cannot use goes on to the deck.
	b.host("", script+`<lsm-widget view="boot" preset="series" slide></lsm-widget><script>window.deck = []; onkeydown = e => deck.push(e.key)</script>`)
	b.until(`$w(".listing")`)
	b.run(`$w(".slide").focus()`)
	b.do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowRight))
	b.until(`$w(".frame").textContent == "1/8"`)
	b.expect(`deck.join() == "ArrowLeft"`)
}

// download presses a button of the dialog, and returns the file that it saves.
func (b *tab) download(selector string) string {
	b.Helper()
	b.run(`(window.saved = null, URL.createObjectURL = blob => (saved = blob, "#"), HTMLAnchorElement.prototype.click = () => {})`)
	b.click(selector)
	b.until("saved")
	return eval[string](b, "await saved.text()")
}

func TestDialogAndOfflineFile(t *testing.T) {
	b := newTab(t)
	b.open("learn/recap/")
	b.typeOver(cmdline, "lsm=selinux,bpf")
	b.untilText(".drawing", "selinux")
	b.click("[data-share]")
	b.until(`$w(".m-selinux", "[data-preview]")`)
	b.click("dialog [value=dark]")
	b.untilText("dialog .snippet", `theme="dark"`)
	snippet := eval[string](b, `$$("dialog [data-copy]")[1].dataset.copy`)
	if svg := b.download("[data-export=svg]"); xml.Unmarshal([]byte(svg), new(any)) != nil || !strings.Contains(svg, "selinux") {
		t.Errorf("the SVG is not well formed, or not of this figure: %.200s", svg)
	}
	offline := filepath.Join(t.TempDir(), "lsmlab.html")
	b.check(os.WriteFile(offline, []byte(b.download("[data-offline]")), 0o644))

	b.host("", snippet)
	b.until(`$w("[data-theme=dark] .m-selinux")`)

	b.visit("file://" + offline)
	b.until(`$w(".drawing .m-selinux")`)
	b.expect(`(await $("lsm-widget").set({cmdline: "lsm=yama"})).active.includes("yama")`)
	b.click("[data-present]")
	b.until(`$w(".slide .drawing")`)
	b.expect(`performance.getEntriesByType("resource").every(r => !r.name.startsWith("http"))`)
}

func TestUnderASubPath(t *testing.T) {
	b := newTab(t)
	b.site = serve(t, http.StripPrefix("/docs/lsm", files)) + "docs/lsm/"
	b.open("learn/loading/")
	b.click(".act")
	b.until(`$('#figure1 [data-key="started bpf"]') && $("#figure1 [name=cmdline]").value == "lsm=bpf"`)
	b.expect(`$$("a:not([href^=http]), [data-playground]").every(a => a.href.startsWith(` + quote(b.site) + `))`)
	b.visit(eval[string](b, `$("[data-playground]").href`))
	b.untilActive("lockdown,capability,bpf,ima,evm")
}

// TestWasmEqualsNative asks the browser's engine for every view, and for a report on a corpus of scenarios.
func TestWasmEqualsNative(t *testing.T) {
	var requests []widget.Request
	add := func(name string, s engine.Scenario, format string) {
		requests = append(requests, widget.Request{View: name, Link: s.Link(), Export: format, Edits: []view.Edit{}})
	}
	choices := engine.Choices()
	for _, k := range recorded.All().Kernels {
		for _, boot := range k.Boots {
			s := k.Scenario(boot)
			s.CPU, s.Hook = choices.CPUs[len(requests)%len(choices.CPUs)].Name, []string{"capable", "task_prctl", "task_free"}[len(requests)%3]
			add("lanes", s, "json")
		}
	}
	for _, v := range figure.Views.Figures() {
		for _, format := range append([]string{""}, widget.Formats...) {
			add(v.Name, engine.Scenario{}, format)
		}
	}
	b := newTab(t)
	b.inject(spy)
	b.open("learn/list/")
	for _, req := range requests {
		got := eval[widget.Response](b, `new Promise(done => {
			workers[0].addEventListener("message", e => done(e.data.response), {once: true});
			workers[0].postMessage({request: `+quote(req)+`});
		})`)
		if want := widget.Handle(req); got.Output != want.Output || got.Output == "" {
			t.Errorf("%s as %q of %.60s differs (%d bytes against %d) %s",
				req.View, req.Export, req.Link, len(got.Output), len(want.Output), want.Error)
		}
	}
}
