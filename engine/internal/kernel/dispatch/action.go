package dispatch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A Program is a BPF LSM program that returns a constant.
type Program struct {
	Number  int // counts attaches from 0
	Returns int
	hook    *Hook // nil once detached
}

// A Change is what an action did to one slot.
type Change struct {
	Action  string
	Slot    int
	On      bool
	Removed bool
}

const maxErrno = 4095

// DoAll performs actions in order, until one fails.
func (t *Table) DoAll(actions []string) error {
	for _, action := range actions {
		err := t.Do(action)
		if err != nil {
			return err
		}
	}
	return nil
}

// Do performs one run-time action: "attach HOOK RETVAL", "detach N" or "disable selinux".
func (t *Table) Do(action string) error {
	var err error
	switch w := strings.Fields(action); {
	case len(w) == 3 && w[0] == "attach":
		err = t.attach(action, w[1], w[2])
	case len(w) == 2 && w[0] == "detach":
		err = t.detach(action, w[1])
	case len(w) == 2 && w[0] == "disable" && w[1] == "selinux":
		err = t.disableSELinux(action)
	default:
		err = errors.New(`write "attach HOOK RETVAL", "detach N" or "disable selinux"`)
	}
	if err != nil {
		return fmt.Errorf("cannot %s: %w", spell.Quote(action), err)
	}
	return nil
}

// ParseValue reads a 32-bit result, as a number or as -EPERM.
func ParseValue(s string) (int, error) {
	if errno, ok := catalog.Errnos[strings.TrimPrefix(s, "-")]; ok && s[0] == '-' {
		return -errno, nil
	}
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%s is neither a 32-bit integer nor an error such as -EPERM", spell.Quote(s))
	}
	return int(n), nil
}

func (t *Table) attach(action, hook, value string) error {
	h, err := t.Hook(hook)
	if err != nil {
		return err
	}
	n, err := ParseValue(value)
	switch {
	case err != nil:
		return err
	case !t.build.Builds("bpf"):
		return errors.New("this kernel is built without CONFIG_BPF_LSM")
	case h.Attach == catalog.AttachRefused:
		return errors.New("the verifier refuses programs on " + h.Name + ", which is in bpf_lsm_disabled_hooks")
	case h.Attach == catalog.AttachErrno && (n < -maxErrno || n > 0):
		return fmt.Errorf("the verifier requires a return value from -%d to 0", maxErrno)
	case h.Attach == catalog.AttachBool && n != 0 && n != 1:
		return errors.New("the verifier requires a return value of 0 or 1")
	case len(h.Programs) == t.mostPrograms():
		return fmt.Errorf("a trampoline holds at most %d programs", t.mostPrograms())
	}
	p := &Program{len(t.attached), n, h}
	t.attached = append(t.attached, p)
	h.Programs = slices.Insert(h.Programs, 0, p)
	t.toggle(action, h, true)
	return nil
}

// mostPrograms is BPF_MAX_TRAMP_LINKS.
func (t *Table) mostPrograms() int {
	if t.build.Release < release.FewerPrograms {
		return limit.Programs
	}
	switch t.build.Config.Architecture() {
	case "x86_64", "":
		return 36
	case "arm64":
		return 37
	}
	return limit.Programs
}

func (t *Table) detach(action, number string) error {
	n, err := strconv.Atoi(number)
	if err != nil || n < 0 || n >= len(t.attached) {
		return fmt.Errorf("attaches are counted from 0, and there have been %d", len(t.attached))
	}
	p := t.attached[n]
	h := p.hook
	if h == nil {
		return errors.New("that program is already detached")
	}
	p.hook = nil
	h.Programs = slices.DeleteFunc(h.Programs, func(q *Program) bool { return q == p })
	if len(h.Programs) == 0 {
		t.toggle(action, h, false)
	}
	return nil
}

// toggle is patch 4's bpf_lsm_toggle_hook. As posted, its test is inverted: it
// skips the target's stub and switches every other callback of bpf's.
func (t *Table) toggle(action string, target *Hook, on bool) {
	if t.keys == Always {
		return
	}
	t.each("bpf", func(h *Hook, slot int, c *Callback) {
		isTarget := h == target && c.Stub()
		switches := isTarget == (t.keys == OnAttach)
		if switches && c.On != on {
			c.On = on
			h.Changes = append(h.Changes, Change{Action: action, Slot: slot, On: on})
		}
	})
}

// disableSELinux is a write to selinuxfs's "disable" file: security_delete_hooks.
func (t *Table) disableSELinux(action string) error {
	if t.build.Release >= release.OrderLast {
		return fmt.Errorf("SELinux's run-time disable was removed in %s", release.OrderLast)
	}
	if !t.build.Config.On("SECURITY_SELINUX_DISABLE") {
		return errors.New("this kernel is built without CONFIG_SECURITY_SELINUX_DISABLE")
	}
	err := errors.New("SELinux is not running")
	t.each("selinux", func(h *Hook, slot int, c *Callback) {
		c.On, c.Removed, err = false, true, nil
		h.Changes = append(h.Changes, Change{Action: action, Slot: slot, Removed: true})
	})
	return err
}

func (t *Table) each(lsm string, visit func(h *Hook, slot int, c *Callback)) {
	for i := range t.Hooks {
		h := &t.Hooks[i]
		for slot := range h.Callbacks {
			if c := &h.Callbacks[slot]; c.LSM == lsm && !c.Removed {
				visit(h, slot, c)
			}
		}
	}
}

// Attached returns the programs still attached, oldest first.
func (t *Table) Attached() []*Program {
	return slices.DeleteFunc(slices.Clone(t.attached), func(p *Program) bool { return p.hook == nil })
}

// Hook names the hook that the program is attached to.
func (p *Program) Hook() string { return p.hook.Name }
