package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/lsmlab/lsmlab/internal/imagetest"
)

const (
	readerFetched = `performance.getEntriesByType("resource").some(r => r.name.includes("/reader-"))`
	buildTitle    = `$("select[name=preset]").selectedOptions[0].textContent`
	listings      = `$$("[data-view=code]").map(e => e.textContent).join()`
)

// choose opens a file from the disk, as the file picker does.
func (b *tab) choose(path string) {
	b.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

// chooseReal opens a real image, and waits for as long as it is being read. On a busy machine, unpacking xz
// can outlast one wait.
func (b *tab) chooseReal(path string) {
	b.Helper()
	const isOpen, isRead = buildTitle + `.startsWith("Your image")`, `$("[data-status] progress") != null`
	b.choose(path)
	b.until(isRead + " || " + isOpen)
	for eval[bool](b, isRead) {
		time.Sleep(15 * time.Millisecond)
	}
	b.until(isOpen)
}

func TestImageIsReadInTheBrowser(t *testing.T) {
	b := newTab(t)
	b.site = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("the page sent %s %s", r.Method, r.URL)
		}
		files.ServeHTTP(w, r)
	}))
	b.open("playground/")
	b.expect("!" + readerFetched)

	b.drop(append([]byte("070701"), make([]byte, 4096)...))
	b.untilText("[data-status]", "this is an initramfs")

	b.drop(imagetest.Small())
	b.untilActive("lockdown,capability,yama,warden,apparmor,bpf")
	b.expect(readerFetched)
	b.expect(buildTitle + ` == "Your image, ` + imagetest.Release + `"`)
	b.set("[name=cmdline]", "lsm=bpf,warden")
	b.untilActive("lockdown,capability,bpf,warden")

	b.click("[data-share]")
	b.untilText(".share", "not its code")
	b.click("[data-close]")

	// Back finds the image's code again. A reload has only its facts, and says so.
	b.until(`location.hash.includes("bpf,warden")`)
	b.set("[name=preset]", "debian-13")
	b.until(`location.hash.includes("debian-13")`)
	b.run("history.back()")
	b.until(buildTitle + `.startsWith("Your image")`)
	b.open("playground/" + eval[string](b, "location.hash"))
	b.untilActive("lockdown,capability,bpf,warden")
	b.untilText("[data-widget]", "A link carries an image's facts and not its code")
}

func TestCheckPageTakesAnImage(t *testing.T) {
	b := newTab(t)
	b.open("check/")
	b.drop(imagetest.Small())
	b.untilText(".answer [data-active]", "warden")
	b.untilText(".files li", "this machine's kernel")
}

func TestReadingAnImageCanBeCancelled(t *testing.T) {
	b := newTab(t)
	cancelled := make(chan struct{})
	b.site = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/reader-") {
			select {
			case <-cancelled:
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(w, r)
	}))
	path := filepath.Join(t.TempDir(), "vmlinuz")
	const name = "<i>x</i>"
	b.check(os.WriteFile(path, imagetest.Kernel{Vendor: name}.Vmlinux(), 0o644))
	b.open("playground/")
	b.choose(path)
	b.until(`$("[data-status] progress")`)
	b.click("[data-status] .opening button")
	close(cancelled)
	b.untilText("[data-status]", "vmlinuz was not opened")
	b.expect(`!` + buildTitle + `.includes("image")`)

	// The same file can be chosen again, and a name in it stays text.
	b.choose(path)
	b.until(buildTitle + `.startsWith("Your image")`)
	b.set("[name=cmdline]", "lsm="+name)
	b.untilActive("lockdown,capability," + name)
	b.expect(`!$$("[data-widget] i").some(e => e.textContent == "x")`)
}

// TestRealImageChangesWithTheLine opens a distribution's kernel, and watches its own code being patched.
func TestRealImageChangesWithTheLine(t *testing.T) {
	path, _ := imagetest.Given(t)
	b := newTab(t)
	b.open("playground/#v=1&hook=file_open&cmdline=lsm=apparmor")
	b.chooseReal(path)
	b.show("code")
	b.untilText(".lane-title", "your kernel's code")
	before := eval[string](b, listings)

	b.set("[name=cmdline]", "lsm=apparmor,bpf mitigations=off")
	b.until(`$("[data-view=order] [data-active] [data-lsm=bpf]")`)
	b.expect(listings + " != " + quote(before))
	b.set("[name=cmdline]", "lsm=apparmor")
	b.until(listings + " == " + quote(before))
}

// timeReader notes when the reader has unpacked the image, when it has done, and when the page shows the result.
const timeReader = `window.Worker = class extends Worker { constructor(url) {
	super(url);
	if (String(url).includes("reader")) this.addEventListener("message", ({data}) => {
		if (data.share) window.unpacked = performance.now();
		if (data.memory) window.memory = data.memory;
	});
	else this.addEventListener("message", () => setTimeout(() => window.shown = performance.now()));
}};`

// BenchmarkOpenImage reports the time from the end of unpacking to the result on the page, and the reader's memory.
func BenchmarkOpenImage(t *testing.B) {
	path, _ := imagetest.Given(t)
	b := newTab(t)
	b.inject(timeReader)
	for t.Loop() {
		b.open("playground/")
		b.chooseReal(path)
		t.ReportMetric(eval[float64](b, "shown - unpacked"), "ms-beyond-unpacking")
		t.ReportMetric(eval[float64](b, "memory / 2 ** 20"), "reader-MiB")
	}
}
