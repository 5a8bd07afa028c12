package reference

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

//go:embed hooks.tsv
var hookTable string

// Fires says, for each hook of any catalog, when it fires, and when it does not if that would surprise.
func Fires() map[string]string {
	sentences := map[string]string{}
	for _, row := range rows(hookTable) {
		text := "Fires " + row[1]
		if len(row) > 2 {
			text += " It does not fire " + row[2]
		}
		for name := range strings.FieldsSeq(row[0]) {
			sentences[name] = text
		}
	}
	return sentences
}

// renamed lists the names that one hook has had, in the order in which to try them.
var renamed = [][]string{
	{
		"current_getsecid_subj", "current_getlsmprop_subj", "current_getlsmblob_subj",
		"task_getsecid_subj", "task_getsecid",
	},
	{"task_getsecid_obj", "task_getlsmprop_obj", "task_getlsmblob_obj", "task_getsecid"},
	{"inode_getsecid", "inode_getlsmprop", "inode_getlsmblob"},
	{"ipc_getsecid", "ipc_getlsmprop", "ipc_getlsmblob"},
	{"cred_getlsmprop", "cred_getlsmblob"},
	{"lsmprop_to_secctx", "lsmblob_to_secctx"},
	{"bpf_map_create", "bpf_map_alloc_security"},
	{"bpf_map_free", "bpf_map_free_security"},
	{"bpf_prog_load", "bpf_prog_alloc_security"},
	{"bpf_prog_free", "bpf_prog_free_security"},
}

// OtherNames lists what other releases call a hook.
func OtherNames(hook string) []string {
	var names []string
	for _, family := range renamed {
		if slices.Contains(family, hook) {
			names = append(names, family...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == hook })
}

// NameIn returns what the catalog calls a hook of another release.
func NameIn(c *catalog.Catalog, hook string) (string, bool) {
	for _, name := range append([]string{hook}, OtherNames(hook)...) {
		if _, ok := c.Index(name); ok {
			return name, true
		}
	}
	return "", false
}
