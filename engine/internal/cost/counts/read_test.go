package counts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const straceHead = `% time     seconds  usecs/call     calls    errors syscall
------ ----------- ----------- --------- --------- ----------------
`

const straceRows = ` 60.00    0.000600          20        30         2 openat
 40.00    0.000400           4       100           read
------ ----------- ----------- --------- --------- ----------------
100.00    0.001000           7       130         2 total
`

const perfThread = `
 nginx: worker (2968), 58 events, 90.6%

   syscall            calls  errors  total       min       avg       max       stddev
                                     (msec)    (msec)    (msec)    (msec)        (%)
   --------------- --------  ------ -------- --------- --------- ---------     ------
   read                  50      0     0.090     0.007     0.011     0.019     14.43%
   openat                15      1     0.015     0.007     0.007     0.008     10.27%
				ENOENT: 1

`

func describe(s Summary) string { return fmt.Sprint(s.Counts, s.Gap) }

func TestEveryFormReadsTheSame(t *testing.T) {
	const strace = straceHead + straceRows
	for name, text := range map[string]string{
		"strace":         strace,
		"under a prompt": "me@web-1:~$ sudo strace -cfp 1234\nstrace: Process 1234 attached\n^C" + strace + "$ ",
		"decimal commas": strings.ReplaceAll(strace, ".", ","),
		"spaces lost":    strings.NewReplacer("  ", " ").Replace(strace),
		"double spaced":  strings.ReplaceAll(strace, "\n", "\n\n"),
		"quoted":         "> ```\n> " + strings.ReplaceAll(strace, "\n", "\n> ") + "```",
		"an old total":   strings.Replace(strace, "  7  ", "     ", 1),
		"other columns":  "syscall calls errors longest\nread 100 0.0001\nopenat 30 2 0.0002\ntotal 130 2 0.0002\n",
		"perf":           "\n Summary of events:\n" + perfThread + perfThread,
		"a thread, 7z":   perfThread + strings.Replace(perfThread, "nginx: worker", "7z", 1),
		"syscount":       "Tracing syscalls... Ctrl+C to quit.\n[09:39:04]\nSYSCALL COUNT\nread 100\nopenat 30\n",
		"bpftrace": "Attaching 3 probes...\n^C\n\n@[tracepoint:syscalls:sys_enter_openat]: 30\n" +
			"@[a, tracepoint:syscalls:sys_enter_read]: 60\n@[b, kprobe:__x64_sys_read]: 40\n",
	} {
		s, err := Read(text)
		if got := describe(s); got != "[{openat 30} {read 100}]" || s.OfHooks || err != nil {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestMissingRowsAreNoticed(t *testing.T) {
	first, rest, _ := strings.Cut(straceRows, "\n")
	for text, want := range map[string]Gap{
		straceHead + rest:  WrongTotal,
		straceHead + first: NoTotal,
		straceHead + first + "\n" + straceHead + straceRows: NoTotal, // of a second personality
		"calls syscall\n----- -------\n100 read\n":          NoTotal,
	} {
		s, err := Read(text)
		shared, _ := Read(s.String())
		if s.Gap != want || shared.Gap != want {
			t.Errorf("%q: %q, and once shared %q; %v", text, s.Gap, shared.Gap, err)
		}
	}
}

func TestCallsThatTheToolDoesNotKnowAreRead(t *testing.T) {
	s, err := Read(strings.Replace(perfThread, "openat", "syscall:470", 1))
	if got := describe(s); got != "[{read 50} {syscall:470 15}]" {
		t.Errorf("%s, %v", got, err)
	}
}

func TestWhatTheCommandPrints(t *testing.T) {
	s, err := Read("Attaching 2 probes...\n\n@[security_capable]: 7\n@[security_file_open]: 90\n\n@stop: 1\n")
	if got := describe(s); got != "[{security_capable 7} {security_file_open 90}]" || !s.OfHooks {
		t.Errorf("%s, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	row := func(count string) string { return straceHead + "1.00 0.1 4 " + count + " read\n" }
	for text, want := range map[string]string{
		row("-5"):                   `line 3: the count of read, "-5", is negative`,
		row("99999999999999999999"): `line 3: the count of read, "99999999999999999999", takes the total past`,
		row("1e3"):                  `line 3: the count of read, "1e3", is not a whole number`,
		row("NaN"):                  `line 3: the count of read, "NaN", is not a whole number`,
		row("1,000"):                `line 3: the count of read, "1,000", is not a whole number`,
		row("1 2 3"):                "line 3: the heading has 6 columns, and this row has 7",
		straceRows:                  "line 1: this looks like a row of counts, but no heading",
		"1.25% [k] vfs_read":        "this is a profile",
		"hello":                     "there are no counts here",
		"@[nginx]: 5":               `line 1: the key "nginx" names no security_ function`,
		"@: 5":                      "line 1: \"@: 5\" is not of the form",

		strings.Repeat("@[security_capable]: 600000000000000\n", 2): "line 2: the count of security_capable",
		"@n[security_capable]: 1\n@ns[security_capable]: 900":       "line 2: there are two maps",
		row("1") + "@[kprobe:security_capable]: 1":                  "both system calls and security_ functions",
	} {
		_, err := Read(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{straceHead + straceRows, perfThread, "@[kprobe:security_capable]: 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Read(text)
		again, _ := Read(s.String())
		if err == nil && !slices.Equal(s.Counts, again.Counts) {
			t.Errorf("%v is read back as %v", s.Counts, again.Counts)
		}
		for _, c := range s.Counts {
			if c.Times < 0 || !isName(c.Name) || c.Name == "" {
				t.Errorf("%q was read %d times", c.Name, c.Times)
			}
		}
	})
}

func BenchmarkRead3MB(b *testing.B) {
	text := strings.Repeat(perfThread, 3<<20/len(perfThread))
	for b.Loop() {
		Read(text)
	}
}
