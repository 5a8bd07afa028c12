package drawings

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// callLength is the size of a direct call or jump: one byte that says which, and four of distance.
const callLength = 5

// Bytes draws one slot's static call close up, after some of boot's rewrites of it, and where its distance leads.
func Bytes(r *engine.Report, slot, step int) Figure {
	if r.Static.Code == nil {
		return apology(r.Verdict)
	}
	sites := callSites(r.Static.Code)
	if len(sites) == 0 || r.Hook.OwnLoop {
		return apology("This hook has no static calls in its code.")
	}
	b := closeUp{Report: r, sites: sites, site: sites[within(slot, len(sites))]}
	b.step = within(step, len(b.versions))
	f := figure(b.sentence(), b.draw)
	f.Steps, f.Lines = len(b.versions)-1, b.lines
	return f
}

// A site is the place of one static call, and the bytes that it holds in turn, from the compiler's on.
type site struct {
	slot, offset int
	versions     [][]byte
}

func callSites(code *engine.Code) (sites []site) {
	for _, in := range code.Compiled {
		if in.Slot < 0 || in.Role != engine.RoleCall || in.Indirect || len(in.Bytes) != 2*callLength {
			continue
		}
		compiled, _ := hex.DecodeString(in.Bytes)
		s := site{in.Slot, in.Offset, [][]byte{compiled}}
		for _, p := range code.Patches {
			if p.Offset == in.Offset && len(p.New) == 2*callLength {
				patched, _ := hex.DecodeString(p.New)
				s.versions = append(s.versions, patched)
			}
		}
		sites = append(sites, s)
	}
	sort.SliceStable(sites, func(i, j int) bool { return sites[i].slot < sites[j].slot })
	return sites
}

// distance reads a direct call or jump.
func distance(code []byte) (bytes int, ok bool) {
	const call, jump = 0xe8, 0xe9
	return int(int32(binary.LittleEndian.Uint32(code[1:]))), code[0] == call || code[0] == jump
}

type closeUp struct {
	*engine.Report
	sites []site
	site
	step int
}

// A landmark is a function, at an offset from the start of the hook's own.
type landmark struct {
	offset    int
	lsm, name string
}

// landmarks lists the hook, each callback that it calls, and this site's trampoline, in order of address.
func (b closeUp) landmarks() []landmark {
	all := []landmark{{name: "the hook"}}
	first, _ := distance(b.versions[0])
	if b.step == 0 {
		all = append(all, landmark{offset: b.offset + callLength + first, name: "trampoline"})
	}
	for _, s := range b.sites {
		bytes, calls := distance(s.versions[len(s.versions)-1])
		if lsm := b.Static.Slots[s.slot].LSM; calls && lsm != "" {
			all = append(all, landmark{offset: s.offset + callLength + bytes, lsm: lsm})
		}
	}
	sort.SliceStable(all, func(i, j int) bool { return all[i].offset < all[j].offset })
	return all
}

// leadsToModule reports whether the site now calls its slot's callback.
func (b closeUp) leadsToModule() bool {
	_, calls := distance(b.versions[b.step])
	return calls && b.step > 0 && b.step == len(b.versions)-1 && b.Static.Slots[b.slot].LSM != ""
}

// destination returns the site's distance, and whether it leads to a landmark: the trampoline, or a callback.
func (b closeUp) destination() (bytes int, isLandmark bool) {
	bytes, calls := distance(b.versions[b.step])
	return bytes, calls && (b.step == 0 || b.leadsToModule())
}

func (b closeUp) sentence() string {
	bytes, _ := distance(b.versions[b.step])
	slot := "slot " + strconv.Itoa(b.slot)
	switch {
	case b.step == 0:
		return "The compiler cannot know who will take " + slot +
			", so it aims the call at a placeholder, called a trampoline."
	case b.leadsToModule():
		lsm := b.Static.Slots[b.slot].LSM
		return lsm + " takes " + slot + ". Boot writes in the distance to its callback, which is " +
			bytesAway(bytes) + "."
	}
	return "No module has " + slot + ", so boot overwrites the call with five bytes that call nothing."
}

