package engine_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// verdict sets an answer on a few lines. A list that is only likely has "?" in front.
func verdict(d engine.Diagnosis) string {
	text := "active " + activeText(d)
	if d.Active == nil {
		text += " " + strings.Join(d.Likely, ",")
	}
	for _, f := range d.Findings {
		if !slices.Contains([]string{"built-not-listed", "always-active", "lockdown-idle", "bpf-skips-xattr-check"}, f.Code) {
			text += "\n" + f.Severity + " " + f.Code
		}
	}
	if d.Change != nil {
		text += "\n" + strings.TrimSpace(d.Change.Outcome+" "+strings.Join(d.Change.Set, " "))
	}
	return text
}

// Each case of testdata/formats.txt is "=== title", a paste about Ubuntu 24.04, "==>" and the verdict.
func TestFormats(t *testing.T) {
	data, err := os.ReadFile("testdata/formats.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := strings.Split(string(data), "\n=== ")
	for i, c := range cases[1:] {
		question, _, _ := strings.Cut(c, "\n==>\n")
		_, paste, _ := strings.Cut(question, "\n")
		d := mustCheck(t, engine.CheckRequest{Scenario: onARM("ubuntu-24.04"), Inputs: pasted(paste)})
		cases[i+1] = question + "\n==>\n" + verdict(d) + "\n"
	}
	shared.Golden(t, "testdata/formats.txt", strings.Join(cases, "\n=== "))
}
