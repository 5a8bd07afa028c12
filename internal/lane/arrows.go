package lane

import (
	"slices"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
)

// A bundle is the arrows that share a target, and so a column.
type bundle struct {
	arrows      []sheet.Arrow
	top, bottom int // rows
	column      int
}

// arrows joins each jump in sight to its target. Short jumps get the inner columns, so that few lines cross.
func (l Lane) arrows(rows []sheet.Row) (all []sheet.Arrow) {
	var bundles []*bundle
	for from, row := range rows {
		if row.Inset || !l.jumpsWithin(row.Instruction) {
			continue
		}
		arrow := sheet.Arrow{From: from, To: rowAt(rows, row.Target.Offset), Current: row.Current, Idle: !l.takes(row)}
		if row.Role == engine.RoleKey {
			arrow.LSM = row.LSM
		}
		i := slices.IndexFunc(bundles, func(b *bundle) bool { return b.arrows[0].To == arrow.To })
		if i < 0 {
			i, bundles = len(bundles), append(bundles, &bundle{top: arrow.To, bottom: arrow.To})
		}
		b := bundles[i]
		b.arrows, b.top, b.bottom = append(b.arrows, arrow), min(b.top, from), max(b.bottom, from)
	}
	slices.SortStableFunc(bundles, func(a, b *bundle) int { return (a.bottom - a.top) - (b.bottom - b.top) })
	for i, b := range bundles {
		collides := func(other *bundle) bool {
			return other.column == b.column && other.top <= b.bottom && b.top <= other.bottom
		}
		for slices.ContainsFunc(bundles[:i], collides) {
			b.column++
		}
		for _, arrow := range b.arrows {
			arrow.Column = b.column
			all = append(all, arrow)
		}
	}
	return all
}

// rowAt finds the row that shows an offset of the wrapper, or the fold that hides it.
func rowAt(rows []sheet.Row, offset int) (at int) {
	for i, row := range rows {
		if row.Heading == "" && !row.Inset && row.Offset <= offset {
			at = i
		}
	}
	return at
}

// takes reports whether the call takes a jump. Before there is a call, any jump may be taken.
func (l Lane) takes(jump sheet.Row) bool {
	if l.Booting() || !l.Priced() {
		return true
	}
	return slices.ContainsFunc(l.Code.Trace, func(s engine.Step) bool {
		return s.Taken && s.Offset == jump.Offset && s.Function == l.wrapper
	})
}
