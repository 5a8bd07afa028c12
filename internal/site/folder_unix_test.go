//go:build unix

package site

import (
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files stands in for a full disk: both cut a write short.
func TestWriteAfterAFullDisk(t *testing.T) {
	const room = 4 << 20
	dir := t.TempDir()
	earlier := texts{"offline.html": "1"}
	larger := texts{"offline.html": strings.Repeat("2", room+1)}
	mustWrite(t, dir, earlier)

	var usual syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	if err != nil {
		t.Fatal(err)
	}
	syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max})
	err = filesOf(larger).Write(dir)
	syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)
	if err == nil {
		t.Fatal("the write should have failed")
	}
	expectFolder(t, dir, earlier)

	mustWrite(t, dir, larger)
	expectFolder(t, dir, larger)
}
