package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// These tests are of how the playground handles: the caret, the focus, the history, and what is in sight.

// inSight is a script's function. It is true of an element that is in the window, with nothing over its middle.
const inSight = `(e => {
	const {top, bottom, x, width} = e.getBoundingClientRect();
	const uppermost = document.elementFromPoint(x + width / 2, (top + bottom) / 2);
	return top >= 0 && bottom <= innerHeight && e.contains(uppermost);
})`

func TestCaretSkipLinkAndBack(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.click(".adopt button")
	b.do(chromedp.KeyEvent(",selinux"))
	b.until(`location.hash.includes("lsm=landlock,yama,apparmor,tomoyo,bpf,ipe,selinux&")`)

	b.run(`$(".skip").click()`)
	b.expect(`document.activeElement.matches("main") && location.hash.includes("selinux")`)

	b.show("code")
	b.until(`location.hash.includes("ui.tab=code")`)
	b.click("[data-play]")
	b.until(`location.hash.includes("ui.step")`)
	b.run("history.back()")
	b.until(`$("[data-play]").textContent == "Play" && $("[name='ui.step']").value == 0`)
	entries := eval[int](b, "history.length")
	b.run("history.back()")
	b.until(`$(".playground").dataset.tab == "slots"`)
	b.expect(`!location.hash.includes("ui.step") && history.length == ` + quote(entries))
}

func TestNothingIsCoveredOrSqueezed(t *testing.T) {
	b := newTab(t)
	b.do(chromedp.EmulateViewport(1280, 800))
	b.open("playground/#v=1&ui.tab=code")
	b.until(`$(".pair")`)
	b.set("[name=hook]", "file_ioclt")
	b.untilText("[data-status]", "Unknown hook")
	b.expect(`$$(":is(.tab-row, .options, .toolbar) label, .order li, .slot-count").every(` + inSight + `)`)

	b.expect(`$$(".listing").every(l => l.clientHeight >= 11 * $(".lines tr").offsetHeight)`)
	b.expect(`$$(".listing-foot b").length == 2 && $$(".listing-foot b").every(` + inSight + `)`)
	b.show("cost")
	b.expect(`$$(".sum td").filter(e => e.innerText == "Total, hot" && ` + inSight + `(e)).length == 2`)
}

func TestBackClosesShareAndADragStopsPlay(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.show("code")
	b.until(`location.hash.includes("ui.tab=code")`)
	b.click("[data-play]")
	b.untilText("[data-play]", "Pause")
	b.run(`$("[data-lsm=bpf]").dispatchEvent(new DragEvent("dragstart", {bubbles: true}))`)
	b.expect(`$("[data-play]").textContent == "Play"`)

	b.click("[data-share]")
	b.until(`$("dialog .snippet")`)
	b.run("history.back()")
	b.until(`!$("dialog")`)
}

func TestFocusStaysNear(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&ui.panel=hooks&ui.query=uring_cmd")
	b.until(`$(".panel tbody")`)
	b.click(".panel tbody button")
	b.until(`$(".drawing")`)
	b.expect(`document.activeElement.matches(".stage [value=slots]")`)
}

func TestSteppingAndReadingOnAPhone(t *testing.T) {
	b := newTab(t)
	b.do(chromedp.EmulateViewport(390, 720))
	b.open("playground/#v=1&cmdline=lsm=landlock,lockdown,yama,loadpin,apparmor,tomoyo,bpf&ui.lane=list&ui.tab=code")
	b.until(`$(".pair")`)
	b.run(`($(".sentence").scrollIntoView({block: "end"}), scrollBy(0, 8))`)
	for !eval[bool](b, `$("[data-stepper]").hasAttribute("data-end")`) {
		before := b.text(".frame")
		b.run(`$("[name=step][value='1']").click()`)
		b.until(`$(".frame").textContent != ` + quote(before))
		b.expect(`[$(".selected .current"), $(".sentence"), $("[name=step]")].every(` + inSight + `)`)
	}

	b.expect(`$$(".mirror [class^=m-]").every(name => name.getClientRects().length == 1)`)
	b.run("scrollTo(0, 0)")
	b.show("cost")
	b.run(`$(".sum").scrollLeft = 999`)
	b.expect(`$(".sum td").getBoundingClientRect().x >= $(".sum").getBoundingClientRect().x`)
}

func TestAFigureAgreesWithItsMenuAfterBack(t *testing.T) {
	b := newTab(t)
	b.inject(`navigator.locks?.request("keeps it out of the page cache", () => new Promise(() => {}))`)
	b.open("learn/cost/")
	const menu, figure = `$("figure [name=cpu]")`, `$("figure:has([name=cpu]) .view").textContent`
	before := eval[string](b, figure)
	b.set("figure [name=cpu]", "skylake")
	b.until(figure + " != " + quote(before))
	b.do(chromedp.Navigate(b.site + "glossary/"))
	b.do(chromedp.NavigateBack())
	b.until(`$("[data-widget]") && document.readyState == "complete"`)
	b.expect("(" + menu + `.value == "skylake") == (` + figure + " != " + quote(before) + ")")
}

func TestTheCheckBoxKeepsWhatWasTyped(t *testing.T) {
	const paste = "[name=paste]"
	b := newTab(t)
	b.open("check/")
	b.typeOver(paste, "notes")
	b.until(`history.state?.includes("notes")`)
	b.do(chromedp.Reload())
	b.until(`$("` + paste + `").value == "notes"`)
	b.drop([]byte("lsm=yama\n"))
	b.until(`$(".files li") && $("` + paste + `").value == "notes"`)
	answer := b.text(".answer")
	if !strings.Contains(answer, "yama") {
		t.Errorf("the file was not read: %.200s", answer)
	}
}
