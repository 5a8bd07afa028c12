package perf

import "strings"

// A family is functions that no catalog lists, and that are known by their names.
type family struct {
	Symbol
	names string // separated by spaces; one that ends in * is a prefix
}

func (f family) has(function string) bool {
	for name := range strings.FieldsSeq(f.names) {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		if function == name || isPrefix && strings.HasPrefix(function, prefix) {
			return true
		}
	}
	return false
}

func thunks(meaning, off, names string) family {
	return family{Symbol{Kind: Thunk, Meaning: meaning, Off: off}, names}
}

func helpers(module, names string) family {
	return family{Symbol{Kind: Helper, Module: module, Meaning: "part of " + module + "'s own work"}, names}
}

// families are tried in order.
var families = []family{
	thunks("a retpoline, in place of an indirect call or jump", "spectre_v2=off",
		"__x86_indirect_thunk_* __x86_indirect_call_thunk_* __x86_indirect_jump_thunk_* __x86_retpoline_*"),
	thunks("safe RET, in place of a return", "spec_rstack_overflow=off",
		"srso_return_thunk srso_safe_ret srso_alias_return_thunk srso_alias_safe_ret"),
	thunks("Retbleed's thunk, in place of a return", "retbleed=off",
		"retbleed_return_thunk __x86_return_thunk"),
	thunks("call depth tracking, in place of a return", "retbleed=off",
		"call_depth_return_thunk __x86_return_skl"),
	thunks("a thunk against ITS, in place of an indirect call or a return", "indirect_target_selection=off",
		"its_return_thunk __x86_indirect_its_thunk_* __x86_indirect_paranoid_thunk_*"),

	{
		Symbol{Kind: Program, Meaning: "the way into a BPF program that is attached to a function"},
		"bpf_trampoline_* __bpf_tramp_* __bpf_prog_enter* __bpf_prog_exit*",
	},

	// SELinux's security server has names like the wrappers'.
	helpers("selinux", "security_compute_* security_context_* security_sid_* security_transition_sid* "+
		"security_validate_transition* security_bounded_transition security_port_sid security_node_sid "+
		"security_netif_sid security_genfs_sid security_net_peersid_resolve security_netlbl_* security_fs_use"),
	helpers("selinux", "selinux_* sel_netif_* sel_netnode_* sel_netport_* avc_* avtab_* sidtab_* ebitmap_* mls_* "+
		"context_struct_* constraint_expr_eval cond_compute_* type_attribute_bounds_av task_avdcache_* "+
		"inode_has_perm file_has_perm __file_has_perm ioctl_has_perm sock_has_perm ipc_has_perm may_link "+
		"cred_has_capability file_map_prot_check __inode_security_revalidate inode_security inode_security_rcu "+
		"inode_doinit_* audit_inode_permission"),
	helpers("apparmor", "apparmor_* aa_* __aa_* common_perm* common_file_perm common_mmap profile_path_*"),
	helpers("landlock", "landlock_* is_access_to_paths_allowed check_access_path* current_check_access_path "+
		"current_check_refer_path collect_domain_accesses"),
	helpers("smack", "smack_* smk_*"),
	helpers("tomoyo", "tomoyo_*"),
	helpers("ima", "ima_* process_measurement process_buffer_measurement"),
	helpers("evm", "evm_*"),
	helpers("ipe", "ipe_*"),

	{Symbol{Kind: Unknown, Meaning: "named like a wrapper, but in no catalog"}, "security_*"},
}
