package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/stopwatch"
)

// BenchmarkBesidePerf sets the estimate for file_ioctl beside what perf sees of it on the running kernel.
// It profiles only this process, and changes nothing in the kernel.
func BenchmarkBesidePerf(b *testing.B) {
	s, err := engine.ReadMachine(factsOfThisMachine())
	if err != nil {
		b.Skip(err)
	}
	r, err := engine.Evaluate(s)
	if err != nil || r.Lane().Code == nil {
		b.Skip("this machine has no estimate: ", err)
	}
	b.Logf("Linux %s on %s, with %s; the hook runs %v",
		r.Kernel.Release, r.Mitigations.CPU, r.Mitigations.Summary, r.Lane().Call.Ran)

	ghz := clockRate(b)
	ioctl := ioctlOnAPipe(b)
	nanoseconds := math.Inf(1)
	for b.Loop() {
		const batch = 1000
		start := time.Now()
		for range batch {
			ioctl()
		}
		nanoseconds = min(nanoseconds, float64(time.Since(start))/batch)
	}
	profile, err := engine.ReadPerf(s, profileOf(b, ioctl))
	if err != nil || profile.Wrappers == 0 {
		b.Skip("perf saw no wrapper, which takes root or kernel.perf_event_paranoid below 2: ", err)
	}
	percent := profile.Wrappers
	for _, callbacks := range profile.Modules {
		percent += callbacks
	}

	b.ReportMetric(nanoseconds, "ns/op")
	b.ReportMetric(percent/100*nanoseconds*ghz, "perf-cycles")
	b.ReportMetric(r.Lane().Code.Cost.Cycles, "estimated-cycles")
}

// clockRate is in GHz.
func clockRate(b *testing.B) float64 {
	watch := stopwatch.Stopwatch{Budget: 200 * time.Millisecond}
	memory, address, err := watch.Map(1)
	if err != nil {
		b.Skip(err)
	}
	memory[0] = 0xc3 // ret
	timings, err := watch.Time([]uint64{address})
	if err != nil {
		b.Fatal(err)
	}
	return timings.GHz
}

func ioctlOnAPipe(b *testing.B) func() {
	reader, writer, err := os.Pipe()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		reader.Close()
		writer.Close()
	})
	fd, unread := reader.Fd(), new(int32)
	return func() { syscall.RawSyscall(syscall.SYS_IOCTL, fd, syscall.TIOCINQ, uintptr(unsafe.Pointer(unread))) }
}

// profileOf repeats some work for as long as perf watches this process, and returns perf's report.
func profileOf(b *testing.B, work func()) []byte {
	samples := filepath.Join(b.TempDir(), "perf.data")
	record := exec.Command("perf", "record", "--event=cpu-clock", "--no-buildid-cache", "--output="+samples,
		"--pid="+strconv.Itoa(os.Getpid()), "--", "sleep", "5")
	var output []byte
	done := make(chan error, 1)
	go func() {
		var err error
		output, err = record.CombinedOutput()
		done <- err
	}()
	for len(done) == 0 {
		work()
	}
	if err := <-done; err != nil {
		b.Skipf("perf record: %v\n%s", err, output)
	}
	report, err := exec.Command("perf", "report", "--stdio", "--input="+samples).Output()
	if err != nil {
		b.Fatal("perf report: ", err)
	}
	return report
}
