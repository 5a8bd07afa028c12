package drawings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/words"
)

// longestLine is how many names of a list are drawn.
const longestLine = 20

// Lineup draws the names on the list in force finding their places in the boot order, or falling out with a reason.
func Lineup(r *engine.Report) Figure {
	l := lineup{Report: r, names: strings.Split(r.Order.List, ",")}
	for _, m := range r.Modules {
		if m.Starts {
			l.started = append(l.started, m)
		}
	}
	f := figure(l.summary(), l.draw)
	f.Lines = l.lines
	return f
}

type lineup struct {
	*engine.Report
	names   []string // as written
	started []engine.Module
}

func (l lineup) module(name string) engine.Module {
	i := slices.IndexFunc(l.Modules, func(m engine.Module) bool { return m.Name == name })
	if i < 0 {
		return engine.Module{}
	}
	return l.Modules[i]
}

// objection says why the name at some place on the list starts nothing, or is empty if it does.
func (l lineup) objection(place int) string {
	name := l.names[place]
	m := l.module(name)
	switch {
	case name == "":
		return "empty"
	case m.Name == "":
		return "no such module"
	case slices.Index(l.names, name) < place:
		return "named before"
	case m.Starts && !m.Movable:
		return "place is fixed"
	case m.Starts:
		return ""
	}
	return fates[m.Verdict]
}

var fates = map[string]string{
	"not-built": "not built", "switched-off": "switched off", "not-chosen": "not chosen", "excluded": "lost to a rival",
	"not-listed": "not listed", "early": "starts early", "first": "always first", "last": "always last",
	"appended": "added by security=",
}

// withNames is the edit that makes these names the list.
func (l lineup) withNames(names []string) string {
	return "cmdline=" + url.QueryEscape(aid.WithList(l.Scenario, names).Cmdline)
}

func (l lineup) moved(place, to int) string {
	rest := slices.Delete(slices.Clone(l.names), place, place+1)
	return l.withNames(slices.Insert(rest, to, l.names[place]))
}

func (l lineup) draw(c *canvas) {
	const top, pitch, height = 40, 25, 21
	width := c.either(82, 104)
	written, order := c.either(156, 232), c.either(316, 480)
	y := func(row int) float64 { return top + pitch*float64(row) }
	c.label("bold", middle, Point{written, 10}, "Named in "+l.Order.Source)
	c.labelWithin("bold", Point{order, 10}, "Started")

	shown := l.names[:min(len(l.names), longestLine)]
	for place, name := range shown {
		if l.objection(place) == "" {
			row := slices.IndexFunc(l.started, func(m engine.Module) bool { return m.Name == name })
			c.arrow("", from(Point{written + width/2, y(place)}).
				easeTo(Point{order - width/2 - 10, y(row)}).lineTo(Point{order - width/2 - 2, y(row)}))
		}
	}
	for row, m := range l.started {
		c.plaque("tag", "on-tag", m.Name, Point{order, y(row)}, width, height).Key = "started " + m.Name
		if !c.narrow() {
			c.label("soft fine", left, Point{order + width/2 + 10, y(row)}, strconv.Itoa(row+1))
			c.label("soft fine", left, Point{order + width/2 + 32, y(row)}, fates[m.Verdict])
		}
	}
	for place, name := range shown {
		at, objection := Point{written, y(place)}, l.objection(place)
		face, letters := "card", ""
		if objection != "" {
			face, letters, at = "tag-idle", "soft", at.plus(-c.either(6, 22), 0)
			c.label("soft fine", right, at.plus(-width/2-7, 1), objection)
		}
		chip := c.plaque(face, letters, name, at, width, height)
		chip.Key = "written " + name + strings.Repeat("+", count(l.names[:place], name))
		if objection != "" {
			chip.Angle = -2.5
		}
		if len(shown) == len(l.names) {
			chip.Edit = l.moved(place, max(place-1, 0))
			for to := range shown {
				chip.Drops = append(chip.Drops, l.moved(place, to))
			}
		}
	}
	rows := max(len(shown), len(l.started))
	if len(shown) < len(l.names) {
		c.label("soft fine", middle, Point{written, y(rows)}, "and "+strconv.Itoa(len(l.names)-len(shown))+" more")
		rows++
	}
	c.height = y(rows) - 8
	l.leftOut(c)
}

func count(names []string, name string) (n int) {
	for _, other := range names {
		if other == name {
			n++
		}
	}
	return n
}

// leftOut draws the modules that are built, and that nothing names. A click adds one to the list.
func (l lineup) leftOut(c *canvas) {
	const heading = "Built, but not named:"
	x, y := TextWidth("fine", heading)+8, c.height+22
	for _, name := range l.unnamed() {
		width := c.chipWidth(name)
		if x+width > c.width {
			x, y = 0, y+28
		}
		chip := c.plaque("tag-idle", "soft", name, Point{x + width/2, y}, width, 22)
		chip.Key, chip.Edit = "written "+name, l.withNames(append(slices.Clone(l.names), name))
		x += width + 6
	}
	if len(l.unnamed()) > 0 {
		c.label("soft fine", left, Point{0, c.height + 22}, heading)
		c.height = y + 14
	}
}

func (l lineup) unnamed() (names []string) {
	for _, m := range l.Modules {
		if m.Built && !m.Starts && !slices.Contains(l.names, m.Name) {
			names = append(names, m.Name)
		}
	}
	return names
}

func (l lineup) summary() string {
	var started []string
	for _, m := range l.started {
		started = append(started, m.Name)
	}
	text := "These start, in order: " + words.And(started) + "."
	for _, m := range l.Modules {
		if m.Built && !m.Starts {
			text += " " + m.Name + " does not: " + m.Reason + "."
		}
	}
	return text
}

// lines gives the fate of each name on the list, and then the boot order.
func (l lineup) lines() []string {
	lines := []string{"Named in " + l.Order.Source + ":"}
	for place, name := range l.names {
		lines = append(lines, "    "+name+": "+cmp.Or(l.objection(place), "starts"))
	}
	lines = append(lines, "Started:")
	for row, m := range l.started {
		lines = append(lines, fmt.Sprintf("  %3d  %-12s %s", row+1, m.Name, fates[m.Verdict]))
	}
	return lines
}
