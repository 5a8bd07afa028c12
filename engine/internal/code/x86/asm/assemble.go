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
	labels  []int // the index of the item that each label precedes
	offsets []int // of each item, and of the end
}

// A Label is a place in the function being assembled.
type Label int

const noLabel Label = -1

type item struct {
	x86.Inst
	note  code.Note
	label Label      // that it branches to
	site  *code.Site // nil unless boot may patch it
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
	a.items = append(a.items, item{in, code.Note{Slot: a.Slot, Role: a.Role, Why: why}, noLabel, nil})
}

// Site adds an instruction that boot may patch.
func (a *Assembler) Site(site code.Site, in x86.Inst, why string) {
	a.Emit(in, why)
	a.items[len(a.items)-1].site = &site
}

// Branch adds a call, jump or conditional jump to a label. A jump is short if it can be.
func (a *Assembler) Branch(op x86.Op, cond x86.Cond, to Label, why string) {
	a.Emit(x86.Inst{Op: op, Cond: cond, Short: op != x86.Call, Dst: x86.To(0)}, why)
	a.items[len(a.items)-1].label = to
}

// JumpLabel adds the NOP that a static key turns into a jump. It has the size that the jump will need.
func (a *Assembler) JumpLabel(key string, likely bool, to Label, mayBeShort bool, why string) {
	jump := x86.Inst{Op: x86.Jmp, Short: mayBeShort, Dst: x86.To(0)}
	a.Site(code.Site{Kind: code.JumpLabel, Key: key, Likely: likely}, jump, why)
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

	a.write(address)
	*a = Assembler{Layout: a.Layout, Slot: code.NoSlot, items: a.items[:0]}
}

// offsetOf returns a label's distance from the start of the function.
func (a *Assembler) offsetOf(l Label) int { return a.offsets[a.labels[l]] }

func (a *Assembler) write(address uint64) {
	text := a.Text
	start := int(address - text.Address)
	notes := make([]code.Note, len(a.items))
	for i := range a.items {
		it := &a.items[i]
		offset := start + a.offsets[i]
		if it.label != noLabel {
			it.Dst = x86.To(address + uint64(a.offsetOf(it.label)))
		}
		if it.site != nil {
			it.site.Offset = offset
			if it.site.Kind == code.JumpLabel {
				it.site.Target = start + a.offsetOf(it.label)
				it.Inst = x86.Inst{Op: x86.Nop, Len: it.Len}
			}
			text.Sites = append(text.Sites, *it.site)
		}
		it.Append(text.Bytes[offset:offset], text.Address+uint64(offset)) // over the reservation
		notes[i] = it.note
		notes[i].Offset = offset
	}
	text.Notes = slices.Insert(text.Notes, text.NoteIndex(address)+1, notes...)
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
		a.offsets = make([]int, len(a.items)+1)
		for i := range a.items {
			a.offsets[i+1] = a.offsets[i] + a.items[i].Len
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
