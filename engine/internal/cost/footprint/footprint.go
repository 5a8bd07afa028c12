// Package footprint counts the bytes that dispatch takes in a kernel's image.
package footprint

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/code/x86/emit"
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/build"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// The sizes of the kernel's structures, in bytes, on a 64-bit machine.
const (
	listHead       = 8  // struct hlist_head
	listNode       = 40 // struct security_hook_list, with its links
	registration   = 24 // struct security_hook_list, for static calls
	slot           = 32 // struct lsm_static_call
	staticKey      = 16 // struct static_key
	plainKey       = 4  // the same without jump labels: a counter
	callKey        = 16 // struct static_call_key
	plainCallKey   = 8  // the same without static calls: a pointer
	trampoline     = 8  // __SCT__ and its signature
	jumpEntry      = 16 // struct jump_entry
	staticCallSite = 8  // struct static_call_site
)

// A Size is bytes, by kind.
type Size struct {
	Code   int // the wrapper, and its static calls' trampolines
	Keys   int // static keys and static calls' keys
	Tables int // list heads or slots, registrations, and the lists of sites to patch
}

// Plus returns s with n times other added.
func (s Size) Plus(n int, other Size) Size {
	return Size{s.Code + n*other.Code, s.Keys + n*other.Keys, s.Tables + n*other.Tables}
}

// A Scale measures the hooks of one kernel. It is not safe for concurrent use.
type Scale struct {
	build         *build.Build
	meter         meter.Meter
	compiled      map[shape]function
	registrations []int // by hook: those of every module that is built, whether it starts or not
}

// New returns a scale for a build and its meter.
func New(b *build.Build, m meter.Meter) *Scale {
	s := &Scale{build: b, meter: m, compiled: map[shape]function{}}
	s.registrations = make([]int, len(b.Catalog.Hooks))
	for i := range b.Catalog.Modules {
		module := &b.Catalog.Modules[i]
		if !module.Built(b.Config) {
			continue
		}
		for _, r := range module.Callbacks {
			if b.Config.Holds(r.Guard) {
				s.registrations[r.Hook]++
			}
		}
	}
	return s
}

// Hooks measures each hook of a table. One that is not built takes nothing.
func (s *Scale) Hooks(t *dispatch.Table) (sizes []Size, total Size) {
	sizes = make([]Size, len(t.Hooks))
	for i := range t.Hooks {
		if t.Hooks[i].Built {
			sizes[i] = s.hook(t, i)
			total = total.Plus(1, sizes[i])
		}
	}
	return sizes, total
}

// OneMoreSlot returns what the model's hooks grow by, together, when a table has one more empty slot.
func (s *Scale) OneMoreSlot(t *dispatch.Table) Size {
	now, more := *t, *t // no copy is the image's table, so both are the model's
	more.Slots++
	_, before := s.Hooks(&now)
	_, after := s.Hooks(&more)
	return after.Plus(-1, before)
}

func (s *Scale) hook(t *dispatch.Table, index int) Size {
	h := &t.Hooks[index]
	f := s.wrapper(t, h)
	if !t.Static {
		return Size{Code: f.bytes, Tables: listHead + listNode*s.registrations[index]}
	}
	each := Size{Keys: plainKey + plainCallKey, Tables: slot}
	if s.build.Config.On("JUMP_LABEL") {
		each.Keys += staticKey - plainKey
	}
	if s.build.Config.On("HAVE_STATIC_CALL") {
		each.Keys += callKey - plainCallKey
		each.Code = trampoline
	}
	fixed := Size{Code: f.bytes, Tables: registration*s.registrations[index] + f.siteBytes}
	return fixed.Plus(t.Slots, each)
}

// A function is a wrapper's length, and that of the entries which list its slots' sites.
type function struct{ bytes, siteBytes int }

func measure(hook string, bytes int, sites []code.Site) function {
	f := function{bytes: bytes}
	for _, site := range sites {
		ofSlot := strings.Contains(site.Key, hook)
		switch {
		case ofSlot && site.Kind == code.JumpLabel:
			f.siteBytes += jumpEntry
		case ofSlot && site.Kind == code.StaticCall:
			f.siteBytes += staticCallSite
		}
	}
	return f
}

// A shape is all that the length of a model's wrapper depends on. Most hooks share theirs with others.
type shape struct {
	static, void, ownLoop, skipped bool
	slots                          int
	rule                           catalog.Rule
	words                          string // for each word of the arguments, its width
}

func shapeOf(t *dispatch.Table, h *dispatch.Hook) shape {
	var words []byte
	for _, wide := range emit.Words(h.Params) {
		width := byte(32)
		if wide {
			width = 64
		}
		words = append(words, width)
	}
	return shape{t.Static, h.Void, h.OwnLoop, h.Skipped, t.Slots, h.Rule, string(words)}
}

func (s *Scale) wrapper(t *dispatch.Table, h *dispatch.Hook) function {
	if s.meter.HasReal(t) {
		functions := s.meter.Image.Code.Functions
		i := slices.IndexFunc(functions, func(f code.Function) bool { return f.Name == h.Wrapper })
		if i < 0 {
			return function{} // nothing calls this hook
		}
		return measure(h.Name, len(functions[i].Bytes), functions[i].Sites)
	}
	if !s.meter.X86 {
		return function{}
	}
	shape := shapeOf(t, h)
	f, seen := s.compiled[shape]
	if !seen {
		// Boot fills the slots, so a wrapper compiles to the same bytes without its callbacks.
		bare := dispatch.Hook{Hook: h.Hook, Built: true, Skipped: h.Skipped}
		p := s.meter.Compiler(code.KernelBase).Hook(t, &bare, nil)
		f = measure(h.Name, p.Wrapper.Size, p.Text.Sites)
		s.compiled[shape] = f
	}
	return f
}
