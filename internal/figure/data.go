package figure

import (
	"cmp"

	"github.com/lsmlab/lsmlab/engine"
)

// These are the JSON forms that the CLI, the exports and the HTTP API share.
// Programs depend on them: add keys, but never rename or remove one.

type object = map[string]any

func withKernel(r *engine.Report, o object) object {
	o["release"], o["catalog"] = r.Kernel.Release, r.Kernel.Catalog
	o["dispatch"], o["assumptions"] = r.Dispatch, r.Notes
	return o
}

// BootData is who starts, and the whole hook table.
func BootData(r *engine.Report) any {
	return withKernel(r, object{
		"active": r.Active, "slots": r.Slots, "log": r.Log, "hooks": r.Hooks, "modules": r.Modules,
		"order": r.Order, "programs": r.Programs, "mitigations": r.Mitigations,
	})
}

// CallData is one call of the hook.
func CallData(r *engine.Report) any {
	l := r.Lane()
	return withKernel(r, object{
		"hook": r.Hook, "result": l.Call.Result, "ran": l.Call.Ran, "skipped": l.Call.Skipped,
		"slots": l.Slots, "notes": append([]string{}, l.Call.Notes...),
	})
}

// CodeData is the hook's listing and its patches.
func CodeData(r *engine.Report, stage string) any {
	c := r.Lane().Listed()
	return withKernel(r, object{
		"hook": r.Hook, "stage": cmp.Or(stage, "running"), "instructions": Stage(c, stage), "patches": c.Patches,
		"mitigations": r.Mitigations, "notes": c.Notes,
	})
}

func withEstimate(r *engine.Report, p engine.Pair, o object) object {
	e := p.In(r.Dispatch)
	o["cycles"], o["low"], o["high"], o["basis"] = e.Cycles, e.Low, e.High, e.Basis
	o["caches"] = r.Scenario.Caches
	o["list"], o["static"], o["mitigations"] = p.List, p.Static, r.Mitigations
	return withKernel(r, o)
}

// CostData is the hook's cost and its sum.
func CostData(r *engine.Report) any {
	return withEstimate(r, r.Pair(), object{"hook": r.Hook, "terms": r.Lane().Code.Cost.Terms, "verdict": r.Verdict})
}

// WorkloadData is an operation's cost. With nanoseconds 0 it uses the operation's own time.
func WorkloadData(r *engine.Report, w engine.Workload, nanoseconds float64) any {
	time := cmp.Or(nanoseconds, w.Nanoseconds)
	o := object{"workload": w.Name, "hooks": w.Hooks, "idle_bpf": w.IdleBPF, "nanoseconds": time}
	o["measured"] = nanoseconds != 0 || w.Measured
	o = withEstimate(r, w.Pair, o)
	o["share"] = Share(o["cycles"].(float64), time, r.Mitigations.GHz)
	return o
}
