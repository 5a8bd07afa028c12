package stopwatch

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Operations returns the nanoseconds that each of the engine's workloads takes on the running kernel.
// One that the kernel refuses, as a container's often does io_uring, is left out.
func Operations(budget time.Duration) map[string]float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	times := map[string]float64{}
	for name, prepare := range operations {
		var f fixture
		run := prepare(&f)
		nanoseconds := f.time(run, budget/time.Duration(len(operations)))
		f.close()
		if f.err == nil {
			times[name] = math.Round(nanoseconds)
		}
	}
	return times
}

// operations gives, by name, a function that sets the operation up and returns one run of it.
var operations = map[string]func(f *fixture) func(){
	"getppid": func(f *fixture) func() {
		return func() { f.call(unix.SYS_GETPPID, 0, nil, 0) }
	},
	"ioctl": func(f *fixture) func() {
		reader, _ := f.pipe()
		return func() { f.ioctl(reader, unix.TIOCINQ) }
	},
	"fstat": func(f *fixture) func() {
		file := f.keep(unix.MemfdCreate("lsmlab", 0))
		return func() { f.call(unix.SYS_FSTAT, file, f.buffer[:], 0) }
	},
	"eventfd_write": func(f *fixture) func() {
		counter := f.keep(unix.Eventfd(0, 0))
		f.buffer[0] = 1
		return func() { f.call(unix.SYS_WRITE, counter, f.buffer[:], 8) }
	},
	"eventfd_create_close": func(f *fixture) func() {
		return func() { f.call(unix.SYS_CLOSE, f.call(unix.SYS_EVENTFD2, 0, nil, 0), nil, 0) }
	},
	"pipe_write_read": func(f *fixture) func() {
		reader, writer := f.pipe()
		return func() {
			f.call(unix.SYS_WRITE, writer, f.buffer[:], 512)
			f.call(unix.SYS_READ, reader, f.buffer[:], 512)
		}
	},
	"file_write": func(f *fixture) func() {
		file := f.keep(unix.MemfdCreate("lsmlab", 0)) // which is on tmpfs
		return func() { f.call(unix.SYS_PWRITE64, file, f.buffer[:], 1024) }
	},
	"dup_close": func(f *fixture) func() {
		reader, _ := f.pipe()
		mask := unix.Umask(0)
		unix.Umask(mask)
		return func() {
			f.call(unix.SYS_CLOSE, f.call(unix.SYS_DUP, reader, nil, 0), nil, 0)
			f.call(unix.SYS_GETPID, 0, nil, 0)
			f.call(unix.SYS_GETUID, 0, nil, 0)
			f.call(unix.SYS_UMASK, mask, nil, 0)
		}
	},
	"open_close": func(f *fixture) func() {
		path := append([]byte(f.file()), 0)
		return func() { f.call(unix.SYS_CLOSE, f.call(unix.SYS_OPENAT, unix.AT_FDCWD, path, unix.O_RDWR), nil, 0) }
	},
	"udp_send_recv": func(f *fixture) func() {
		socket := f.socketToItself()
		return func() {
			f.call(unix.SYS_SENDTO, socket, f.buffer[:], 18)
			f.call(unix.SYS_RECVFROM, socket, f.buffer[:], 64)
		}
	},
	"uring_cmd_null": uringCommand,
	"fork_exit_wait": func(f *fixture) func() {
		return func() { f.wait(fork(nil)) }
	},
	"fork_exec_wait": func(f *fixture) func() {
		path, err := exec.LookPath("true")
		f.check(err)
		arguments := []*byte{unsafe.StringData(path + "\x00"), nil}
		return func() { f.wait(fork(&arguments[0])) }
	},
}

// A fixture holds what an operation works on, and its first error.
type fixture struct {
	buffer   [1024]byte
	cleanups []func() error
	err      error
}

func (f *fixture) check(err error) {
	if f.err == nil {
		f.err = err
	}
}

// time returns the nanoseconds of one run, in the best of many short batches.
func (f *fixture) time(run func(), budget time.Duration) float64 {
	const batch = 50 * time.Microsecond
	best, n := math.Inf(1), 1
	for start := time.Now(); f.err == nil; {
		best = min(best, nanosecondsEach(n, func(n int) {
			for range n {
				run()
			}
		}))
		if time.Since(start) > budget {
			break
		}
		n = 1 + int(float64(batch)/best)
	}
	return best
}

func (f *fixture) close() {
	for _, cleanup := range f.cleanups {
		f.check(cleanup())
	}
}

// call makes a system call of the commonest shape, with nothing of Go's scheduler around it.
func (f *fixture) call(number uintptr, fd int, data []byte, n int) int {
	pointer := unsafe.Pointer(unsafe.SliceData(data))
	return f.result(syscall.RawSyscall6(number, uintptr(fd), uintptr(pointer), uintptr(n), 0, 0, 0))
}

func (f *fixture) ioctl(fd int, request uintptr) {
	f.result(syscall.RawSyscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(&f.buffer))))
}

func (f *fixture) result(value, _ uintptr, errno syscall.Errno) int {
	if errno != 0 {
		f.check(errno)
	}
	return int(value)
}

// keep takes a new descriptor, and closes it in the end.
func (f *fixture) keep(fd int, err error) int {
	f.check(err)
	if err == nil {
		f.cleanups = append(f.cleanups, func() error { return unix.Close(fd) })
	}
	return fd
}

func (f *fixture) pipe() (reader, writer int) {
	var ends [2]int
	err := unix.Pipe(ends[:])
	return f.keep(ends[0], err), f.keep(ends[1], err)
}

// file returns the path of a new, empty file.
func (f *fixture) file() string {
	file, err := os.CreateTemp("", "lsmlab")
	f.check(err)
	if err != nil {
		return ""
	}
	f.cleanups = append(f.cleanups, file.Close, func() error { return os.Remove(file.Name()) })
	return file.Name()
}

// socketToItself never blocks, so a firewall that drops its datagram gives an error.
func (f *fixture) socketToItself() int {
	socket := f.keep(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK, 0))
	f.check(unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	self, err := unix.Getsockname(socket)
	f.check(err)
	if f.err == nil {
		f.check(unix.Connect(socket, self))
	}
	return socket
}

// fork starts a child that runs the program which its arguments name, if there are any, and otherwise exits.
// The child has no Go runtime, so it must not grow its stack.
//
//go:nosplit
//go:norace
func fork(arguments **byte) (child uintptr, errno syscall.Errno) {
	child, _, errno = syscall.RawSyscall(unix.SYS_FORK, 0, 0, 0)
	if child != 0 {
		return child, errno
	}
	if arguments != nil {
		_, _, errno = syscall.RawSyscall(unix.SYS_EXECVE,
			uintptr(unsafe.Pointer(*arguments)), uintptr(unsafe.Pointer(arguments)), 0)
	}
	for {
		syscall.RawSyscall(unix.SYS_EXIT_GROUP, uintptr(errno), 0, 0)
	}
}

func (f *fixture) wait(child uintptr, errno syscall.Errno) {
	if errno != 0 {
		f.check(errno)
		return
	}
	var status unix.WaitStatus
	_, err := unix.Wait4(int(child), &status, 0, nil)
	f.check(err)
	if status != 0 {
		f.check(errors.New("the child failed"))
	}
}
