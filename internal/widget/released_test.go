package widget_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/view"
)

// renamed are the keys that a link may give back under another name or value. Other tests follow each of them.
var renamed = []string{"ui.pin", "ui.tab", "ui.panel"}

func TestReleasedLinksOpenWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		name, link, active := fields[0], fields[1], fields[2]
		p := open(t, name, link)
		if p.Notice != "" || p.has("data-refused") {
			t.Errorf("%s is not opened whole: %s", link, p.Notice)
		}
		if got := strings.Join(p.Active, ","); got != active {
			t.Errorf("%s starts %s, not %s", link, got, active)
		}
		if strangers := model(t, name, link).Strangers(); len(strangers) > 0 {
			t.Errorf("%s has settings that %s no longer knows: %v", link, name, strangers)
		}
		kept := view.Pairs(p.Link)
		for _, pair := range view.Pairs(link) {
			isKept := slices.ContainsFunc(kept, func(e view.Edit) bool { return e.Name == pair.Name && e.Value == pair.Value })
			if !isKept && !slices.Contains(renamed, pair.Name) {
				t.Errorf("%s=%s is not in %s", pair.Name, pair.Value, p.Link)
			}
		}
	}
}
