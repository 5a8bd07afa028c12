package paste

import "testing"

func TestOntoRepeatsNothing(t *testing.T) {
	for added, want := range map[string]string{
		"quiet -- 3": "root=/dev/sda1 quiet -- 3",
		"3":          "root=/dev/sda1 quiet 3 -- 3",
	} {
		l := &Line{Text: added, Adds: true}
		if got := l.Onto("root=/dev/sda1 quiet -- 3"); got != want {
			t.Errorf("%q gave %q, want %q", added, got, want)
		}
	}
}
