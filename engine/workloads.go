package engine

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine/internal/cost/workload"
)

// A Workload is one operation, priced from the hooks that it fires. Its Pair is the total.
type Workload struct {
	Pair
	Nanoseconds float64 `json:"nanoseconds"` // for the whole operation
	Measured    bool    `json:"measured"`    // that time is a calibrated profile's; otherwise it is assumed
	Hooks       []Fire  `json:"hooks"`
	IdleBPF     Pair    `json:"idle_bpf"` // what bpf's empty stubs add, or would add
}

// A Fire is one hook of a workload. Its Pair is the cost of a single call.
type Fire struct {
	Pair
	Count int `json:"count"`
}

// Workloads prices the named operations, or with no names all of them.
func Workloads(s Scenario, names ...string) ([]Workload, error) {
	k, err := bootPriced(s)
	if err != nil {
		return nil, err
	}
	operations, err := workload.Choose(workload.All(k.Catalog), names)
	if err != nil {
		return nil, err
	}
	type priced struct{ call, idle Pair }
	seen := map[string]priced{}
	var all []Workload
	for _, op := range operations {
		w := Workload{
			Pair:        Pair{Name: op.Name, Detail: op.Description},
			Nanoseconds: op.Nanoseconds,
			Hooks:       []Fire{},
			IdleBPF:     Pair{Name: op.Name},
		}
		if s.Profile != nil && s.Profile.Nanoseconds[op.Name] > 0 {
			w.Nanoseconds, w.Measured = s.Profile.Nanoseconds[op.Name], true
		}
		for _, f := range op.Fires {
			if !k.meter().Built(f.Hook) {
				continue // not built, so not called
			}
			p, ok := seen[f.Hook]
			if !ok {
				call, callErr := k.pair(f.Hook, nil)
				idle, idleErr := k.idleBPF(f.Hook)
				err := cmp.Or(callErr, idleErr)
				if err != nil {
					return nil, err
				}
				p = priced{call, idle}
				seen[f.Hook] = p
			}
			w.Hooks = append(w.Hooks, Fire{p.call, f.Count})
			w.add(f.Count, p.call)
			w.IdleBPF.add(f.Count, p.idle)
		}
		all = append(all, w)
	}
	return all, nil
}
