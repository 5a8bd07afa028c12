package perf

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

const title = `# Samples: 14K of event 'cycles:P'
# Event count (approx.): 3000
#
`

const flat = title + `# Overhead  Command   Shared Object      Symbol
# ........  ........  .................  ......
#
    90.00%  load 50%  libc.so.6          [.] read
     6.00%  dd        [kernel.kallsyms]  [k] security_capable
     3.00%  ls        libselinux.so.1    [.] security_capable
     1.00%  ls        [kernel.kallsyms]  [k] security_capable.cold
`

const withChildren = title + `# Children      Self  Command  Shared Object      Symbol
    99.00%    93.00%  dd       libc.so.6          [.] read
            |
            ---read
               |--9.00%--security_capable
     9.00%     7.00%  dd       [kernel.kallsyms]  [k] security_capable
4.28% security_capable;do_syscall_64;read
           4.28%
                security_capable
`

const topScreen = "   PerfTop: 4012 irqs/sec  kernel:71.0%  exact:  0.0% lost: 0/0 drop: 0/0 " +
	"[4000Hz cycles],  (all, 2 CPUs)\n-----------\n\n    93.00%  libc.so.6  [.] read\n" +
	"     7.00%  [kernel]   [k] security_capable\n"

func ofEvent(event, report string) string { return strings.Replace(report, "cycles:P", event, 1) }

// In each of these, security_capable has 7% of the samples.
var layouts = map[string]string{
	"flat":           flat,
	"children":       withChildren,
	"decimal commas": strings.ReplaceAll(flat, ".00%", ",00%"),
	"quoted":         "> $ perf report\n> " + strings.ReplaceAll(flat, "\n", "\n> "),
	"after grep":     "7.00%  dd  [kernel.kallsyms]  [k] security_capable",
	"children, grep": "9.00%  7.00%  dd  [kernel.kallsyms]  [k] security_capable",
	"other order":    "# Symbol  Self  Children\n  [k] security_capable  7.00%  9.00%",
	"more columns":   "# Overhead  sys  usr  Samples  Symbol\n 7.00%  6.00%  1.00%  965  [k] security_capable",
	"with IPC":       "# Overhead  Symbol  IPC  [IPC Coverage]\n 7.00%  [k] security_capable  1.25  [ 50.0%]",
	"separated":      "# Samples,Overhead,Symbol\n965,7.00%,[k] security_capable",
	"verbose":        " 7.00%  dd  [kernel.kallsyms]  0xffffffff81c1c30e k [k] security_capable+0x2a",
	"hierarchy":      "#  Overhead  Command / Symbol\n 52.00%  ls\n    7.00%  [k] security_capable",
	"browser":        "  Children  Self  Symbol\n-  9.00%  7.00%  [k] security_capable  ▒\n   + 2.00% cap_capable",
	"top":            strings.Replace(topScreen, "7.00%", "2.00%", 1) + topScreen + "\t[K]  hide kernel symbols.",
	"top, then idle": topScreen + strings.NewReplacer("4012", "   0", "7.00%", "2.00%").Replace(topScreen),
	"two events":     ofEvent("branch-misses", strings.Replace(flat, "6.00%", "1.00%", 1)) + flat,
	"an empty event": ofEvent("dummy:HG", title) + flat,

	"a group": "# Samples: 1K of events 'anon group { page-faults, cycles }'\n# Children  Self  Symbol\n" +
		"50.00%  9.00%  40.00%  7.00%  [k] security_capable",
	"a hybrid CPU": ofEvent("cpu_atom/cycles/P", title) + "1.00%  [k] security_capable\n" +
		ofEvent("cpu_core/cycles/P", strings.Replace(title, "3000", "9000", 1)) + "9.00%  [k] security_capable\n",
}

func TestEveryLayoutReadsTheSame(t *testing.T) {
	for name, text := range layouts {
		p, err := Read(text)
		if got := p.Kernel["security_capable"]; got != 7 || len(p.Kernel) != 1 || !Is(text) {
			t.Errorf("%s: %v, %v", name, p.Kernel, err)
		}
	}
}

