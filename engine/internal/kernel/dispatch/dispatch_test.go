package dispatch_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/boottest"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"
)

const (
	old = "debian-6.1"
	now = "debian-6.12"
)

func bind(t *testing.T, build, line string, keys dispatch.Keys, actions ...string) *dispatch.Table {
	t.Helper()
	b := boottest.Build(t, build)
	table := dispatch.Bind(b, boottest.Order(b, line), true, keys)
	for _, action := range actions {
		if err := table.Do(action); err != nil {
			t.Fatal(err)
		}
	}
	return table
}

func hook(t *testing.T, table *dispatch.Table, name string) *dispatch.Hook {
	t.Helper()
	h, err := table.Hook(name)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// call says who ran, and the result.
func call(h *dispatch.Hook) string {
	out, text := dispatch.Call(h, nil), ""
	for _, i := range out.Ran {
		text += h.Callbacks[i].LSM + " "
	}
	return text + catalog.Value(out.Result)
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		build, hook, answers string
		ran                  int
		result               string
	}{
		{now, "task_free", "-EPERM -EPERM", 2, "0"},
		{now, "file_open", "", 0, "0"},
		{now, "file_open", "0 0 0", 3, "0"},
		{now, "file_open", "0 -EACCES -EPERM", 2, "-EACCES"},
		{now, "file_open", "1 0", 1, "1"},

		// The stop rule changed in 6.9, and with it this hook's default.
		{old, "socket_getpeersec_stream", "", 0, "-ENOPROTOOPT"},
		{old, "socket_getpeersec_stream", "0 0", 2, "0"},
		{old, "socket_getpeersec_stream", "-ENOPROTOOPT 0", 1, "-ENOPROTOOPT"},
		{now, "socket_getpeersec_stream", "0 0", 1, "0"},
		{now, "socket_getpeersec_stream", "-ENOPROTOOPT 0", 2, "0"},
		{old, "inode_removexattr", "", 0, "1"},
		{now, "inode_removexattr", "", 0, "0"},

		{old, "inode_getsecurity", "-EOPNOTSUPP 12 0", 2, "12"},
		{now, "inode_getsecurity", "-EOPNOTSUPP 12 0", 2, "12"},
		{old, "secid_to_secctx", "-EOPNOTSUPP", 1, "-EOPNOTSUPP"},

		{old, "vm_enough_memory", "", 0, "1"},
		{old, "vm_enough_memory", "1 0 1", 2, "0"},
		{now, "vm_enough_memory", "1 0 1", 3, "1"},
		{now, "vm_enough_memory", "-EPERM 0", 1, "0"},

		{now, "fs_context_parse_param", "-ENOPARAM", 1, "-ENOPARAM"},
		{now, "fs_context_parse_param", "0 -ENOPARAM", 2, "0"},
		{now, "fs_context_parse_param", "0 -EINVAL 0", 2, "-EINVAL"},
		{old, "task_prctl", "", 0, "-ENOSYS"},
		{old, "task_prctl", "-ENOSYS 0 -ENOSYS", 3, "0"},
		{old, "task_prctl", "0 1 0", 2, "1"},

		{now, "getprocattr", "", 0, "-EINVAL"},
		{old, "setprocattr", "-EINVAL 5", 1, "-EINVAL"},
		{now, "xfrm_state_pol_flow_match", "", 0, "1"},
		{now, "xfrm_state_pol_flow_match", "1 0", 1, "1"},
		{now, "setselfattr", "", 0, "-EOPNOTSUPP"},
		{now + "@7.1", "lsmprop_to_secctx", "-EOPNOTSUPP 0", 1, "-EOPNOTSUPP"},

		{old, "sb_set_mnt_opts", "", 0, "-EOPNOTSUPP"},
		{now, "sb_set_mnt_opts", "", 0, "-EOPNOTSUPP"},
		{now, "sb_set_mnt_opts", "0 0", 2, "0"},
		{now, "sb_set_mnt_opts", "-EOPNOTSUPP 0", 1, "-EOPNOTSUPP"},

		{old, "inode_init_security", "-EOPNOTSUPP 0", 1, "-EOPNOTSUPP"},
		{now, "inode_init_security", "-EOPNOTSUPP 0 -EOPNOTSUPP", 3, "0"},
		{now, "inode_init_security", "0 -ENOMEM 0", 2, "-ENOMEM"},

		{now, "getselfattr", "1 -EOPNOTSUPP 2", 3, "3"},
		{now, "getselfattr", "0 -EOPNOTSUPP", 2, "-EOPNOTSUPP"},
		{now, "getselfattr", "-E2BIG 1", 2, "-E2BIG"},
		{now, "getselfattr", "-E2BIG -ENOMEM 1", 2, "-ENOMEM"},
		{now, "getselfattr", "2147483647 1", 2, "-2147483648"},
	} {
		answers, returns := strings.Fields(c.answers), dispatch.Returns{}
		h := hook(t, bind(t, c.build, "", dispatch.Always), c.hook).WithModules(len(answers))
		for i, answer := range answers {
			returns[h.Callbacks[i].LSM], _ = dispatch.ParseValue(answer)
		}
		if out := dispatch.Call(h, returns); len(out.Ran) != c.ran || catalog.Value(out.Result) != c.result {
			t.Errorf("%s on %s, given %q: %d ran for %s, want %d for %s", c.hook, c.build, c.answers, len(out.Ran),
				catalog.Value(out.Result), c.ran, c.result)
		}
	}
}

