//go:build slow

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
)

// settled runs an action, and waits until a figure's widget has shown the engine's answer to it.
// Every answer takes aria-busy away, so the test sets that first.
const settled = `(async (widget, action) => {
	action();
	widget.ariaBusy = "false";
	for (let i = 0; i < 6000 && widget.ariaBusy; i++) await new Promise(r => setTimeout(r, 5));
})`

// TestAPhraseGivesOneFigure uses each phrase on a figure at its start, and again after meddling with all its controls.
func TestAPhraseGivesOneFigure(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	for _, path := range []string{"", "book/"} {
		b.open(path)
		failures := eval[[]string](b, `(async () => {
			const failures = [], settled = `+settled+`;
			const set = (field, value) => { field.value = value; field.dispatchEvent(new Event("input", {bubbles: true})); };
			const meddling = Object.entries({
				"select": e => set(e, [...e.options].findLast(o => !o.selected)?.value ?? e.value),
				"textarea[name=cmdline]": e => set(e, "lsm=selinux,bpf spectre_v2=off"),
				"[name=hook]": e => set(e, "no_such_hook"),
				"[type=range]": e => set(e, e.max),
				"[type=checkbox], [type=radio]:not(:checked)": e => e.click(),
				"[name=do], .deeds button, [data-play]": e => e.click(),
				"[data-run]": e => e.click(),
				".widest [data-edit]:not([data-drops])": e => e.dispatchEvent(new MouseEvent("click", {bubbles: true})),
			});
			// Attributes are sorted, because a morph may leave them in another order.
			const markup = e => e.nodeType != 1 ? e.textContent : [e.tagName, e.value, e.checked,
				...[...e.attributes].map(a => a.name + "=" + a.value).sort(), ...[...e.childNodes].map(markup)].join("|");
			const shown = widget => [...widget.children].map(markup).join("|");
			let phrases = 0;
			for (const widget of $$("figure .widget")) {
				const own = $$(".act").filter(a => a.dataset.figure == widget.id), first = [];
				for (const phrase of own) {
					await settled(widget, () => phrase.click());
					first.push(shown(widget));
					if ($("[data-status]", widget).textContent) failures.push(phrase.textContent + ": " + $("[data-status]", widget).textContent);
				}
				for (const [i, phrase] of [...own.entries()].reverse()) {
					for (const [selector, use] of meddling) if ($(selector, widget)) use($(selector, widget));
					await settled(widget, () => phrase.click());
					if (shown(widget) != first[i]) failures.push(widget.dataset.widget + ": " + phrase.textContent);
					phrases++;
				}
			}
			return phrases ? failures : ["there are no phrases"];
		})()`)
		for _, failure := range failures {
			t.Errorf("/%s: %s", path, failure)
		}
	}
}

func TestAPhraseStaysInSightWithItsFigure(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	for size, paths := range map[[2]int64][]string{
		{1440, 900}: {"", "learn/loading/"},
		{390, 664}:  {"", "learn/system-call/", "learn/retpoline/", "learn/recap/"},
	} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		for _, path := range paths {
			b.open(path)
			failures := eval[[]string](b, `(async () => {
				const failures = [], settled = `+settled+`;
				for (const phrase of $$(".act")) {
					const widget = document.getElementById(phrase.dataset.figure);
					phrase.scrollIntoView({block: "end"});
					scrollBy(0, 40);
					await settled(widget, () => phrase.click());
					await new Promise(requestAnimationFrame);
					const line = phrase.getClientRects()[0], view = $(".view", widget).getBoundingClientRect();
					if (!phrase.contains(document.elementFromPoint(line.x + line.width / 2, line.y + line.height / 2))) failures.push(phrase.textContent + " is out of sight");
					if (view.bottom < Math.min(view.height, innerHeight / 2)) failures.push(phrase.textContent + " leaves its figure out of sight");
				}
				return failures;
			})()`)
			for _, failure := range failures {
				t.Errorf("/%s at %d px: %s", path, size[0], failure)
			}
		}
	}
}
