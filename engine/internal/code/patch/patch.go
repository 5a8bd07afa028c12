// Package patch rewrites compiled code as boot does, and in boot's order. It knows
// nothing of where the code came from: it takes a segment and the boot's state.
// What each site becomes is up to its instruction set.
package patch

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/mitigation"
)

// A Phase is when an update happens.
type Phase int

const (
	Early   Phase = iota // early_security_init, before mitigations are chosen
	Init                 // security_init, or parameters' handlers
	RunTime              // after boot
)

// An Update sets a static key, or a static call's target.
type Update struct {
	Phase  Phase
	Key    string
	On     bool   // for a static key
	Target string // for a static call; "" is NULL
	By     string // the kernel function
	Why    string
}

// A Boot is all that decides what the code becomes.
type Boot struct {
	Symbols   map[string]uint64 // thunks and static calls' targets
	Indirect  mitigation.Indirect
	Return    mitigation.Return
	Reinit    bool // static calls are patched again once the return thunk is chosen
	Padded    bool // as from release.PaddedCalls
	Untrapped bool // as before release.TrapAfterJump
	OneCPU    bool
	Compiled  map[string]string // by key, the targets of static calls that start out with one
	Updates   []Update
}

// A Step is one rewrite, always of as many bytes as it replaces.
type Step struct {
	Address  uint64
	Old, New []byte
	Key      string // of the site, if it has one
	By       string // the kernel function
	Why      string
}

// A Place is a site at one moment of boot.
type Place struct {
	code.Site
	*Boot
	Address   uint64
	Bytes     []byte // as they now are, from the site to the end of its segment
	Mitigated bool   // cpu_select_mitigations has run
}

// Symbol returns the address of a thunk, or of a static call's target.
func (p Place) Symbol(name string) (uint64, error) {
	address, known := p.Symbols[name]
	if !known {
		return 0, errors.New("no address for " + name)
	}
	return address, nil
}

// A Rewrite is what a site becomes, and why. With no bytes, the site stays as it is.
type Rewrite struct {
	Bytes []byte
	By    string // the kernel function
	Why   string
}

// Encodings are one instruction set's patches.
type Encodings interface {
	// Once rewrites a site that boot patches once and for all.
	Once(Place) (Rewrite, error)
	// JumpLabel returns a static key's site as a jump to its target, or as a NOP.
	JumpLabel(at Place, jump bool) ([]byte, error)
	// StaticCall returns a static call's site for a target, which is "" for NULL.
	StaticCall(at Place, target string) ([]byte, error)
}

// afterMitigations are the kinds of site that alternative_instructions patches, in its order.
var afterMitigations = [...]code.SiteKind{
	code.Retpoline, code.ReturnSite, code.DirectCall, code.EndbrSeal, code.SMPLock,
}

type patcher struct {
	encodings Encodings
	segment   *code.Segment
	boot      *Boot
	targets   map[string]string // of static calls, by key
	mitigated bool
	steps     []Step
	err       error // the first
}

// Apply patches a segment in place, in start_kernel's order, and returns the steps.
func Apply(encodings Encodings, segment *code.Segment, boot *Boot) ([]Step, error) {
	p := &patcher{encodings: encodings, segment: segment, boot: boot, targets: map[string]string{}}
	for _, site := range segment.Sites {
		if site.Offset < 0 || site.Offset >= len(segment.Bytes) {
			p.fail(site, errors.New("it lies outside the code"))
			return nil, p.err
		}
	}

	p.staticCalls("No function is set yet, so the site stops going to its trampoline and does nothing.")
	p.update(Early)
	p.once(code.Fentry)
	p.once(code.FtraceOps)

	p.mitigated = true
	for _, kind := range afterMitigations {
		p.once(kind)
	}
	p.update(Init)
	if boot.Reinit && boot.Return != mitigation.Ret {
		p.staticCalls("Static calls are patched a second time, now that the return thunk is known.")
	}

	p.update(RunTime)
	return p.steps, p.err
}

func (p *patcher) place(site *code.Site) Place {
	return Place{
		Site:      *site,
		Boot:      p.boot,
		Address:   p.segment.Address + uint64(site.Offset),
		Bytes:     p.segment.Bytes[site.Offset:],
		Mitigated: p.mitigated,
	}
}

func (p *patcher) once(kind code.SiteKind) {
	for i := range p.segment.Sites {
		site := &p.segment.Sites[i]
		if site.Kind == kind {
			rewrite, err := p.encodings.Once(p.place(site))
			p.poke(site, rewrite, err)
		}
	}
}

// staticCalls is static_call_init, which visits every site.
func (p *patcher) staticCalls(why string) {
	for i := range p.segment.Sites {
		site := &p.segment.Sites[i]
		if site.Kind == code.StaticCall {
			p.initStaticCall(site, why)
		}
	}
}

func (p *patcher) initStaticCall(site *code.Site, why string) {
	target, updated := p.targets[site.Key]
	if !updated && p.boot.Compiled[site.Key] != "" {
		target = p.boot.Compiled[site.Key]
		why = "The site stops going through its trampoline, and goes straight to " + target + "."
	}
	call, err := p.encodings.StaticCall(p.place(site), target)
	p.poke(site, Rewrite{call, "static_call_init", why}, err)
}

func (p *patcher) update(phase Phase) {
	for _, u := range p.boot.Updates {
		if u.Phase != phase {
			continue
		}
		for i := range p.segment.Sites {
			site := &p.segment.Sites[i]
			if site.Key == u.Key {
				p.updateSite(site, u)
			}
		}
	}
}

func (p *patcher) updateSite(site *code.Site, u Update) {
	var becomes []byte
	var err error
	switch site.Kind {
	case code.StaticCall:
		p.targets[u.Key] = u.Target
		becomes, err = p.encodings.StaticCall(p.place(site), u.Target)
	case code.JumpLabel:
		becomes, err = p.encodings.JumpLabel(p.place(site), u.On != site.Likely)
	}
	p.poke(site, Rewrite{becomes, u.By, u.Why}, err)
}

func (p *patcher) fail(site code.Site, cause error) {
	if p.err == nil {
		p.err = fmt.Errorf("cannot patch the %s site at +%d: %w", site.Kind, site.Offset, cause)
	}
}

// poke is text_poke, unless making the rewrite failed. A write that changes nothing is no step.
func (p *patcher) poke(site *code.Site, r Rewrite, err error) {
	rest := p.segment.Bytes[site.Offset:]
	if err == nil && len(r.Bytes) > len(rest) {
		err = errors.New("it runs past the end of the code")
	}
	if err != nil {
		p.fail(*site, err)
		return
	}
	old := rest[:len(r.Bytes)]
	if bytes.Equal(old, r.Bytes) {
		return
	}
	address := p.segment.Address + uint64(site.Offset)
	p.steps = append(p.steps, Step{address, bytes.Clone(old), r.Bytes, site.Key, r.By, r.Why})
	copy(old, r.Bytes)
}
