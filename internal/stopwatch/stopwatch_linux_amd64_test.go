package stopwatch

import (
	"bytes"
	"testing"
	"time"
)

func TestTimeRunsEachFunction(t *testing.T) {
	var done float64
	w := Stopwatch{Budget: time.Millisecond, Progress: func(d float64) { done = d }}
	memory, address, err := w.Map(2 * hugePage)
	if err != nil {
		t.Skip(err)
	}
	imul := []byte{0x48, 0x0f, 0xaf, 0xc0} // %rax,%rax
	copy(memory, append(bytes.Repeat(imul, 10), ret))
	copy(memory[hugePage:], append(bytes.Repeat(imul, 1000), ret))
	got, err := w.Time([]uint64{address, address + hugePage})
	if err != nil || done != 1 {
		t.Fatal(done, err)
	}
	if got.GHz <= 0 || got.Hot[0] >= got.Hot[1] || got.Cold[0] >= got.Cold[1] {
		t.Errorf("a hundred times the work gave %+v", got)
	}
}

func TestOperations(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	times := Operations(time.Millisecond)
	for name := range operations {
		mayBeRefused := name == "uring_cmd_null" || name == "udp_send_recv"
		if times[name] <= 0 && !mayBeRefused {
			t.Errorf("%s was not timed", name)
		}
	}
}
