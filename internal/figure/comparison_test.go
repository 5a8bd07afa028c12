package figure

import (
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/text"
	"github.com/lsmlab/lsmlab/internal/view"
)

func TestAComparisonsLinkOpensTheSameReport(t *testing.T) {
	a := engine.Scenario{Preset: "debian-6.1", CPU: "zen4", Cmdline: "mitigations=off"}
	b := engine.Scenario{Preset: "debian-6.12", CPU: "zen4", Do: []string{"attach file_open 0"}}
	q := Question{
		Sides:    [2]engine.Scenario{a, b},
		Machines: []engine.Scenario{b, {CPU: "icelake"}},
		Counts:   []byte("calls syscall\n1000 openat\n"),
		Seconds:  2,
		Shared:   []string{CountsInWords("your counts", 2)},
	}
	c, err := Compare(q)
	if err != nil {
		t.Fatal(err)
	}
	_, link, _ := strings.Cut(c.Address(), "#")
	state, problems := Views.Open("compare", strings.Replace(link, "&ui.panel=compare", "", 1))
	m, err := view.Build(state)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	words := func(s sheet.Sheet) string {
		s.Setting = nil
		return text.Markdown(s.Brief(), "/")
	}
	if got, want := words(m.Sheet), words(c.Sheet()); got != want {
		t.Errorf("the link shows\n%s\nand not\n%s", got, want)
	}
	again, _ := Compare(question(m, a))
	if strings.Contains(again.Address(), "dispatch") {
		t.Errorf("the link holds a design that nobody chose: %s", again.Address())
	}
}
