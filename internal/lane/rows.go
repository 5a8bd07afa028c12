package lane

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// Layout sets out the wrapper at the lane's moment.
func (l Lane) Layout() sheet.Listing {
	listing := sheet.Listing{Title: Title(l.Lane), Detail: l.era(), Function: l.wrapper}
	listing.Unfolded, listing.Bytes = l.unfolded, l.withBytes
	rows := l.instructions()
	if !l.unfolded {
		rows = l.fold(rows)
	}
	if l.showsCall() {
		var column sheet.Tally
		for i := range rows {
			rows[i].Share = column.Add(rows[i].Instruction)
		}
		listing.Total = column.Total()
	}
	listing.Rows = l.withHeadings(rows)
	listing.Arrows = l.arrows(listing.Rows)
	for _, row := range rows {
		listing.Folded += row.Folds
	}
	return listing
}

// showsCall reports whether the listing is the code that a call was traced through.
func (l Lane) showsCall() bool {
	return !l.Booting() && slices.ContainsFunc(l.Code.Running, func(in engine.Instruction) bool { return in.Runs > 0 })
}

// instructions has a row for each of the wrapper's, with those of the thunk or callback that the call is in.
func (l Lane) instructions() []sheet.Row {
	listing, patched := l.Code.Running, -1
	var here engine.Step
	if l.Booting() {
		listing = l.Code.After(l.patches)
	}
	if l.patches > 0 {
		patched = l.Code.Patches[l.patches-1].Offset
	}
	if l.Running() {
		here = l.Code.Trace[l.executed-1]
	}
	showsCall := l.showsCall()
	site, inset := l.excursion(here)
	rows := make([]sheet.Row, 0, len(listing)+len(inset))
	if site < 0 {
		rows = append(rows, inset...)
	}
	for _, in := range listing {
		row := newRow(in, l.wrapper, here)
		row.Idle = showsCall && in.Runs == 0
		row.Current = row.Current || in.Offset == patched
		if l.jumpsWithin(in) && in.Unmodelled == "" {
			row.Aside = landing(listing, in)
		}
		rows = append(rows, row)
		if in.Offset == site {
			rows = append(rows, inset...)
		}
	}
	return rows
}

func newRow(in engine.Instruction, function string, here engine.Step) sheet.Row {
	row := sheet.Row{Instruction: in, Current: here.Function == function && here.Offset == in.Offset}
	row.Guessed = slices.Contains(here.Guess, engine.Place{Function: function, Offset: in.Offset})
	if in.Flow == engine.FlowNop {
		row.Mnemonic, row.Operands, row.Aside = "NOP", "", words.Plural(len(in.Bytes)/2, "byte")
		row.Why += " A disassembler spells this NOP as " + spelt(in) + "."
	}
	if in.Role == engine.RoleCall && in.LSM != "" && in.Target.Function != "" {
		row.C = strings.Replace(in.C, in.Target.Function, in.LSM, 1) // the callback's own name is just beside it
	}
	row.C = outline(row.C)
	if in.Unmodelled != "" {
		row.Aside = "boot may change this"
	}
	return row
}

// outline shortens a call's arguments, which are the same in every call of a listing.
func outline(statement string) string {
	before, arguments, _ := strings.Cut(statement, "(")
	isCall := strings.HasSuffix(arguments, ");") && !strings.HasSuffix(before, " ") && before != ""
	if isCall && strings.Contains(arguments, ",") {
		return before + "(…);"
	}
	return statement
}

func spelt(in engine.Instruction) string { return strings.TrimSpace(in.Mnemonic + " " + in.Operands) }

func (l Lane) jumpsWithin(in engine.Instruction) bool {
	return (in.Flow == engine.FlowJump || in.Flow == engine.FlowBranch) && in.Target.Function == l.wrapper
}

// landing names the place that a jump leads to.
func landing(listing []engine.Instruction, jump engine.Instruction) string {
	i := slices.IndexFunc(listing, func(in engine.Instruction) bool { return in.Offset == jump.Target.Offset })
	switch {
	case i < 0:
		return ""
	case listing[i].Role == engine.RoleKey:
		return "next key"
	case listing[i].Role == engine.RoleWalk:
		return "next lap"
	}
	return listing[i].Block
}

// The most that an excursion shows: functions, and instructions of each.
const (
	mostInsets   = 3
	longestInset = 40
)

// excursion returns the functions entered since the call left the wrapper, and the offset at which it left.
func (l Lane) excursion(here engine.Step) (site int, rows []sheet.Row) {
	var names []string
	site = -1
	for _, s := range slices.Backward(l.Code.Trace[:l.executed]) {
		if s.Function == l.wrapper {
			site = s.Offset
			break
		}
		if len(names) < mostInsets && !slices.Contains(names, s.Function) {
			names = append(names, s.Function)
		}
	}
	for _, name := range slices.Backward(names) {
		rows = append(rows, sheet.Row{Heading: name, Inset: true, Instruction: engine.Instruction{LSM: here.LSM}})
		instructions := l.function(name)
		for _, in := range instructions[:min(len(instructions), longestInset)] {
			row := newRow(in, name, here)
			row.Inset, row.LSM = true, here.LSM
			if in.Role != engine.RolePadding || row.Guessed {
				rows = append(rows, row)
			}
		}
	}
	return site, rows
}

// function returns the running instructions of the wrapper, or of a thunk or callback.
func (l Lane) function(name string) []engine.Instruction {
	if name == l.wrapper {
		return l.Code.Running
	}
	for _, f := range l.Code.Others {
		if f.Name == name {
			return f.Instructions
		}
	}
	return nil
}

// withHeadings puts each block's name above it.
func (l Lane) withHeadings(rows []sheet.Row) []sheet.Row {
	all, block := make([]sheet.Row, 0, len(rows)+len(l.Slots)+4), ""
	for _, row := range rows {
		if !row.Inset && row.Block != block && row.Block != "" {
			block = row.Block
			all = append(all, l.heading(row))
		}
		all = append(all, row)
	}
	return all
}

// heading names the block that a row begins. A slot's block is also named for its module.
func (l Lane) heading(first sheet.Row) sheet.Row {
	heading := sheet.Row{Heading: first.Block}
	if first.Block == "slot "+strconv.Itoa(first.Slot) && first.LSM != "" {
		heading.Heading += ": " + first.LSM
		heading.LSM = first.LSM
	}
	return heading
}

// mostKeyRows is enough to show bpf's key among its neighbours.
const mostKeyRows = 4

// Keys lists the first instruction of each of the first slots' keys.
func (l Lane) Keys() sheet.Listing {
	listing := sheet.Listing{Function: l.wrapper, Bytes: true}
	for _, in := range l.Code.Running {
		isNext := in.Role == engine.RoleKey && in.Slot == len(listing.Rows)
		if isNext && len(listing.Rows) < mostKeyRows {
			listing.Rows = append(listing.Rows, newRow(in, l.wrapper, engine.Step{}))
		}
	}
	return listing
}
