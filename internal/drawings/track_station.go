package drawings

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A station is where a slot's module stands, with any BPF programs coupled behind it.
type station struct {
	slot    int
	centre  Point
	width   float64
	upright bool
}

// coupling is the length of rail between bpf and its programs.
const coupling = 5

// stationWidth is the least room that a slot's station needs.
func (t *trip) stationWidth(c *canvas, slot int) float64 {
	width := c.chipWidth(t.Slots[slot].LSM)
	if t.hasPrograms(slot) {
		width += coupling + c.chipWidth(t.programsLabel(c))
	}
	return width
}

func (t *trip) programsLabel(c *canvas) string {
	switch n := len(t.programs); {
	case n == 1:
		return "program"
	case c.narrow():
		return "prog ×" + strconv.Itoa(n)
	default:
		return words.Plural(n, "program")
	}
}

func (t track) station(c *canvas, trip *trip, s station) {
	slot := trip.Slots[s.slot]
	face, letters, height := "tag", "on-tag", float64(chipHeight)
	if !slot.Ran {
		face, letters = "tag-idle", "soft"
	}
	if s.upright && c.narrow() {
		height = 18
	}
	refuses := trip.refused && trip.visits[len(trip.visits)-1].slot == s.slot
	programRefuses := trip.hasPrograms(s.slot) &&
		slices.ContainsFunc(trip.programs, func(p engine.Program) bool { return p.Returns != 0 })

	g := c.group(s.centre, func(c *canvas) {
		width := s.width // of the module's own chip
		if trip.hasPrograms(s.slot) {
			width = c.chipWidth(slot.LSM)
			rest := s.width - width - coupling
			programs(c, trip.programsLabel(c), slot.Ran, Point{(s.width - rest) / 2, 0}, rest, height)
		}
		c.plaque(face, letters, slot.LSM, Point{(width - s.width) / 2, 0}, width, height)
		if refuses {
			c.noEntry(Point{s.width/2 - 1, -height / 2})
		}
	})
	g.Key = slot.Callback.Callback
	if s.upright {
		g.Angle = -90
	}
	if t.Refusals && t.Hook.Type != "void" && slot.Enabled && !programRefuses {
		g.Edit = "return." + url.QueryEscape(slot.LSM) + "="
		if !refuses {
			g.Edit += "-EACCES"
		}
	}
}

// programs draws what is attached to bpf's stub. It has no hue, because it is the user's and not a module.
func programs(c *canvas, label string, ran bool, centre Point, width, height float64) {
	face, letters := "card", chipText(c)
	if !ran {
		face, letters = "tag-idle", letters+" soft"
	}
	c.group(centre, func(c *canvas) {
		c.box(face, Point{-width / 2, -height / 2}, width, height).Radius = height / 2
		c.label(letters, middle, Point{0, -0.5}, label)
	})
}

// noEntry is the road sign, for a module that refuses.
func (c *canvas) noEntry(centre Point) *Shape {
	return c.group(centre, func(c *canvas) {
		c.dot("token", Point{}, 9)
		c.block("blank", Point{-5, -1.5}, 10, 3)
	})
}