func TestCaveats(t *testing.T) {
	for text, want := range map[string]string{
		flat:                          "",
		withChildren:                  "",
		topScreen:                     "",
		layouts["after grep"]:         "The rows cover only 7.0%",
		layouts["children, grep"]:     "taken as Children and Self",
		layouts["two events"]:         "only cycles:P is read",
		layouts["a group"]:            "only cycles is read",
		ofEvent("cache-misses", flat): "may not be shares of time",

		"97.00% [k] vfs_read\n3.00% [k] 0xffffffffc0001234": "3.0% of the samples are in the kernel and have no name",
	} {
		p, err := Read(text)
		got := strings.Join(p.Caveats(), " ")
		if err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	var many strings.Builder
	for i := range limit.Sampled + 1 {
		fmt.Fprintf(&many, "0.00%% [k] function%d\n", i)
	}
	for text, want := range map[string]string{
		"hello": "there are no rows of perf report",
		"# Overhead  Shared Object\n 82.05%  [kernel.kallsyms]": "no row of this report names a symbol",
		"# Children  Symbol\n 70.64%  [k] do_syscall_64":        "line 2: the report has no Overhead or Self column",
		"# Samples  Symbol\n 1113  [k] do_syscall_64":           "line 2: the report has no Overhead or Self column",
		"# Baseline  Delta Abs  Symbol\n 1.00% +0.20% [k] f":    "line 2: this is perf diff's",
		"# Children  Self  Symbol\n 1.00%  [k] f":               "line 2: the heading has 2 columns",

		"1.00% [k] f [k] g":                         "line 1: this row has two symbols",
		"1.00% dd [k]\nf":                           "line 1: this row has no symbol",
		"1.00% dd\n[k] f":                           "line 2: this row has no percentage",
		"-1.00% [k] f":                              "line 1: a share of the samples cannot be negative",
		"1.00% 2.00% [k] f":                         "line 1: no heading above this row",
		"3.00% 2.00% 1.00% [k] f":                   "line 1: no heading above this row",
		"70.00% [k] f\n60.00% [k] g":                "line 2: by here the rows add up to more than 100%",
		"100.00% [.] main":                          "no sample is in the kernel",
		"9.00% [k] 0xffffffff8171f26":               "have an address and no name",
		title + "# Self  Symbol\n2.00% 1.00% [k] f": "and this row has 2",
		flat + flat:                                 `there are two reports of "cycles:P"`,

		"1.00% [k] " + strings.Repeat("f", 513): "longer than the limit of 512 bytes",
		strings.Repeat("\n", limit.Lines+1):     "more than the limit of 1000000 lines",
		many.String():                           "more than the limit of 200000 of the kernel's symbols",
	} {
		_, err := Read(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func newestIndex() Index {
	names := catalog.Names()
	return NewIndex(catalog.Named(names[len(names)-1]))
}

func TestSymbols(t *testing.T) {
	index := newestIndex()
	for symbol, want := range map[string]string{
		"security_file_permission+0x2a/0x50": "wrapper  file_permission",
		"security_file_alloc":                "wrapper  file_alloc_security",
		"__pfx_security_capable":             "wrapper  capable",
		"security_task_getsecid":             "wrapper  task_getsecid", // only old releases have it
		"security_compute_av":                "helper selinux ",
		"security_made_up":                   "unknown  ",
		"hook_file_open":                     "callback landlock file_open",
		"cap_mmap_addr":                      "callback capability mmap_addr", // Smack registers it too
		"bpf_lsm_file_open":                  "stub bpf file_open",
		"bpf_inode_storage_free":             "callback bpf inode_free_security",
		"avc_lookup.isra.0":                  "helper selinux ",
		"bpf_prog_0123456789abcdef_guard":    "program  ",
		"bpf_trampoline_6442503195":          "program  ",
		"srso_alias_safe_ret":                "thunk  ",
		"bpf_lsm_find_cgroup_shim":           "  ",
		"bpf_prog_run_xdp":                   "  ",
		"hook_made_up":                       "  ",
		"srso_untrain_ret":                   "  ", // it is paid on entry to the kernel
	} {
		s, _ := index.Find(Function(symbol))
		if got := string(s.Kind) + " " + s.Module + " " + s.Hook; got != want {
			t.Errorf("%s is %q, and should be %q", symbol, got, want)
		}
	}
}

func TestNarrowColumnsAreNoticed(t *testing.T) {
	index := newestIndex()
	for text, want := range map[string]string{
		"5.00% [k] do_syscall\n1.00% [k] security_f":    "security_f",
		"5.00% [k] read\n1.00% [k] security_file_ioctl": "", // though security_file_ioctl_compat begins with it
	} {
		p, _ := Read(text)
		if got, _ := index.Cut(p); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range layouts {
		f.Add(seed)
	}
	index := newestIndex()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Read(text)
		if err != nil {
			return
		}
		shared, err := Read(p.Tidy(index))
		if err != nil {
			t.Fatalf("%q cannot be read back: %v", p.Tidy(index), err)
		}
		for function, share := range p.Kernel {
			_, known := index.Find(function)
			if share < 0 || share > p.Listed+1e-9 {
				t.Errorf("%q has %v of %v", function, share, p.Listed)
			}
			if known && !isProgram(function) && math.Abs(shared.Kernel[function]-share) > 0.0051 {
				t.Errorf("%q has %v, and is read back with %v", function, share, shared.Kernel[function])
			}
		}
	})
}

func BenchmarkRead3MB(b *testing.B) {
	const row = "     0.00%  dd        [kernel.kallsyms]  [k] security_capable\n"
	text := flat + strings.Repeat(row, 3<<20/len(row))
	for b.Loop() {
		Read(text)
	}
}
