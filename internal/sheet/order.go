package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
)

// An Order is who starts, and why. On a page, its rows can be moved.
type Order struct {
	Modules []engine.Module // those that start, in order, then the rest
}

func (o Order) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Order(o)
		return
	}
	isAbsent := func(m engine.Module) bool { return !m.Built && !m.Starts }
	p.Table(Order{slices.DeleteFunc(slices.Clone(o.Modules), isAbsent)}.Table())
	Print(p, Each[Note](o.Unbuilt())...)
}

// Table has a row for every module.
func (o Order) Table() Table {
	t := Table{Columns: Columns("#", "module", "why")}
	for i, m := range o.Modules {
		place := "-"
		if m.Starts {
			place = strconv.Itoa(i + 1)
		}
		t.Add(Cell{Text: place}, Cell{Modules: []string{m.Name}}, Cell{Text: Reason(m)})
	}
	return t
}

// Reason says why a module starts, or why it does not.
func Reason(m engine.Module) string {
	if m.Starts && !m.Active {
		return m.Reason + "; securityfs never shows it"
	}
	return m.Reason
}

// Movable lists, in order, the modules that start because a list names them.
func (o Order) Movable() (names []string) {
	for _, m := range o.Modules {
		if m.Starts && m.Movable {
			names = append(names, m.Name)
		}
	}
	return names
}

// Unbuilt names the modules that the config leaves out, in a sentence. It is empty if there are none.
func (o Order) Unbuilt() string {
	var names []string
	for _, m := range o.Modules {
		if !m.Built {
			names = append(names, m.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "Not built: " + strings.Join(names, ", ") + "."
}
