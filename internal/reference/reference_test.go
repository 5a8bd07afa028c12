package reference

import (
	"strings"
	"testing"
)

func compile(t *testing.T) *Book {
	t.Helper()
	b, err := Compile()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestOnlyWhatDiffersIsADifference(t *testing.T) {
	b := compile(t)
	// What BPF may return here has changed, which is no part of the definition.
	if got := b.Hook("file_open").Differences(); got != nil {
		t.Errorf("file_open differs in %+v", got)
	}
	got := b.Hook("inode_listsecurity").Differences()
	if len(got) != 1 || got[0].Declared.Params[1] != "char *buffer" || got[0].Sentence != "" ||
		!strings.HasSuffix(got[0].Where, "but 7.2.13 and 7.3.8") {
		t.Errorf("inode_listsecurity differs in %+v", got)
	}
	for _, h := range b.Hooks {
		said := h.Definition()
		for _, d := range h.Differences() {
			if d.Sentence != "" && strings.Contains(said, d.Sentence) {
				t.Errorf("%s says %q twice", h.Name, d.Sentence)
			}
			said += d.Sentence
		}
	}
}

func TestCoverageCountsEveryTree(t *testing.T) {
	got := compile(t).Coverage()
	if !strings.HasPrefix(got, "Of the 18 kernel trees that lsmlab has read, this reference shows 13. The other 5") {
		t.Error(got)
	}
}
