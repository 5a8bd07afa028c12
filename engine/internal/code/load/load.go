// Package load puts one function of a real kernel into the shared representation: it patches
// the function as this boot would, and works out each instruction's slot and role.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/arm64"
	"github.com/lsmlab/lsmlab/engine/internal/code/patch"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Boot is one boot of a real kernel.
type Boot struct {
	Kernel   *code.Kernel
	Table    *dispatch.Table // in the design that the kernel has
	Patching patch.Boot      // less its symbols and updates
}

// An architecture can both read and patch.
type architecture interface {
	code.InstructionSet
	patch.Encodings
}

func (b Boot) architecture() architecture {
	if b.Kernel.Arch == code.ARM64 {
		return arm64.Set{}
	}
	return x86.Set{}
}

// A Wrapper is a hook's function, loaded and patched.
type Wrapper struct {
	Program  *code.Program // the function's segment, and then those of its parts
	Function code.Symbol
	Patches  []patch.Step

	graphs []*graph // one for each segment, as compiled
}

// Wrapper loads the function that dispatches a hook, with any parts that the compiler split from it.
func (b Boot) Wrapper(h *dispatch.Hook) (*Wrapper, error) {
	parts := b.Kernel.WithParts(h.Wrapper)
	if len(parts) == 0 {
		return nil, fmt.Errorf("the image has no function %s", h.Wrapper)
	}
	w := &Wrapper{Program: &code.Program{Set: b.architecture(), Outside: b.Kernel.Symbols}}
	for _, f := range parts {
		if len(f.Bytes) > limit.Function {
			return nil, fmt.Errorf("%s is larger than the limit of %d KiB", f.Name, limit.Function>>10)
		}
		w.Program.Segments = append(w.Program.Segments, segmentOf(f))
	}
	w.Function = w.Program.Segments[0].Symbols[0]

	for _, segment := range w.Program.Segments {
		g := newGraph(w.Program, segment)
		w.graphs = append(w.graphs, g)
		err := b.mark(g, h)
		if err != nil {
			return nil, err
		}
		steps, err := b.patch(segment)
		if err != nil {
			return nil, err
		}
		w.Patches = append(w.Patches, steps...)
		segment.Caveats = b.caveats(g, steps)
	}
	if b.Patching.Return == mitigation.CallDepth {
		w.namePaddings()
	}
	return w, nil
}

// namePaddings adds a symbol for the padding before each function that is now called through its accounting.
func (w *Wrapper) namePaddings() {
	const padding = 16
	symbols := slices.Clone(w.Program.Outside)
	for _, step := range w.Patches {
		in, _ := w.Program.Fetch(step.Address)
		callee := w.Program.Symbol(in.Target + x86.AccountingSize)
		if in.Flow == code.Call && callee != nil && callee.Address == in.Target+x86.AccountingSize {
			prefix := code.Symbol{Name: "__pfx_" + callee.Name, Address: callee.Address - padding, Size: padding}
			symbols = append(symbols, prefix)
		}
	}
	sort.SliceStable(symbols, func(i, j int) bool { return symbols[i].Address < symbols[j].Address })
	w.Program.Outside = symbols
}

// Running returns the bytes of any of the kernel's functions once boot has patched them.
func (b Boot) Running(f *code.Function) ([]byte, error) {
	segment := segmentOf(f)
	_, err := b.patch(segment)
	return segment.Bytes, err
}

func segmentOf(f *code.Function) *code.Segment {
	return &code.Segment{
		Address: f.Address,
		Bytes:   bytes.Clone(f.Bytes),
		Symbols: []code.Symbol{{Name: f.Name, Address: f.Address, Size: len(f.Bytes)}},
		Sites:   f.Sites,
		Foreign: f.Foreign,
	}
}

func (b Boot) patch(segment *code.Segment) ([]patch.Step, error) {
	boot := b.Patching
	boot.Symbols = b.Kernel.Addresses()
	boot.Compiled = b.Kernel.Calls

	// A function may dispatch more than one hook.
	var hooks []*dispatch.Hook
	for _, site := range segment.Sites {
		h, _ := b.slotOf(site.Key)
		if h != nil && !slices.Contains(hooks, h) {
			hooks = append(hooks, h)
		}
	}
	for _, h := range hooks {
		targets := make([]string, len(h.Callbacks))
		for slot := range targets {
			targets[slot] = b.CallbackSymbol(&h.Callbacks[slot])
		}
		boot.Updates = append(boot.Updates, patch.SlotUpdates(b.Table, h, targets)...)
	}

	steps, err := patch.Apply(b.architecture(), segment, &boot)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", segment.Symbols[0].Name, err)
	}
	return steps, nil
}

// CallbackSymbol returns the name under which the kernel's symbols hold a callback.
func (b Boot) CallbackSymbol(c *dispatch.Callback) string {
	qualified := c.LSM + " " + c.Name
	_, shared := b.Kernel.Addresses()[qualified]
	if shared {
		return qualified
	}
	return c.Name
}

// A slot's static key and static call are named by one of these, the hook, "_" and the slot's number.
const (
	keyPrefix  = "security_hook_active_"
	callPrefix = "lsm_static_call_"
)

// slotOf returns the slot that a static key or a static call's key belongs to. The hook is nil if there is none.
func (b Boot) slotOf(key string) (h *dispatch.Hook, slot int) {
	rest, isKey := strings.CutPrefix(key, keyPrefix)
	rest, isCall := strings.CutPrefix(rest, patch.CallKeyPrefix+callPrefix)
	split := strings.LastIndexByte(rest, '_')
	if !isKey && !isCall || split < 0 {
		return nil, code.NoSlot
	}
	number, numberErr := strconv.ParseUint(rest[split+1:], 10, 8)
	h, hookErr := b.Table.Hook(rest[:split])
	if numberErr != nil || hookErr != nil {
		return nil, code.NoSlot
	}
	return h, int(number)
}

// Head returns the address of a hook's list head, or of its first slot; or 0 if that is not known.
func (b Boot) Head(h *dispatch.Hook) uint64 {
	table := "security_hook_heads."
	if b.Table.Static {
		table = "static_calls_table."
	}
	return b.Kernel.Addresses()[table+h.Name]
}

var errOtherSlots = errors.New("the scenario has more slots than the image was built with")
