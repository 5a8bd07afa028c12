package drawings

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
)

// Numbers is how many system calls, from 0, the drawn table and bitmap have room for.
const Numbers = 48

// Lookups draws the way that one system call takes through four kinds of seccomp filter.
// The two reports are for that call, and hold the chain's listing and the tree's.
func Lookups(chain, tree *engine.CaseReport, number int) Figure {
	l := lookups{CaseReport: chain, chain: decode(chain.Listings[0]), tree: decode(tree.Listings[0]), number: number}
	v := chain.Values
	summary := "For " + v["call"] + ", number " + strconv.Itoa(number) + ", the chain runs " + v["chain"] +
		", the tree " + v["tree"] + ", the table " + v["tail-call"] + " and the bitmap " + v["bitmap"] +
		". Its bit is " + v["bit"] + "."
	return figure(summary, l.draw)
}

type lookups struct {
	*engine.CaseReport
	chain, tree []test
	number      int
}

// A test is one instruction of classic BPF.
type test struct {
	opcode     uint16
	pass, fail int // the instructions that it goes on to
	constant   uint32
	ran        bool
}

const (
	opEqual   = 0x15
	opAtLeast = 0x35
	opReturn  = 0x06
	prologue  = 4 // instructions that check the architecture and load the call's number
)

func decode(listing engine.CaseListing) (tests []test) {
	for i, in := range listing.Instructions {
		b, _ := hex.DecodeString(in.Bytes)
		opcode, constant := binary.LittleEndian.Uint16(b), binary.LittleEndian.Uint32(b[4:])
		pass, fail := i+1+int(b[2]), i+1+int(b[3])
		tests = append(tests, test{opcode, pass, fail, constant, slices.Contains(listing.Ran, i)})
	}
	return tests
}

// rules lists the chain's comparisons, in order.
func (l lookups) rules() (rules []test) {
	for i := prologue; l.chain[i].opcode == opEqual; i = l.chain[i].fail {
		rules = append(rules, l.chain[i])
	}
	return rules
}

func (l lookups) draw(c *canvas) {
	pitch := (c.width - 2*margin) / Numbers
	x := func(number uint32) float64 { return margin + pitch*(float64(number)+0.5) }
	heading := func(y float64, name, key string) {
		c.label("bold", left, Point{0, y}, name)
		c.label("", right, Point{c.width, y}, l.Values[key])
	}
	radius := c.either(2.2, 3.5)
	node := func(at Point, ran bool) {
		if ran {
			c.dot("inked", at, radius+0.6)
		} else {
			c.dot("spare", at, radius)
		}
	}
	target := x(uint32(l.number))
	rules := l.rules()
	c.label("fixed bold", left, Point{0, 9}, l.Values["call"]+", number "+strconv.Itoa(l.number))

	heading(40, "A chain", "chain")
	reached := x(0)
	c.stroke("faint", line(x(0), 64, x(rules[len(rules)-1].constant), 64))
	for _, rule := range rules {
		if rule.ran {
			reached = x(rule.constant)
		}
	}
	c.stroke("firm", line(x(0), 64, reached, 64))
	for _, rule := range rules {
		node(Point{x(rule.constant), 64}, rule.ran)
	}
	c.token(Point{reached, 64})

	heading(98, "A tree", "tree")
	const level = 15
	var end Point
	var branch func(i, depth int) Point
	branch = func(i, depth int) Point {
		t, y := l.tree[i], 112+level*float64(depth)
		at := Point{x(t.constant), y}
		if t.opcode == opAtLeast {
			below := []Point{branch(t.fail, depth+1), branch(t.pass, depth+1)}
			at.X = (below[0].X + below[1].X) / 2
			for side, child := range []int{t.fail, t.pass} {
				class := "faint"
				if l.tree[child].ran {
					class = "firm"
				}
				c.stroke(class, from(at).lineTo(below[side]))
			}
		} else if t.ran {
			end = at
		}
		node(at, t.ran)
		return at
	}
	branch(prologue, 0)
	c.token(end)

	cells := func(y float64, face func(rule test) string) {
		for number := range uint32(Numbers) {
			class := "vacant"
			i := slices.IndexFunc(rules, func(t test) bool { return t.constant == number })
			if i >= 0 {
				class = face(rules[i])
			}
			c.block(class, Point{x(number) - pitch/2 + 1, y}, pitch-2, 16)
		}
	}
	heading(230, "A table", "tail-call")
	cells(268, func(test) string { return "plate" })
	c.stroke("firm", from(Point{x(0), 246}).curveTo(Point{target, 246}, Point{target, 246}, Point{target, 272}))
	c.token(Point{target, 276})

	heading(314, "A bitmap", "bitmap")
	cells(330, func(rule test) string {
		if l.chain[rule.pass].opcode == opReturn {
			return "spare"
		}
		return "vacant"
	})
	c.token(Point{target, 338})
	note := "its bit is set, so no filter runs"
	if l.Values["bit"] != "set" {
		note = "its bit is clear, so the chain runs"
	}
	c.labelWithin("fine", Point{target, 362}, note)
	c.height = 372
}
