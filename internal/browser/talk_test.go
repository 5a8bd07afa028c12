package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lsmlab/lsmlab"
	"github.com/lsmlab/lsmlab/internal/site"
)

// currentFigure selects the figure of the slide that is being presented.
const currentFigure = `"[data-current] lsm-widget"`

func TestWholeTalkFromTheOfflinePage(t *testing.T) {
	b := newTab(t)
	files, _ := built()
	file := filepath.Join(t.TempDir(), "lsmlab.html")
	b.check(os.WriteFile(file, files["offline.html"], 0o644))
	b.visit("file://" + file)
	b.click("[data-give-talk]")
	b.click("[data-begin]")

	// Each press must bring a new page, line or slide, whose figure has been drawn afresh and fits.
	failures := eval[[]string](b, `(async () => {
		const failures = [], pause = () => new Promise(r => setTimeout(r, 10));
		const seen = new Set(), drawn = new Set();
		document.addEventListener("lsm-change", e => drawn.add(e.target));
		for (;;) {
			const slide = $("[data-current]"), figure = $("lsm-widget", slide);
			let name = slide.id + " " + ($("[data-line]", slide)?.textContent ?? "");
			if (figure) {
				for (let wait = 0; wait < 6000 && !drawn.has(figure); wait++) await pause();
				const root = $(".widget", figure.shadowRoot), message = $("[data-status]", root)?.textContent;
				name += " " + $(".pager span", figure.shadowRoot).textContent;
				if (!drawn.has(figure) || message || !$(".picture, .bars", root)) failures.push(name + ": " + message);
				if (root.offsetHeight > 640) failures.push(name + " is too tall");
			}
			const words = $(".words", slide);
			await new Promise(r => requestAnimationFrame(() => setTimeout(r)));
			if (words && words.scrollHeight > words.clientHeight + 1) failures.push(name + " overflows");
			if ($("[data-script] > div", slide).textContent.length < 100) failures.push(name + " has no notes");
			if (seen.has(name)) break;
			seen.add(name);
			drawn.clear();
			document.dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown"}));
		}
		const stops = $$("[data-slide]").reduce((n, s) => n + Math.max(1, $$("[data-step]", s).length), 0);
		if (seen.size < stops || stops < 25) failures.push(seen.size + " of " + stops + " stops were reached");
		return failures;
	})()`)
	for _, failure := range failures {
		t.Error(failure)
	}
	b.expect(`$("[data-current]") == $$("[data-slide]").at(-1)`)
	b.expect(`performance.getEntriesByType("resource").every(r => !r.name.startsWith("http"))`)
}

func TestPresentingByKeyboard(t *testing.T) {
	b := newTab(t)
	b.inject(`const openWindow = open; window.open = (...a) => window.notes = openWindow(...a)`)
	b.visit(b.site + "talk/#slide-4")
	b.click("[data-notes]")
	b.run(`$("#slide-4").scrollIntoView()`)
	b.click("[data-begin]")
	b.until(`$("[data-presenting] [data-current]")?.id == "slide-4"`)
	b.until(`$(` + currentFigure + `).state.active.includes("apparmor")`)

	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.until(`!$(` + currentFigure + `).state.active.includes("apparmor")`)
	notes := eval[string](b, `notes.document.body.textContent`)
	if !strings.Contains(notes, "Slide 4 of") || !strings.Contains(notes, "Next: One space after a comma") {
		t.Errorf("the notes' window says %q", notes)
	}

	// Going back arrives at a slide's last step.
	b.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 3)))
	b.untilText("[data-current] [data-line]", "AppArmor refuses")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!$("[data-presenting]") && $("#slide-3 [data-script]").checkVisibility()`)
	b.run(`notes.close()`)
}

// present builds a speaker's own talk, and begins it at its second slide. Beside its source is tall.svg.
func (b *tab) present(slides string) {
	b.Helper()
	dir := b.TempDir()
	source, page := filepath.Join(dir, "my.md"), filepath.Join(dir, "my.html")
	const tall = `<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="4000"/>`
	b.check(os.WriteFile(filepath.Join(dir, "tall.svg"), []byte(tall), 0o644))
	b.check(os.WriteFile(source, []byte("---\ntitle: Mine\ndescription: All mine.\n---\n\n"+slides), 0o644))
	talk, err := site.ReadTalk(source, lsmlab.Source)
	b.check(err)
	root, _ := site.Checkout(".")
	html, err := (&site.Builder{Source: root}).Talk(talk)
	b.check(err)
	b.check(os.WriteFile(page, html, 0o644))
	b.visit("file://" + page)
	b.click("[data-begin]")
	b.do(chromedp.KeyEvent(kb.PageDown))
}

func TestASlideHoldsAPictureATableAndATerm(t *testing.T) {
	b := newTab(t)
	b.present("## All three\n\nA [hook](term:).\n\n![Tall](tall.svg)\n\n| A | B |\n|---|---|\n| 1 | 2 |\n")
	b.until(`$("[data-current] img").naturalHeight == 4000`)
	b.until(`(w => w.scrollHeight <= w.clientHeight)($("[data-current] .words"))`)
	b.expect(`parseFloat(getComputedStyle($("[data-current] td")).fontSize) >= 22`)
	b.click("[data-current] a.term")
	b.untilText(":popover-open", "stops to ask")
}

func TestTheClickerMovesTheDeck(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	b.present("## Steps\n\n```figure\nview: nodes\nhook: file_open\ncaption: First.\n```\n\n" +
		"- [Second.](act:ui.step=2)\n\n" +
		"## Pages\n\n```figure\nview: idle\ncaption: Several pages.\n```\n\n## The end\n")
	link := `$(` + currentFigure + `).state.link`
	figure := `$(` + currentFigure + `).shadowRoot`
	b.until(`$("[data-live]", ` + figure + `)`)

	// A click has given the figure the focus, and a state of its own.
	b.run(`($(".lsm", ` + figure + `).focus(), $(` + currentFigure + `).set({"return.apparmor": "-EACCES"}))`)
	b.do(chromedp.KeyEvent(kb.PageDown))
	b.untilText("[data-current] [data-line]", "Second.")
	b.until(link + `.includes("ui.step=2") && !` + link + `.includes("apparmor")`)

	b.do(chromedp.KeyEvent(kb.PageDown))
	count := `$(".pager span", ` + figure + `).textContent`
	b.until(`$("[data-live]", ` + figure + `) && /^1 \/ [2-9]/.test(` + count + `)`)
	b.do(chromedp.KeyEvent(kb.PageDown))
	b.until(count + `.startsWith("2 /")`)
}
