package emit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/load"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/asm"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// SurroundingsBase is where Surround's program should start: where modules go, clear of the kernel's own text.
const SurroundingsBase = 0xffffffffc0000000

// Surround compiles what a real kernel's wrapper needs in order to run: its hook's callbacks and
// tables, thunks, and an empty function for anything else that it calls. The program holds the
// wrapper too. The map gives the stand-in for each real address.
func (c *Compiler) Surround(b load.Boot, w *load.Wrapper, h *dispatch.Hook, returns dispatch.Returns) (
	*Program, map[uint64]uint64, error,
) {
	for _, segment := range w.Program.Segments {
		if !inKernelImage(segment.Address) {
			return nil, nil, errors.New("it lies outside the kernel's usual addresses")
		}
	}
	c.Segments = append(c.Segments, w.Program.Segments...)
	c.Outside = w.Program.Outside
	s := surrounder{generator: c.newGenerator(b.Table, h, returns), boot: b, standIns: map[uint64]uint64{}}

	// The wrapper reaches callbacks by their real addresses, and so do the tables.
	for i := range h.Callbacks {
		name := b.CallbackSymbol(&h.Callbacks[i])
		address, known := b.Kernel.Addresses()[name]
		if !known {
			return nil, nil, fmt.Errorf("the image has no function %s", name)
		}
		s.standIn(address, s.callbacks[i])
	}
	if c.mitigations.Return == mitigation.CallDepth {
		c.accountFor(w.Function)
	}
	s.tables()
	for _, segment := range w.Program.Segments {
		s.callees(segment)
	}
	if len(c.Text.Bytes) > asm.DataOffset-2*cacheLine {
		return nil, nil, errors.New("it calls too many other functions")
	}
	return c.Called(w.Function.Address, whyCalled, nil), s.standIns, nil
}

// inKernelImage reports whether an address is where x86-64 maps its kernel, and so clear of the surroundings.
func inKernelImage(address uint64) bool {
	const start, size = 0xffffffff80000000, 512 << 20
	return address-start < size
}

// accountFor writes the call depth accounting into the padding before a real function.
func (c *Compiler) accountFor(function code.Symbol) {
	address := function.Address - x86.AccountingSize
	c.Segments = append(c.Segments, &code.Segment{
		Address: address,
		Bytes:   c.depthChange(x86.Sar, depthShift).Bytes(address),
		Symbols: []code.Symbol{{Name: "__pfx_" + function.Name, Address: address, Size: x86.AccountingSize}},
		Notes:   []code.Note{{Slot: code.NoSlot, Role: code.RoleThunk, Why: whyCounted}},
	})
}

type surrounder struct {
	*generator
	boot     load.Boot
	standIns map[uint64]uint64
}

func (s *surrounder) standIn(address, model uint64) {
	s.standIns[address] = model
	if s.mitigations.Return == mitigation.CallDepth {
		s.standIns[address-x86.AccountingSize] = model - x86.AccountingSize
	}
}

// tables puts the hook's list head, row of slots or keys where the real kernel has them.
func (s *surrounder) tables() {
	head := s.boot.Head(s.hook)
	switch {
	case !s.table.Static && s.addVariable(head, 8):
		s.linkNodes(head)
	case s.table.Static && s.addVariable(head, slotSize*s.table.Slots):
		s.keyVariables()
		s.fillSlots(head)
	}
	if s.JumpLabels {
		return
	}
	for slot, name := range s.keys {
		key := s.boot.Kernel.Addresses()[name] // 0 if no function reads it
		if s.addVariable(key, keySize) {
			s.setKey(key, slot)
		}
	}
}

// addVariable adds zeroed data at a real address, and reports whether there was room for it there.
func (s *surrounder) addVariable(address uint64, size int) bool {
	variable := &code.Segment{Address: address, Bytes: make([]byte, size), Data: true}
	overlaps := func(other *code.Segment) bool { return other.Contains(address) || variable.Contains(other.Address) }
	if !inKernelImage(address) || slices.ContainsFunc(s.Segments, overlaps) {
		return false
	}
	s.Segments = append(s.Segments, variable)
	return true
}

// callees gives a stand-in to every function that a patched segment calls or jumps to.
func (s *surrounder) callees(segment *code.Segment) {
	for _, note := range segment.Notes {
		in, err := s.Fetch(segment.Address + uint64(note.Offset))
		_, done := s.standIns[in.Target]
		if err != nil || !in.Flow.Transfers() || in.Indirect || done || s.Segment(in.Target) != nil {
			continue
		}
		target := in.Target
		if s.mitigations.Return == mitigation.CallDepth && strings.HasPrefix(s.Name(target), "__pfx_") {
			target += x86.AccountingSize
		}
		s.callee(target)
	}
}

func (s *surrounder) callee(address uint64) {
	name := s.Name(address)
	if name == "__x86_indirect_thunk_array" { // the first thunk goes by two names
		name = x86.ThunkName("", x86.RAX)
	}
	for r := range x86.R15 + 1 {
		if strings.HasPrefix(name, "__x86_indirect_") && strings.HasSuffix(name, "_"+r.String()) {
			s.indirectThunk(address, r)
			return
		}
	}
	switch {
	case address == s.boot.Kernel.Addresses()[string(s.mitigations.Return)]:
		s.standIns[address] = s.Addresses[string(s.mitigations.Return)]
	case name == load.KeyReader:
		s.standIn(address, s.keyCounter())
	case len(s.Text.Bytes) < asm.DataOffset:
		s.standIn(address, s.opaque(name))
	}
}

func (s *surrounder) indirectThunk(address uint64, r x86.Reg) {
	_, emitted := s.Addresses[x86.ThunkName("", r)]
	if !emitted {
		s.IndirectThunks(r)
	}
	// The model has no thunk for a jump under call depth tracking, and the plain one differs only in its count.
	model, exists := s.Addresses[s.Name(address)]
	if !exists {
		model = s.Addresses[x86.ThunkName("", r)]
	}
	s.standIns[address] = model
}

// opaque emits a function that is only its return.
func (s *surrounder) opaque(name string) uint64 {
	address := s.Declare(code.Symbol{Name: cmp.Or(name, "a function with no name"), Size: 16, Purpose: code.Opaque})
	s.Return("This function is not dispatch, so its work is left out, and its result is unknown.")
	s.Finish(address)
	return address
}
