// Package stopwatch times machine code and system calls on the host, for
// lsmlab calibrate. It needs Linux on x86-64, but neither root nor cgo.
package stopwatch

import "time"

// A Stopwatch times functions in this process's own memory.
type Stopwatch struct {
	Budget   time.Duration      // for one call of Time
	Progress func(done float64) // from 0 to 1; may be nil
}

// Timings are the core cycles that one call of each function takes.
type Timings struct {
	Hot  []float64 // in a loop
	Cold []float64 // once, after other work
	GHz  float64
}
