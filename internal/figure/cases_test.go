package figure

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

func isBadlyLabelled(b sheet.Bar) bool { return b.Text == "" || len(b.Label) > 14 }
func isPublished(b sheet.Bar) bool     { return b.Style == sheet.Published }
func isEmpty(s sheet.Series) bool      { return s.Points == nil }

// hasGap finds the place of a value that the report lacks.
func hasGap(sentence string) bool {
	gaps := []string{"  ", " .", " ,", " ;"}
	return slices.ContainsFunc(gaps, func(gap string) bool { return strings.Contains(sentence, gap) })
}

func TestCaseSheets(t *testing.T) {
	for _, c := range engine.Cases() {
		r, _ := engine.Case(c.Name, nil, engine.Scenario{})
		published := false
		for _, show := range r.Params[len(r.Params)-1].Choices {
			r, err := engine.Case(c.Name, map[string]string{"show": show}, engine.Scenario{})
			if err != nil {
				t.Fatal(err)
			}
			for i, block := range CaseSheet(r).Blocks {
				fits := i > 0 // the picture comes first
				switch b := block.(type) {
				case sheet.Bars:
					fits = !slices.ContainsFunc(b.Rows, isBadlyLabelled)
					published = published || slices.ContainsFunc(b.Rows, isPublished)
				case sheet.Chart:
					fits = len(b.Series) <= 4 && !slices.ContainsFunc(b.Series, isEmpty)
				case sheet.Code:
					fits = fits && len(b) <= 14 && slices.ContainsFunc(b, func(l sheet.Line) bool { return l.Marked })
				case sheet.Para:
					fits = fits && !hasGap(string(b))
				}
				if !fits {
					t.Errorf("%s, %s: block %d is out of place, incomplete or too large: %v", c.Name, show, i, block)
				}
			}
		}
		if !published {
			t.Errorf("%s never draws its published figures", c.Name)
		}
	}
}
