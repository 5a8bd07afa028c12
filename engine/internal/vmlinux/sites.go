package vmlinux

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strconv"

	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/extract"
	"github.com/lsmlab/lsmlab/engine/internal/vmlinux/memory"
)

// A siteTable lists places in the code that boot may rewrite. Each entry begins with the place.
type siteTable struct {
	start, end string // its symbols
	section    string // its ELF section, if it has one to itself
	user       string // a function that walks it, for a kernel whose data has no names
	size       uint64 // of an entry
	absolute   bool   // the place is an address, and not an offset from the entry
}

var (
	jumpLabels = siteTable{
		start: "__start___jump_table", end: "__stop___jump_table", user: "jump_label_init", size: 16,
	}
	staticCalls = siteTable{
		start: "__start_static_call_sites", end: "__stop_static_call_sites", user: "static_call_init", size: 8,
	}
	fentries = siteTable{
		start: "__start_mcount_loc", end: "__stop_mcount_loc", user: "ftrace_init", size: 8, absolute: true,
	}
	alternatives = siteTable{start: "__alt_instructions", end: "__alt_instructions_end", section: ".altinstructions"}
	paravirt     = siteTable{section: ".parainstructions", size: 16, absolute: true}
	kcfiTraps    = siteTable{
		start: "__start___kcfi_traps", end: "__stop___kcfi_traps", section: "__kcfi_traps", size: 4,
	}
)

// plainSites are the tables whose entries hold nothing but the place, by section.
var plainSites = []struct {
	section string
	kind    code.SiteKind
}{
	{".retpoline_sites", code.Retpoline},
	{".return_sites", code.ReturnSite},
	{".call_sites", code.DirectCall},
	{".ibt_endbr_seal", code.EndbrSeal},
	{".smp_locks", code.SMPLock},
}

// A siteReader gives each function the sites that fall in it.
type siteReader struct {
	*reader
	kernel *code.Kernel
}

// readSites reports whether it found every table that the image should have.
func (r *reader) readSites(k *code.Kernel) bool {
	s := siteReader{r, k}
	x86 := r.memory.Arch == memory.X86
	if x86 && len(r.memory.Sections) == 0 {
		return false
	}
	for _, t := range []siteTable{jumpLabels, staticCalls, fentries} {
		_, found := r.bounds(t)
		// Only x86 patches static calls' sites. An empty function of that name may exist elsewhere.
		expected := r.symbols.Has(t.user) && (x86 || t != staticCalls)
		if expected && !found {
			return false
		}
	}
	s.readJumpLabels()
	s.readFentries()
	s.readAlternatives()
	if x86 {
		s.readStaticCalls()
		s.readPlainSites()
		s.readCFI()
	}
	for _, f := range k.Functions {
		slices.SortStableFunc(f.Sites, func(a, b code.Site) int { return a.Offset - b.Offset })
	}
	return true
}

// bounds finds a table by its symbols, or its section, or else the code that walks it.
func (r *reader) bounds(t siteTable) (memory.Range, bool) {
	table, found := r.symbols.Between(t.start, t.end)
	if !found && t.section != "" {
		table, found = r.memory.Sections[t.section]
	}
	if !found && t.user != "" {
		table, found = r.walkedBy(t)
	}
	return table, found && (table.Start == table.End || r.memory.Bytes(table) != nil)
}

// walkedBy finds a table among the addresses that its user refers to: the longest range between two of them
// that is all entries. The code that is dropped at exit has sites too, so a few may point elsewhere.
func (r *reader) walkedBy(t siteTable) (table memory.Range, found bool) {
	const mostAddresses, samples = 64, 256
	var addresses []uint64
	for _, function := range r.reach(r.symbols.Address(t.user), 1) {
		addresses = append(addresses, r.uses(function).Addresses...)
	}
	addresses = addresses[:min(len(addresses), mostAddresses)]
	isTable := func(start, count uint64) bool {
		good := 0
		for i := range uint64(samples) {
			if r.isCode(r.place(t, start+(count-1)*i/(samples-1)*t.size)) {
				good++
			}
		}
		return good >= samples*15/16 && r.memory.Has(r.place(t, start+(count-1)*t.size))
	}
	for _, start := range addresses {
		for _, end := range addresses {
			longer := end > start && end-start > table.End-table.Start
			if longer && (end-start)%t.size == 0 && isTable(start, (end-start)/t.size) {
				table, found = memory.Range{Start: start, End: end}, true
			}
		}
	}
	return table, found
}

func (r *reader) place(t siteTable, entry uint64) uint64 {
	if t.absolute {
		return r.memory.Word(entry)
	}
	return r.memory.Relative(entry)
}

// entriesOf yields the address of each entry of a table, and the place that it names.
func (r *reader) entriesOf(t siteTable) iter.Seq2[uint64, uint64] {
	return func(yield func(entry, place uint64) bool) {
		table, found := r.bounds(t)
		for entry := table.Start; found && table.End-entry >= t.size; entry += t.size {
			if !yield(entry, r.place(t, entry)) {
				return
			}
		}
	}
}

// function returns the copied function that holds an address, or nil.
func (s siteReader) function(address uint64) *code.Function {
	functions := s.kernel.Functions
	i := sort.Search(len(functions), func(i int) bool { return functions[i].Address > address }) - 1
	if i < 0 || address-functions[i].Address >= uint64(len(functions[i].Bytes)) {
		return nil
	}
	return &functions[i]
}

// add records a site, if its place is in one of the functions. No real function has a site on every other byte.
func (s siteReader) add(place uint64, site code.Site) {
	f := s.function(place)
	if f != nil && 2*len(f.Sites) < len(f.Bytes) {
		site.Offset = int(place - f.Address)
		site.Len = min(site.Len, len(f.Bytes)-site.Offset)
		f.Sites = append(f.Sites, site)
	}
}

