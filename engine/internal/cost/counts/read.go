package counts

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/cost/perf"
	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/input/spell"
)

// Command counts the calls of every security_ function on a machine for ten seconds. With func for a key,
// bpftrace can attach one probe to them all. The flag stops the counting while the probes are being detached.
const Command = `sudo bpftrace -e 'kprobe:security_* /!@stop/ { @[func] = count() } ` +
	`interval:s:10 { @stop = 1; exit() }'`

// ErrPerf is the error for a profile, which has shares of time and no counts.
var ErrPerf = errors.New("this is a profile from perf report or perf top, and has no counts; give it to cost --perf")

// A reader takes a summary line by line.
type reader struct {
	times   map[string]int64
	total   int64
	gap     Gap
	columns []string // of the table's last heading
	inTable int64    // the sum of the rows since that heading
	open    bool     // the table is strace's, and its total is still to come
	mapName string   // of the bpftrace map
}

// Read takes the output of strace -c, perf trace -s, or bpftrace's count(). It passes over
// prompts and other text, but refuses a line that looks like a count and cannot be read as one.
func Read(text string) (Summary, error) {
	if perf.Is(text) {
		return Summary{}, ErrPerf
	}
	r := &reader{times: map[string]int64{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number > limit.Lines {
			return Summary{}, fmt.Errorf("the counts have more than the limit of %d lines", limit.Lines)
		}
		err := r.line(input.Unquoted(line))
		if err != nil {
			return Summary{}, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return r.summary()
}

func (r *reader) line(line string) error {
	isThread := strings.Contains(line, " events, ") // perf trace's "7z (2968), 58 events, 90.6%"
	if isThread || strings.HasPrefix(line, "@stop:") {
		return nil
	}
	if strings.HasPrefix(line, "@") {
		return r.mapEntry(line)
	}
	line = strings.TrimPrefix(line, "^C")                       // the terminal shows what stopped the tool
	fields := strings.Fields(strings.Replace(line, "%", "", 1)) // "% time" heads one column
	if columns, ok := heading(fields); ok {
		r.endTable()
		r.columns, r.inTable = columns, 0
		r.open = slices.Contains(columns, "seconds")
		return nil
	}
	if strings.HasPrefix(line, "---") && r.columns != nil && r.inTable == 0 {
		r.open = !slices.Contains(r.columns, "stddev") // perf trace rules its heading too, but has no total
	}
	if !r.isRow(fields) {
		return nil
	}
	if r.columns == nil {
		return errors.New("this looks like a row of counts, but no heading above it says which column is which")
	}
	return r.row(fields)
}

// The columns that matter. BCC's syscount and funccount have other titles for them.
const (
	nameColumn   = "syscall"
	countColumn  = "calls"
	errorsColumn = "errors" // strace leaves it blank where there were none
)

func heading(fields []string) (columns []string, ok bool) {
	for _, field := range fields {
		switch title := strings.ToLower(field); title {
		case "func":
			columns = append(columns, nameColumn)
		case "count":
			columns = append(columns, countColumn)
		case nameColumn, countColumn, errorsColumn,
			"time", "seconds", "usecs/call", "shortest", "longest", "total", "min", "avg", "max", "stddev":
			columns = append(columns, title)
		case "(us)", "(ms)": // the unit of the column before
		default:
			return nil, false
		}
	}
	return columns, slices.Contains(columns, nameColumn) && slices.Contains(columns, countColumn)
}

func isNumeric(field string) bool {
	field = strings.TrimLeft(field, "+-−")
	return field != "" && '0' <= field[0] && field[0] <= '9'
}

// isRow reports whether a line is one name among numbers, or would be but for one spoilt number.
func (r *reader) isRow(fields []string) bool {
	words := 0
	for _, field := range fields {
		if !isNumeric(field) {
			words++
		}
	}
	numbers := len(fields) - words
	switch {
	case r.columns == nil:
		return words == 1 && numbers >= 4
	case words == 1:
		isErrno := strings.HasSuffix(fields[0], ":") // perf's "ENOENT: 2"
		return numbers > 0 && !isErrno
	}
	return words <= 2 && numbers >= 3
}

func (r *reader) row(fields []string) error {
	blank := slices.Index(r.columns, errorsColumn)
	if blank >= 0 && len(fields) == len(r.columns)-1 {
		fields = slices.Insert(fields, blank, "")
	}
	if slices.Contains(fields, "total") {
		r.checkTotal(fields)
		return nil
	}
	if len(fields) != len(r.columns) {
		return fmt.Errorf("the heading has %d columns, and this row has %d", len(r.columns), len(fields))
	}
	return r.add(fields[slices.Index(r.columns, nameColumn)], fields[slices.Index(r.columns, countColumn)])
}

// checkTotal notices rows that were cut off. Older straces leave some columns of the total blank.
func (r *reader) checkTotal(fields []string) {
	r.open = false
	if !slices.Contains(fields, strconv.FormatInt(r.inTable, 10)) {
		r.gap = WrongTotal
	}
}

func (r *reader) endTable() {
	if r.open && r.inTable > 0 {
		r.gap = NoTotal
	}
}

// mapEntry reads "@[security_file_open]: 1234". The key may be a probe, or have other parts, such as a command.
func (r *reader) mapEntry(line string) error {
	name, rest, _ := strings.Cut(line, "[")
	end := strings.LastIndex(rest, "]:")
	if end < 0 {
		return fmt.Errorf("%s is not of the form @[func]: count", spell.Quote(line))
	}
	if r.mapName != "" && r.mapName != name {
		return fmt.Errorf("there are two maps, %s and %s; give only the one that counts calls",
			spell.Quote(r.mapName), spell.Quote(name))
	}
	r.mapName = name
	var probe string
	for part := range strings.SplitSeq(rest[:end], ",") {
		part = strings.TrimSpace(part[strings.LastIndexByte(part, ':')+1:])
		call, isCall := strings.CutPrefix(strings.TrimPrefix(part, "__x64_"), "sys_")
		switch {
		case isCall:
			probe = strings.TrimPrefix(call, "enter_")
		case isHookFunction(part):
			probe = part
		}
	}
	if probe == "" {
		return fmt.Errorf("the key %s names no security_ function or system call; count by @[func]",
			spell.Quote(rest[:end]))
	}
	return r.add(probe, strings.TrimSpace(rest[end+2:]))
}

func isHookFunction(name string) bool { return strings.HasPrefix(name, "security_") }

// isName allows for a call that the tool does not know, which perf trace names syscall:470.
func isName(name string) bool {
	isOdd := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_.:", r) }
	isLabel := name == "total" || strings.HasSuffix(name, ":") // a table would not take it for a name
	return name != "" && len(name) <= 64 && !isLabel && !isNumeric(name) && !strings.ContainsFunc(name, isOdd)
}

func (r *reader) add(name, count string) error {
	if !isName(name) {
		return fmt.Errorf("%s is not the name of a system call or a function", spell.Quote(name))
	}
	times, err := strconv.ParseInt(count, 10, 64)
	switch {
	case strings.HasPrefix(count, "-") || strings.HasPrefix(count, "−"):
		return fmt.Errorf("the count of %s, %s, is negative", name, spell.Quote(count))
	case errors.Is(err, strconv.ErrRange) || times > limit.Calls-r.total:
		return fmt.Errorf("the count of %s, %s, takes the total past the limit of 10^15", name, spell.Quote(count))
	case err != nil:
		return fmt.Errorf("the count of %s, %s, is not a whole number in plain digits", name, spell.Quote(count))
	}
	r.times[name] += times
	r.total += times
	r.inTable += times
	if len(r.times) > limit.Counted {
		return fmt.Errorf("the counts have more than the limit of %d names", limit.Counted)
	}
	return nil
}

func (r *reader) summary() (Summary, error) {
	if len(r.times) == 0 {
		return Summary{}, errors.New("there are no counts here; give what strace -c or perf trace -s prints " +
			"(both print it on standard error), or what this does: " + Command)
	}
	r.endTable()
	s := Summary{Gap: r.gap}
	hasCalls := false
	for name, times := range r.times {
		s.Counts = append(s.Counts, Count{name, times})
		s.OfHooks = s.OfHooks || isHookFunction(name)
		hasCalls = hasCalls || !isHookFunction(name)
	}
	if s.OfHooks && hasCalls {
		return Summary{}, errors.New("there are counts of both system calls and security_ functions, " +
			"which would price the same work twice; give one kind")
	}
	sort.SliceStable(s.Counts, func(i, j int) bool { return s.Counts[i].Name < s.Counts[j].Name })
	return s, nil
}
