package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestManyDroppedFilesAreAFleet(t *testing.T) {
	b := newTab(t)
	b.open("check/#ui.add=tetragon")
	files := map[string]string{
		"web1": "6.8.0-52-generic\nlockdown,capability,landlock,yama,apparmor", "web2": "6.8.0-52-generic\nlockdown,capability,landlock,yama,apparmor",
		"db1": "6.12.9-amd64\ncapability,apparmor,bpf", "<b>photo": "\x00\x00\x01",
	}
	b.run(`{then(done) {
		const dataTransfer = new DataTransfer();
		for (const [name, text] of Object.entries(` + quote(files) + `)) dataTransfer.items.add(new File([text], name));
		done($("[data-widget]").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})));
	}}`)
	b.untilText("[data-group=parameter]", "lsm=lockdown,landlock,yama,integrity,apparmor,bpf")
	b.expect(`$$("[data-machines]").map(row => $$("button", row).map(e => e.value)).join(";") == "web1,web2;<b>photo;db1"`)

	b.click("[name=open][value=web2]")
	b.untilText(".answer", "Each module, and why")
	b.click(".opened button")
	b.click("[name=discard][value=db1]")
	b.until(`$$("[data-group]").length == 2 && $$(".files li").length == 3`)
}

func TestALargePasteOutlivesAReload(t *testing.T) {
	b := newTab(t)
	b.open("check/")
	b.set("[name=paste]", strings.Repeat("# a comment of some length\n", 45_000)+"lsm=yama\n")
	b.until(`history.state?.includes("lsm=yama")`)
	b.do(chromedp.Reload())
	b.until(`$("[name=paste]").value.length > 1_200_000`)
}