// keyName names a static key or a static call's key, and reports whether it is a slot's.
func (s siteReader) keyName(key uint64) (name string, ofSlot bool) {
	name, ofSlot = s.names[key]
	if ofSlot {
		return name, true
	}
	symbol, found := s.symbolAround(key)
	switch {
	case !found:
		return "key_at_" + strconv.FormatUint(key, 16), false
	case symbol.Address != key:
		return symbol.Name + "+" + strconv.FormatUint(key-symbol.Address, 10), false
	}
	return symbol.Name, false
}

// readJumpLabels reads each struct jump_entry. All three fields count from their own addresses.
//
//	0 the place   4 where it jumps   8 the key, whose bit 0 says that the branch is the likely one
func (s siteReader) readJumpLabels() {
	for entry, place := range s.entriesOf(jumpLabels) {
		f := s.function(place)
		if f == nil {
			continue
		}
		key := entry + 8 + s.memory.Word(entry+8)
		name, _ := s.keyName(key &^ 3)
		target := int(int32(s.memory.Relative(entry+4) - f.Address))
		s.add(place, code.Site{Kind: code.JumpLabel, Key: name, Target: target, Likely: key&1 != 0})
	}
}

// readStaticCalls reads each struct static_call_site.
//
//	0 the place   4 the key, whose bit 0 says that the call is a tail call
func (s siteReader) readStaticCalls() {
	for entry, place := range s.entriesOf(staticCalls) {
		if s.function(place) == nil {
			continue
		}
		key := s.memory.Relative(entry + 4)
		name, ofSlot := s.keyName(key &^ 3)
		if !ofSlot {
			s.kernel.Calls[name] = s.functionName(s.memory.Word(key &^ 3))
		}
		s.add(place, code.Site{Kind: code.StaticCall, Key: name, Tail: key&1 != 0})
	}
}

// readFentries reads ftrace's sites. On arm64 an entry may name two NOPs in front of a function, which boot
// replaces with a pointer. The call site is then the function's first NOP.
func (s siteReader) readFentries() {
	const pointerSize, landingPad = 8, "\x5f\x24\x03\xd5" // bti c
	for _, place := range s.entriesOf(fentries) {
		if s.memory.Arch == memory.ARM64 && s.startsFunction(place+pointerSize) {
			// Without its symbol, the pointer's value is unknown. It lies in padding, which never runs.
			if s.symbols.Has(ftraceOps) {
				s.add(place, code.Site{Kind: code.FtraceOps})
			}
			place += pointerSize
			if bytes.HasPrefix(s.memory.From(place), []byte(landingPad)) {
				place += uint64(len(landingPad))
			}
		}
		s.add(place, code.Site{Kind: code.Fentry})
	}
}

const ftraceOps = "ftrace_nop_ops"

func (s siteReader) startsFunction(address uint64) bool {
	nearby := s.function(address) != nil || s.function(address-8) != nil
	return nearby && s.symbols.Name(address) != ""
}

func (s siteReader) readPlainSites() {
	for _, table := range plainSites {
		for _, place := range s.entriesOf(siteTable{section: table.section, size: 4}) {
			s.add(place, code.Site{Kind: table.kind})
		}
	}
}

// readAlternatives marks the instructions that boot may replace to suit the CPU or the hypervisor.
//
//	an alternative:    0 the place   4 the replacement   8 the feature, in two bytes or four   then both lengths
//	a paravirt site:   0 the place   8 the operation   9 the length
func (s siteReader) readAlternatives() {
	for entry, place := range s.entriesOf(paravirt) {
		s.add(place, code.Site{Kind: code.Paravirt, Len: int(uint8(s.memory.Int(entry + 9)))})
	}
	table, found := s.bounds(alternatives)
	for _, shape := range []struct{ size, length uint64 }{{12, 10}, {13, 10}, {14, 12}} {
		t := alternatives
		t.size = shape.size
		if !found || (table.End-table.Start)%t.size != 0 || !s.allInCode(t) {
			continue
		}
		for entry, place := range s.entriesOf(t) {
			s.add(place, code.Site{Kind: code.Alternative, Len: int(uint8(s.memory.Int(entry + shape.length)))})
		}
		return
	}
	s.gap(extract.NoAlternative, "")
}

// allInCode reports whether every entry names a place in the kernel's code, which it does only at the right size.
func (r *reader) allInCode(t siteTable) bool {
	const others = 16 // one in so many may be in code that is dropped, or that has no marks around it
	all, inCode := 0, 0
	for _, place := range r.entriesOf(t) {
		all++
		if r.isCode(place) {
			inCode++
		}
	}
	return all-inCode <= all/others
}

// readCFI marks Clang's checks before indirect calls, and the entries that FineIBT closes. Boot may rewrite both.
//
//	mov $-hash,%r10d   add -N(%r11),%r10d   je +2   ud2, which the table names
func (s siteReader) readCFI() {
	const beforeTrap, trap, endbr = 12, 2, "\xf3\x0f\x1e\xfa"
	fine := s.config.On("FINEIBT")
	kind := code.KCFI
	if fine {
		kind = code.FineIBT
	}
	for _, place := range s.entriesOf(kcfiTraps) {
		s.add(place-beforeTrap, code.Site{Kind: kind, Len: beforeTrap + trap})
	}
	for _, f := range s.kernel.Functions {
		sealed := slices.Contains(f.Sites, code.Site{Kind: code.EndbrSeal}) // then it is closed in any case
		if fine && !sealed && bytes.HasPrefix(f.Bytes, []byte(endbr)) {
			s.add(f.Address, code.Site{Kind: code.FineIBT, Len: len(endbr)})
		}
	}
}
