package vmlinux

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// A slot is one struct lsm_static_call. Its four words may be shuffled:
//
//	the static call's key   its trampoline, if the architecture has them   zero   the static key
type slot struct{ callKey, trampoline, staticKey uint64 }

const slotSize = 32

// slotAt reads a slot, if the address holds one.
func (r *reader) slotAt(address uint64) (slot, bool) {
	var s slot
	var keys []uint64
	for field := uint64(0); field < slotSize; field += 8 {
		switch word := r.memory.Word(address + field); {
		case r.isData(word):
			keys = append(keys, word)
		case r.isCode(word) && s.trampoline == 0:
			s.trampoline = word
		case word != 0:
			return s, false
		}
	}
	if len(keys) != 2 {
		return s, false
	}
	s.callKey, s.staticKey = keys[0], keys[1]
	if strings.HasPrefix(r.symbols.Name(s.staticKey), patch.CallKeyPrefix) {
		s.callKey, s.staticKey = s.staticKey, s.callKey
		r.randomised = true
	}
	return s, true
}

// isSlotTable tells the two designs apart. As compiled a list is empty, and a slot already points at its keys.
func (r *reader) isSlotTable(registered []uint64) bool {
	return !slices.ContainsFunc(registered, func(address uint64) bool {
		_, isSlot := r.slotAt(address)
		return !isSlot
	})
}

// readSlots reads static_calls_table. Registrations point at the starts of its rows, so the largest size
// that divides the distances between them is a row's. The slots' names, where there are any, check that.
func (r *reader) readSlots(registered []uint64) {
	var size uint64
	for _, address := range registered {
		size = greatestDivisor(size, address-registered[0])
	}
	if size%slotSize != 0 || size/slotSize > limit.Modules {
		return
	}
	r.image.Slots = int(size / slotSize)
	first, _ := r.slotAt(registered[0])
	isRow := func(address uint64) bool {
		_, _, ok := r.rowAt(address, first)
		return ok
	}
	if !isRow(registered[0]) {
		return
	}
	table := run(registered[0], size, limit.Hooks, isRow)
	for address := table.Start; address < table.End; address += size {
		h := r.addHook(address)
		h.Name, h.slots, _ = r.rowAt(address, first)
		for _, s := range h.slots {
			r.hookAt[s.callKey], r.hookAt[s.staticKey] = h, h
			if s.trampoline != 0 {
				r.hookAt[s.trampoline] = h
			}
		}
	}
}

func greatestDivisor(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// rowAt reads one hook's slots, which must be like a known slot. It gives the hook's name, if their symbols do.
func (r *reader) rowAt(address uint64, known slot) (name string, slots []slot, ok bool) {
	named := r.staticCallName(known) != ""
	for i := range r.image.Slots {
		s, isSlot := r.slotAt(address + uint64(i)*slotSize)
		if !isSlot || (s.trampoline == 0) != (known.trampoline == 0) {
			return "", nil, false
		}
		own, numbered := strings.CutSuffix(r.staticCallName(s), "_"+strconv.Itoa(i))
		if named && (!numbered || i > 0 && own != name) {
			return "", nil, false
		}
		name = own
		slots = append(slots, s)
	}
	return name, slots, true
}

// staticCallName returns "HOOK_N" for a slot whose key or trampoline has a symbol, and otherwise "".
func (r *reader) staticCallName(s slot) string {
	for _, address := range []uint64{s.callKey, s.trampoline} {
		_, name, found := strings.Cut(r.symbols.Name(address), "__lsm_static_call_")
		if found {
			return name
		}
	}
	return ""
}

// firstRow returns the row that a hand-written loop over slots walks. Such a loop refers to the next row too, as
// its end, so only the lowest address counts.
func (r *reader) firstRow(addresses []uint64) []uint64 {
	size := uint64(r.image.Slots) * slotSize
	start := r.hooks[0].address
	var rows []uint64
	for _, address := range addresses {
		row := (address - start) / size
		if row < uint64(len(r.hooks)) {
			rows = append(rows, start+row*size)
		}
	}
	slices.Sort(rows)
	return rows[:min(1, len(rows))]
}

// nameSlots gives a hook's keys the names that the model knows them by.
func (r *reader) nameSlots(h *hook) {
	for i, s := range h.slots {
		r.names[s.callKey] = patch.CallKeyPrefix + dispatch.StaticCall(h.Name, i)
		r.names[s.staticKey] = "security_hook_active_" + h.Name + "_" + strconv.Itoa(i)
	}
}
