//go:build !linux || !amd64

package stopwatch

import (
	"fmt"
	"runtime"
	"time"
)

var errHost = fmt.Errorf("calibrate runs x86-64 machine code in memory mapped by Linux, and this is %s on %s",
	runtime.GOOS, runtime.GOARCH)

// Map says why there is no stopwatch here.
func (Stopwatch) Map(int) ([]byte, uint64, error) { return nil, 0, errHost }

// Time says the same.
func (Stopwatch) Time([]uint64) (Timings, error) { return Timings{}, errHost }

// Operations times nothing here.
func Operations(time.Duration) map[string]float64 { return nil }