func TestCalls(t *testing.T) {
	const unhookable = "series SECURITY_SELINUX_DISABLE=y"
	for _, c := range []struct {
		build, line    string
		keys           dispatch.Keys
		do, hook, want string
	}{
		// An empty stub changes the answer.
		{old, "lsm=yama", dispatch.Always, "", "inode_setxattr", "1"},
		{old, "lsm=bpf", dispatch.Always, "", "inode_setxattr", "bpf 0"},
		{old, "lsm=bpf", dispatch.OnAttach, "", "inode_setxattr", "1"},
		{now, "lsm=apparmor,bpf", dispatch.Always, "", "getprocattr", "apparmor 0"},
		{now, "lsm=bpf,apparmor", dispatch.Always, "", "getprocattr", "bpf -EINVAL"},
		{now, "lsm=bpf", dispatch.Always, "", "task_free", "bpf bpf 0"},
		{now + " EVM=n", "lsm=bpf", dispatch.Always, "", "inode_init_security", "0"},

		{"series", "", dispatch.Always, "attach file_ioctl -1;attach file_ioctl -13;attach file_ioctl 0",
			"file_ioctl", "selinux bpf -EACCES"},
		{"series", "", dispatch.Always, "attach file_ioctl -1;attach file_ioctl -13;detach 1", "file_ioctl",
			"selinux bpf -EPERM"},
		{"series", "lsm=selinux", dispatch.Always, "attach file_ioctl -1", "file_ioctl", "selinux 0"},
		{"series", "", dispatch.OnAttach, "attach file_open -1", "file_ioctl", "selinux 0"},
		{"series", "", dispatch.OnAttach, "attach file_open 0;attach file_open 0;detach 0", "file_open",
			"selinux bpf 0"},
		{"series", "", dispatch.OnAttach, "attach file_open 0;detach 0", "file_open", "selinux 0"},
		{"series", "", dispatch.AsPosted, "attach file_open -1", "file_open", "selinux 0"},
		{"series", "", dispatch.AsPosted, "attach file_open -1", "file_ioctl", "selinux bpf 0"},

		{unhookable, "", dispatch.Always, "disable selinux", "file_ioctl", "bpf 0"},
		{unhookable, "", dispatch.Always, "disable selinux", "getprocattr", "bpf -EINVAL"},
	} {
		actions := strings.FieldsFunc(c.do, func(r rune) bool { return r == ';' })
		if got := call(hook(t, bind(t, c.build, c.line, c.keys, actions...), c.hook)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ build, do, want string }{
		{now, "attach file_open", `write "attach HOOK RETVAL", "detach N" or "disable selinux"`},
		{now, "attach file_opn 0", `the nearest is "file_open"`},
		{now, "attach file_open EPERM", "neither a 32-bit integer nor an error such as -EPERM"},
		{now, "attach file_open 1", "from -4095 to 0"},
		{now, "attach file_open -4096", "from -4095 to 0"},
		{now, "attach xfrm_state_pol_flow_match -1", "0 or 1"},
		{now, "attach getprocattr 0", "bpf_lsm_disabled_hooks"},
		{now, "attach ib_pkey_access 0", "it needs CONFIG_SECURITY_INFINIBAND"},
		{now + " BPF_LSM=n", "attach file_open 0", "without CONFIG_BPF_LSM"},
		{now, strings.Repeat("attach capable 0;", limit.Programs) + "attach capable 0",
			"at most " + strconv.Itoa(limit.Programs)},
		{"debian-7.3", strings.Repeat("attach capable 0;", 36) + "attach capable 0", "at most 36"},
		{"debian-7.3-arm64", strings.Repeat("attach capable 0;", 37) + "attach capable 0", "at most 37"},
		{now, "attach capable 0;detach 1", "there have been 1"},
		{now, "attach capable 0;detach 0;detach 0", "already detached"},
		{now, "disable selinux", "removed in 6.4"},
		{old, "disable selinux", "without CONFIG_SECURITY_SELINUX_DISABLE"},
		{old + " SECURITY_SELINUX_DISABLE=y", "disable selinux", "SELinux is not running"},
		{"series SECURITY_SELINUX_DISABLE=y", "disable selinux;disable selinux", "SELinux is not running"},
	} {
		actions := strings.Split(c.do, ";")
		last := len(actions) - 1
		err := bind(t, c.build, "", dispatch.Always, actions[:last]...).Do(actions[last])
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s: got %v, want %q", actions[last], c.build, err, c.want)
		}
	}
}

func TestSlots(t *testing.T) {
	const rest = " SECURITY_SMACK=y SECURITY_LOADPIN=y SECURITY_SAFESETID=y"
	for _, c := range []struct {
		build, key string
		slots      int
	}{
		{"series", "security_enabled_key_capable_2", 3},
		{old, "security_enabled_key_capable_2", 8},
		{old + rest, "security_enabled_key_capable_2", 11},
		{now, "security_hook_active_capable_2", 11},
		{now + rest, "security_hook_active_capable_2", 14},
		{now + " SECURITY=n", "security_hook_active_capable_2", 0},
	} {
		// The count is of what is built, so the list has no say.
		table := bind(t, c.build, "lsm=", dispatch.Always)
		if table.Slots != c.slots || table.Key("capable", 2) != c.key {
			t.Errorf("%s: %d slots, key %s", c.build, table.Slots, table.Key("capable", 2))
		}
	}
}

func TestOwnLoops(t *testing.T) {
	for build, want := range map[string]int{old: 12, now: 10, now + "@7.1": 11} {
		loops := slices.DeleteFunc(bind(t, build, "", dispatch.Always).Hooks, func(h dispatch.Hook) bool {
			return !h.OwnLoop
		})
		if len(loops) != want {
			t.Errorf("%s has %d hooks with their own loop, want %d", build, len(loops), want)
		}
	}
}
