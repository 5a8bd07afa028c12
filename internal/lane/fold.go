package lane

import (
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// shortestFolded is the number of instructions in a run that is worth folding.
const shortestFolded = 3

// The kinds of run that are folded, in the words that a fold shows.
const (
	foldSave      = "save registers"
	foldArguments = "pass arguments"
	foldRestore   = "restore registers"
	foldPadding   = "padding"
	foldEmptyKeys = "empty slots' keys"
	foldEmptyCode = "empty slots' code"
)

// foldKind says what run a row could be folded into, if any.
func (l Lane) foldKind(row sheet.Row) string {
	inSlot := row.Slot >= 0 && row.Slot < len(l.Slots)
	isEmpty := inSlot && l.Slots[row.Slot].LSM == ""
	switch {
	case row.Inset || row.Unmodelled != "":
		return ""
	case isEmpty && row.Role == engine.RoleKey:
		return foldEmptyKeys
	case isEmpty && row.Role != engine.RoleWork:
		return foldEmptyCode
	case row.Role == engine.RoleArgument, row.Role == engine.RoleEntry && inSlot:
		return foldArguments
	case row.Role == engine.RoleSave, row.Role == engine.RoleEntry && !l.Booting(): // boot patches ftrace's site
		return foldSave
	case row.Role == engine.RoleRestore:
		return foldRestore
	case row.Role == engine.RolePadding:
		return foldPadding
	}
	return ""
}

// fold replaces each long run of routine instructions by one row. A run stays open while the reader is inside it.
func (l Lane) fold(rows []sheet.Row) (folded []sheet.Row) {
	for len(rows) > 0 {
		kind, n := l.foldKind(rows[0]), 1
		for kind != "" && n < len(rows) && l.foldKind(rows[n]) == kind {
			n++
		}
		run := rows[:n]
		rows = rows[n:]
		holdsCurrent := slices.ContainsFunc(run, func(row sheet.Row) bool { return row.Current })
		isInside := holdsCurrent && (l.Booting() || !l.byEvent)
		if n < shortestFolded || isInside {
			folded = append(folded, run...)
			continue
		}
		row := foldOf(run, kind)
		row.Current = holdsCurrent
		folded = append(folded, row)
	}
	return folded
}

func foldOf(run []sheet.Row, kind string) sheet.Row {
	first, last := run[0], run[len(run)-1]
	row := sheet.Row{Folds: len(run), Idle: first.Idle, Aside: kind}
	row.Instruction = engine.Instruction{Offset: first.Offset, Slot: first.Slot, LSM: first.LSM, Block: first.Block}
	for _, folded := range run {
		row.Runs, row.Cycles = max(row.Runs, folded.Runs), row.Cycles+folded.Cycles
	}
	row.Mnemonic = "⋯"
	row.Why = words.Plural(len(run), "instruction") + ", folded: " + kind + "."
	switch kind {
	case foldEmptyCode:
		row.Block = "empty slots"
		row.Aside = words.Plural(last.Slot-first.Slot+1, "slot") + ", never reached"
	case foldEmptyKeys:
		row.C = "// empty slots"
		if !slices.ContainsFunc(run, func(r sheet.Row) bool { return r.Flow != engine.FlowNop }) {
			row.Mnemonic, row.Operands, row.Aside = "NOP", "× "+strconv.Itoa(len(run)), ""
		}
	}
	return row
}
