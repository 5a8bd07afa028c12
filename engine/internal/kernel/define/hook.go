package define

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/csource"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// mostParams is BPF's MAX_BPF_FUNC_ARGS: a hook with more could have no stub to attach to.
const mostParams = 12

// moreErrnos are error numbers that no hook of a release has as its default, but that a new one might.
var moreErrnos = map[string]int{
	"ESRCH": 3, "EIO": 5, "EBADF": 9, "EAGAIN": 11, "EFAULT": 14, "EBUSY": 16, "EEXIST": 17, "ENODEV": 19,
	"ENOTTY": 25, "ERANGE": 34, "ENODATA": 61, "ENOTSUP": 95, "ECANCELED": 125, "ENOKEY": 126, "ENOTSUPP": 524,
}

func (r *reader) hooks(old, now *reading) error {
	for _, side := range []*reading{old, now} {
		other := old
		if side == old {
			other = now
		}
		unchanged := contextHooks(side, other)
		for i, source := range side.Hooks {
			guard, compiled := r.guard(source.Conditions)
			if unchanged[source.Name] || !compiled {
				continue
			}
			h, err := newHook(source, side.position(source.Place))
			if err != nil {
				return err
			}
			h.Guard = guard
			if len(source.Conditions) == 0 && side.hunk.path != "" {
				h.Guard = neighboursGuard(side, i, unchanged)
			}
			err = r.take(h.Position)
			if err != nil {
				return err
			}
			if side.removes {
				r.RemovedHooks = append(r.RemovedHooks, h)
			} else {
				r.Hooks = append(r.Hooks, h)
			}
		}
	}
	return nil
}

// contextHooks returns the hooks that a change leaves alone, on both its sides.
func contextHooks(a, b *reading) map[string]bool {
	unchanged := map[string]bool{}
	for _, h := range a.Hooks {
		unchanged[h.Name] = !a.touches(h.Line, h.LastLine)
	}
	for _, h := range b.Hooks {
		unchanged[h.Name] = unchanged[h.Name] && !b.touches(h.Line, h.LastLine)
	}
	return unchanged
}

func newHook(source csource.Hook, at Position) (Hook, error) {
	h := Hook{Position: at, Name: source.Name, Void: source.Type == "void", Params: source.Params}
	odd := slices.IndexFunc(h.Params, func(param string) bool { return !isDeclaration(param) })
	words := len(h.Params) + strings.Count(strings.Join(h.Params, ","), "sockptr_t ") // that type takes two
	switch {
	case len(h.Name) > limit.DefinedName:
		return h, at.errorf("a name may have at most %d characters", limit.DefinedName)
	case source.Type != "int" && !h.Void:
		return h, at.errorf("a hook returns int or void, not %s", spell.Quote(source.Type))
	case words > mostParams:
		return h, at.errorf("a hook may have at most %d words of parameters: BPF passes no more", mostParams)
	case odd >= 0:
		return h, at.errorf("%s is not the declaration of a parameter", spell.Quote(h.Params[odd]))
	case h.Void:
		return h, nil
	}
	var known bool
	h.Default, known = constant(source.Default)
	if !known {
		return h, at.errorf("the default of %s must be a number or an error such as -EOPNOTSUPP, not %s",
			h.Name, spell.Quote(source.Default))
	}
	return h, nil
}

func isDeclaration(text string) bool {
	const longest = 128
	foreign := func(c rune) bool { return !csource.IsIdentifier("_"+string(c)) && !strings.ContainsRune(" *[](),.", c) }
	return len(text) <= longest && text != "void" && !strings.ContainsFunc(text, foreign)
}

func constant(text string) (int, bool) {
	name, negative := strings.CutPrefix(strings.Trim(text, "()"), "-")
	errno := max(catalog.Errnos[name], moreErrnos[name])
	if negative && errno != 0 {
		return -errno, true
	}
	n, err := strconv.ParseInt(strings.Trim(text, "()"), 0, 32)
	return int(n), err == nil
}

// neighboursGuard finds the guard of a hook whose #ifdef lies outside its hunk: that of a known hook
// nearby, with no line of the preprocessor's between them.
func neighboursGuard(side *reading, index int, unchanged map[string]bool) []string {
	const reach = 32
	line := side.Hooks[index].Line
	for _, neighbour := range side.Hooks[max(0, index-reach):min(len(side.Hooks), index+reach)] {
		near := max(line-neighbour.Line, neighbour.Line-line) <= 2*reach
		if !near || !unchanged[neighbour.Name] {
			continue
		}
		between := side.lines[min(line, neighbour.Line)-1 : max(line, neighbour.Line)]
		if slices.ContainsFunc(between, func(l string) bool { return strings.HasPrefix(l, "#") }) {
			continue
		}
		known, _ := catalog.KnownHook(neighbour.Name, release.StaticCalls)
		return known.Guard
	}
	return nil
}
