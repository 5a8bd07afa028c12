package browser

import (
	"flag"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lsmlab/lsmlab/internal/site"
)

// reorderings rotates the modules of an lsm= line, so that every edit changes the result.
// It returns the milliseconds from each input event to layout.
const reorderings = `(async (n) => {
	const field = $("textarea[name=cmdline]"), times = [];
	window.modules ??= ["landlock", "yama", "apparmor", "tomoyo", "bpf", "ipe"];
	while (n--) {
		modules.push(modules.shift());
		const text = "lsm=" + modules.join();
		const shown = new Promise(done => new MutationObserver((_, o) => {
			if (!$(".mirror").textContent.startsWith(text)) return;
			o.disconnect();
			document.body.offsetHeight;
			done(performance.now());
		}).observe($(".mirror"), {subtree: true, childList: true, characterData: true}));
		field.value = text;
		const start = performance.now();
		field.dispatchEvent(new Event("input", {bubbles: true}));
		times.push(await shown - start);
		await new Promise(r => requestAnimationFrame(() => setTimeout(r)));
	}
	return times;
})`

var beside = flag.String("beside", "", "a folder that holds another version's site, for BenchmarkFirstEdits")

// BenchmarkFirstEdits times the first 60 edits in a new tab, with no idle time first.
// With -beside it takes turns with another version, and reports this one's time as a share of that one's.
func BenchmarkFirstEdits(t *testing.B) {
	var times, others []float64
	for t.Loop() {
		times = append(times, firstEdits(t, files)...)
		if *beside != "" {
			others = append(others, firstEdits(t, site.NewServer(besideFiles))...)
		}
	}
	t.ReportMetric(0, "ns/op")
	for name, percent := range map[string]int{"median": 50, "p95": 95} {
		own := percentile(times, percent)
		t.ReportMetric(own, name+"-ms")
		if others != nil {
			t.ReportMetric(own/percentile(others, percent), name+"-share")
		}
	}
}

var besideFiles = sync.OnceValues(func() (site.Files, error) { return site.Read(*beside) })

func firstEdits(t *testing.B, server http.Handler) []float64 {
	b := newTab(t)
	b.site = serve(t, server)
	b.open("playground/#v=1&hook=file_ioctl")
	times := eval[[]float64](b, reorderings+"(60)")
	b.visit("about:blank")
	return times
}

func percentile(times []float64, percent int) float64 {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

// BenchmarkMemory reports the engine's memory and the page's nodes after about 500 edits, and after 5,000.
func BenchmarkMemory(t *testing.B) {
	b := newTab(t)
	b.inject(spy)
	b.open("playground/")
	for t.Loop() {
		for _, phase := range []struct{ more, total string }{{"491", "492"}, {"4589", "5082"}} { // each ends on the same line
			b.run(reorderings + "(" + phase.more + ")")
			b.run(`workers[0].addEventListener("message", e => window.memory = e.data.memory)`)
			b.run(reorderings + "(1)")
			t.ReportMetric(eval[float64](b, "memory / 2 ** 20"), "wasm-MiB@"+phase.total)
			t.ReportMetric(eval[float64](b, `$$("*").length`), "nodes@"+phase.total)
		}
	}
	t.ReportMetric(0, "ns/op")
}

var screenshot = flag.String("screenshot", "", "write the README's picture to this file")

func TestScreenshot(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-color-scheme: light")
	b.open("playground/#v=1&cmdline=lsm=landlock,yama,apparmor,tomoyo,bpf&hook=file_open")
	b.untilText(".drawing", "apparmor")
	b.expect(`document.documentElement.scrollHeight <= 900`) // cause and effect are on one screen
	if *screenshot != "" {
		b.run("Promise.all(document.getAnimations().map(a => a.finished))")
		png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.check(err)
		b.check(os.WriteFile(*screenshot, png, 0o644))
	}
}
