package perf

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// A Kind is a function's part in calling security modules.
type Kind string

const (
	Wrapper  Kind = "wrapper"  // a security_ function that dispatches a hook
	Callback Kind = "callback" // a module's function on a hook
	Stub     Kind = "stub"     // bpf's empty callback
	Helper   Kind = "helper"   // another function of a module
	Program  Kind = "program"  // a BPF program, or what enters one
	Thunk    Kind = "thunk"    // a mitigation's stand-in for an indirect call or a return
	Unknown  Kind = "unknown"  // named as wrappers are, but in no catalog
)

// A Symbol is what a function is.
type Symbol struct {
	Kind    Kind
	Module  string
	Hook    string
	Meaning string // a phrase
	Off     string // for a thunk, the parameter that takes it away
}

// An Index knows the functions of a kernel, and of every release, since a profile does not say which it is of.
type Index map[string]Symbol

// NewIndex takes a kernel's own catalog first, since that has a vendor's modules and the user's.
func NewIndex(own *catalog.Catalog) Index {
	index := Index{}
	index.add(own)
	for _, name := range slices.Backward(catalog.Every()) {
		index.add(catalog.Named(name))
	}
	// The catalogs name one wrapper for each hook, and these call a hook that has another.
	index.addWrapper("security_skb_classify_flow", "xfrm_decode_session")
	index.addWrapper("security_old_inode_init_security", "inode_init_security")
	return index
}

func (index Index) add(c *catalog.Catalog) {
	for i := range c.Hooks {
		index.addWrapper(c.Hooks[i].Wrapper, c.Hooks[i].Name)
	}
	for _, m := range c.Modules {
		for _, r := range m.Callbacks {
			if _, known := index[r.Callback]; known {
				continue
			}
			s := Symbol{Kind: Callback, Module: m.Name, Hook: r.HookName}
			s.Meaning = m.Name + "'s callback on " + r.HookName
			if r.Callback == catalog.StubPrefix+r.HookName {
				s.Kind, s.Meaning = Stub, "bpf's empty stub on "+r.HookName
			}
			index[r.Callback] = s
		}
	}
}

func (index Index) addWrapper(function, hook string) {
	if _, known := index[function]; !known {
		index[function] = Symbol{Kind: Wrapper, Hook: hook, Meaning: "the wrapper of " + hook}
	}
}

// Find says what a function is, if it has anything to do with security modules.
func (index Index) Find(function string) (Symbol, bool) {
	if s, ok := index[function]; ok {
		return s, true
	}
	if isProgram(function) {
		return Symbol{Kind: Program, Meaning: "a BPF program, of any type"}, true
	}
	for _, f := range families {
		if f.has(function) {
			return f.Symbol, true
		}
	}
	return Symbol{}, false
}

// A BPF program's symbol is a prefix, a tag in hex, and its name if it has one.
const (
	programPrefix = "bpf_prog_"
	tagLength     = 16
)

// isProgram looks for the tag, which a function such as bpf_prog_run_xdp lacks.
func isProgram(function string) bool {
	rest, ok := strings.CutPrefix(function, programPrefix)
	tag, _, _ := strings.Cut(rest, "_")
	return ok && len(tag) == tagLength && isHex(tag)
}

func isHex(digits string) bool { return strings.Trim(digits, "0123456789abcdef") == "" }

// Cut returns a function whose name a narrow column has cut short, if there is one. Such a name
// is as long as any in the profile, and is only the beginning of a wrapper's or a callback's.
func (index Index) Cut(p Profile) (function string, found bool) {
	width := 0
	for name := range p.Kernel {
		width = max(width, len(name))
	}
	var cut []string
	for known := range index {
		beginning := known[:min(width, len(known))]
		_, isSampled := p.Kernel[beginning]
		_, isWhole := index[beginning]
		if isSampled && !isWhole {
			cut = append(cut, beginning)
		}
	}
	if cut == nil {
		return "", false
	}
	return slices.Min(cut), true
}
