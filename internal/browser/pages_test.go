//go:build slow

package browser

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/lsmlab/lsmlab/internal/shared"
)

// pages lists every page that is read. The hooks' pages share one template, so two stand for them all.
func pages(t testing.TB) (paths []string) {
	site, err := built()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(site)) {
		path := strings.TrimSuffix(name, "index.html")
		isHook := strings.HasPrefix(path, "hooks/") && path != "hooks/"
		if strings.HasPrefix(path, "modules/") && path != "modules/" && path != "modules/lockdown/" {
			continue // they share one template too
		}
		if strings.HasSuffix(name, ".html") && !isHook && !slices.Contains([]string{"embed/", "slides/", "offline.html"}, path) {
			paths = append(paths, path)
		}
	}
	return append(paths, "hooks/inode_setxattr/", "hooks/xfrm_state_pol_flow_match/")
}

func TestPagesHoldStillAndFitAPhone(t *testing.T) {
	b := newTab(t)
	// Shifts are reported late, so they are told from those of the page's own parsing by when they happened.
	b.inject(`window.shifts = []; new PerformanceObserver(l => shifts.push(...l.getEntries())).observe({type: "layout-shift"})`)
	const shiftSinceLoad = `shifts.filter(e => e.startTime > loaded).reduce((sum, e) => sum + e.value, 0)`
	b.do(chromedp.EmulateViewport(390, 844))
	for _, path := range pages(t) {
		b.visit(b.site + path)
		b.run(`(async () => { await new Promise(r => requestAnimationFrame(() => setTimeout(r))); window.loaded = performance.now(); $("[data-widget]")?.scrollIntoView(); })()`)
		b.until(`!$("[data-widget]") || $("[data-ready]")`)
		if width, shift := eval[int](b, "document.documentElement.scrollWidth"), eval[float64](b, shiftSinceLoad); width > 390 || shift > 0 {
			t.Errorf("/%s is %d px wide, and shifted by %v as the engine arrived", path, width, shift)
		}
		b.expect(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`)
	}
}

func TestPagesReadWithoutScripts(t *testing.T) {
	b := newTab(t)
	read := func(scripts bool) map[string]string {
		_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !scripts})
		b.check(err)
		texts := map[string]string{}
		for _, path := range pages(t) {
			b.visit(b.site + path)
			texts[path] = eval[string](b, `$$("h1, .book > p, .view, .stage, figcaption > :first-child").filter(e => e.checkVisibility()).map(e => e.textContent).join()`)
		}
		return texts
	}
	without := read(false)
	for path, text := range read(true) {
		if len(text) < 50 || without[path] != text {
			t.Errorf("/%s has %d bytes of text without scripts, and %d with", path, len(without[path]), len(text))
		}
	}
}

// TestEveryFigureWorks uses each phrase, then a control of each kind, in every figure of the book.
func TestEveryFigureWorks(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-reduced-motion: reduce")
	b.open("book/")
	failures := eval[[]string](b, `(async () => {
		const failures = [], pause = () => new Promise(r => setTimeout(r, 10));
		const after = async (act, done) => { act(); for (let i = 0; i < 3000 && !done(); i++) await pause(); return done(); };
		for (const figure of $$("figure")) {
			const widget = $(".widget", figure), reset = $("[data-reset]", figure), name = widget.id + " " + widget.dataset.widget;
			const shown = () => $(".view", widget).innerHTML + $(".sentence", widget)?.textContent, first = shown(), text = $(".view", widget).textContent;
			const choose = (field, value) => { field.value = value; field.dispatchEvent(new Event("input", {bubbles: true})); };
			const uses = $$(".act").filter(a => a.dataset.figure == widget.id).map(a => [a.textContent, () => a.click()]);
			for (const [selector, use] of Object.entries({
				"[name=step]:not([aria-disabled=true]), [name=do], [type=checkbox], [type=radio]:not(:checked)": e => e.click(),
				"select": e => choose(e, [...e.options].findLast(o => !o.selected).value),
				".range input": e => choose(e, e.max),
				"textarea[name=cmdline]": e => choose(e, "lsm=selinux mitigations=auto,nosmt spectre_v2=off"),
				"textarea[name=define]": e => choose(e, "LSM_HOOK(int, 0, file_lend, struct file *file)"),
				"[name=hook]": e => choose(e, "task_kill"),
				"[name^=return]": e => choose(e, "-1"),
			})) if ($(selector, widget)) uses.push([selector, () => use($(selector, widget))]);

			let changes = 0;
			for (const [what, use] of uses) {
				if (!await after(use, () => !reset.disabled) || $("[data-status]", widget).textContent.match(/unknown|cannot|bug/i)) failures.push(name + ": " + what);
				changes += shown() != first;
				if (!await after(() => reset.click(), () => reset.disabled && $(".view", widget).textContent == text)) failures.push(name + ": reset after " + what);
			}
			if (changes == 0) failures.push(name + " never changed");
		}
		return document.getAnimations().length ? ["something moves despite reduced motion"] : failures;
	})()`)
	for _, failure := range failures {
		t.Error(failure)
	}
}

func TestAccessibility(t *testing.T) {
	b := newTab(t)
	axe, err := os.ReadFile(filepath.Join(shared.Root(t), "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		lacking(t, "axe-core, from npm ci")
	}
	b.inject(string(axe))
	audit := func(what string) {
		b.rest() // rows overlap while they slide
		for _, violation := range eval[[]string](b, `(await axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], preload: false}))
			.violations.map(v => v.id + " (" + v.nodes.length + "): " + v.nodes[0].html.slice(0, 200) + " " + v.nodes[0].failureSummary)`) {
			t.Errorf("%s: %s", what, violation)
		}
	}
	states := []string{
		"playground/#v=1&ui.lane=list&ui.step=stall&ui.tab=code&ui.pin=v%3D1", "playground/#v=1&ui.timeline=boot&ui.step=3&ui.tab=cost",
		"playground/#v=1&ui.tab=cost", "playground/#v=1&do=attach+file_ioctl+-1&ui.panel=define&ui.query=file",
		"check/#ui.build=ubuntu-24.04&ui.add=bpf",
		"embed/#v=1&ui.view=lanes", "slides/#v=1&ui.view=call&ui.step=stall",
	}
	for _, setting := range []struct {
		theme string
		width int64
	}{{"light", 1440}, {"dark", 390}} {
		b.prefer("prefers-color-scheme: " + setting.theme)
		b.do(chromedp.EmulateViewport(setting.width, 900))
		for _, path := range append(pages(t), states...) {
			if b.visit(b.site + path); strings.Contains(path, "#") {
				b.until(`$("[data-live]") || $w("[data-live]")`)
			}
			b.run(`$$(".settings details, .answer details").forEach(d => d.open = true)`)
			audit(setting.theme + " /" + path)
		}
		b.open("playground/")
		b.set(cmdline, "lsm=bpf,apparmor")
		b.untilText(told, "no longer run")
		b.run(`$$(".folded").forEach(d => d.open = true)`)
		audit(setting.theme + " playground, after an edit")
		b.click(".examples summary")
		audit(setting.theme + " examples")
		b.open("learn/list/")
		b.run(`$("[data-share]").click()`)
		b.until(`$w("[data-live]", "[data-preview]")`)
		audit(setting.theme + " dialog")
	}
}
