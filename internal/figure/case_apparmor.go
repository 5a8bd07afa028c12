package figure

import (
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

func (c caseView) apparmor() []sheet.Block {
	cores := words.Plural(int(c.Result("cores").Value), "core")
	finding := c.say("On " + cores + ", skipping the reference takes {before} opens per second to {after}, " +
		"a gain of {after-gain}. Static calls alone gain {static-gain}.")
	if c.Param("show") == "bars" {
		pair := func(group, detail, before, after string) []sheet.Bar {
			return grouped(group, detail, c.bar("before", before), c.bar("after", after))
		}
		bars := barsOf(
			pair("Opens per second on "+cores, "fitted", "before", "after"),
			pair("With static calls", "model on "+c.CPU, "static", "both"),
			pair("Published", c.Values["published-cores"], "published-before", "published-after"))
		return []sheet.Block{bars, finding}
	}
	published := sheet.Series{Name: "published", Style: sheet.Published}
	for _, name := range []string{"published-before", "published-after"} {
		point := sheet.Point{X: c.Result("published-cores").Value, Y: c.Result(name).Value}
		published.Points = append(published.Points, point)
	}
	chart := sheet.Chart{X: "cores", Y: "million opens per second", Series: []sheet.Series{
		c.series("before (fitted)", "before", sheet.Fitted),
		c.series("static calls", "static", sheet.Solid),
		c.series("after (fitted)", "after", sheet.Fitted),
		published,
	}}
	return []sheet.Block{chart, finding}
}
