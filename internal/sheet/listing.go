package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/words"
)

// A Listing is a function as rows of equal height, and the arrows between them.
type Listing struct {
	Title    string
	Detail   string // set smaller, after Title
	Function string
	Rows     []Row
	Arrows   []Arrow

	Total string // the sum of its rows' shares; empty if it shows no call

	Folded   int  // how many instructions are out of sight
	Unfolded bool // the reader has asked for every instruction
	Bytes    bool // where there is room for only one, the bytes stand beside the code, and not the C
}

// InAll labels a listing's Total.
const InAll = "cycles in all"

// A Tally writes a column of cycles. It rounds the sum so far, and not each row, so that the column adds up.
type Tally struct{ sum, tenths float64 }

// Add returns an instruction's entry, which is empty if it does not run.
func (t *Tally) Add(in engine.Instruction) string {
	if in.Runs == 0 {
		return ""
	}
	before := t.tenths
	t.sum += in.Cycles
	t.tenths = math.Round(t.sum * 10)
	return fmt.Sprintf("%.1f", (t.tenths-before)/10)
}

// Total is the sum of the entries, or empty if there are none.
func (t *Tally) Total() string {
	if t.sum == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", t.tenths/10)
}

// A Row is one line of a listing: an instruction, a run of them folded into one, or the name of a block.
type Row struct {
	engine.Instruction
	Heading string // set on a row that only names a block, or a function
	Aside   string // set after the operands: where a jump lands, or how long a NOP is
	Share   string // of the call's cycles; the column adds up to the listing's Total
	Folds   int    // how many instructions it stands for, if it is a fold
	Inset   bool   // in a thunk or callback, shown under the call that led there
	Idle    bool   // the call never executes it
	Current bool
	Guessed bool // on the path that the CPU wrongly guessed
}

// An Arrow is a jump, drawn in a listing's margin.
type Arrow struct {
	From, To int    // rows
	Column   int    // 0 is nearest to the code
	LSM      string // the module whose slot it leads into, if it is a key's
	Idle     bool   // the call never takes it
	Current  bool
}

func (l Listing) PrintTo(p Printer) { p.Listing(l) }

// Spelt is a row's instruction and its aside, for a form that has only characters to mark them with.
func (r Row) Spelt() string {
	words := strings.TrimSpace(fmt.Sprintf("%-4s %s", r.Mnemonic, r.Operands))
	if r.Aside != "" {
		words += " (" + r.Aside + ")"
	}
	if r.Guessed {
		words += " ← the wrong guess"
	}
	return words
}

// Spaced writes hex as bytes: "0f 1f 00".
func Spaced(hex string) string {
	var bytes []string
	for i := 0; i+1 < len(hex); i += 2 {
		bytes = append(bytes, hex[i:i+2])
	}
	return strings.Join(bytes, " ")
}

// A Dump is a function as plain bytes.
type Dump []Byte

// A Byte is one byte of a dump.
type Byte struct {
	Hex, LSM         string
	Patched, Current bool
}

// Title says how long the dump is, and what its marks mean.
func (d Dump) Title() string {
	return "All " + words.Plural(len(d), "byte") + ". Those that boot has changed are marked."
}

func (d Dump) PrintTo(p Printer) {
	if page, ok := p.(Page); ok {
		page.Dump(d)
		return
	}
	const perLine = 16
	var code Code
	for bytes := range slices.Chunk(d, perLine) {
		var line Line
		for _, b := range bytes {
			mark := " "
			if b.Patched {
				mark = "'"
			}
			line.Text += b.Hex + mark + " "
			line.Marked = line.Marked || b.Current
		}
		code = append(code, line)
	}
	Print(p, Heading(d.Title()), code)
}
