package answer

// A tally holds the names of which each thing is true.
type tally struct {
	things []string // in the order in which they first came
	of     map[string][]string
}

// add counts a name once, though it is added several times running.
func (t *tally) add(thing, name string) {
	if t.of == nil {
		t.of = map[string][]string{}
	}
	names := t.of[thing]
	if names == nil {
		t.things = append(t.things, thing)
	}
	if names == nil || names[len(names)-1] != name {
		t.of[thing] = append(names, name)
	}
}
