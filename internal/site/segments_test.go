package site

import "testing"

func TestSegmentsAreJoined(t *testing.T) {
	const header, before, after = "\x00asm\x01\x00\x00\x00", "\x01\x01\x00", "\x00\x02\x01x"
	const two = "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
	const one = "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c"
	whole := []byte(header + before + two + after)
	if got, err := withOneSegment(whole); err != nil || string(got) != header+before+one+after {
		t.Errorf("%q, %v", got, err)
	}
	for _, length := range []int{0, len(header), len(header+before) + 1, len(header+before) + 5, len(whole) - 1} {
		if _, err := withOneSegment(whole[:length]); err != errCutShort {
			t.Errorf("the first %d bytes: %v", length, err)
		}
	}
}
