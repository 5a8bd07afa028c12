//go:build firefox

package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// TestFirefox goes through the main flows. They share one browser, which is slow to start.
func TestFirefox(t *testing.T) {
	_, err := built()
	if err != nil {
		t.Fatal(err)
	}
	browser := startFirefox(t)
	browser.beginSession(t)
	for _, flow := range []struct {
		name string
		run  func(*foxTab)
	}{
		{"playground", (*foxTab).editBackAndReload},
		{"tabs", (*foxTab).visitEveryTab},
		{"phrase", (*foxTab).usePhrase},
		{"menu", (*foxTab).reloadAfterChoosing},
		{"check", (*foxTab).checkAPaste},
		{"embed", (*foxTab).useEmbeds},
		{"phone", (*foxTab).stepOnAPhone},
	} {
		t.Run(flow.name, func(t *testing.T) { flow.run(browser.newTab(t)) })
	}
}

func (f *foxTab) untilActive(want string) {
	f.Helper()
	f.until(`$$("[data-view=order] [data-active] [data-lsm]").map(e => e.dataset.lsm).join() == ` + quote(want))
}

// set changes a field at once, as pasting or choosing does.
func (f *foxTab) set(selector, value string) {
	f.Helper()
	field := `$(` + quote(selector) + `)`
	f.eval(field + `.value = ` + quote(value) + `, ` + field + `.dispatchEvent(new Event("input", {bubbles: true}))`)
}

func (f *foxTab) editBackAndReload() {
	const field = `$("` + cmdline + `")`
	listed := func(list string) {
		f.Helper()
		f.untilActive("lockdown,capability," + list + ",ima,evm")
		f.until(field + `.value == "root=UUID=1234 lsm=` + list + `"`)
		f.until(`location.hash.includes("lsm=` + list + `")`)
	}
	f.open("playground/")
	f.untilActive(debian)
	f.typeOver(field, "root=UUID=1234 lsm=yama,apparmor,bpf")
	listed("yama,apparmor,bpf")
	f.expect(`!location.href.includes("UUID")`)

	f.until(`document.getAnimations().length == 0`) // the rows have slid to their places
	f.click(`$("[data-lsm=bpf] [data-move=earlier]")`)
	listed("yama,bpf,apparmor")
	f.eval("history.back()")
	listed("yama,apparmor,bpf")
	f.eval("history.forward()")
	listed("yama,bpf,apparmor")
	f.reload()
	listed("yama,bpf,apparmor")
}

func (f *foxTab) visitEveryTab() {
	f.open("playground/")
	f.click(`$(".examples summary")`)
	f.click(`$("[data-act='example=only-bpf']")`)
	f.untilActive("lockdown,capability,bpf,ima,evm")
	f.until(`document.getAnimations().length == 0`)

	const place = `$("[name=CONFIG_BPF_LSM]").getBoundingClientRect().y`
	before := quote(f.eval("String(" + place + ")"))
	f.click(`$("[name=CONFIG_BPF_LSM]")`)
	f.until(says("bpf no longer runs") + ` && document.getAnimations().length == 0`)
	f.expect("String(" + place + ") == " + before)

	for tab, content := range map[string]string{
		"code": ".listing-foot b", "cost": "[data-view=workload] .bars", "hooks": "[data-view=hooks] tbody",
		"compare": "[data-view=compare] .table", "slots": ".call .drawing",
	} {
		f.click(`$("[data-key=show] [value=` + tab + `]")`)
		f.until(`$(".playground").dataset.tab == "` + tab + `" && $("` + content + `")`)
	}
	f.click(`$("[name=undo]")`)
	f.untilActive("lockdown,capability,bpf,ima,evm")
}

func (f *foxTab) usePhrase() {
	f.open("learn/static-keys/")
	f.eval(`window.phrase = $$(".act").find(a => a.textContent == "put bpf first")`)
	f.eval(`window.figure = document.getElementById(phrase.dataset.figure)`)
	const shown = `$(".view", figure).textContent`
	before := f.eval(shown)
	f.eval("phrase.focus()")
	f.press("\uE007") // Enter
	f.until(shown + " != " + quote(before))
	f.expect(shown + `.includes("-EINVAL") && $("` + cmdline + `", figure).value == "lsm=bpf,apparmor"`)
}

// Firefox, unlike Chromium, puts back what was in a page's fields when it reloads.
func (f *foxTab) reloadAfterChoosing() {
	const menu, figure = `$("figure [name=cpu]")`, `$("figure:has([name=cpu]) .view").textContent`
	f.open("learn/cost/")
	before := quote(f.eval(figure))
	f.set("figure [name=cpu]", "skylake")
	f.until(figure + " != " + before)
	f.reload()
	f.until("(" + menu + `.value == "skylake") == (` + figure + " != " + before + ")")
}

func (f *foxTab) checkAPaste() {
	const paste = "CONFIG_SECURITY=y\nCONFIG_SECURITY_APPARMOR=y\nCONFIG_BPF_LSM=y\nlsm=bpf,apparmor\n"
	const found = `$("[data-finding=bpf-before-major]")`
	f.open("check/")
	f.expect("!" + found)
	f.set("[name=paste]", paste)
	f.until(found)
	f.until(`history.state?.includes("CONFIG_BPF_LSM")`)
	f.reload()
	f.until(found + ` && $("[name=paste]").value == ` + quote(paste))
}

func (f *foxTab) useEmbeds() {
	const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
		<script src="SITE/widget.js" defer></script>
		<script src="SITE/frame.js" defer></script>
		<lsm-widget view="order" preset="debian-13"></lsm-widget>
		<iframe src="SITE/embed/#v=1&ui.view=order" title="lsmlab" width="100%" height="50"></iframe>`
	f.visit(serve(f, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, strings.ReplaceAll(page, "SITE/", f.site))
	})))
	f.until(`$("lsm-widget").state?.active.join() == ` + quote(debian))
	f.typeOver(`$w("`+cmdline+`")`, "lsm=yama")
	f.until(`$("lsm-widget").state.active.join() == "lockdown,capability,yama,ima,evm"`)
	f.eval(`$("iframe").scrollIntoView()`)
	f.until(`$("iframe").height > 400`)
}

func (f *foxTab) stepOnAPhone() {
	const frame = `$(".frame").textContent`
	f.resize(390, 664)
	f.open("playground/#v=1&cmdline=lsm=landlock,lockdown,yama,loadpin,apparmor,tomoyo,bpf&ui.lane=list&ui.tab=code")
	f.until(`$(".pair")`)
	f.expect(`innerWidth == 390 && innerHeight == 664 && document.documentElement.scrollWidth <= 390`)
	f.eval(`$(".sentence").scrollIntoView({block: "end"}), scrollBy(0, 8)`)
	steps := 0
	for !f.holds(`$("[data-stepper]").hasAttribute("data-end")`) {
		before := f.eval(frame)
		f.click(`$("[name=step][value='1']")`)
		f.until(frame + " != " + quote(before))
		for _, part := range []string{".selected .current", ".sentence", "[name=step]"} {
			f.until(inSight + `($(` + quote(part) + `))`)
		}
		steps++
	}
	if steps < 2 {
		f.Errorf("the timeline ended after %d steps", steps)
	}
}
