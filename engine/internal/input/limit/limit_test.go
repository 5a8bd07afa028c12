package limit

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestManualStatesEveryLimit(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	kib := func(bytes int) string { return fmt.Sprint(bytes>>10, " KiB") }
	mib := func(bytes int) string { return fmt.Sprint(bytes>>20, " MiB") }
	for subject, figure := range map[string]any{
		"A config or paste":      mib(Input),
		"Lines in a paste":       Lines,
		"A command line":         kib(Cmdline),
		"A link":                 kib(Link),
		"A CPU profile":          kib(Profile),
		"An HTTP request":        mib(RequestBody),
		"Actions":                Actions,
		"BPF programs":           Programs,
		"Instructions":           Steps,
		"A kernel image":         mib(Image),
		"Symbols in an image":    Symbols,
		"Security modules":       Modules,
		"Hooks in an image":      Hooks,
		"A function of an image": kib(Function),
		"Source and patches":     mib(Definitions),
		"Hooks modules and":      Defined,
		"Those definitions":      kib(DefinedSource),
		"Characters in a name":   DefinedName,
		"Slots":                  Slots,
		"One line of a paste":    kib(Line),
		"Commands settings":      Statements,
		"Facts of one kind":      Rivals,
		"Different candidates":   Candidates,
		"GRUB's settings":        kib(Script),
		"Names in counts":        Counted,
		"Calls in counts":        int64(Calls),
		"The kernel's symbols":   Sampled,
		"Bytes in one of those":  SymbolName,
		"Machines in a fleet":    Machines,
		"One stream of hosts":    mib(Stream),
	} {
		_, rest, _ := strings.Cut(strings.ReplaceAll(string(page), ",", ""), "\n| "+subject)
		row, _, _ := strings.Cut(rest, "\n")
		if !strings.HasSuffix(row, fmt.Sprintf("| %v |", figure)) {
			t.Errorf("docs/limits.md says %q of %q, and the limit is %v", row, subject, figure)
		}
	}
}
