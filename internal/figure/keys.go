package figure

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/drawings"
	"github.com/lsmlab/lsmlab/internal/lane"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/words"
)

var keys = &view.View{
	Name: "keys", Title: "bpf's static keys", Controls: []string{"bpf-keys", "programs"}, Narrow: true,
	Ignores: view.TheMachine,
	Build:   buildKeys,
}

func buildKeys(m *view.Model) error {
	r := m.AsSelected()
	all, sentence := Keys(r)
	m.Sheet, m.Data = sheet.Sheet{Untitled: true}, BootData(r)
	m.Sheet.Add(m.Drawing(drawings.Keys(all, sentence)))
	m.Sheet.Notes(sentence + exceptions(all) + " Each square is a hook; a ring marks one with a program.")
	m.Sheet.Add(outcome(m)...)
	l := lane.Selected(m)
	if l.Code != nil && l.Dispatch == engine.Static && !r.Hook.OwnLoop {
		m.Sheet.Add(l.Keys())
	}
	return nil
}

// exceptions names the hooks whose key is unlike most.
func exceptions(all []drawings.Key) string {
	var on, off []string
	for _, key := range all {
		if key.On {
			on = append(on, key.Hook)
		} else {
			off = append(off, key.Hook)
		}
	}
	switch {
	case on == nil || off == nil:
		return ""
	case len(on) < len(off):
		return " It is on for " + words.Several(on) + "."
	}
	return " It is off for " + words.Several(off) + "."
}

// Keys lists bpf's stubs by hook, and sums them up in a sentence.
func Keys(r *engine.Report) (keys []drawings.Key, sentence string) {
	on := 0
	for _, hook := range slices.Sorted(maps.Keys(r.Hooks)) {
		stub := slices.IndexFunc(r.Hooks[hook], func(c engine.Callback) bool { return c.Callback == "bpf_lsm_"+hook })
		if stub < 0 {
			continue
		}
		key := drawings.Key{Hook: hook, On: r.Hooks[hook][stub].Enabled}
		key.Attached = slices.ContainsFunc(r.Programs, func(p engine.Program) bool { return p.Hook == hook })
		keys = append(keys, key)
		if key.On {
			on++
		}
	}
	sentence = fmt.Sprintf("bpf's key is on for %d of %d hooks.", on, len(keys))
	if keys == nil {
		sentence = "bpf is not active, so it has no slots."
	}
	for _, p := range r.Programs {
		if !p.Runs {
			return keys, sentence + " The program on " + p.Hook + " never runs."
		}
	}
	return keys, sentence
}
