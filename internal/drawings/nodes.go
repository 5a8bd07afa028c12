package drawings

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// The lines of the loop that Nodes steps through.
var walkSource = []string{
	"p = head;",
	"while (p != NULL) {",
	"    rc = p->callback(...);",
	"    if (rc != 0)",
	"        return rc;",
	"    p = p->next;",
	"}",
	"return 0;",
}

const (
	lineHead   = 0
	lineCall   = 2
	lineRefuse = 4
	lineNext   = 5
	lineReturn = 7
)

// A pace is one step of the walk.
type pace struct {
	node     int // where p points; one past the last node is NULL
	line     int
	sentence string
}

// Nodes draws a hook's linked list, with the cursor as far along it as a step has brought it.
func Nodes(r *engine.Report, step int) Figure {
	if r.Hook.Wrapper == "" {
		return apology(r.Verdict)
	}
	paces := walk(r)
	now := paces[within(step, len(paces))]
	f := figure(now.sentence, func(c *canvas) {
		nodes(c, r.List.Slots, now)
		corner := Point{390, 8}
		if c.narrow() {
			corner = Point{0, c.height + 6}
		}
		source(c, corner, now.line)
	})
	f.Steps = len(paces) - 1
	f.Lines = func() []string { return now.lines(r.List.Slots) }
	return f
}

func walk(r *engine.Report) []pace {
	slots := r.List.Slots
	arrive := func(node int) string {
		if node == len(slots) {
			return "It is NULL, so the list has ended."
		}
		return "It leads to " + slots[node].LSM + "'s node."
	}
	paces := []pace{{0, lineHead, "The cursor p starts with the pointer in head. " + arrive(0)}}
	for i, slot := range slots {
		if !slot.Ran {
			continue
		}
		answer := "It has nothing to return."
		if slot.Returns != "" {
			answer = "It answers " + slot.Returns + "."
		}
		call := "The kernel reads the node's callback pointer, and calls the function there. "
		paces = append(paces, pace{i, lineCall, call + answer})
		isLast := i+1 == len(slots)
		if isLast && newTrip(r, &r.List).refused || !isLast && !slots[i+1].Ran {
			return append(paces, pace{i, lineRefuse, "That answer settles it, so the walk ends here."})
		}
		paces = append(paces, pace{i + 1, lineNext, "The cursor follows the node's next pointer. " + arrive(i+1)})
	}
	return append(paces, pace{len(slots), lineReturn, "Everyone has been asked, and the hook returns."})
}

// answerOf says what the callback of a node has answered by now, if anything.
func (p pace) answerOf(node int, slot engine.Slot) string {
	isPast := node < p.node || node == p.node && p.line != lineHead && p.line != lineNext
	if !isPast || !slot.Ran || slot.Returns == "" {
		return ""
	}
	return "answered " + slot.Returns
}

func (p pace) lines(slots []engine.Slot) []string {
	lines := []string{"The list, with an arrow at p:"}
	for i, slot := range slots {
		lines = append(lines, pointedAt(slot.LSM+" "+p.answerOf(i, slot), i == p.node))
	}
	lines = append(lines, pointedAt("NULL", p.node == len(slots)), "")
	for i, text := range walkSource {
		lines = append(lines, pointedAt(text, i == p.line))
	}
	return lines
}

func nodes(c *canvas, slots []engine.Slot, now pace) {
	const top, nextWidth, callbackWidth = 16, 58, 88
	x, pitch := 58.0, c.either(48, 56)
	y := func(node int) float64 { return top + pitch*float64(node+1) - 4 }
	weight := func(lit bool) string {
		if lit {
			return "firm"
		}
		return "faint"
	}
	pointer := func(from Point, to Point, lit bool) {
		c.arrow(weight(lit), line(from.X, from.Y, to.X, to.Y))
		c.dot("inked", from, 3)
	}
	stem := x + nextWidth - 10
	c.box("plate", Point{x, top - 13}, nextWidth, chipHeight)
	c.label("fixed-fine", left, Point{x + 7, top}, "head")
	pointer(Point{stem, top}, Point{stem, y(0) - 15}, now.line == lineHead)
	for i, slot := range slots {
		face := "plate"
		if i == now.node {
			face = "card"
		}
		c.box(face, Point{x, y(i) - 13}, nextWidth+callbackWidth, chipHeight)
		c.stroke("faint", line(x+nextWidth, y(i)-12, x+nextWidth, y(i)+12))
		c.label("fixed-fine", left, Point{x + 7, y(i)}, "next")
		c.label("fixed-fine", left, Point{x + nextWidth + 8, y(i)}, "callback")
		pointer(Point{stem, y(i)}, Point{stem, y(i+1) - 15}, now.line == lineNext && now.node == i+1)
		socket, width := Point{x + nextWidth + callbackWidth - 12, y(i)}, c.either(88, 100)
		called := now.line == lineCall && now.node == i
		pointer(socket, socket.plus(c.either(62, 52), 0), called)
		centre := socket.plus(c.either(65, 55)+width/2, 0)
		c.chip(slot.LSM, centre, width).Key = slot.Callback.Callback
		if answer := now.answerOf(i, slot); answer != "" {
			c.label("fine", middle, centre.plus(0, 21), answer)
		}
	}
	c.label("fixed", middle, Point{stem, y(len(slots)) - 2}, "NULL")
	c.group(Point{14, y(now.node)}, func(c *canvas) {
		c.arrow("firm", line(0, 0, 41, 0))
		c.dot("token", Point{}, 13)
		c.label("fixed bold on-ink", middle, Point{0, -2}, "p")
	}).Key = "cursor"
	c.height = y(len(slots)) + 16
}

// source sets the loop in C, with one line marked.
func source(c *canvas, corner Point, marked int) {
	pitch := c.either(17, 24)
	width, height := c.width-corner.X, pitch*float64(len(walkSource))+12
	y := func(line int) float64 { return corner.Y + 6 + pitch*(float64(line)+0.5) }
	c.box("zone", corner, width, height)
	mark := c.group(Point{corner.X, y(marked)}, func(c *canvas) {
		c.block("inked", Point{0, -pitch / 2}, width, pitch)
	})
	mark.Key = "mark"
	for i, text := range walkSource {
		class := chipText(c)
		code := strings.TrimLeft(text, " ")
		indent := TextWidth(class, text) - TextWidth(class, code)
		if i == marked {
			class += " on-ink"
		}
		c.label(class, left, Point{corner.X + 14 + indent, y(i) - 0.5}, code)
	}
	c.height = max(c.height, corner.Y+height)
}
