package engine

import (
	"fmt"
	"slices"
	"sort"

	"github.com/lsmlab/lsmlab/engine/internal/check/hosts"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// Join returns one fleet with the machines of f and of other results of [CheckEach], named and grouped afresh.
// It fails if they are too many.
func (f Fleet) Join(others ...Fleet) (Fleet, error) {
	joined := Fleet{Machines: []Machine{}, Strays: []Finding{}}
	for _, part := range append([]Fleet{f}, others...) {
		joined.Machines = append(joined.Machines, part.Machines...)
		joined.Strays = append(joined.Strays, part.Strays...)
		if len(joined.Machines) > limit.Machines {
			return Fleet{}, hosts.ErrTooMany
		}
	}
	nameApart(joined.Machines)
	joined.Groups = groupsOf(joined.Machines)
	return joined, nil
}

// nameApart tells machines of one name apart by their inputs, as "web1 (dc1.txt)", or else by number.
func nameApart(machines []Machine) {
	firstInput := map[string]string{}
	isInSeveral := map[string]bool{}
	for _, m := range machines {
		if firstInput[m.ownName] == "" {
			firstInput[m.ownName] = m.Input
		}
		isInSeveral[m.ownName] = isInSeveral[m.ownName] || firstInput[m.ownName] != m.Input
	}

	uses := map[string]int{}
	for i, m := range machines {
		wanted := m.ownName
		if isInSeveral[m.ownName] && m.Input != m.ownName {
			wanted += " (" + m.Input + ")"
		}
		name := wanted
		for uses[name] > 0 {
			uses[wanted]++
			name = fmt.Sprintf("%s (%d)", wanted, uses[wanted])
		}
		uses[name]++
		machines[i].Name = name
	}
}

// outcomes has first what there is most to do about.
var outcomes = []string{"parameter", "reboot", "rebuild", "impossible", "unknown", "nothing"}

func groupsOf(machines []Machine) []Group {
	groups := []Group{}
	indexOf := map[string]int{}
	for _, m := range machines {
		key := m.needs.key()
		i, exists := indexOf[key]
		if !exists {
			i = len(groups)
			indexOf[key] = i
			groups = append(groups, *m.needs)
		}
		groups[i].Machines = append(groups[i].Machines, m.Name)
	}
	sort.SliceStable(groups, func(i, j int) bool {
		return slices.Index(outcomes, groups[i].Outcome) < slices.Index(outcomes, groups[j].Outcome)
	})
	return groups
}

// key is the same for groups that have the same change and the same steps.
func (g *Group) key() string {
	var steps Recipe
	if g.Recipe != nil {
		steps = *g.Recipe
	}
	return fmt.Sprintf("%q", []any{g.Outcome, g.Summary, g.Set, g.Unset, g.Kconfig, steps.Steps, steps.Undo})
}
