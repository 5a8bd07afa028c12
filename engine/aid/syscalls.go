package aid

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"

	"github.com/lsmlab/lsmlab/engine/internal/reference"
)

// A SystemCall is one successful system call, traced on a real kernel. It was made by root, on tmpfs or loopback.
// A hook that runs later in another task is not seen, and a path costs an inode_permission for each directory.
type SystemCall struct {
	Name     string   `json:"name"`
	MadeOn   string   `json:"made_on"`   // such as "a pipe"; one call may be listed once for each thing
	Hooks    []string `json:"hooks"`     // in the order fired, with repeats
	TracedOn string   `json:"traced_on"` // the version of Debian's kernel: 6.1.195 before 6.9, and else 6.12.122

	Kin []string `json:"kin,omitempty"` // calls that were not traced, but enter the same code, as open does for openat
}

// SystemCalls lists the traced system calls, with hooks under the names that the scenario's release gives them.
// Hooks that its kernel does not build are left out.
func SystemCalls(s engine.Scenario) ([]SystemCall, error) {
	b, err := buildOf(s)
	if err != nil {
		return nil, err
	}
	calls, tracedOn := reference.Calls(b.Catalog)
	var all []SystemCall
	for _, c := range calls {
		built := []string{}
		for _, hook := range c.Hooks {
			i, exists := b.Catalog.Index(hook)
			if exists && b.Config.On("SECURITY") && b.Config.Holds(b.Catalog.Hooks[i].Guard) {
				built = append(built, hook)
			}
		}
		all = append(all, SystemCall{c.Name, c.MadeOn, built, tracedOn, slices.Clone(reference.Kin(c.Name))})
	}
	return all, nil
}

// ModulePurpose says in one sentence what a module is for. It is empty for a module that lsmlab does not know.
func ModulePurpose(name string) string { return reference.Purpose(name) }
