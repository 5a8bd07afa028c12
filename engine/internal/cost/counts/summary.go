// Package counts reads how often a program made each system call, or reached each hook, and turns that into hooks.
package counts

import "fmt"

// A Count is how often one system call was made, or one function called.
type Count struct {
	Name  string
	Times int64
}

// A Summary is what a tool counted. Each name occurs once, and they are in order of name.
type Summary struct {
	Counts  []Count
	OfHooks bool // the names are the hooks' functions, and not system calls
	Gap     Gap  // empty if it seems whole
}

// A Gap is a sign that rows are missing, as a sentence.
type Gap string

const (
	NoTotal    Gap = "The table's total row is missing, so it was cut short, and the real cost is higher."
	WrongTotal Gap = "The rows do not add up to the table's total, so some may be missing from these counts."
)

// String writes the counts as a table that Read takes, with the same gap.
func (s Summary) String() string {
	table := []byte(nameColumn + " " + countColumn + "\n")
	if s.OfHooks {
		table = []byte("func count\n")
	}
	if s.Gap == NoTotal {
		table = append(table, "---\n"...)
	}
	for _, c := range s.Counts {
		table = fmt.Appendf(table, "%s %d\n", c.Name, c.Times)
	}
	if s.Gap == WrongTotal {
		table = append(table, "total -1\n"...)
	}
	return string(table)
}
