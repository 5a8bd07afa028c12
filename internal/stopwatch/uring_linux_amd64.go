package stopwatch

import (
	"encoding/binary"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are of io_uring's interface.
const (
	ringOffset    = 0 // IORING_OFF_SQ_RING, which maps the completions too
	entriesOffset = 0x10000000
	opCommand     = 46 // IORING_OP_URING_CMD
	getEvents     = 1  // IORING_ENTER_GETEVENTS

	// Words of struct io_uring_params, each of which gives an offset in the ring.
	submissionTail = 11
	completionHead = 20
	completions    = 25
)

// uringCommand sets up a ring of one entry, which sends a command to /dev/null.
func uringCommand(f *fixture) func() {
	var params [30]uint32
	fd := f.result(syscall.RawSyscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&params)), 0))
	f.keep(fd, f.err)
	null := f.keep(unix.Open(os.DevNull, unix.O_RDWR, 0))
	ring, entry := f.share(fd, ringOffset), f.share(fd, entriesOffset)
	if f.err != nil {
		return nil
	}
	entry[0] = opCommand
	binary.LittleEndian.PutUint32(entry[4:], uint32(null))
	word := func(offset uint32) *int32 { return (*int32)(unsafe.Pointer(&ring[offset])) }
	result := word(params[completions] + 8)
	return func() {
		*word(params[submissionTail])++
		f.result(syscall.RawSyscall6(unix.SYS_IO_URING_ENTER, uintptr(fd), 1, 1, getEvents, 0, 0))
		*word(params[completionHead])++
		if *result < 0 {
			f.check(syscall.Errno(-*result))
		}
	}
}

// share maps a page of a file.
func (f *fixture) share(fd int, offset int64) []byte {
	page, err := unix.Mmap(fd, offset, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	f.check(err)
	if err == nil {
		f.cleanups = append(f.cleanups, func() error { return unix.Munmap(page) })
	}
	return page
}
