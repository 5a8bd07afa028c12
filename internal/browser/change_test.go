package browser

import "testing"

func TestDefineAndCompare(t *testing.T) {
	b := newTab(t)
	b.open("playground/#v=1&preset=series")
	b.show("hooks")
	b.click(".opener")
	b.click("button[name=define]")
	b.untilActive("capability,warden,selinux,bpf")

	b.typeOver("textarea[name=define]", "LSM_HOOK_INIT(file_opne, selinux_more)")
	b.untilText("[data-status]", `the nearest is "file_open"`)
	b.expect(`$("textarea[name=define]").value.includes("file_opne")`)

	b.drop([]byte("LSM_HOOK(int, 0, door_knock, void)\n"))
	b.untilActive("capability,selinux,bpf")
	b.until(`$("textarea[name=define]").value.includes("door_knock")`)

	b.show("compare")
	b.untilText("[data-view=difference]", "Hooks added: door_knock.")
	b.typeOver("[name=a-cmdline]", "quiet lsm=selinux")
	b.untilText("[data-view=difference]", "Gained: bpf.")
	b.expect(`$("[name=a-cmdline]").value === "quiet lsm=selinux"`)
	b.untilText(".both-listings .only:last-child", "jmp")
	b.click("[name=pin]")
	b.untilText("[data-view=difference]", "Nothing differs")
}
