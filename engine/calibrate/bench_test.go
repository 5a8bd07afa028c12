package calibrate

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/internal/code"
	"github.com/lsmlab/lsmlab/internal/recorded"
	"github.com/lsmlab/lsmlab/internal/shared"
	"github.com/lsmlab/lsmlab/internal/stopwatch"
)

// BenchmarkCalibrationOnRealBytes calibrates this CPU, and times Debian's recorded hooks in the same run.
// It reports how far the profile's estimates are from those timings, none of which was fitted.
func BenchmarkCalibrationOnRealBytes(b *testing.B) {
	timings := recorded.All().TimingsOn("zen5") // one for each hook under each of bootOfLine's lines
	watch := &alongside{Stopwatch: stopwatch.Stopwatch{Budget: 20 * time.Second}}
	kernels := map[string]*copiedKernel{}
	for _, timing := range timings {
		name := timing.Kernel + timing.Cmdline
		if kernels[name] == nil {
			kernels[name] = copyKernel(b, watch, timing.Kernel, bootOfLine[timing.Cmdline])
		}
		watch.functions = append(watch.functions, kernels[name].copyHook(timing.Hook))
	}

	misses := map[string][]float64{}
	for b.Loop() {
		result, err := Run(watch, engine.Profile{Name: "this CPU", Like: "zen5"})
		if err != nil {
			b.Fatal(err)
		}
		for i, timing := range timings {
			s := timing.Scenario()
			s.Profile = result.Profile
			report, err := engine.Evaluate(s)
			if err != nil {
				b.Fatal(err)
			}
			for caches, timed := range map[string]float64{engine.Hot: watch.own.Hot[i], engine.Cold: watch.own.Cold[i]} {
				estimate := report.Lane().Code.Cost.With(caches).Cycles
				b.Logf("%s, %s, %s, %s: estimated %.1f, timed %.1f", caches, s.Preset, s.Cmdline, s.Hook, estimate, timed)
				misses[caches] = append(misses[caches], 100*math.Abs(estimate/timed-1))
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for caches, all := range misses {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], caches+"-median-%")
		b.ReportMetric(all[len(all)-1], caches+"-worst-%")
	}
}

// bootOfLine names the recorded boot whose code a timing's command line gives.
var bootOfLine = map[string]string{
	"spectre_v2=retpoline retbleed=off spec_rstack_overflow=off":        "skylake-retpoline",
	"spectre_v2=retpoline,lfence retbleed=off spec_rstack_overflow=off": "zen2-lfence",
	"mitigations=off": "zen2-mitigations-off",
}

// alongside times its own functions together with those that it is given, so that both meet the same noise.
type alongside struct {
	Stopwatch
	functions []uint64
	own       stopwatch.Timings
}

func (w *alongside) Time(functions []uint64) (stopwatch.Timings, error) {
	t, err := w.Stopwatch.Time(slices.Concat(functions, w.functions))
	if err != nil {
		return t, err
	}
	n := len(functions)
	w.own = stopwatch.Timings{Hot: t.Hot[n:], Cold: t.Cold[n:]}
	return stopwatch.Timings{Hot: t.Hot[:n], Cold: t.Cold[:n], GHz: t.GHz}, nil
}

// A copiedKernel is parts of a recorded boot in this process's memory, as far apart as they were in the kernel.
type copiedKernel struct {
	b       *testing.B
	memory  []byte
	address uint64
	nodes   int

	compiled struct {
		Functions map[string]struct{ Address, Bytes string }
	}
	running struct{ Functions, Thunks map[string]string }
	boot    struct {
		Hooks map[string][]string
		Slots *int
	}
	symbols struct{ Symbols map[string]string }
}

// The kernel's text and data come first in the copy. The lists' nodes follow.
const nodesAt = 32 << 20

func copyKernel(b *testing.B, watch Stopwatch, kernel, boot string) *copiedKernel {
	k := &copiedKernel{b: b}
	folder := "recordings/" + kernel
	shared.JSON(b, folder+"/compiled.json", &k.compiled)
	shared.JSON(b, folder+"/symbols.json", &k.symbols)
	shared.JSON(b, folder+"/code/"+boot+".json", &k.running)
	shared.JSON(b, folder+"/boots/"+boot+".json", &k.boot)
	var err error
	k.memory, k.address, err = watch.Map(nodesAt + 1<<20)
	if err != nil {
		b.Skip(err)
	}
	const thunk = "__x86_indirect_thunk_rax"
	k.write(k.offset(k.symbols.Symbols[thunk]), k.running.Thunks[thunk])
	return k
}

func (k *copiedKernel) offset(address string) int {
	n, err := strconv.ParseUint(address, 0, 64)
	if err != nil {
		k.b.Fatal(err)
	}
	return int(n - code.KernelBase)
}

func (k *copiedKernel) write(offset int, inHex string) []byte {
	data, err := hex.DecodeString(inHex)
	if err != nil {
		k.b.Fatal(err)
	}
	copy(k.memory[offset:], data)
	return data
}

// copyHook copies a hook's function, gives it empty callbacks, and returns its address.
func (k *copiedKernel) copyHook(hook string) uint64 {
	const endbr = "f30f1efa"
	name := "security_" + hook
	function := k.offset(k.compiled.Functions[name].Address)
	body := k.write(function, k.running.Functions[name])
	empty := "0f1f440000" + "31c0" + "c3cc" // nopl; xor %eax,%eax; ret
	if strings.HasPrefix(k.compiled.Functions[name].Bytes, endbr) {
		empty = endbr + empty
	}
	var callbacks []int
	for _, entry := range k.boot.Hooks[hook] {
		callback := k.offset(k.symbols.Symbols[strings.Fields(entry)[1]])
		k.write(callback, empty)
		callbacks = append(callbacks, callback)
	}
	if isList := k.boot.Slots == nil; isList {
		k.link(function+k.headOf(body), callbacks)
	}
	return k.address + uint64(function)
}

// headOf finds the first load that is relative to %rip, and returns where it loads from.
func (k *copiedKernel) headOf(body []byte) int {
	for i := range len(body) - 7 {
		isLoad := body[i]&0xfb == 0x48 && body[i+1] == 0x8b && body[i+2]&0xc7 == 0x05
		if isLoad {
			return i + 7 + int(int32(binary.LittleEndian.Uint32(body[i+3:])))
		}
	}
	k.b.Fatal("the function loads no list")
	return 0
}

// link makes a list of struct security_hook_list, whose callback is at 0x18.
func (k *copiedKernel) link(head int, callbacks []int) {
	store := func(at, offset int) { binary.LittleEndian.PutUint64(k.memory[at:], k.address+uint64(offset)) }
	previous := head
	for _, callback := range callbacks {
		node := nodesAt + code.CacheLine*k.nodes
		k.nodes++
		store(previous, node)
		store(node+0x18, callback)
		previous = node
	}
}
