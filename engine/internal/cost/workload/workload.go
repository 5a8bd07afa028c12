// Package workload says which hooks common operations fire.
package workload

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
	"github.com/lsmlab/lsmlab/engine/internal/reference"
)

//go:embed workloads.tsv
var table string

// An Operation is one system call, or a short run of them.
type Operation struct {
	Name, Description string
	Nanoseconds       float64 // assumed
	Fires             []Fire
}

// A Fire is a hook and how often one operation calls it.
type Fire struct {
	Hook  string
	Count int
}

// Names returns those of the operations.
func Names() (names []string) {
	for line := range strings.Lines(table) {
		if line[0] != '#' {
			name, _, _ := strings.Cut(line, "\t")
			names = append(names, name)
		}
	}
	return names
}

// All returns the operations as recorded on the kernel of the catalog's era, with hooks under the catalog's names.
func All(c *catalog.Catalog) []Operation {
	column := 3
	if c.Release >= release.StopAtDefault { // ima and evm brought hooks of their own
		column = 4
	}
	var all []Operation
	for line := range strings.Lines(table) {
		if line[0] == '#' {
			continue
		}
		f := strings.Split(line, "\t")
		op := Operation{Name: f[0], Description: f[2]}
		op.Nanoseconds, _ = strconv.ParseFloat(f[1], 64)
		for _, entry := range strings.Fields(f[column]) {
			hook, count, _ := strings.Cut(entry, ":")
			name, ok := reference.NameIn(c, hook)
			if ok {
				n, _ := strconv.Atoi(count)
				op.Fires = append(op.Fires, Fire{name, n})
			}
		}
		all = append(all, op)
	}
	return all
}
