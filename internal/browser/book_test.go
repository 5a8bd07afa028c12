package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// flaws lists the drawings that do not show exactly one picture, or whose text is tiny, clipped or overprinted.
const flaws = `$$(".drawing").flatMap(drawing => {
	const name = drawing.closest(".widget").id + " " + drawing.closest(".widget").dataset.widget;
	const pictures = $$(".picture", drawing).filter(p => p.checkVisibility());
	if (pictures.length != 1) return [name + " shows " + pictures.length + " pictures"];
	const labels = $$("text", pictures[0]).filter(e => e.textContent && !e.closest("[display=none]"));
	const hasWords = labels.length > 0 || name.endsWith(" keys"); // that grid's words stand under it
	const boxes = labels.map(e => e.getBoundingClientRect()), flaws = hasWords ? [] : [name + " says nothing"];
	boxes.forEach((a, i) => {
		if (a.height < 11 || a.left < 0 || a.right > innerWidth) flaws.push(name + ": cannot read " + labels[i].textContent);
		const overlaps = b => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
		if (boxes.slice(0, i).some(overlaps)) flaws.push(name + ": something lies under " + labels[i].textContent);
	});
	return flaws;
})`

func TestDrawingsAreStillsWithoutScripts(t *testing.T) {
	b := newTab(t)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.check(err)
	b.visit(b.site + "book/")
	for _, width := range []int64{1440, 768, 390} {
		b.do(chromedp.EmulateViewport(width, 900))
		for _, flaw := range eval[[]string](b, flaws) {
			t.Errorf("at %d px, %s", width, flaw)
		}
	}
	b.expect(`$$("figure :is(button, [type=range])").every(e => !e.checkVisibility() || getComputedStyle(e).pointerEvents == "none")`)
	b.visit(b.site)
	// The race is at rest, and both calls have finished.
	b.expect(`$$(".for-page text").filter(e => !e.closest("[display=none]")).map(e => e.textContent).join().match(/^(?!.*waits).*allowed.*Static calls.*allowed/)`)
}

// tokens gives the places of the home page's two tokens.
const tokens = `$$(".for-page [data-marks]:has(> .token)").map(e => Math.round(e.getBoundingClientRect().x)).join()`

func TestTheRaceNeedsNoEngine(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: no-preference")
	b.inject(`window.asked = 0; const post = Worker.prototype.postMessage;
		Worker.prototype.postMessage = function (...message) { asked++; return post.apply(this, message); };`)
	b.open("")
	asked, still := eval[int](b, "asked"), eval[string](b, tokens)

	// The script and the server must agree on where things are at one time.
	b.set("[data-time]", "3")
	b.set("[data-time]", eval[string](b, `$("[data-time]").defaultValue`))
	b.expect(fmt.Sprintf(`%s.split(",").every((x, i) => Math.abs(x - [%s][i]) <= 1)`, tokens, still))

	b.set("[data-time]", "250")
	b.click("[data-run]")
	b.until(`$("[data-reading]").textContent == Math.round($("[data-time]").max) && !$("[data-playing]")`)
	b.expect(`new Set(` + tokens + `.split(",")).size == 1`)
	b.expect(fmt.Sprintf(`asked == %d`, asked))

	// An edit stops the race, and a refusal turns both tokens back.
	b.click("[data-run]")
	b.click(".for-page [data-key=list] [data-key=apparmor_file_open]")
	b.untilText(".for-page text", "refused: -EACCES")
	b.expect(`!$("[data-playing]") && $("[data-run]").textContent == "Race"`)
	b.expect(tokens + `.split(",").every(x => x < $(".for-page").getBoundingClientRect().x + 10)`)
}

func TestReducedMotionShowsNumberedFrames(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	b.open("")
	var places []string
	for frame := range 3 {
		b.click("[data-run]")
		b.expect(fmt.Sprintf(`$("[data-run]").textContent.startsWith("%d of ") && !$("[data-playing]")`, frame+1))
		places = append(places, eval[string](b, tokens))
	}
	if len(slices.Compact(places)) != 3 {
		t.Errorf("the frames show the tokens at %v", places)
	}
}

func TestMovingAModuleChangesItsSlotsBytes(t *testing.T) {
	b := newTab(t)
	b.open("learn/static-calls/")
	const cells = ".for-text .fixed-large"
	before := b.text(cells)
	b.set("[data-widget=bytes] [name=cmdline]", "lsm=landlock,tomoyo,apparmor,bpf")
	b.untilText(".sentence", "tomoyo takes slot 1")
	if after := b.text(cells); after == before || !strings.HasPrefix(after, "e8|") {
		t.Errorf("the call was %s, and is now %s", before, after)
	}
}

func TestDraggingTheLoserOfAnExclusivePair(t *testing.T) {
	b := newTab(t)
	b.open("learn/loading/")
	b.run(`$("#figure2").scrollIntoView()`)
	centre := func(name string) (x, y float64) {
		box := eval[[]float64](b, `(r => [r.x + r.width / 2, r.y + r.height / 2])($('#figure2 .for-text [data-key="written `+name+`"]').getBoundingClientRect())`)
		return box[0], box[1]
	}
	fromX, fromY := centre("apparmor")
	toX, toY := centre("selinux")
	b.do(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, fromX, fromY, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, toX, toY, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, toX, toY, chromedp.ButtonLeft),
	)
	b.until(`$('#figure2 [data-key="started apparmor"]') && $("#figure2 [name=cmdline]").value == "lsm=yama,apparmor,selinux,bpf"`)
}

func TestPhrasesAndThemeByKeyboard(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-color-scheme: light")
	b.open("learn/static-keys/")
	b.run(`$$(".act").find(a => a.textContent == "put bpf first").focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.untilText("[data-widget=slots]", "gives -EINVAL")
	b.run(`$("[data-toggle-theme]").focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.visit(b.site + "glossary/")
	b.expect(`getComputedStyle(document.documentElement).backgroundColor == "rgb(21, 23, 26)"`)
}

// BenchmarkRace plays the home page's race, and reports its frame rate and the script's time in each frame.
func BenchmarkRace(t *testing.B) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: no-preference")
	b.inject(`window.frameLog = []; const next = requestAnimationFrame;
		window.requestAnimationFrame = draw => next(now => {
			const start = performance.now();
			draw(now);
			frameLog.push([now, performance.now() - start]);
		});`)
	b.open("")
	var gaps, work []float64
	for t.Loop() {
		b.run(`(frameLog.length = 0, $("[data-run]").click(), new Promise(done =>
			new MutationObserver(done).observe($(".drawing"), {attributeFilter: ["data-playing"]})))`)
		frames := eval[[][2]float64](b, "frameLog")
		for i := 1; i < len(frames); i++ {
			gaps, work = append(gaps, frames[i][0]-frames[i-1][0]), append(work, frames[i][1])
		}
	}
	total := 0.0
	for _, gap := range gaps {
		total += gap
	}
	slices.Sort(work)
	t.ReportMetric(0, "ns/op")
	t.ReportMetric(1000*float64(len(gaps))/total, "frames/s")
	t.ReportMetric(work[len(work)/2], "median-script-ms")
	t.ReportMetric(work[len(work)*95/100], "p95-script-ms")
}
