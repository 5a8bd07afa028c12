package paste

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A grubWriter makes up files for /etc/default/grub, in as much of sh as people use there.
type grubWriter struct {
	*rand.Rand
	isPlain bool // only assignments and expansions
}

func (w grubWriter) one(of ...string) string { return of[w.IntN(len(of))] }

func (w grubWriter) variable() string {
	return w.one("GRUB_CMDLINE_LINUX", "GRUB_CMDLINE_LINUX", "GRUB_CMDLINE_LINUX_DEFAULT", "EXTRA", "mac")
}

func (w grubWriter) parameter() string {
	return w.one("quiet", "console=ttyS0", "apparmor=0", "apparmor=1", "lsm=yama,bpf", "lsm=landlock,apparmor",
		"security=selinux")
}

// word is what may stand within double quotes.
func (w grubWriter) word() string {
	v := w.variable()
	switch w.IntN(14) {
	case 0, 1:
		return "$" + v
	case 2:
		return "${" + v + "}"
	case 3:
		return "${" + v + w.one(":-", "-", ":+", "+", ":=") + w.parameter() + "}"
	case 4:
		return "${" + v + ":+$" + v + " }" + w.parameter()
	case 5:
		return "${" + v + w.one("%", "#", "%%") + w.parameter() + "}"
	case 6:
		return w.one("", "quiet") + "\\\n" + w.one("", "\t") + w.parameter()
	case 7:
		if !w.isPlain {
			return w.one("$(echo "+w.parameter()+")", "`echo "+w.parameter()+"`", "$(cat machine)", "${"+v+"%% *}")
		}
	}
	return w.parameter()
}

func (w grubWriter) assignment() string {
	value := w.word()
	for range w.IntN(3) {
		value += " " + w.word()
	}
	switch w.IntN(12) {
	case 0:
		value = "'" + w.parameter() + " " + w.parameter() + "'"
	case 1:
		value = w.parameter()
	case 2:
		value = w.parameter() + `\ '` + w.parameter() + `'" ` + value + `"`
	case 3:
		value = `""`
	default:
		value = `"` + value + `"`
	}
	return w.one("", "", "", "", "export ") + w.variable() + "=" + value
}

func (w grubWriter) condition() string {
	v := w.variable()
	return w.one("true", "false", "[ -e machine ]", "[ ! -e machine ]", "grep -q x machine",
		`[ -z "$`+v+`" ]`, `test -n "$`+v+`"`, `[ "$`+v+`" = quiet ]`)
}

func (w grubWriter) statement(depth int) string {
	kind := w.IntN(22)
	isBranch := kind == 4 || kind == 5 || 7 <= kind && kind <= 11
	if depth == 2 || isBranch && w.isPlain {
		return w.assignment()
	}
	inner := func() string { return w.statement(depth + 1) }
	switch kind {
	case 0, 1:
		return w.assignment() + w.one("; ", ";", " && ") + w.assignment()
	case 2:
		return w.assignment() + " # " + w.variable() + "=" + w.parameter()
	case 3:
		return w.one("#", "# /boot/grub/grub.cfg\n# try ") + w.variable() + `="` + w.parameter() + "\"\n:"
	case 4:
		return "if " + w.condition() + w.one("; then\n\t", "\nthen\n") + inner() + "\n" + w.one("",
			"else\n\t"+inner()+"\n") + "fi"
	case 5:
		return w.condition() + w.one(" && ", " || ", " &&\n") + w.assignment()
	case 6:
		return "unset " + w.variable()
	case 7:
		return w.one("( ", "{ ") + w.assignment()
	case 8:
		return "for p in quiet " + w.parameter() + "; do\n\t" + w.variable() + "=\"$GRUB_CMDLINE_LINUX $p\"\ndone"
	case 9:
		return "case $(cat machine) in\n\tquiet) " + w.assignment() + " ;;\n\t*)\n\t\t" + w.assignment() +
			"\n\t\t;;\nesac"
	case 10:
		return "set_up() {\n\t" + w.assignment() + "\n}" + w.one("", "\nset_up")
	case 11:
		return w.one("GRUB_TIMEOUT=5", "GRUB_DISTRIBUTOR=`echo Debian`", ": ${"+w.variable()+":="+w.parameter()+"}",
			"eval 'EXTRA=quiet'")
	}
	return w.assignment()
}

func (w grubWriter) file() string {
	lines := []string{w.one("", "# Never add apparmor=0 here."), `GRUB_CMDLINE_LINUX_DEFAULT="quiet"`,
		`GRUB_CMDLINE_LINUX=""`, w.one(`EXTRA=""`, "EXTRA=quiet"), "mac=apparmor=0"}
	for range 1 + w.IntN(4) {
		s := w.statement(0)
		lines = append(lines, s)
	}
	text := strings.Join(lines, "\n") + "\n"
	// Close each group on the line after its assignment.
	for opener, closer := range map[string]string{"( ": " )", "{ ": "; }"} {
		for at := 0; ; {
			i := strings.Index(text[at:], opener)
			if i < 0 {
				break
			}
			end := at + i + strings.Index(strings.ReplaceAll(text[at+i:], "\\\n", "  "), "\n")
			text, at = text[:end]+closer+text[end:], end
		}
	}
	return text
}

// sourceAll has a real sh source each file, on a machine that has the file "machine" and on one that does not.
func sourceAll(t *testing.T, files []string) (lines [][]string) {
	dir := t.TempDir()
	var script strings.Builder
	for i, text := range files {
		name := filepath.Join(dir, strconv.Itoa(i))
		err := os.WriteFile(name, []byte(text), 0o644)
		if err != nil {
			t.Fatal(err)
		}
		script.WriteString("(. " + name +
			` 2>/dev/null; printf '%s' "$GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT"); echo` + "\n")
	}
	for _, prepare := range []string{"", "echo apparmor=0 > machine\n"} {
		sh := exec.Command("sh")
		sh.Dir, sh.Stdin = dir, strings.NewReader(prepare+script.String())
		out, err := sh.Output()
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.Split(string(out), "\n"))
	}
	return lines
}

// A file is read as sh reads it, or as unknown. A plain one is never unknown.
func TestGRUBFilesReadAsShReadsThem(t *testing.T) {
	_, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("needs sh")
	}
	r := rand.New(rand.NewPCG(12, 3))
	isPlain := func(i int) bool { return i%3 == 0 }
	files := make([]string, 900)
	for i := range files {
		files[i] = grubWriter{r, isPlain(i)}.file()
	}
	machines := sourceAll(t, files)

	for i, text := range files {
		// The file comes by its name, below a prompt, or as a paste in which its lines must be recognised.
		for _, source := range []Source{{grubDefaults, text}, {"", "$ cat " + grubDefaults + "\n" + text}, {"", text}} {
			f, err := factsOf(source.Name, source.Text)
			if err != nil {
				t.Fatalf("%v:\n%s", err, text)
			}
			if f.Intended.Uncertain || f.Choices != nil {
				if isPlain(i) {
					t.Errorf("a plain file is unknown:\n%s\n%s", source.Text, summary(f))
				}
				continue
			}
			for _, lines := range machines {
				if !slices.Equal(strings.Fields(f.Intended.Text), strings.Fields(lines[i])) {
					t.Errorf("got %q, but sh gives %q:\n%s", f.Intended.Text, lines[i], source.Text)
				}
			}
		}
	}
}
