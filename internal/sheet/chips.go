package sheet

// Chips is a row of modules or slots.
type Chips struct {
	Label  string
	Detail string // set smaller, after Label
	Edits  string // what a click on the label does, as "NAME=VALUE&…"
	Items  []Chip
	Slots  bool // the items are a hook's slots or nodes, each with a caption
	Links  bool // arrows join the items, as in a list
}

// A Chip is a module; with no LSM, an empty slot.
type Chip struct {
	LSM      string
	Caption  string // how the call reaches it, or what became of it
	Callback string
	Off      bool // its key is off
	Skipped  bool // the call has ended before it
	Here     bool // the call has reached it
}

func (c Chips) PrintTo(p Printer) { p.Chips(c) }

// Modules is a labelled row of modules.
func Modules(label string, names []string) Chips {
	row := Chips{Label: label}
	for _, name := range names {
		row.Items = append(row.Items, Chip{LSM: name})
	}
	return row
}
