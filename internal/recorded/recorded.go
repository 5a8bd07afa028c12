// Package recorded holds what real kernels did under QEMU, and what their hooks
// cost on a real CPU. The tests check the engine against it, and the site counts it.
package recorded

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/lsmlab/lsmlab/engine"
)

// A Set is all the recordings.
type Set struct {
	Kernels []Kernel
	Images  []Kernel // Debian's newest builds and its arm64 ones. Their boots have tables, and no log or steps
	Timings []Timing // on a Zen 2
	Zen5    []Timing
	Cold    []Timing // on the same Zen 5
}

// TimingsOn returns the timings of "zen2", "zen5" or "zen5-cold".
func (s Set) TimingsOn(cpu string) []Timing {
	return map[string][]Timing{"zen2": s.Timings, "zen5": s.Zen5, "zen5-cold": s.Cold}[cpu]
}

// A Kernel is one build and its boots.
type Kernel struct {
	Name   string
	Config string // the symbols that matter
	Boots  []Boot
}

// A Boot is a kernel's state, read from its memory.
type Boot struct {
	Name, Version, Cmdline string
	CPU                    string // QEMU's model
	Active, Log            []string
	Slots                  *int
	Hooks                  map[string][]string // "lsm callback", with " off" for a filled slot whose key is off
	Steps                  []Step
	ReturnThunk            string // where the code was dumped
	Functions              int    // how many were dumped; their bytes are not kept here
}

// A Step is an action in a running guest.
type Step struct {
	Do        string
	Result    int
	BPFKeysOn any `json:"bpf_keys_on"` // hook names, or "unchanged"
}

// A Timing is one call of a hook of Debian's, run natively: in a loop, or once after other work.
type Timing struct {
	CPU, Caches           string
	Kernel, Cmdline, Hook string
	Callbacks             int
	Cycles                float64
}

// Scenario returns what models a boot of the kernel.
func (k Kernel) Scenario(b Boot) engine.Scenario {
	s := engine.Scenario{Config: k.Config, Cmdline: b.Cmdline}
	if k.Name == "posted-6.1" {
		s.Dispatch, s.BPFKeys = engine.Static, "as-posted"
	}
	return s
}

// Scenario returns what models the timing.
func (t Timing) Scenario() engine.Scenario {
	return engine.Scenario{Preset: t.Kernel, Cmdline: t.Cmdline, Hook: t.Hook, CPU: t.CPU, Caches: t.Caches}
}

//go:embed recorded.json.gz
var packed []byte

// All returns the recordings. They are shared: do not modify them.
var All = sync.OnceValue(func() (s Set) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(r).Decode(&s)
	}
	if err != nil {
		panic(err)
	}
	return s
})
