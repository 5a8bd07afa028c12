package engine

import (
	"github.com/lsmlab/lsmlab/engine/internal/cost/meter"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

// Evaluate boots a scenario, binds every hook, and follows one hook to its cost
// in both designs.
func Evaluate(s Scenario) (Report, error) {
	k, err := boot(s) // configure, order, bind
	if err != nil {
		return Report{}, err
	}
	r := k.report()
	for _, design := range []struct {
		table *dispatch.Table
		lane  *Lane
	}{{k.list, &r.List}, {k.static, &r.Static}} {
		h, err := k.hook(design.table, &r)
		if h == nil {
			return r, err
		}
		*design.lane = k.lane(design.table, h)
		call, err := k.meter().Follow(design.table, h) // emit or load, patch, run, price
		switch {
		case err != nil:
			return Report{}, err
		case call.Stepped != nil:
			design.lane.Code = k.code(call, design.table, h)
		case call.Listed != nil:
			design.lane.Listing = k.code(call, design.table, h)
		}
	}
	r.Verdict = verdict(&r)
	return r, nil
}

// meter returns the back half of the chain, set up for this kernel and its CPU.
func (k *kernel) meter() meter.Meter {
	m := meter.Meter{
		List:        k.list,
		Static:      k.static,
		Returns:     k.scenario.Return,
		Options:     k.options,
		Mitigations: k.mitigations,
		Profile:     k.profile,
		Cold:        k.scenario.Caches == Cold,
		X86:         k.noCode == nil,
	}
	if k.scenario.Image != nil {
		m.Image = meter.Image{Code: k.scenario.Image.Code, Table: k.list}
		if k.Catalog.Static {
			m.Image.Table = k.static
		}
	}
	return m
}
