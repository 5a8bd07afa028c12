package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/aid"
)

const listed = `$$(".entries > li > :first-child").map(e => e.textContent.trim().split(" ")[0])`

func TestHookSearchAgreesWithTheEngine(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "hooks/")
	for query, first := range map[string]string{
		"security_file_open":         "file_open",
		"bpf_lsm_path_chmod":         "path_chmod",
		`SEC("lsm.s/file_ioctl")`:    "file_ioctl",
		"kprobe:security_bprm_check": "bprm_check_security",
		"SELinux binder":             "binder_set_context_mgr",
		"unix_find":                  "unix_find",
		"__x64_sys_fork":             "cred_prepare",
		"security_bpf_prog_free":     "bpf_prog_free",
		"security_capable+0x2a/0x70": "capable",
		"mkdir(2)":                   "inode_mkdir",
	} {
		b.set("[data-search]", query)
		got := eval[[]string](b, listed)
		var want []string
		for _, entry := range aid.SearchHooks(query, "") {
			want = append(want, entry.Name)
		}
		if len(got) == 0 || got[0] != first || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s finds %v; want %v, with %s first", query, got, want, first)
		}
	}
}

func TestAnExactNameComesFirst(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "hooks/")
	outranked := eval[[]string](b, listed+`.filter(name => {
		const box = $("[data-search]");
		box.value = name;
		box.dispatchEvent(new Event("input"));
		return $(".entries > li > a").textContent != name;
	})`)
	if len(outranked) > 0 {
		t.Errorf("another hook comes before each of %v", outranked)
	}
}

func TestSearchLeadsToAPageAndBack(t *testing.T) {
	b := newTab(t)
	b.visit(b.site + "hooks/")
	b.typeOver("[data-search]", "lsm/backing_file_alloc\r")
	b.until(`location.pathname == "/hooks/backing_file_alloc/" && $(".facts")`)
	if facts := b.text(".facts"); !strings.Contains(facts, "It is in 6.6.150, 6.12.122, 7.1.5, 7.2.13 and 7.3.8.") {
		t.Errorf("the page says %s", facts)
	}
	b.run(`history.back()`)
	b.until(`$("[data-search]")?.value == "lsm/backing_file_alloc" && $$(".entries > li").length == 1`)

	b.set("[data-search]", "<b>nonesuch")
	b.untilText("[data-found]", "Nothing has that name")

	b.visit(b.site + "syscalls/#q=security_path_chmod")
	b.until(listed + `.join() == "fchmod"`)
}
