package browser

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/figure"
)

const (
	cmdline = "textarea[name=cmdline]"
	told    = "[data-told][role=status]"
	debian  = "lockdown,capability,landlock,yama,apparmor,tomoyo,bpf,ipe,ima,evm"
)

// show opens one of the playground's tabs.
func (b *tab) show(name string) {
	b.Helper()
	b.click("[data-key=show] [value=" + name + "]")
	b.until(`$(".playground").dataset.tab == ` + quote(name))
}

func (b *tab) unfoldSettings() { b.run(`$$(".settings details").forEach(d => d.open = true)`) }

// configFile is a preset's config, gzipped as /proc/config.gz is.
func configFile(t testing.TB, preset string) []byte {
	r, err := engine.Evaluate(engine.Scenario{Preset: preset})
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Write([]byte(r.Kernel.Config))
	w.Close()
	return packed.Bytes()
}

func TestEditsChangeEverything(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.untilActive(debian)
	b.show("code")
	b.unfoldSettings()
	changesAll := func(what string, edit func(), active string) {
		views := []string{"order", "slots", "code", "cost"}
		before := map[string]string{}
		for _, v := range views {
			before[v] = b.text("[data-view=" + v + "]")
		}
		edit()
		b.untilActive(active)
		for _, v := range views {
			if b.text("[data-view="+v+"]") == before[v] {
				t.Errorf("%s did not change the %s", what, v)
			}
		}
	}
	changesAll("dropping a config", func() { b.drop(configFile(t, "arch-6.17")) }, "capability,landlock,lockdown,yama,bpf")
	changesAll("typing", func() { b.typeOver(cmdline, "root=UUID=1234 lsm=selinux,tomoyo,bpf") }, "capability,selinux,tomoyo,bpf")
	changesAll("flipping a symbol", func() { b.click("[name=CONFIG_SECURITY_SELINUX]") }, "capability,tomoyo,bpf")

	b.until(`location.hash.includes("SECURITY_SELINUX=n")`)
	link := eval[string](b, "location.href")
	if strings.Contains(link, "UUID") || len(link) > 2000 {
		t.Errorf("the link is not fit to share: %s", link)
	}
	b.do(chromedp.Reload())
	b.untilActive("capability,tomoyo,bpf")
	b.expect(`$("` + cmdline + `").value.includes("UUID=1234")`)
	b.visit(link)
	b.untilActive("capability,tomoyo,bpf")
}

func TestBadInputKeepsTheResultAndTheText(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&ui.tab=code")
	b.until(`$(".pair")`)
	b.unfoldSettings()
	code := b.text("[data-view=code]")
	b.set("[name=hook]", "file_ioclt")
	b.untilText("[data-status]", `the nearest is "file_ioctl"`)
	b.drop([]byte("Dear all,\n"))
	b.untilText("[data-status]", "not a kernel config")
	b.click("[name=CONFIG_INTEGRITY]")
	b.untilActive("lockdown,capability,landlock,yama,apparmor,tomoyo,bpf,ipe") // ima and evm depend on it
	b.expect(`$("[name=hook]").value == "file_ioclt" && $("[name=hook]").ariaInvalid`)
	b.click("[name=CONFIG_INTEGRITY]")
	b.run(`$("[name=CONFIG_SECURITY_PATH]").click()`)
	b.untilText("[data-status]", "selects it")
	b.expect(`$("[name=CONFIG_SECURITY_PATH]").checked`)

	b.click("[data-status] .dismiss")
	b.expect(`$("[data-status]").textContent == ""`)

	b.open("playground/#v=1&kernel=5.4")
	b.until(`$("[name=kernel]").value == "5.4"`)
	b.set("[name=hook]", "uring_cmd")
	b.untilText("[data-status]", "Other releases have it")
	b.set("[name=kernel]", "7.1")
	b.until(`location.hash.includes("hook=uring_cmd") && $("[data-status]").textContent == ""`)

	b.open("playground/#v=1&preset=debain-6.12&kernel=6.99&cpu=zen2&ui.tab=code")
	b.untilText("[data-status]", `the nearest is "debian-6.12"`)
	b.untilText("[data-status]", `the nearest is "6.19"`)
	if b.text("[data-view=code]") != code {
		t.Error("a damaged link lost the parts that were whole")
	}
}

