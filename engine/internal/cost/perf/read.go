// Package perf reads what perf report and perf top print, and says what each symbol has to do with security modules.
package perf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Command makes a report of the whole machine for ten seconds.
const Command = "sudo perf record -a sleep 10 && sudo perf report --stdio -s symbol"

// Magic begins perf.data, which is what perf report reads.
const Magic = "PERFILE2"

// A table is the rows under one title.
type table struct {
	Profile
	member  int      // the place of Event in its group
	members int      // how many events share each column; 0 if the text does not say
	count   float64  // of events; 0 if the text does not say
	live    bool     // it is one screen of perf top
	stale   bool     // and has no new samples
	columns []string // those of percentages; nil if there is no heading
	rows    int
	guessed bool // its columns were taken to be Children and Self
}

func newTable() *table { return &table{Profile: Profile{Kernel: map[string]float64{}}} }

// Is reports whether a text is meant as perf's, whether or not it can be read.
func Is(text string) bool {
	for line := range strings.Lines(text) {
		line = input.Unquoted(line)
		_, isTitle := parseTitle(line)
		r, isRow := parseRow(line)
		if isTitle || isRow && len(r.percentages) > 0 {
			return true
		}
	}
	return false
}

// Read passes over call graphs, prompts and other text, but refuses a row that it cannot be sure of.
func Read(text string) (Profile, error) {
	if strings.Count(text, "\n") > limit.Lines {
		return Profile{}, fmt.Errorf("the report has more than the limit of %d lines; "+
			"leave out its call graphs, with perf report -g none", limit.Lines)
	}
	tables, err := readTables(text)
	if err != nil {
		return Profile{}, err
	}
	p, err := choose(tables)
	if err != nil {
		return Profile{}, err
	}
	return p, p.checkNames()
}

// readTables returns those that have rows.
func readTables(text string) ([]*table, error) {
	var tables []*table
	t := newTable()
	anyHeading := false
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = input.Unquoted(line)
		r, isRow := parseRow(line)
		if isRow && !strings.HasPrefix(line, "#") {
			err := t.add(r)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", number, err)
			}
			if t.rows == 1 {
				tables = append(tables, t)
			}
			continue
		}
		if events, ok := parseTitle(line); ok {
			t = newTable()
			t.member = max(0, slices.IndexFunc(events, isTime))
			t.Event, t.members = events[t.member], len(events)
			t.live, t.stale = isLive(line), isStale(line)
		} else if columns, ok := parseHeading(line); ok {
			t.columns, anyHeading = columns, true
		}
		if count, ok := parseCount(line); ok {
			t.count = count
		}
	}
	switch {
	case len(tables) > 0:
		return tables, nil
	case anyHeading:
		return nil, errors.New("no row of this report names a symbol; make it with perf report --stdio --sort symbol")
	}
	return nil, errors.New("there are no rows of perf report or perf top here; give what this prints: " + Command)
}

func (t *table) add(r row) error {
	symbol := r.symbols[0]
	switch {
	case len(r.symbols) > 1:
		return errors.New("this row has two symbols, as those of branches and of memory do; use --sort symbol")
	case symbol == "":
		return errors.New("this row has no symbol; its line may have been cut or wrapped")
	case len(symbol) > limit.SymbolName && r.inKernel:
		return fmt.Errorf("the symbol %s is longer than the limit of %d bytes", spell.Quote(symbol), limit.SymbolName)
	}
	share, err := t.shareIn(r.percentages)
	if err != nil {
		return err
	}
	t.rows++
	t.Listed += share
	rounding := 0.05 * float64(min(t.rows, 20)) // old releases of perf top print one decimal
	if t.Listed > 100+rounding+0.005*float64(t.rows) {
		return errors.New("by here the rows add up to more than 100%; " +
			"give one report, with its heading, or make it with --no-children")
	}
	if !r.inKernel {
		return nil // libselinux and libcap have functions with the same names as the kernel's
	}
	t.Kernel[Function(symbol)] += share // it has a row for each command that ran it
	if len(t.Kernel) > limit.Sampled {
		return fmt.Errorf("the report has more than the limit of %d of the kernel's symbols", limit.Sampled)
	}
	return nil
}

// shareIn picks a row's share out of its percentages.
func (t *table) shareIn(percentages []float64) (float64, error) {
	columns, err := t.columnsOf(percentages)
	if err != nil {
		return 0, err
	}
	// A group has a percentage for each of its events under every title.
	width := max(t.members, 1)
	if t.members == 0 {
		width = max(1, len(percentages)/len(columns))
	}
	if len(percentages) != width*len(columns) {
		const missing = "the heading has %d columns of percentages, and this row has %d; it may be cut or wrapped"
		return 0, fmt.Errorf(missing, width*len(columns), len(percentages))
	}
	own := slices.IndexFunc(columns, isOwn)
	share := percentages[own*width+t.member]
	switch {
	case share < 0:
		return 0, errors.New("a share of the samples cannot be negative")
	case t.columns == nil && share > percentages[t.member]: // so the first cannot be Children
		return 0, errNoHeading
	}
	return share, nil
}

func isOwn(column string) bool { return column == selfColumn || column == overheadColumn }

var errNoHeading = errors.New("no heading above this row says which percentage is which; give the report's heading too")

// columnsOf returns the table's columns. Without a heading, as after grep, they are perf's usual ones.
func (t *table) columnsOf(percentages []float64) ([]string, error) {
	switch {
	case slices.Contains(t.columns, baselineColumn):
		return nil, errors.New("this is perf diff's; give what perf report prints of one recording")
	case slices.ContainsFunc(t.columns, isOwn):
		return t.columns, nil
	case t.columns != nil:
		return nil, errors.New("the report has no Overhead or Self column, so the functions' own shares are unknown; " +
			"add overhead to its --fields")
	}
	switch len(percentages) / max(t.members, 1) {
	case 0:
		return nil, errors.New("this row has no percentage, such as 1.25%; its line may have been cut or wrapped")
	case 1:
		return []string{overheadColumn}, nil
	case 2:
		t.guessed = !t.live
		return []string{childrenColumn, selfColumn}, nil
	}
	return nil, errNoHeading
}

// Function returns a symbol without what tools and compilers add: security_capable+0x2a, or avc_lookup.isra.0.
func Function(symbol string) string {
	for _, padding := range []string{"__pfx_", "__cfi_"} {
		symbol = strings.TrimPrefix(symbol, padding)
	}
	if end := strings.IndexAny(symbol, "+."); end > 0 {
		return symbol[:end]
	}
	return symbol
}
