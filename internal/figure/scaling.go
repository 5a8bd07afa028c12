package figure

import (
	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var scaling = &view.View{
	Name: "scaling", Title: "Cycles by number of modules", Controls: []string{"cpu"}, NeedsCode: true,
	Build: buildScaling,
}

func buildScaling(m *view.Model) error {
	c, err := m.Compare()
	if err != nil {
		return err
	}
	usual, _ := usualScaling(m)
	m.Sheet, m.Data = scalingSheet(m.Report, c.Modules, usual), c.Modules
	return nil
}

// usualScaling is the costs under the CPU's usual mitigations, or nil if the command line leaves those alone.
func usualScaling(m *view.Model) ([]engine.Pair, error) {
	if m.Scenario.Cmdline == "" {
		return nil, nil
	}
	s := m.Scenario
	s.Cmdline, s.Do = "", nil
	usual, err := engine.Evaluate(s)
	now := m.Report.Mitigations
	if err != nil || usual.Mitigations.Indirect == now.Indirect && usual.Mitigations.Return == now.Return {
		return nil, err
	}
	c, err := engine.Compare(s)
	return c.Modules, err
}

// scalingSheet plots cost against modules, hot beside cold.
func scalingSheet(r *engine.Report, byCount, usual []engine.Pair) sheet.Sheet {
	var both sheet.Beside
	for _, caches := range states {
		both.Parts = append(both.Parts, scalingIn(caches, byCount, usual))
	}
	s := sheet.Sheet{Title: r.Hook.Wrapper + " on " + r.Mitigations.CPU + ", by number of modules"}
	s.Add(both)
	s.Notes(hotAndColdMean + " Bands are the estimates' ranges. " +
		"The static line flattens where the last slot fills, since a tail call saves a return.")
	return s
}

// scalingIn plots one state of the caches. The usual costs, if there are any, stay as ghosts and hold the axis still.
func scalingIn(caches string, byCount, usual []engine.Pair) []sheet.Block {
	list, static := curves(byCount, caches)
	chart := sheet.Chart{X: "modules on the hook", Y: "cycles per " + caches + " call"}
	chart.Series = []sheet.Series{list, static}
	if usual != nil {
		usualList, usualStatic := curves(usual, caches)
		chart.Series = append(chart.Series, ghost(usualList), ghost(usualStatic))
	}
	slope := func(s sheet.Series) string { return words.Whole(s.Points[2].Y - s.Points[1].Y) }
	sentence := para("One more module adds about %s cycles to the list and %s to static calls (%s; %s).",
		slope(list), slope(static), caches, basisOf(byCount[2].With(caches)))
	return []sheet.Block{chart, sentence}
}

func curves(byCount []engine.Pair, caches string) (list, static sheet.Series) {
	list, static = sheet.Series{Name: "list", Style: sheet.Hatched}, sheet.Series{Name: "static", Style: sheet.Solid}
	for n, p := range byCount {
		p = p.With(caches)
		point := func(e engine.Estimate) sheet.Point {
			return sheet.Point{X: float64(n), Y: e.Cycles, Low: e.Low, High: e.High}
		}
		list.Points = append(list.Points, point(p.List))
		static.Points = append(static.Points, point(p.Static))
	}
	return list, static
}

func ghost(s sheet.Series) sheet.Series {
	s.Name, s.Style = s.Name+", with the usual mitigations", sheet.Ghost
	return s
}
