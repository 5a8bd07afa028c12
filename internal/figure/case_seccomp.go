package figure

import (
	"fmt"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

func (c caseView) seccomp() []sheet.Block {
	finding := c.say("{call} gets {verdict} after {chain} in the chain, {tree} in the tree " +
		"and {tail-call} by tail call. Its bit is {bit}.")
	switch c.Param("show") {
	case "growth":
		return c.seccompGrowth()
	case "cost":
		cycles := grouped("Cycles in the filter", "model on "+c.CPU+", JIT "+c.Param("jit"),
			c.filterBars("-cycles", "≈ ")...)
		published := grouped("Slowdown of getpid", "published",
			c.bar("classic", "published-classic"), c.bar("classic, JIT", "published-classic-jit"),
			c.bar("eBPF", "published-ebpf"), c.bar("eBPF, JIT", "published-ebpf-jit"))
		return []sheet.Block{barsOf(cycles), finding, barsOf(published)}
	}
	instructions := grouped("BPF instructions run", "model", c.filterBars("", "")...)
	return []sheet.Block{barsOf(instructions), caseFilter(c.Listings[0]), finding}
}

// filterBars has a bar for each form of the filter: the result named by the form and a suffix, written after a sign.
func (c caseView) filterBars(suffix, sign string) (bars []sheet.Bar) {
	for _, form := range []string{"chain", "tree", "tail-call", "bitmap"} {
		b := c.bar(strings.ReplaceAll(form, "-", " "), form+suffix)
		b.Text = sign + words.Whole(b.Value)
		bars = append(bars, b)
	}
	bars[0].Style = sheet.Hatched
	return bars
}

func (c caseView) seccompGrowth() []sheet.Block {
	chart := sheet.Chart{X: "calls on the list", Y: "BPF instructions for the last", Series: []sheet.Series{
		c.series("chain", "chain", sheet.Hatched),
		c.series("tree", "tree", sheet.Solid),
		c.series("tail call", "tail-call", sheet.Solid),
	}}
	const finding = "Doubling the list doubles the chain, adds a step to the tree, and leaves the tail call alone. " +
		"A call whose bit is set runs no BPF at all."
	return []sheet.Block{chart, sheet.Para(finding)}
}

// caseFilter lists the instructions that a filter ran, without the middle of a long run.
func caseFilter(l engine.CaseListing) (code sheet.Code) {
	const head, tail = 7, 6
	for i, pc := range l.Ran {
		switch left := len(l.Ran) - head - tail; {
		case left <= 1 || i < head || i >= head+left:
			code = append(code, sheet.Line{Text: fmt.Sprintf("%4d  %s", pc, l.Instructions[pc].Text), Marked: true})
		case i == head:
			code = append(code, sheet.Line{Text: fmt.Sprintf("      … %d more", left)})
		}
	}
	return code
}
