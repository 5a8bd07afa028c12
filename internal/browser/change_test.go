package browser

import "testing"

func TestDefineAndCompare(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&preset=series")
	b.show("hooks")
	b.click(".opener")
	b.click(`[data-view=define] button[data-act^="define="]`)
	b.untilActive("capability,warden,selinux,bpf")

	b.typeOver("textarea[name=define]", "LSM_HOOK_INIT(file_opne, selinux_more)")
	b.untilText("[data-status]", `the nearest is "file_open"`)
	b.expect(`$("textarea[name=define]").value.includes("file_opne")`)

	b.drop([]byte("LSM_HOOK(int, 0, door_knock, void)\n"))
	b.untilActive("capability,selinux,bpf")
	b.until(`$("textarea[name=define]").value.includes("door_knock")`)

	b.show("compare")
	b.untilText("[data-view=compare]", "B adds the hook door_knock.")
	b.typeOver("[name=a-cmdline]", "quiet lsm=selinux")
	b.untilText("[data-view=compare]", "B gains bpf")
	b.expect(`$("[name=a-cmdline]").value === "quiet lsm=selinux"`)
	b.click("[data-act='pin=']")
	b.untilText("[data-view=compare]", "Nothing differs")
}

func TestAComparisonFitsOneSlide(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "slides/#v=1&ui.view=compare&ui.machines=skylake,cascadelake,icelake,sapphirerapids")
	b.until(`$w(".slide select[name='ui.machines']")`)
	b.until(`$w(".slide tbody tr:nth-child(5)").checkVisibility() && $w(".slide .sheet-title").checkVisibility()`)
	b.expect(`!$w(".slide [data-off-page]")`)
}
