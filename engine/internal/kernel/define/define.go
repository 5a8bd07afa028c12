// Package define reads a user's own hooks, modules and callbacks, from C source
// or from a patch, and extends a kernel's catalog with them.
package define

import (
	"fmt"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// A Set is the net effect of some texts: what they add, change and remove.
type Set struct {
	Hooks, RemovedHooks         []Hook
	Modules                     []Module
	Callbacks, RemovedCallbacks []Callback

	Unset []string // symbols that guard a definition, are off, and are not among kconfig.Symbols

	Skipped     []string // the files of a patch that hold no definition
	Assumptions []string // each as a sentence
}

// A Position is a line of one of the texts.
type Position struct {
	Text int // counted from 0
	Line int // counted from 1; 0 for the whole text
}

// A Hook is one LSM_HOOK.
type Hook struct {
	Position
	Name     string
	Void     bool
	Default  int
	Params   []string
	Guard    []string
	Exported bool
}

// A Module is one DEFINE_LSM, before and after. Was is nil if it is added, and Now if it is removed.
type Module struct {
	Position
	Name     string
	Was, Now *catalog.Module // with no callbacks
	After    string          // the module that it is linked behind; if empty, it is linked last
	Guard    []string        // of a module that is added
}

// A Callback is one LSM_HOOK_INIT.
type Callback struct {
	Position
	Module, Hook, Name string
	Guard              []string
}

// An Error is a fault in one of the texts.
type Error struct {
	Position
	Message string
}

func (e *Error) Error() string { return e.Message }

func (p Position) errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}
