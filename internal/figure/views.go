// Package figure holds the views, one file each. A view builds its figure once, as a sheet, and every form prints that.
package figure

import (
	"slices"

	"github.com/lsmlab/lsmlab/internal/answer"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/view"
)

// Views holds every view. Embeds name them, so none is ever renamed or removed.
var Views = slices.Concat(view.Registry{
	playground, lanes, order, slots, code, boot, call, keys,
	cost, cpus, idle, scaling, workload, workloads, hooks, series, mitigations, macro, unroll,
	define, footprint, compare, check, share,
	track, syscall, lineup, nodes, predictor, stacks, coil, bytes, coldCall,
	command, lookups, bypass, queue,
}, caseStudies())

// Templates is the page's printer. It also lays out the views that fill a page,
// so one with no template does not compile.
type Templates interface {
	sheet.Page
	answer.Page
	Playground(Workbench)
	Check(Check)
	Share(Sharing)
}
