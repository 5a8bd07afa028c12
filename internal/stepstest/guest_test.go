//go:build steps

package stepstest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// baseLine is on every command line. The self-tests and the tracers' start-up take long under emulation.
const baseLine = "console=ttyS0 quiet panic=-1 cryptomgr.notests mitigations=off " +
	"initcall_blacklist=ftrace_check_for_weak_functions,trace_eval_init,tracer_init_tracefs"

// A guest is a copy of the disk, and the QEMU that runs it.
type guest struct {
	*testing.T
	disk, console string

	qemu  *exec.Cmd
	shell io.Writer
	lines *bufio.Scanner
}

// newGuest starts the disk's kernel with no boot loader, and adds a user who may use sudo.
func newGuest(t *testing.T) *guest {
	built := os.Getenv("LSMLAB_DISK")
	if built == "" {
		t.Fatal("LSMLAB_DISK is not set; run make test-steps")
	}
	folder := t.TempDir()
	g := &guest{T: t, disk: filepath.Join(folder, "disk.img"), console: filepath.Join(folder, "console")}
	out, err := exec.Command("cp", "--sparse=always", filepath.Join(built, "disk.img"), g.disk).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	g.start("-kernel", filepath.Join(built, "vmlinuz"), "-append", "root=/dev/nvme0n1p2 rootwait "+baseLine)
	g.run(`echo 127.0.0.1 localhost >/etc/hosts
		echo /dev/nvme0n1p2 / ext2 defaults 0 0 >/etc/fstab
		echo 'admin:*:1000:100::/:/bin/sh' >>/etc/passwd
		echo 'admin ALL=NOPASSWD: ALL' >/etc/sudoers.d/admin`)
	return g
}

func (g *guest) start(arguments ...string) {
	g.Helper()
	ctx, cancel := context.WithTimeout(g.Context(), 20*time.Minute)
	qemu := exec.CommandContext(ctx, "qemu-system-x86_64", append(arguments,
		"-machine", "q35,accel=tcg", "-m", "768", "-nodefaults", "-display", "none", "-no-reboot",
		"-drive", "if=none,id=disk,format=raw,cache=unsafe,file="+g.disk, "-device", "nvme,serial=1,drive=disk",
		"-serial", "file:"+g.console, "-serial", "stdio",
	)...)
	shell, _ := qemu.StdinPipe()
	output, _ := qemu.StdoutPipe()
	if err := qemu.Start(); err != nil {
		g.Fatal(err)
	}
	g.Cleanup(func() {
		cancel()
		_ = qemu.Wait()
	})
	g.qemu, g.shell, g.lines = qemu, shell, bufio.NewScanner(output)
	g.answer()
}

// reboot starts the machine again from its firmware, and so through its own boot loader.
func (g *guest) reboot() {
	g.Helper()
	fmt.Fprintln(g.shell, "exit")
	if err := g.qemu.Wait(); err != nil {
		g.Fatal(err)
	}
	g.start("-bios", "OVMF.fd")
}

// answer returns what the shell prints, up to the status of its command.
func (g *guest) answer() (output string, succeeded bool) {
	g.Helper()
	var b strings.Builder
	for g.lines.Scan() {
		text, status, isLast := strings.Cut(g.lines.Text(), "=== status ")
		b.WriteString(text)
		if isLast {
			return b.String(), status == "0"
		}
		b.WriteString("\n")
	}
	console, _ := os.ReadFile(g.console)
	g.Fatalf("the guest stopped after\n%s\nIts console has:\n%s", b.String(), console)
	return "", false
}

func (g *guest) try(script string) (output string, succeeded bool) {
	g.Helper()
	fmt.Fprintf(g.shell, "(\n%s\n) </dev/null 2>&1; echo \"=== status $?\"\n", script)
	return g.answer()
}

// run runs commands as root. Each must succeed.
func (g *guest) run(script string) string {
	g.Helper()
	output, succeeded := g.try("set -e\n" + script)
	if !succeeded {
		g.Fatalf("%s\nfailed with:\n%s", script, output)
	}
	return output
}

// read returns a file's text, or "" if there is no such file.
func (g *guest) read(file string) string {
	g.Helper()
	return g.run("[ ! -e " + file + " ] || cat " + file)
}

func (g *guest) write(file, text string) {
	g.Helper()
	g.run("mkdir -p " + filepath.Dir(file) + "; printf %s " + quoted(text) + " >" + file)
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
