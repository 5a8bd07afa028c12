package code

import (
	"slices"
	"strings"
	"sync"
)

// A Kernel is the code of a real kernel's security_* functions, and the names that it uses.
// It is plain data, which an image's reader hands over as JSON. Only its index is made afterwards.
type Kernel struct {
	Arch      string     `json:"arch"` // X86 or ARM64
	Functions []Function `json:"functions"`

	// Symbols, in address order, are the callbacks, the thunks, and whatever else an instruction refers to.
	// Of callbacks that share a name, all but one are called "LSM NAME". Each hook's list head or first slot
	// is "security_hook_heads.HOOK" or "static_calls_table.HOOK".
	Symbols []Symbol `json:"symbols"`

	Calls map[string]string `json:"calls,omitempty"` // by __SCK__ key, the targets of static calls that are not slots'

	indexing  sync.Once
	addresses map[string]uint64
}

// Addresses returns the symbols by name. The map is shared: do not modify it.
func (k *Kernel) Addresses() map[string]uint64 {
	k.indexing.Do(func() {
		k.addresses = map[string]uint64{}
		for _, s := range k.Symbols {
			k.addresses[s.Name] = s.Address
		}
	})
	return k.addresses
}

// WithParts returns the function of that name, and then those that the compiler split from it, such as NAME.cold.
func (k *Kernel) WithParts(name string) (parts []*Function) {
	for i := range k.Functions {
		f := &k.Functions[i]
		switch {
		case len(f.Bytes) == 0:
		case f.Name == name:
			parts = slices.Insert(parts, 0, f)
		case strings.HasPrefix(f.Name, name+"."):
			parts = append(parts, f)
		}
	}
	return parts
}

// The architectures whose code can be listed.
const (
	X86   = "x86_64"
	ARM64 = "arm64"
)

// A Function is one function of a real kernel, as compiled.
type Function struct {
	Name    string    `json:"name"`
	Address uint64    `json:"address"`
	Bytes   []byte    `json:"bytes"` // up to the next symbol, so with its padding
	Sites   []Site    `json:"sites,omitempty"`
	Foreign []Foreign `json:"foreign,omitempty"`
}

// A Foreign is an instruction that only a full decoder can read. Package foreign
// describes it once, so that whatever lists and steps it needs no such decoder.
type Foreign struct {
	Offset int `json:"offset"`
	Instruction
	Text  Text `json:"text"`
	Intel Text `json:"intel,omitzero"`

	// To step it, execute the instructions in Like, and then forget the values of Spoils.
	Like   []byte `json:"like,omitempty"`
	Spoils uint32 `json:"spoils,omitempty"` // a bit for each register by its number, and the two below
}

// The bits of [Foreign.Spoils] that are not registers.
const (
	SpoilsFlags  = 1 << 16
	SpoilsMemory = 1 << 17 // whatever Like stores
)
