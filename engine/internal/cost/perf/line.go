package perf

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A row is one line of a table. Whatever its other columns, its symbol follows a mark of privilege:
//
//	0.52%  dd  [kernel.kallsyms]  [k] security_file_permission
//
// The lines of a call graph have no such mark.
type row struct {
	percentages []float64 // from left to right
	symbols     []string  // one, unless the table is of branches or of memory
	inKernel    bool
}

// The marks of privilege: the kernel, a guest's kernel, user space, a guest's user space, and a hypervisor.
var (
	kernelMarks = []string{"[k]", "[g]"}
	otherMarks  = []string{"[.]", "[u]", "[H]"}
)

// isSeparator allows for what perf report -t puts between columns.
func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"`, r) }

func words(line string) []string { return strings.FieldsFunc(line, isSeparator) }

// parseRow reports whether a line has a mark of privilege. A symbol that is missing after one is empty.
func parseRow(line string) (r row, ok bool) {
	if !strings.Contains(line, "[") {
		return r, false
	}
	fields := append(words(line), "")
	for i, field := range fields {
		inKernel := slices.Contains(kernelMarks, field)
		if inKernel || slices.Contains(otherMarks, field) {
			r.symbols = append(r.symbols, fields[i+1])
			r.inKernel = inKernel
		}
	}
	r.percentages = percentages(line)
	return r, r.symbols != nil
}

// percentages finds each number such as 6.88%, which some locales write as 6,88%.
// A whole number is passed over, since perf prints none and a thread may be named "load 50%".
func percentages(line string) (all []float64) {
	parts := strings.Split(line, "%")
	for i, part := range parts[:len(parts)-1] {
		if strings.HasPrefix(parts[i+1], "]") {
			continue // the coverage of the column IPC
		}
		part = strings.TrimRightFunc(part, unicode.IsSpace)
		number := part[len(strings.TrimRight(part, "0123456789.,-")):]
		if strings.Contains(number, ".") {
			number = number[strings.LastIndexByte(number, ',')+1:] // that comma ends the column before
		}
		number = strings.Replace(strings.TrimPrefix(number, ","), ",", ".", 1)
		value, err := strconv.ParseFloat(number, 64)
		if err == nil && strings.Contains(number, ".") {
			all = append(all, value)
		}
	}
	return all
}

// The titles of the columns that matter.
const (
	selfColumn     = "Self"     // the samples that fell in the function itself
	overheadColumn = "Overhead" // the same, in a table that has no children
	childrenColumn = "Children" // those that fell in it, or in what it calls
	baselineColumn = "Baseline" // perf diff's
)

var (
	percentColumns = []string{selfColumn, overheadColumn, childrenColumn, baselineColumn, "Latency", "sys", "usr"}
	otherColumns   = []string{"Symbol", "Command", "Shared", "Samples", "Period", "Pid:Command"}
)

// parseHeading reports whether a line heads a table, and gives the titles of its columns of percentages.
func parseHeading(line string) (columns []string, ok bool) {
	titles := words(strings.TrimPrefix(line, "#"))
	if len(titles) < 2 {
		return nil, false
	}
	columns = []string{}
	known := 0
	for _, title := range titles {
		if slices.Contains(percentColumns, title) {
			columns = append(columns, title)
		}
		if slices.Contains(percentColumns, title) || slices.Contains(otherColumns, title) {
			known++
		}
	}
	beginsWithTitle := slices.Contains(percentColumns, titles[0]) || slices.Contains(otherColumns, titles[0])
	return columns, known >= 2 || beginsWithTitle && len(columns) > 0 && strings.HasPrefix(line, "#")
}

// parseTitle reports whether a line begins a table, and gives its events: one, or those of a group.
//
//	# Samples: 60K of event 'cpu-clock:ppp'
//	# Samples: 10K of events 'anon group { cycles, instructions }'
//	PerfTop: 4012 irqs/sec  kernel:71.0%  exact: 0.0% [4000Hz cycles],  (all, 2 CPUs)
func parseTitle(line string) (events []string, ok bool) {
	var list string
	switch {
	case strings.Contains(line, "Samples:") && strings.Contains(line, "of event"):
		list = between(line, "'", "'")
	case strings.Contains(line, "PerfTop:"):
		_, list, _ = strings.Cut(between(line, "[", "]"), " ")
	default:
		return nil, false
	}
	if strings.Contains(list, "{") {
		list = between(list, "{ ", " }")
	}
	return strings.Split(list, ", "), true
}

// isLive reports whether a title is perf top's, which prints its table again every few seconds.
func isLive(title string) bool {
	return strings.Contains(title, "PerfTop:") || strings.Contains(title, " lost: ")
}

// isStale reports whether perf top has had no samples since its last screen. Its old ones then fade, unevenly.
func isStale(title string) bool {
	return strings.TrimSpace(between(title, "PerfTop:", "irqs/sec")) == "0"
}

// parseCount gives the number of events that a table's samples stand for, if the line has it.
func parseCount(line string) (count float64, ok bool) {
	_, rest, found := strings.Cut(line, "Event count (approx.):")
	fields := words(rest)
	if !found || len(fields) == 0 {
		return 0, false
	}
	whole, err := strconv.ParseUint(fields[0], 10, 64)
	return float64(whole), err == nil
}

func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return inside
}