func TestReorderingAndUndo(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&cmdline=quiet+lsm=yama,apparmor,bpf")
	listed := func(list string) {
		b.Helper()
		b.untilActive("lockdown,capability," + list + ",ima,evm")
		b.expect(`$("` + cmdline + `").value == "quiet lsm=` + list + `"`)
		b.until(`location.hash.includes("lsm=` + list + `") && !location.hash.includes("lsm=` + list + `,")`)
	}
	b.click("[data-lsm=bpf] [data-move=earlier]")
	listed("yama,bpf,apparmor")
	b.untilText(told, "bpf now comes before apparmor")
	b.untilText(".remark", "bpf comes before apparmor")
	b.do(chromedp.KeyEvent(kb.ArrowUp, chromedp.KeyModifiers(chromedp.ModifierAlt))) // the focus has followed bpf
	listed("bpf,yama,apparmor")
	b.run(`[["bpf", "dragstart"], ["apparmor", "drop"]].map(([m, type]) => $("[data-lsm=" + m + "]").dispatchEvent(new DragEvent(type, {bubbles: true})))`)
	listed("yama,apparmor,bpf")
	b.click("[name=start][value=selinux]")
	b.untilActive("lockdown,capability,yama,selinux,bpf,ima,evm")
	b.until(`location.hash.includes("selinux")`)
	b.expect(`document.activeElement.matches("[name=stop][value=selinux]")`)
	b.run("history.back()")
	listed("yama,apparmor,bpf")
	b.run("history.back()")
	listed("bpf,yama,apparmor")
}

func TestTypingIsToldAndUndone(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.typeOver(cmdline, "lsm=bpf")
	b.untilActive("lockdown,capability,bpf,ima,evm")
	b.untilText(told, "landlock, yama, apparmor, tomoyo and ipe no longer run; file_open goes from")
	b.typeOver(cmdline, "lsm=yama,bpf")
	b.until(`$("` + told + `").textContent.startsWith("yama now runs; file_open still")`)

	b.show("code")
	b.click("[name=undo]")
	b.untilText(told, "yama no longer runs")
	b.expect(`$("` + cmdline + `").value == "lsm=bpf" && $(".pair") && $("[name=undo]").innerText == "Redo"`)
}

func TestEveryExampleIsOneClick(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	for _, example := range figure.PlaygroundExamples {
		b.click(".examples summary")
		b.click("[data-act='example=" + example.Name + "']")
		b.untilText(told, example.Notice)
		b.until(`location.href == $("[data-act='example=` + example.Name + `']").href && !$(".examples").open`)
	}
}

func TestAnOldPanelIsInSight(t *testing.T) {
	b := newTab(t)
	for _, width := range []int64{1440, 390} {
		b.do(chromedp.EmulateViewport(width, 800))
		for _, panel := range []string{"scaling", "workload", "define"} {
			b.visit(b.site + "playground/#v=1&ui.panel=" + panel)
			b.until(`$("[data-live] [data-view=` + panel + `]")`)
			b.expect(inSight + `($("[data-view=` + panel + `] :is(h2, .label)"))`)
		}
	}
}

func TestTimelinesAndPanels(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&preset=series&bpf-keys=on-attach&ui.tab=code&ui.beside=bytes")
	b.unfoldSettings()
	b.click(`[name=do][value="attach file_ioctl -1"]`)
	b.untilText(".selected .listing", "+18eb 24") // the NOP has become a jump
	b.untilText("[data-result]", "-EPERM")

	b.click("[data-key='ui.timeline'] [value=boot]")
	b.untilText(".selected .listing", "__SCT__lsm_static_call_file_ioctl_0")
	b.click("[name=step][value='1']")
	b.untilText(".sentence", "static_call_init")
	b.click("[data-key='ui.timeline'] [value=call]")
	b.click("[data-key='ui.lane'] [value=list]")
	b.until(`$(".selected .track.list")`)
	b.click("[data-play]")
	b.until(`$("[name='ui.step']").value > 1`)
	b.click("[data-play]")
	b.untilText("[data-play]", "Play")

	b.click("[data-key=syntax] [value=intel]")
	b.untilText(".listing", "QWORD PTR")
	b.expect(`$("[name='ui.step']").value > 1`) // another spelling of the same moment
	b.set("[name='ui.step']", "0")
	b.until(`$("[data-why-here]")`)
	b.run(`$(".listing [data-why]").focus()`)
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	b.until(`$("[data-why-here]").textContent == $$(".listing [data-why]")[1].dataset.why`)
	b.run(`$("[data-lsm=selinux] button").focus()`)
	b.expect(`$(".listing tr[data-lit]") && $(".track li[data-lit]") && $(".bar [data-lit]")`)

	b.show("cost")
	for _, panel := range []string{"cost", "cpus", "scaling", "idle", "workload"} {
		b.expect(`$(".panel [data-view=` + panel + `] :is(.bars, .drawing)")`)
	}
	b.show("hooks")
	b.until(`$("[name='ui.query']")`)
	b.typeOver("[name='ui.query']", "uring_cmd")
	b.until(`$$(".panel tbody tr").length == 1`)
	b.click(".panel tbody button")
	b.until(`$("[name=hook]").value == "uring_cmd" && $(".call")`)
}

