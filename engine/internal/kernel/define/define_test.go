package define_test

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// A definitionCase is one file of testdata/definitions.txtar.
type definitionCase struct {
	name     string
	scenario engine.Scenario
	wants    []string
}

func definitionCases(t testing.TB) (cases []definitionCase) {
	archive, err := txtar.ParseFile("testdata/definitions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		parts := strings.Split(strings.TrimSuffix(string(f.Data), "\n"), "\n% ")
		c := definitionCase{name: f.Name, wants: parts[1:]}
		link, given := strings.CutPrefix(c.wants[0], "with ")
		if given {
			c.wants = c.wants[1:]
			link, hook, _ := strings.Cut(link, "&hook=") // a hook that is yet to be defined
			hook, rest, _ := strings.Cut(hook, "&")
			c.scenario, _ = engine.ParseLink(link + "&" + rest)
			c.scenario.Hook = hook
		}
		c.scenario.Define = append(c.scenario.Define, parts[0])
		cases = append(cases, c)
	}
	return cases
}

func evaluate(t testing.TB, s engine.Scenario) engine.Report {
	t.Helper()
	r, err := engine.Evaluate(s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func toJSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// observed answers one line of a case from a report.
func observed(r *engine.Report, key string) string {
	switch key {
	case "active":
		return strings.Join(r.Active, ",")
	case "ran":
		return cmp.Or(strings.Join(r.Lane().Call.Ran, ","), "none")
	case "slots":
		return strconv.Itoa(*r.Slots)
	}
	callbacks, built := r.Hooks[strings.TrimSuffix(key, ":")]
	if !built {
		return "absent"
	}
	var names []string
	for _, c := range callbacks {
		names = append(names, c.Callback)
	}
	return strings.Join(names, ",")
}

func TestDefinitions(t *testing.T) {
	for _, c := range definitionCases(t) {
		t.Run(c.name, func(t *testing.T) {
			r, err := engine.Evaluate(c.scenario)
			message, refused := strings.CutPrefix(c.wants[0], "error ")
			if refused {
				_, typed := errors.AsType[*engine.DefinitionError](err)
				if !typed || !strings.Contains(err.Error(), message) {
					t.Fatalf("got %v, want %q", err, message)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range c.wants {
				key, want, _ := strings.Cut(line, " ")
				if key == "says" && !strings.Contains(strings.Join(r.Notes, " "), want) {
					t.Errorf("the notes lack %q: %q", want, r.Notes)
				}
				if key != "says" && observed(&r, key) != want {
					t.Errorf("%s %s, want %s", key, observed(&r, key), want)
				}
			}
			survivesALink(t, c.scenario)

			saved := c.scenario
			saved.Define = []string{"\ufeff" + strings.ReplaceAll(c.scenario.Define[0], "\n", "\r\n")}
			if toJSON(t, evaluate(t, saved)) != toJSON(t, r) {
				t.Error("the same text with a byte order mark and CRLF gives another report")
			}
		})
	}
}

// survivesALink requires the same report through a link, but for what the notes say of the text.
func survivesALink(t testing.TB, s engine.Scenario) {
	t.Helper()
	back, problems := engine.ParseLink(s.Link())
	if problems != nil {
		t.Fatalf("%q\n%s", problems, s.Define)
	}
	want, got := evaluate(t, s), evaluate(t, back)
	want.Notes, got.Notes = nil, nil
	if toJSON(t, got) != toJSON(t, want) {
		t.Fatalf("a link turned\n%s\ninto\n%s", s.Define, back.Define)
	}
	if back.Link() != s.Link() {
		t.Fatalf("a second link differs:\n%s\n%s", s.Link(), back.Link())
	}
}

// randomDefinitions returns source that is often valid, and a line that starts its modules.
func randomDefinitions(r *rand.Rand) (source, line string) {
	var b strings.Builder
	hooks := []string{"file_open", "file_ioctl", "task_free", "path_mkdir", "task_prctl"}
	for i := range r.IntN(3) {
		name := "hook" + strconv.Itoa(i)
		result := pick(r, "int, 0", "int, -EOPNOTSUPP", "int, 1", "void, LSM_RET_VOID")
		params := pick(r, "void", "struct file *file", "int a,\n\tconst char *b, u64 c")
		fmt.Fprintf(&b, "LSM_HOOK(%s, %s, %s)\n", result, name, params)
		b.WriteString(pick(r, "", "EXPORT_SYMBOL(security_"+name+");\n"))
		hooks = append(hooks, name)
	}
	b.WriteString(pick(r, "", "-LSM_HOOK_INIT(file_open, apparmor_file_open)\n"))
	b.WriteString(pick(r, "", "-LSM_HOOK(int, 0, file_lock, void)\n"))
	fmt.Fprintf(&b, "LSM_HOOK_INIT(%s, yama_more)\n", pick(r, hooks...))
	line = "lsm=apparmor,yama"
	for i := range r.IntN(4) {
		name := "module" + strconv.Itoa(i)
		guard := pick(r, "CONFIG_SECURITY_PATH", "CONFIG_SECURITY_INFINIBAND", "CONFIG_NOVEL")
		fmt.Fprintf(&b, "#if %sdefined(%s)\n", pick(r, "", "!"), guard)
		fmt.Fprintf(&b, "LSM_HOOK_INIT(%s, first%d)\n#endif\n", pick(r, hooks...), i)
		fmt.Fprintf(&b, "LSM_HOOK_INIT(%s, second%d)\n", pick(r, hooks...), i)
		fmt.Fprintf(&b, "int on%d = %d;\nmodule_param(on%[1]d, bool, 0);\n", i, r.IntN(2))
		fields := pick(r, "", ".order = LSM_ORDER_LAST", ".order = LSM_ORDER_FIRST", ".flags = LSM_FLAG_EXCLUSIVE",
			".enabled = &on"+strconv.Itoa(i))
		fmt.Fprintf(&b, "%s(%s) = { %s };\n", pick(r, "DEFINE_LSM", "DEFINE_LSM", "DEFINE_EARLY_LSM"), name, fields)
		line = strings.Replace(line, "lsm=", "lsm="+pick(r, "", name+","), 1)
		line += pick(r, "", fmt.Sprintf(" %s.on%d=%d", name, i, r.IntN(2)))
	}
	return b.String(), line
}

func TestRandomDefinitionsSurviveALink(t *testing.T) {
	r := rand.New(rand.NewPCG(16, 1))
	for range 60 {
		source, line := randomDefinitions(r)
		survivesALink(t, engine.Scenario{Define: []string{source}, Cmdline: line, Hook: "file_open"})
	}
}

func TestDefinitionsMatchAVendorsBoots(t *testing.T) {
	config, err := engine.ReadConfig(shared.Read(t, "images/vendor-6.12/config"))
	if err != nil {
		t.Fatal(err)
	}
	patch := string(shared.Read(t, "images/vendor-6.12/vendor.patch"))
	for _, path := range shared.Glob(t, "images/vendor-6.12/*.json") {
		var boot struct {
			Cmdline string
			Active  []string
			Slots   int
			Hooks   map[string][]string // "LSM CALLBACK"
		}
		data, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(data, &boot) != nil {
			t.Fatalf("cannot read %s: %v", path, err)
		}
		s := engine.Scenario{Config: config, Define: []string{patch}, Cmdline: boot.Cmdline}
		r := evaluate(t, s)
		if !slices.Equal(r.Active, boot.Active) || *r.Slots != boot.Slots || len(r.Hooks) != len(boot.Hooks) {
			t.Errorf("%s: %v start, with %d slots and %d hooks", path, r.Active, *r.Slots, len(r.Hooks))
		}
		for hook, want := range boot.Hooks {
			var got []string
			for _, c := range r.Hooks[hook] {
				got = append(got, c.LSM+" "+c.Callback)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s has %v, want %v", path, hook, got, want)
			}
		}
		if strings.Contains(s.Link(), "seen") {
			t.Errorf("the link carries the patch's code: %s", s.Link())
		}
	}
}

func TestTextsKeepTheirOwnCallbacks(t *testing.T) {
	const module = "DEFINE_LSM(keeper) = {};"
	const alone = "LSM_HOOK_INIT(file_open, count)"
	const inArray = "struct security_hook_list tally_hooks[] = { " + alone + " };"
	for callback, want := range map[string]string{
		inArray: "tally, which has no DEFINE_LSM",
		alone:   "nothing says whose callback count is",
	} {
		_, err := engine.Evaluate(engine.Scenario{Define: []string{module, callback}})
		fault, isFault := errors.AsType[*engine.DefinitionError](err)
		if !isFault || fault.Text != 1 || !strings.Contains(fault.Message, want) {
			t.Errorf("%s: got %v, want %q", callback, err, want)
		}
	}
}

func TestAWholeConfigSettlesAModulesOwnSymbol(t *testing.T) {
	const module = "#ifdef CONFIG_PORTER\nLSM_HOOK_INIT(file_lock, bolt)\nDEFINE_LSM(porter) = {};\n#endif\n"
	const fragment = "CONFIG_X86_64=y\nCONFIG_SECURITY=y\nCONFIG_LSM=\"porter\"\n"
	whole := fragment
	for i := range 1000 {
		whole += fmt.Sprintf("CONFIG_DRIVER_%d=m\n", i)
	}
	for _, c := range []struct {
		config string
		starts bool
	}{
		{whole, false},
		{whole + "CONFIG_PORTER=y\n", true},
		{fragment, true},
		{fragment + "# CONFIG_PORTER is not set\n", false},
	} {
		s := engine.Scenario{Config: c.config, Define: []string{module}}
		if r := evaluate(t, s); slices.Contains(r.Active, "porter") != c.starts {
			t.Errorf("a config that ends in %q starts %v", c.config[len(c.config)-30:], r.Active)
		}
		survivesALink(t, s)
	}
}

func TestAPatchReadsTheSameHoweverItCame(t *testing.T) {
	const (
		patch = "--- /dev/null\n+++ b/security/a.c\n@@ -0,0 +1,2 @@\n" +
			"+\tLSM_HOOK_INIT(file_lock, bolt)\n+DEFINE_LSM(a) = { .order = LSM_ORDER_LAST };\n"
		header = "From: a@example.org\nSubject: [PATCH] add a\n"
		parts  = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nSee the attachment.\n--b\n"
	)
	inBase64 := base64.StdEncoding.EncodeToString([]byte(patch)) + "\n"
	printable := strings.NewReplacer("=", "=3D", "\t", "=09", "file_", "file_=\n").Replace(patch)
	want, err := engine.ReadDefinitions(patch)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"in colour":        strings.ReplaceAll("\n"+patch, "\n", "\x1b[m\n\x1b[32m"),
		"base 64":          header + "Content-Transfer-Encoding: BASE64\n\n" + inBase64,
		"quoted-printable": header + "content-transfer-encoding: quoted-printable\n\n" + printable,
		"in a mailbox":     "From 0 Mon Sep 17 2001\n" + header + "Content-Transfer-Encoding: base64\n\n" + inBase64,
	} {
		got, err := engine.ReadDefinitions(text)
		if err != nil || got.Source != want.Source {
			t.Errorf("%s: got %q, %v", name, got.Source, err)
		}
	}
	for text, cause := range map[string]string{
		header + parts + "Content-Transfer-Encoding: base64\n\n" + inBase64: "has an attachment in base 64",
		inBase64:  "this is base 64",
		printable: "this is quoted-printable",
		header + "Content-Transfer-Encoding: base64\n\n" + inBase64[:30] + "\n": "cannot be decoded",
	} {
		if _, err := engine.ReadDefinitions(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestTheSeriesPointsToItsSettings(t *testing.T) {
	_, err := engine.ReadDefinitions(string(shared.Read(t, "sources/static-calls-series.txt")))
	if err == nil || !strings.Contains(err.Error(), "--dispatch and --bpf-keys") {
		t.Errorf("got %v", err)
	}
}

func TestDefinitionLimits(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat(" ", 4<<20+1):                              "limit of 4 MiB",
		strings.Repeat("LSM_HOOK_INIT(a, yama_b)\n", 401):         "limit of 400 definitions",
		"LSM_HOOK(int, 0, " + strings.Repeat("a", 65) + ", void)": "at most 64 characters",
	} {
		_, err := engine.ReadDefinitions(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDefinitions(f *testing.F) {
	for _, c := range definitionCases(f) {
		f.Add(c.scenario.Define[len(c.scenario.Define)-1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := engine.Scenario{Define: []string{text}}
		d, err := engine.ReadDefinitions(text)
		if err != nil {
			return
		}
		for _, taken := range d.Taken {
			if taken.Kind == "hook" && taken.Action != "remove" {
				s.Hook = taken.Name
			}
		}
		_, err = engine.Evaluate(s)
		_, refused := errors.AsType[*engine.DefinitionError](err)
		switch {
		case err == nil:
			survivesALink(t, s)
		case !refused && !strings.Contains(err.Error(), "unknown hook"): // the default hook may have been removed
			t.Fatal(err)
		}
	})
}

// BenchmarkPatch reads a megabyte of patch: a module, and hundreds of files of other code.
func BenchmarkPatch(b *testing.B) {
	const function = "+/* A comment. */\n+static int work(struct file *file)\n" +
		"+{\n+\treturn log(\"text\", file);\n+}\n \n"
	var patch strings.Builder
	for i := 0; patch.Len() < 1<<20; i++ {
		fmt.Fprintf(&patch, "--- a/fs/%d.c\n+++ b/fs/%[1]d.c\n@@ -1,30 +1,180 @@\n%s", i, strings.Repeat(function, 30))
	}
	patch.WriteString("--- /dev/null\n+++ b/security/a.c\n@@ -0,0 +1,2 @@\n")
	patch.WriteString("+LSM_HOOK_INIT(file_ioctl, a_ioctl)\n+DEFINE_LSM(a) = {};\n")
	s := engine.Scenario{Define: []string{patch.String()}}
	b.ReportAllocs()
	for b.Loop() {
		evaluate(b, s)
	}
}

// BenchmarkAwkwardDefinitions reads a megabyte of each shape that could make the reader slow.
func BenchmarkAwkwardDefinitions(b *testing.B) {
	const module = "DEFINE_LSM(a) = { .name = A, .enabled = &on, .blobs = &on }; __setup(\"a=\", on);\n"
	fill := func(piece string) string { return strings.Repeat(piece, (1<<20)/len(piece)) }
	for name, text := range map[string]string{
		"unclosed":   fill("LSM_HOOK("),
		"mentions":   fill("LSM_HOOK "),
		"conditions": "#if " + fill("A && ") + "0\n" + fill("LSM_HOOK_INIT(a, b)\n"),
		"modules":    strings.Repeat(module, 32) + fill("on "),
		"hunks":      fill("@@ -1 +1 @@\n LSM_HOOK_INIT(a, b)\n"),
		"files":      fill("--- a\n+++ b.c\n@@ -1 +1 @@\n+LSM\n"),
		"slips":      fill("DEFINE_MUTEX(a)"),
		"mails":      fill("\nFrom a\nContent-Transfer-Encoding: base64\n\nTFNN"),
		"blank":      "LSM" + fill("\n"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = engine.ReadDefinitions(text)
			}
		})
	}
}
