package define

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
)

// String writes the definitions, and nothing else of their texts, as source that Read reads back.
func (s *Set) String() string {
	var b strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			b.WriteString(sign + line + "\n")
		}
	}
	write(undefine, s.Unset)
	for _, h := range s.RemovedHooks {
		write("-", []string{h.line()})
	}
	for _, h := range s.Hooks {
		write("", guarded(h.Guard, h.line()))
		if h.Exported {
			write("", []string{"EXPORT_SYMBOL(security_" + h.Name + ");"})
		}
	}
	write("-", callbackLines(s.RemovedCallbacks))
	write("", callbackLines(s.Callbacks))
	for _, m := range s.Modules {
		write("-", moduleLines(m.Was))
		if m.After != "" {
			write(linkComment, []string{identifier(m.Name) + " after " + m.After})
		}
		if m.Now != nil {
			write("", guarded(m.Guard, moduleLines(m.Now)...))
		}
	}
	return b.String()
}

// line writes the hook's LSM_HOOK.
func (h Hook) line() string {
	result := "int, " + catalog.Value(h.Default)
	if h.Void {
		result = "void, LSM_RET_VOID"
	}
	params := "void"
	if len(h.Params) > 0 {
		params = strings.Join(h.Params, ", ")
	}
	return "LSM_HOOK(" + result + ", " + h.Name + ", " + params + ")"
}

// key is what makes two callbacks the same.
func (c Callback) key() string { return c.Module + " " + c.Hook + " " + c.Name }

func guarded(guard []string, lines ...string) []string {
	for _, term := range slices.Backward(guard) {
		directive := "#ifdef CONFIG_" + term
		if term[0] == '!' {
			directive = "#ifndef CONFIG_" + term[1:]
		}
		lines = slices.Concat([]string{directive}, lines, []string{"#endif"})
	}
	return lines
}

// callbackLines writes each run of one module's callbacks as an array named for it.
func callbackLines(callbacks []Callback) []string {
	var lines []string
	for i, c := range callbacks {
		if i == 0 || callbacks[i-1].Module != c.Module {
			lines = append(lines, "struct security_hook_list "+identifier(c.Module)+"_hooks[] = {")
		}
		lines = append(lines, guarded(c.Guard, "\tLSM_HOOK_INIT("+c.Hook+", "+c.Name+"),")...)
		if i == len(callbacks)-1 || callbacks[i+1].Module != c.Module {
			lines = append(lines, "};")
		}
	}
	return lines
}

// moduleLines writes a DEFINE_LSM with what its fields refer to. For nil there are none.
func moduleLines(m *catalog.Module) []string {
	if m == nil {
		return nil
	}
	var lines []string
	id := identifier(m.Name)
	fields := []string{`.name = "` + m.Name + `"`}
	switch {
	case m.First:
		fields = append(fields, ".order = LSM_ORDER_FIRST")
	case m.Last:
		fields = append(fields, ".order = LSM_ORDER_LAST")
	}
	var flags []string
	if m.LegacyMajor {
		flags = append(flags, "LSM_FLAG_LEGACY_MAJOR")
	}
	if m.Exclusive {
		flags = append(flags, "LSM_FLAG_EXCLUSIVE")
	}
	if flags != nil {
		fields = append(fields, ".flags = "+strings.Join(flags, " | "))
	}
	if m.Xattr {
		lines = append(lines, "struct lsm_blob_sizes "+id+"_blobs = { .lbs_xattr_count = 1 };")
		fields = append(fields, ".blobs = &"+id+"_blobs")
	}
	if m.Off || len(m.Parameters) > 0 {
		lines = append(lines, parameterLines(m)...)
		fields = append(fields, ".enabled = &"+id+"_enabled")
	}
	early, ordinary := "DEFINE_EARLY_LSM("+id+") = {", "DEFINE_LSM("+id+") = {"
	switch {
	case m.EarlyIf != "":
		lines = append(lines, "#ifdef CONFIG_"+m.EarlyIf, early, "#else", ordinary, "#endif")
	case m.Early:
		lines = append(lines, early)
	default:
		lines = append(lines, ordinary)
	}
	return append(lines, "\t"+strings.Join(fields, ", "), "};")
}

func parameterLines(m *catalog.Module) []string {
	id := identifier(m.Name)
	variable, initial := id+"_enabled", "1"
	if m.Off {
		initial = "0"
	}
	lines := []string{"int " + variable + " = " + initial + ";"}
	for i, p := range m.Parameters {
		handler, parser := id+"_setup"+strconv.Itoa(i), "kstrtoint(text, 0, &"
		if p.Boolean {
			parser = "kstrtobool(text, &"
		}
		lines = append(lines, guarded(p.Guard,
			"int "+handler+"(char *text) {",
			"\treturn "+parser+variable+");",
			"}",
			`__setup("`+p.Name+`=", `+handler+");",
		)...)
	}
	return lines
}
