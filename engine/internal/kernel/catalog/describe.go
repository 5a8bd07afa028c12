package catalog

import "slices"

// A Description is a hook as its LSM_HOOK line has it. It converts to the engine's Hook, which explains the fields.
type Description struct {
	Name, Wrapper string
	Type, Default string
	Params, Guard []string
	Rule          string
	OwnLoop       bool
	Attach        string
}

// Describe returns a description that shares no memory with the catalog.
func (h *Hook) Describe() Description {
	d := Description{
		Name: h.Name, Wrapper: h.Wrapper, Type: "void", Params: slices.Clone(h.Params), Guard: slices.Clone(h.Guard),
		Rule: h.Rule.String(), OwnLoop: h.OwnLoop, Attach: string(h.Attach),
	}
	if !h.Void {
		d.Type, d.Default = "int", Value(h.Default)
	}
	return d
}
