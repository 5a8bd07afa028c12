package vmlinux

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/foreign"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
)

// readCode copies out the functions that call hooks, with their sites and the symbols that they need.
func (r *reader) readCode() {
	k := &code.Kernel{Arch: r.memory.Arch, Calls: map[string]string{}}
	k.Functions = r.wrappers()
	// With neither names nor a known layout, a slot's two keys cannot be told apart.
	keysUnknown := r.randomised && !r.dataSymbols && r.image.Slots > 0
	if len(k.Functions) == 0 || keysUnknown || !r.readSites(k) {
		r.gap(extract.NoCode, "")
		return
	}
	r.addSymbols(k)
	foreign.Describe(k, r.symbolAround)
	r.image.Code = k
	for _, f := range k.Functions {
		r.image.Checksum = crc32.Update(r.image.Checksum, crc32.IEEETable, f.Bytes)
	}
}

// wrappers returns the security_* functions of security.c, in address order. SELinux has functions with such
// names too, but they lie apart from those that call hooks.
func (r *reader) wrappers() []code.Function {
	callsHook := map[string]bool{}
	for _, h := range r.hooks {
		callsHook[cmp.Or(h.Wrapper, wrapperPrefix+h.Name)] = true
		for _, caller := range h.callers {
			callsHook[caller] = true
		}
	}
	var file memory.Range
	for _, s := range r.candidates {
		if callsHook[s.Name] {
			file = memory.Range{Start: cmp.Or(file.Start, s.Address), End: s.Address + 1}
		}
	}
	var functions []code.Function
	taken := map[string]bool{}
	room := mostCode
	for _, s := range r.candidates {
		whole, _, _ := strings.Cut(s.Name, ".")
		bytes := r.code(s.Address)
		wanted := callsHook[whole] || file.Contains(r.symbols.Address(whole))
		alias := len(functions) > 0 && functions[len(functions)-1].Address == s.Address
		if wanted && !alias && !taken[s.Name] && len(bytes) > 0 && len(bytes) <= room {
			// A copy, so that the extract does not keep the whole image in memory.
			functions = append(functions, code.Function{Name: s.Name, Address: s.Address, Bytes: slices.Clone(bytes)})
			taken[s.Name] = true
			room -= len(bytes)
		}
	}
	return functions
}

// addSymbols names what boot may point the code at: callbacks, thunks and static calls' targets. It names each
// hook's head or first slot too.
func (r *reader) addSymbols(k *code.Kernel) {
	addresses := map[string]uint64{}
	add := func(name string, address, size uint64) {
		_, taken := addresses[name]
		if !taken {
			addresses[name] = address
			k.Symbols = append(k.Symbols, code.Symbol{Name: name, Address: address, Size: int(size)})
		}
	}
	addFunction := func(name string, address uint64) {
		_, extent, _ := r.symbols.Around(address)
		add(name, address, min(extent.End-address, longestFunction))
	}
	for _, m := range r.modules {
		for _, entry := range m.registrations {
			name := r.functionName(entry.callback)
			other, taken := addresses[name]
			if taken && other != entry.callback {
				name = m.Name + " " + name
			}
			addFunction(name, entry.callback)
		}
	}
	for _, s := range r.symbols.Within(r.text) {
		if isThunk(s.Name) && extract.IsName(s.Name) {
			addFunction(s.Name, s.Address)
		}
	}
	for _, target := range k.Calls {
		if target != "" {
			addFunction(target, r.symbols.Address(target))
		}
	}
	// Before call depth tracking's return thunk had its present name, it was named after the CPU that needs it.
	if r.symbols.Has("__x86_return_skl") {
		addFunction("call_depth_return_thunk", r.symbols.Address("__x86_return_skl"))
	}
	if r.symbols.Has(ftraceOps) {
		add(ftraceOps, r.symbols.Address(ftraceOps), 8)
	}
	for _, h := range r.hooks {
		if h.slots == nil {
			add("security_hook_heads."+h.Name, h.address, 8)
		} else {
			add("static_calls_table."+h.Name, h.address, uint64(len(h.slots))*slotSize)
		}
	}
}

func isThunk(name string) bool {
	isPadding := strings.HasPrefix(name, "__pfx_") || strings.HasPrefix(name, "__cfi_")
	returns := strings.HasSuffix(name, "_return_thunk") || name == "__static_call_return"
	return returns && !isPadding || strings.HasPrefix(name, "__x86_indirect_") || name == "__fentry__"
}

// symbolAround names whatever an instruction refers to.
func (r *reader) symbolAround(address uint64) (code.Symbol, bool) {
	name, named := r.names[address]
	if named {
		return code.Symbol{Name: name, Address: address, Size: 8}, true
	}
	name, extent, found := r.symbols.Around(address)
	// Without data symbols, the last function would seem to run on over all the data.
	misleading := !r.dataSymbols && !r.isCode(address)
	if !found || misleading || !extract.IsName(name) || extent.End-extent.Start > 1<<20 {
		return code.Symbol{}, false
	}
	return code.Symbol{Name: name, Address: extent.Start, Size: int(extent.End - extent.Start)}, true
}
