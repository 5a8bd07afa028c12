package widget_test

import (
	"strings"
	"testing"
)

func TestOwnWorkload(t *testing.T) {
	const paste = "me@secret-host:~$ strace -c ls\ncalls syscall\n1000000 fstat\n5 gettid\n"
	p := open(t, "playground", "v=1&ui.panel=workload").press("ui.workload=counts").shows("bpftrace -e")
	p.typeIn("ui.counts", paste).typeIn("ui.seconds", "10 s")
	p.reload().shows("secret-host", "inode_getattr", "idle stubs", "of one core", "gettid")

	if strings.Contains(p.Link, "secret") {
		t.Errorf("the link has the prompt: %s", p.Link)
	}
	shared := open(t, "playground", p.Link)
	if got, want := shared.export("txt").Output, p.export("txt").Output; got != want || !strings.Contains(got, "core") {
		t.Errorf("the link gives\n%s\nand not\n%s", got, want)
	}

	p.typeIn("ui.counts", "calls syscall\n-1 read").shows("line 2: the count of read", "-1 read").lacks("of one core")
	p.typeIn("ui.counts", "").shows("bpftrace -e").lacks("of one core")
	p.typeIn("ui.counts", paste).press("ui.workload=ioctl").press("ui.workload=counts").shows("secret-host")
}

func TestOwnWorkloadInAComparison(t *testing.T) {
	p := open(t, "playground", "v=1&preset=ubuntu-24.04&ui.panel=workload&ui.workload=counts")
	p.typeIn("ui.counts", "calls syscall\n1000000 fstat\n").typeIn("ui.seconds", "1")
	p.typeIn("cmdline", "lsm=landlock,lockdown,yama,integrity,apparmor,bpf")
	p.press("ui.panel=compare").shows("more cycles on dispatch for this workload", "of one core")
}

func TestOwnProfile(t *testing.T) {
	const report = "# Overhead  Command  Symbol\n 95.00%  secret  [.] secret_main\n" +
		" 3.00%  secret  [k] security_capable\n 2.00%  secret  [k] bpf_lsm_capable\n"
	p := open(t, "workload", "v=1").drop(report).shows("took 3.00% of all samples", "secret_main")
	open(t, "workload", p.Link).shows("took 3.00% of all samples").lacks("secret")
	p.typeIn("ui.counts", "1.00% [k] security_<b>x</b>").shows("security_<b>x</b>")
	if strings.Contains(p.Output, "<b>x") {
		t.Error("a symbol became markup")
	}
}

func TestOwnWorkloadOnArm64(t *testing.T) {
	p := open(t, "playground", "v=1&preset=amazonlinux-2023-arm64").press("show=cost").shows("bpftrace -e")
	p.typeIn("ui.counts", "@[security_file_open]: 10").shows("indirect calls").lacks("GHz")
}
