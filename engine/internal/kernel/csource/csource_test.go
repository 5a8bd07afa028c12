package csource

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestHooks(t *testing.T) {
	f := Read(`/* LSM_HOOK(int, 0, in_comment, void) */
#define LSM_HOOK(RET, DEFAULT, NAME, ...) RET NAME;
puts("LSM_HOOK(int, 0, in_string, void)");
#ifdef CONFIG_A
#ifndef CONFIG_B
#else
LSM_HOOK(int, -EPERM, knock, int (*answer)(int a, int b),
	 int times)
#endif
#endif
LSM_HOOK(void, LSM_RET_VOID, ring, void)
EXPORT_SYMBOL(security_ring);`)
	want := &File{
		Hooks: []Hook{
			{
				Place{7, 8, []string{"CONFIG_A", "CONFIG_B"}},
				"int", "-EPERM", "knock", []string{"int (*answer)(int a, int b)", "int times"},
			},
			{Place{11, 11, []string{}}, "void", "LSM_RET_VOID", "ring", nil},
		},
		Exports: []string{"security_ring"},
	}
	if !reflect.DeepEqual(f, want) {
		t.Errorf("got %+v\nwant %+v", f, want)
	}
}

func TestInits(t *testing.T) {
	f := Read(`struct security_hook_list own_hooks[] = {
#define LSM_HOOK(RET, DEFAULT, NAME, ...) LSM_HOOK_INIT(NAME, stub_##NAME),
	LSM_HOOK_INIT(file_open, &own_open),
};
LSM_HOOK_INIT(task_free, loose)`)
	want := []Init{
		{Place{2, 2, nil}, "NAME", "stub_", true, "own_hooks"},
		{Place{3, 3, nil}, "file_open", "own_open", false, "own_hooks"},
		{Place{5, 5, nil}, "task_free", "loose", false, ""},
	}
	if !reflect.DeepEqual(f.Inits, want) {
		t.Errorf("got %+v\nwant %+v", f.Inits, want)
	}
}

func TestModule(t *testing.T) {
	f := Read(`#define OWN_NAME "own-name"
static const struct lsm_id id = { .name = OWN_NAME };
struct lsm_blob_sizes sizes = { .lbs_xattr_count = 1 };
static bool on;
static int setup(char *text)
{
	return kstrtobool(text, &on);
}
__setup("own=", setup);
__setup("unrelated=", other);
#ifdef CONFIG_OWN_EARLY
DEFINE_EARLY_LSM(own) = {
#else
DEFINE_LSM(own) = {
#endif
	.id = &id, .blobs = &sizes, .enabled = &on,
	.order = LSM_ORDER_LAST,
	.flags = (LSM_FLAG_LEGACY_MAJOR |
		  LSM_FLAG_EXCLUSIVE),
};`)
	if len(f.Modules) != 1 {
		t.Fatalf("got %+v", f.Modules)
	}
	got := f.Modules[0]
	got.Place, got.argument, got.fields = Place{}, "", ""
	want := Module{
		Name: "own-name", EarlyIf: []string{"CONFIG_OWN_EARLY"},
		Order: "LSM_ORDER_LAST", Flags: []string{"LSM_FLAG_LEGACY_MAJOR", "LSM_FLAG_EXCLUSIVE"},
		Last: true, Exclusive: true, LegacyMajor: true, Xattr: true, Off: true,
		Parameters: []Parameter{{Place{9, 9, nil}, "own", true}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestFaultsAndSlips(t *testing.T) {
	for text, want := range map[string]string{
		"LSM_HOOK(int, 0, knock":                                   "LSM_HOOK( is never closed",
		"LSM_HOOK(int, 0, knock)":                                  "with void for no parameters",
		"LSM_HOOK_INIT(file_open)":                                 "write LSM_HOOK_INIT(HOOK, CALLBACK)",
		"DEFINE_LSM(a, b) = {};":                                   "write DEFINE_LSM(NAME)",
		"LSM_HOOK_INT(file_open, a)":                               "the nearest is LSM_HOOK_INIT",
		"LSM_HOOK_INIT_TOGGLEABLE(file_open, a)":                   "the nearest is LSM_HOOK_INIT",
		"DEFINE_LMS(a) = {};":                                      "the nearest is DEFINE_LSM",
		"DEFINE_MUTEX(a); DEFINE_IDA(b); LSM_HOOK_INIT is a macro": "",
	} {
		f := Read(text)
		got := slices.Concat(f.Faults, f.Slips)
		var messages string
		for _, fault := range got {
			messages += fault.Message
		}
		if !strings.Contains(messages, want) || want == "" && messages != "" {
			t.Errorf("%s: got %+v, want %q", text, got, want)
		}
	}
}

func TestUncommentKeepsPlaces(t *testing.T) {
	const text, want = "a /* b\nc */ \"// d\" // e\nf", "a     \n     \"// d\"     \nf"
	if got := Uncomment(text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
