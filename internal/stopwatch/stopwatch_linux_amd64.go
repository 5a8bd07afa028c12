package stopwatch

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"syscall"
	"time"
	"unsafe"
)

// multiply runs n times 100 dependent multiplies.
func multiply(n int)

// ticks reads the timestamp counter.
func ticks() int64

// call runs code with n in %rbx.
func call(code uint64, n int)

// once calls trap with code in %r11, and returns the ticks that it took.
func once(code, trap uint64) int64

const (
	multiplyCycles = 3 * 100 // on every x86-64 core that lsmlab has a profile for
	batchCycles    = 150_000 // long enough to dwarf reading the clock, short enough to dodge interrupts
	hugePage       = 2 << 20
	cacheLine      = 64
)

// Map returns memory below 2 GiB that can be written and executed. Like the kernel's, it is in huge pages if it can be.
func (Stopwatch) Map(size int) (memory []byte, address uint64, err error) {
	const (
		protection = syscall.PROT_READ | syscall.PROT_WRITE | syscall.PROT_EXEC
		flags      = syscall.MAP_PRIVATE | syscall.MAP_ANON | syscall.MAP_32BIT
	)
	memory, err = syscall.Mmap(-1, 0, size+2*hugePage, protection, flags)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot map executable memory, which a security policy may forbid: %w", err)
	}
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // small pages only add a little to cold calls
	address = uint64(uintptr(unsafe.Pointer(&memory[0])))
	skipped := -address % hugePage
	return memory[skipped:][:size], address + skipped, nil
}

// Time goes round the functions until its budget is spent, so
// that a noisy neighbour spoils a little of each and all of none.
func (w Stopwatch) Time(functions []uint64) (Timings, error) {
	r, err := w.newRig(functions)
	if err != nil {
		return Timings{}, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cycle := math.Inf(1) // in nanoseconds, as hot is
	hot := slices.Repeat([]float64{math.Inf(1)}, len(functions))
	cold := make([][]float64, len(functions)) // in ticks, for each round
	var overhead []float64                    // likewise, without the call
	start, startTicks := time.Now(), ticks()
	for done := 0.0; done < 1; {
		for i := range functions {
			cycle = min(cycle, nanosecondsEach(batchCycles/multiplyCycles, multiply)/multiplyCycles)
			hot[i] = min(hot[i], r.timeHot(r.loops[i]))
			with, without := r.timeCold(r.callers[i])
			cold[i], overhead = append(cold[i], with), append(overhead, without)
		}
		done = float64(time.Since(start)) / float64(w.Budget)
		if w.Progress != nil {
			w.Progress(min(done, 1))
		}
	}
	tick := float64(time.Since(start)) / float64(ticks()-startTicks)

	t := Timings{GHz: 1 / cycle}
	for i := range functions {
		t.Hot = append(t.Hot, hot[i]/cycle)
		t.Cold = append(t.Cold, (lowerDecile(cold[i])-lowerDecile(overhead))*tick/cycle)
	}
	return t, nil
}

// lowerDecile picks a round in which the core was left alone. The very best would be a fluke of the coarse clock.
func lowerDecile(rounds []float64) float64 {
	slices.Sort(rounds)
	return rounds[len(rounds)/10]
}

func nanosecondsEach(n int, run func(n int)) float64 {
	start := time.Now()
	run(n)
	return float64(time.Since(start)) / float64(n)
}

// A rig is the code and data that surround the timed functions.
type rig struct {
	loops       []uint64 // each calls one function %rbx times
	callers     []uint64 // each calls one function, and returns
	trap, jumps uint64
	data        []byte
}

// The other work before a cold call. It is more than the first-level caches and the
// branch predictors hold, and leaves room for the function in the second-level cache.
const (
	otherData  = 128 << 10
	otherJumps = 32768
)

// trap jumps to %r11 as a retpoline does. A fence does not hold back the front
// end, which would fetch the whole function while the clock was being read.
var trap = []byte{
	0xe8, 0x07, 0x00, 0x00, 0x00, // call 2f
	0xf3, 0x90, // 1: pause
	0x0f, 0xae, 0xe8, // lfence
	0xeb, 0xf9, // jmp 1b
	0x4c, 0x89, 0x1c, 0x24, // 2: mov %r11,(%rsp)
	ret,
}

// endOfLoop follows a call, and goes back to it.
var endOfLoop = []byte{
	0x48, 0x83, 0xeb, 0x01, // sub $1,%rbx
	0x75, 0xf5, // jne
	ret,
}

const (
	ret      = 0xc3
	int3     = 0xcc
	callSize = 5
)

func (w Stopwatch) newRig(functions []uint64) (*rig, error) {
	memory, address, err := w.Map(hugePage)
	if err != nil {
		return nil, err
	}
	r := &rig{data: memory[:otherData]}
	clear(r.data) // so that it is not all the one zero page
	used := otherData
	place := func(code []byte) uint64 {
		start := used
		used += (copy(memory[start:], code)/cacheLine + 1) * cacheLine
		return address + uint64(start)
	}
	jump := []byte{0xeb, 6, int3, int3, int3, int3, int3, int3}
	r.jumps = place(append(bytes.Repeat(jump, otherJumps), ret))
	r.trap = place(trap)
	for _, function := range functions {
		callFromHere := func() []byte {
			return binary.LittleEndian.AppendUint32([]byte{0xe8}, uint32(function-address)-uint32(used+callSize))
		}
		r.loops = append(r.loops, place(append(callFromHere(), endOfLoop...)))
		r.callers = append(r.callers, place(append(callFromHere(), ret, int3)))
	}
	return r, nil
}

// timeHot returns the nanoseconds of one call, in the best of a few batches.
func (r *rig) timeHot(loop uint64) float64 {
	const batches, calls = 8, 2000
	best := math.Inf(1)
	for range batches {
		best = min(best, nanosecondsEach(calls, func(n int) { call(loop, n) }))
	}
	return best
}

// timeCold returns the ticks that a caller takes, with its call and without.
func (r *rig) timeCold(caller uint64) (with, without float64) {
	const calls = 32
	withs, withouts := make([]int64, calls), make([]int64, calls)
	afterCall := caller + callSize
	for i := range calls {
		r.doOtherWork()
		once(afterCall, r.trap) // only the function is to be cold
		withs[i] = once(caller, r.trap)
		withouts[i] = once(afterCall, r.trap)
	}
	return trimmedMean(withs), trimmedMean(withouts)
}

// trimmedMean leaves out the longest times, which may hold an interrupt. The counter is too coarse for a median.
func trimmedMean(times []int64) float64 {
	slices.Sort(times)
	times = times[:len(times)-2]
	var sum int64
	for _, t := range times {
		sum += t
	}
	return float64(sum) / float64(len(times))
}

func (r *rig) doOtherWork() {
	var sum byte
	for i := 0; i < len(r.data); i += cacheLine {
		sum += r.data[i]
	}
	call(r.jumps, int(sum)) // which uses the sum, so that the loads are kept
}
