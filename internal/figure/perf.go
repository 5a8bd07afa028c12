package figure

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/sheet"
	"github.com/lsmlab/lsmlab/internal/words"
)

// hottest is how many symbols a profile's sheet explains. The JSON has them all.
const hottest = 12

// PerfSheet explains a real profile.
func PerfSheet(p engine.Perf) sheet.Sheet {
	s := sheet.Sheet{Title: "What security modules take of this profile"}
	s.Setting = []sheet.Fact{{Text: "measured by perf"}}
	if p.Event != "" {
		s.Setting = append(s.Setting, sheet.Fact{Text: "samples of " + p.Event})
	}
	if len(p.Symbols) == 0 {
		s.Add(sheet.Para("No row of this report is a wrapper, a module's function, a BPF program or a thunk."))
		s.Notes(p.Notes...)
		return s
	}
	s.Add(sheet.Para(perfSentence(p)))
	s.Add(sheet.Each[sheet.Remark](p.Notes...)...)
	s.Add(partsTable(p))

	first := min(hottest, len(p.Symbols))
	s.Add(symbolsTable(p.Symbols[:first]))
	if first < len(p.Symbols) {
		rest := p.Symbols[first:]
		more := words.Plural(len(rest), "more symbol")
		s.Notes("The shares include " + more + ", of " + sampled(rest[0].Share) + " or less.")
	}
	s.Notes(perfCaveats(p)...)
	return s
}

// sampled writes a percentage as perf does.
func sampled(percent float64) string { return strconv.FormatFloat(percent, 'f', 2, 64) + "%" }

func perfSentence(p engine.Perf) string {
	modules := 0.0
	for _, symbol := range p.Symbols {
		if symbol.Module != "" {
			modules += symbol.Share
		}
	}
	return "The wrappers, which are the security_ functions that call the modules, took " + sampled(p.Wrappers) +
		" of all samples. The modules themselves took " + sampled(modules) + "."
}

// A part is the symbols that one setting would change.
type part struct{ name, setting string }

func partOf(s engine.PerfSymbol) part {
	names := map[string]string{
		"wrapper":  "wrappers",
		"callback": s.Module + "'s callbacks",
		"helper":   s.Module + "'s other work",
		"stub":     "bpf's idle stubs",
		"program":  "BPF programs",
		"thunk":    "thunks (shared)",
		"unknown":  "unknown",
	}
	return part{names[s.Kind], s.Setting}
}

func partsTable(p engine.Perf) sheet.Table {
	shares := map[part]float64{}
	for _, symbol := range p.Symbols {
		shares[partOf(symbol)] += symbol.Share
	}
	largestFirst := func(a, b part) int {
		return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a.name, b.name), cmp.Compare(a.setting, b.setting))
	}
	t := sheet.Table{Columns: sheet.Columns("part", "#share", "what would change it")}
	for _, part := range slices.SortedStableFunc(maps.Keys(shares), largestFirst) {
		if shares[part] > 0 || part.name == "wrappers" {
			t.Add(sheet.Cell{Text: part.name}, sheet.Cell{Text: sampled(shares[part])}, sheet.Cell{Text: part.setting})
		}
	}
	return t
}

func symbolsTable(symbols []engine.PerfSymbol) sheet.Table {
	t := sheet.Table{Columns: sheet.Columns("symbol", "#share", "what it is")}
	for _, s := range symbols {
		t.Add(sheet.Cell{Text: s.Name, Mono: true}, sheet.Cell{Text: sampled(s.Share)}, sheet.Cell{Text: s.Meaning})
	}
	return t
}

const sharedThunks = "Thunks are shared with the whole kernel, so only part of their time is the hooks'. " +
	"A setting that removes one also removes its protection."

func perfCaveats(p engine.Perf) (caveats []string) {
	if p.Thunks > 0 {
		caveats = append(caveats, sharedThunks+" The wait after a thunk lands on the caller, which is often a wrapper.")
	}
	if p.Programs > 0 {
		caveats = append(caveats, "A program's name does not tell its type; bpftool prog show lists those of type lsm.")
	}
	return append(caveats, "Wrappers and callbacks are those of the kernels' catalogs. A module's other work is known "+
		"only by its functions' names, and leaves out what it calls in the rest of the kernel.")
}

// symbolSentence says what one of the kernel's symbols is.
func symbolSentence(s engine.PerfSymbol) string {
	sentence := s.Name + " is " + s.Meaning + "."
	switch s.Kind {
	case "stub":
		sentence += " It is called whenever bpf is active, and does nothing until a program is attached to it."
	case "thunk":
		sentence += " The parameter " + s.Setting + " takes it away. " + sharedThunks
	case "helper":
		sentence += " It is neither a wrapper nor a callback."
	}
	return sentence
}