func TestInputBeforeTheEngineArrives(t *testing.T) {
	for _, slow := range []string{".wasm", "assets/site-"} {
		b, release := newTab(t), make(chan struct{})
		slowSite := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, slow) && !strings.HasSuffix(r.URL.Path, ".css") {
				<-release
			}
			files.ServeHTTP(w, r)
		}))
		b.run("location.href = " + quote(slowSite+"playground/"))
		b.do(chromedp.WaitVisible(chromedp.CSS(".settings")))
		b.untilActive(debian) // prerendered
		b.typeOver(cmdline, "lsm=yama")
		close(release)
		b.untilActive("lockdown,capability,yama,ima,evm")
	}
}

func TestRecovery(t *testing.T) {
	b := newTab(t)
	var mended atomic.Bool
	b.inject(spy)
	b.visit(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") && !mended.Load() {
			w.Write([]byte("a captive portal"))
			return
		}
		files.ServeHTTP(w, r)
	})) + "playground/")
	b.untilText("[data-status]", "could not be loaded")
	b.set(cmdline, "lsm=yama")
	b.until(`$("[data-status] button")`)
	mended.Store(true)
	b.click("[data-status] button")
	b.untilActive("lockdown,capability,yama,ima,evm")

	// The worker answers as it does once Go has exited.
	b.run(`workers[0].postMessage = () => workers[0].dispatchEvent(new MessageEvent("message", {data: {crash: "Go program has already exited"}}))`)
	b.set(cmdline, "lsm=bpf")
	b.untilText("[data-status]", "crashed")
	b.expect(`$("` + cmdline + `").value == "lsm=bpf"`)
	b.click("[data-status] button")
	b.untilActive("lockdown,capability,bpf,ima,evm")
	b.expect("workers.length == 2")
}

func TestCheckPage(t *testing.T) {
	b := newTab(t)
	b.open("check/")
	b.drop(configFile(t, "ubuntu-24.04"))
	b.until(`$("[data-finding=built-not-listed]")`)
	b.set("[name='ui.add']", "bpf")
	b.untilText("[data-suggestion]", "lsm=landlock,lockdown,yama,integrity,apparmor,bpf")
	paste := eval[string](b, `$("[name=paste]").value`) + "\nGRUB_CMDLINE_LINUX=\"root=UUID=1234 lsm=bpf,apparmor\"\n"
	b.set("[name=paste]", paste)
	b.until(`$("[data-finding=bpf-before-major]")`)
	b.set("[name='ui.add']", "")
	b.until(`!location.hash.includes("ui.add")`)
	b.expect(`$("[name=paste]").value == ` + quote(paste) + ` && !location.href.includes("1234")`)
	b.expect(`$$("[data-copy]").some(c => c.textContent.includes("Markdown") && c.dataset.copy.includes("bpf-before-major"))`)
}

// hostile is text that would do something if it were ever taken for markup.
const hostile = "\"'`</textarea></pre><script>window.pwned=1</script><img src=x onerror=window.pwned=1>"

func TestTextStaysText(t *testing.T) {
	b := newTab(t)
	intact := `!window.pwned && !$(".widget img, .widget script") && !$("[data-preview]")?.shadowRoot.querySelector("img, script")`
	b.open("playground/#" + engine.Scenario{Cmdline: "lsm.debug lsm=" + hostile, Set: []string{"LSM=" + hostile}}.Link() + "&" + hostile)
	b.set(cmdline, "lsm.debug lsm="+strings.ReplaceAll(hostile, " ", "/"))
	b.untilText(".settings pre", "<script>")
	b.click("[data-share]")
	b.until(`$w(".playground", "[data-preview]")`)
	b.expect(intact)
	b.expect(`$$("dialog [data-copy]").slice(1).every(c => !new DOMParser().parseFromString(c.dataset.copy, "text/html").querySelector("img, script:not([src])"))`)

	b.open("check/")
	b.set("[name=paste]", "CONFIG_SECURITY=y\n/proc/cmdline:lsm=yama,"+strings.ReplaceAll(hostile, " ", "/")+"\n"+hostile)
	b.untilText(".answer", "<script>")
	b.expect(intact)
}
