package asm

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
)

// An Assembler gathers the instructions of one function at a time.
type Assembler struct {
	*Layout

	// These two go into the notes of the instructions that follow.
	Slot int
	Role code.Role

	items   []item
	sites   []pendingSite
	labels  []int // the index of the item that each label precedes
	offsets []int // of each item, and of the end
}

// A Label is a place in the function being assembled.
type Label int

const noLabel Label = -1

type item struct {
	x86.Inst
	note  code.Note
	label Label // that it branches to
}

// A pendingSite lacks only its offsets.
type pendingSite struct {
	code.Site
	item int
}

// New returns an assembler that adds to a layout.
func New(l *Layout) *Assembler {
	return &Assembler{Layout: l, Slot: code.NoSlot, items: make([]item, 0, 64)}
}

// Label makes a label, to be placed later.
func (a *Assembler) Label() Label {
	a.labels = append(a.labels, 0)
	return Label(len(a.labels) - 1)
}

// Place puts a label before the next instruction.
func (a *Assembler) Place(l Label) { a.labels[l] = len(a.items) }

// Emit adds an instruction, and why it is there.
func (a *Assembler) Emit(in x86.Inst, why string) {
	a.items = append(a.items, item{in, code.Note{Slot: a.Slot, Role: a.Role, Why: why}, noLabel})
}

// Site adds an instruction that boot may patch.
func (a *Assembler) Site(site code.Site, in x86.Inst, why string) {
	a.sites = append(a.sites, pendingSite{site, len(a.items)})
	a.Emit(in, why)
}

// Branch adds a call, jump or conditional jump to a label. A jump is short if it can be.
func (a *Assembler) Branch(op x86.Op, cond x86.Cond, to Label, why string) {
	a.Emit(x86.Inst{Op: op, Cond: cond, Short: op != x86.Call, Dst: x86.To(0)}, why)
	a.items[len(a.items)-1].label = to
}

// JumpLabel adds the NOP that a static key turns into a jump. It has the size that the jump will need.
func (a *Assembler) JumpLabel(key string, to Label, mayBeShort bool, why string) {
	jump := x86.Inst{Op: x86.Jmp, Short: mayBeShort, Dst: x86.To(0)}
	a.Site(code.Site{Kind: code.JumpLabel, Key: key}, jump, why)
	a.items[len(a.items)-1].label = to
}

// Finish writes the function at an address from Reserve, and shrinks its symbol to fit.
func (a *Assembler) Finish(address uint64) {
	a.relax()
	size := a.offsets[len(a.items)]
	symbol := a.Symbol(address)
	if size > symbol.Size {
		panic("asm: " + symbol.Name + " is larger than its reservation")
	}
	symbol.Size = size

	start := int(address - a.Text.Address)
	a.writeSites(start)
	a.writeItems(start)

	a.items = a.items[:0]
	a.sites = a.sites[:0]
	a.labels = a.labels[:0]
	a.Slot = code.NoSlot
	a.Role = code.RoleWork
}

// offsetOf returns a label's distance from the start of the function.
func (a *Assembler) offsetOf(l Label) int { return a.offsets[a.labels[l]] }

func (a *Assembler) writeSites(start int) {
	for _, site := range a.sites {
		site.Offset = start + a.offsets[site.item]
		if site.Kind == code.JumpLabel {
			it := &a.items[site.item]
			site.Target = start + a.offsetOf(it.label)
			it.Inst = x86.Inst{Op: x86.Nop, Len: it.Len}
			it.label = noLabel
		}
		a.Text.Sites = append(a.Text.Sites, site.Site)
	}
}

func (a *Assembler) writeItems(start int) {
	text := a.Text
	address := text.Address + uint64(start)
	inOrder := len(text.Notes) == 0 || text.Notes[len(text.Notes)-1].Offset < start
	written := text.Bytes[start:start]
	for i := range a.items {
		it := &a.items[i]
		if it.label != noLabel {
			it.Dst = x86.To(address + uint64(a.offsetOf(it.label)))
		}
		written = it.Append(written, address+uint64(a.offsets[i]))
		it.note.Offset = start + a.offsets[i]
		text.Notes = append(text.Notes, it.note)
	}
	if !inOrder {
		slices.SortFunc(text.Notes, func(x, y code.Note) int { return x.Offset - y.Offset })
	}
}

// relax sets the offsets. Every jump starts short, and those that cannot reach grow, until all can.
func (a *Assembler) relax() {
	var scratch [16]byte
	measure := func(it *item) { it.Len = len(it.Append(scratch[:0], 0)) }
	for i := range a.items {
		measure(&a.items[i])
	}
	for grew := true; grew; {
		grew = false
		a.offsets = append(slices.Grow(a.offsets[:0], len(a.items)+1), 0)
		for i := range a.items {
			a.offsets = append(a.offsets, a.offsets[i]+a.items[i].Len)
		}
		for i := range a.items {
			it := &a.items[i]
			if !it.Short {
				continue
			}
			distance := a.offsetOf(it.label) - a.offsets[i+1]
			if distance != int(int8(distance)) {
				it.Short = false
				measure(it)
				grew = true
			}
		}
	}
}