func (b closeUp) lines() []string {
	lines := []string{fmt.Sprintf("The five bytes: % x", b.versions[b.step])}
	if bytes, calls := b.destination(); calls {
		lines = append(lines, "They lead "+bytesAway(bytes)+".")
	}
	var names []string
	for _, m := range b.landmarks() {
		names = append(names, cmp.Or(m.lsm, m.name))
	}
	return append(lines, "The kernel's code, in order: "+strings.Join(names, ", "))
}

func bytesAway(bytes int) string {
	if bytes < 0 {
		return words.Plural(-bytes, "byte") + " back"
	}
	return words.Plural(bytes, "byte") + " on"
}

func (b closeUp) draw(c *canvas) {
	const top, height, floor = 34, 54, 182
	code := b.versions[b.step]
	cell := c.either(62, 76)
	x := (c.width - callLength*cell) / 2
	bytes, calls := b.destination()

	marks := b.landmarks()
	centres, widths := spread(c, marks)
	hook := slices.IndexFunc(marks, func(m landmark) bool { return m.name == "the hook" })
	here := Point{centres[hook], floor - chipHeight/2}
	lens := from(Point{x, top + height}).lineTo(here.plus(-6, 0)).
		lineTo(here.plus(6, 0)).lineTo(Point{x + callLength*cell, top + height})
	c.stroke("zone hairline", lens)
	for i, value := range code {
		corner := Point{x + float64(i)*cell, top}
		c.block("card", corner, cell, height)
		c.label("fixed-large", middle, corner.plus(cell/2, height/2+2), hex.EncodeToString([]byte{value}))
		if value != b.versions[0][i] {
			c.stroke("firm", line(corner.X+cell/2-13, top+height-11, corner.X+cell/2+13, top+height-11))
		}
	}
	heading := func(first, count float64, text string) {
		c.bracket(x+first*cell+3, x+(first+count)*cell-3, top-10, 5)
		c.label("", middle, Point{x + (first+count/2)*cell, top - 24}, text)
	}
	if calls {
		heading(0, 1, map[bool]string{true: "call", false: "jump"}[code[0] == 0xe8])
		heading(1, 4, "the distance: "+strings.Replace(strconv.Itoa(bytes), "-", "−", 1))
	} else if code[0] == 0x0f {
		heading(0, callLength, "a NOP, which does nothing")
	} else {
		heading(0, callLength, "return at once")
	}

	c.stroke("rail", line(2, floor, c.width-2, floor))
	for i, m := range marks {
		at := Point{centres[i], floor}
		if m.lsm == "" {
			c.sign("card", "fine", at, widths[i], shorten("fine", widths[i], m.name)).Key = m.name
		} else {
			c.chip(m.lsm, at, widths[i]).Key = m.lsm + strconv.Itoa(i)
		}
		if calls && m.offset == b.offset+callLength+bytes {
			start, end := here.plus(0, chipHeight), at.plus(0, chipHeight/2+3)
			c.arrow("firm", from(start).curveTo(start.plus(0, 48), end.plus(0, 48), end))
			c.labelWithin("bold", Point{(start.X + end.X) / 2, floor + 66}, bytesAway(bytes))
		}
	}
	c.label("soft fine", left, Point{0, floor - 30}, "The kernel's code")
	c.height = floor + 80
}

// spread shares the picture's width among landmarks. Their order is true, and their distances are not to scale.
func spread(c *canvas, marks []landmark) (centres, widths []float64) {
	const leastGap = 4
	needed := 0.0
	for _, m := range marks {
		widths = append(widths, c.chipWidth(cmp.Or(m.lsm, m.name)))
		needed += widths[len(widths)-1]
	}
	gaps := float64(len(marks) + 1)
	squeeze := min(1, (c.width-leastGap*gaps)/needed)
	gap := (c.width - needed*squeeze) / gaps
	x := gap
	for i := range widths {
		widths[i] *= squeeze
		centres, x = append(centres, x+widths[i]/2), x+widths[i]+gap
	}
	return centres, widths
}
