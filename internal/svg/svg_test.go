package svg

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// texts parses an image, and returns what it says.
func texts(t *testing.T, image string) (all []string) {
	decoder := xml.NewDecoder(strings.NewReader(image))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return all
		}
		if err != nil {
			t.Fatal(err)
		}
		if text, isText := token.(xml.CharData); isText {
			all = append(all, string(text))
		}
	}
}

func TestTheUsersTextStaysText(t *testing.T) {
	const hostile = `"><script>&`
	s := sheet.Sheet{Title: "\x00" + hostile}
	s.Add(sheet.List{Numbered: true, Items: []sheet.Item{{Text: hostile}}}, sheet.Modules("", []string{hostile}))
	got := texts(t, Sheet(s, "light"))
	want := []string{`\x00` + hostile, `\x00` + hostile, "1.", hostile, hostile}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestLooksComeFromThePagesStyles(t *testing.T) {
	fill := func(class, lsm string, dark bool) string {
		all := looks(box(class, 0, 0, 1, 1), lsm, dark)
		return all[slices.IndexFunc(all, func(l look) bool { return l.name == "fill" })].value
	}
	paper, darkPaper, bpf := fill("tag", "", false), fill("tag", "", true), fill("tag", "bpf", false)
	if !strings.HasPrefix(paper, "#") || paper != fill("blank", "", false) || darkPaper == paper || bpf == paper {
		t.Errorf("a tag is %s, in the dark %s, and for bpf %s", paper, darkPaper, bpf)
	}
	if !strings.Contains(darkRules(), `[fill="`+paper+`"]{fill:`+darkPaper+`}`) {
		t.Errorf("nothing turns the paper dark: %s", darkRules())
	}
}

func TestAPageKeepsWhatIsOutOfSightAndAnImageDropsIt(t *testing.T) {
	later := label("", 0, 0, "later")
	later.During = &drawings.Span{From: 5, To: 9}
	if got := Shapes([]*drawings.Shape{later}, 0); !strings.Contains(got, `data-during="5 9" display="none">later<`) {
		t.Error(got)
	}
	for time, isSeen := range map[float64]bool{0: false, 5: true, 9: false} {
		p := &pen{export: true}
		p.shapes([]*drawings.Shape{later}, scope{time: time})
		if strings.Contains(string(p.svg), "later") != isSeen {
			t.Errorf("at %v: %q", time, p.svg)
		}
	}
}
