package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// These tests are of what holds still under the pointer, and of what a phone has in sight.

// pressInPlace clicks an element, waits for a condition, and demands that the same element is still under the pointer.
func (b *tab) pressInPlace(selector, condition string, options ...chromedp.MouseOption) {
	b.Helper()
	b.rest()
	box := eval[[2]float64](b, `(window.pressed = $(`+quote(selector)+`), pressed.scrollIntoView({block: "nearest"}),
		(({x, y, width, height}) => [x + width / 2, y + height / 2])(pressed.getBoundingClientRect()))`)
	b.do(chromedp.MouseClickXY(box[0], box[1], options...))
	b.until(condition)
	b.rest()
	b.expect(fmt.Sprintf(`pressed.isConnected &&
		Math.abs((({y, height}) => y + height / 2)(pressed.getBoundingClientRect()) - %v) <= 1 &&
		pressed.contains(document.elementFromPoint(%v, %[1]v)) /* %[3]s */`, box[1], box[0], selector))
}

func says(words string) string { return `$("` + told + `").textContent.includes(` + quote(words) + `)` }

func TestNothingMovesUnderThePointer(t *testing.T) {
	b := newTab(t)
	for _, size := range [][2]int64{{1440, 900}, {390, 664}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		b.open("playground/")
		b.run(`scrollTo(0, $(".side").offsetTop - 200)`)
		b.pressInPlace("[name=CONFIG_BPF_LSM]", says("bpf no longer runs"))
		b.pressInPlace("[name=CONFIG_BPF_LSM]", says("bpf now runs"))
		b.pressInPlace("[data-key=bpf] [data-move=earlier]", says("bpf now comes before tomoyo"))
		b.pressInPlace("[data-key=landlock] [name=stop]", says("landlock no longer runs"))
		b.pressInPlace("[data-key=selinux] [name=start]", says("selinux now runs"))
		b.pressInPlace("[name=undo]", says("apparmor now runs"))
		// The pointer has left the rows, so they stand in boot order again.
		b.expect(`$$(".order li").every((row, i, all) => i == 0 || row.offsetTop > all[i - 1].offsetTop)`)

		b.unfoldSettings()
		b.pressInPlace("[name=CONFIG_JUMP_LABEL]", `location.hash.includes("JUMP_LABEL")`)
		b.pressInPlace("[name=do][value='attach file_open 0']", `$$(".program").length == 1`)
		b.pressInPlace("[name=do][value='attach file_open 0']", `$$(".program").length == 2`)
		b.pressInPlace("[value='detach 0']", says("detached"))
		b.pressInPlace(".call [data-key=step]", `$("[data-play]")`)
		b.pressInPlace(".call [data-key=step]", `$(".frame").textContent.startsWith("2/")`)
	}
}

// A row that leaves the page is laid out anew, and cannot glide.
func TestOnlyTheRowThatMovesLeavesThePage(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&cmdline=lsm=landlock,yama,apparmor,tomoyo,bpf")
	b.run(`(window.taken = new Set(), new MutationObserver(records => {
		for (const row of records.flatMap(r => [...r.removedNodes])) taken.add(row.dataset.key);
	}).observe($(".order ol"), {childList: true}))`)
	b.set("[name=cmdline]", "lsm=yama,apparmor,tomoyo,bpf,landlock")
	b.untilActive("lockdown,capability,yama,apparmor,tomoyo,bpf,landlock,ima,evm")
	b.expect(`[...taken].join() == "landlock"`)
}

func TestSlidesDoNotPileUp(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&hook=file_ioctl")
	b.run(`(window.most = 0, (function watch() {
		most = Math.max(most, ...$$(".order li").map(row => row.getAnimations().length));
		requestAnimationFrame(watch);
	})())`)
	b.run(reorderings + "(12)")
	b.expect(`most == 1`)
}

func TestADoubleClickChangesOneThing(t *testing.T) {
	b := newTab(t)
	b.open("playground/")
	b.pressInPlace("[data-key=yama] [name=stop]", says("yama no longer runs"))
	b.pressInPlace("[data-key=yama] [name=start]", "true", chromedp.ClickCount(2))
	b.show("code") // which waits for any edit that the second click made
	b.untilActive(strings.Replace(debian, "yama,", "", 1))
}

func TestAPhonesFirstScreen(t *testing.T) {
	b := newTab(t)
	b.do(chromedp.EmulateViewport(390, 664))
	b.open("playground/")
	b.run("scrollTo(0, 0)")
	const firstScreen = `scrollY == 0 && [$(".command .cmdline"), $("` + told + `")].every(` + inSight + `) &&
		$$(".for-phone > :is([data-key=list], [data-key=static])")
			.map(e => e.getBoundingClientRect().bottom <= 664).join() == "true,true"`
	b.expect(firstScreen)
	b.set(cmdline, strings.Repeat("quiet ", 45)+"lsm=landlock,yama,apparmor,bpf")
	b.until(says("no longer run"))
	b.expect(firstScreen + ` && $(".command").offsetHeight < 80`)

	b.click(".folded summary")
	b.typeOver("[name=hook]", "nope")
	b.untilText("[data-status]", `"nope"`)
	b.expect(`[$("[name=hook]"), $("[data-status] span")].every(` + inSight + `)`)
	b.run(`$(".settings").scrollIntoView()`)
	b.drop([]byte("Dear all,\n"))
	b.untilText("[data-status]", "not a kernel config")
	b.expect(inSight + `($("[data-status] span"))`)

	b.run("scrollTo(0, 0)")
	for _, tab := range []string{"code", "cost", "hooks", "compare"} {
		b.show(tab)
		b.expect(`document.documentElement.scrollWidth <= 390 /* ` + tab + ` */`)
	}
}
