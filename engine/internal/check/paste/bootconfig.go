package paste

import (
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// readBootconfig reads "kernel.lsm = a" and "kernel { lsm = a }". An unquoted comma
// makes an array, and the kernel repeats the parameter for each element.
func readBootconfig(lines []line, path string) *found {
	if !hasAnyPrefix(lines[0].text, "kernel.", "kernel {") && path == "" {
		return nil
	}
	f := &found{file: Bootconfig}
	var parameters []string
	inBlock := false
	for _, l := range lines[:min(len(lines), limit.Statements)] {
		text, _, _ := strings.Cut(l.text, "#")
		text, opens := strings.CutPrefix(text, "kernel {")
		text, closes := strings.CutSuffix(trim(text), "}")
		more, isRead := f.bootconfigKeys(text, inBlock || opens, l)
		if !isRead || !matters(strings.Join(more, " ")) && parametersIn(l.text) != "" {
			break
		}
		parameters = append(parameters, more...)
		inBlock = (inBlock || opens) && !closes
		f.taken++
	}
	text := strings.Join(parameters, " ")
	switch {
	case f.taken == 0:
		return nil
	case !matters(text):
		f.kind = Ignored // sysctl's settings have the same form
	default:
		f.intend(Line{Text: text, Origin: string(Bootconfig), Adds: true}, lines[0])
	}
	return f
}

// bootconfigKeys returns the parameters that one line gives the kernel. It reports false for any other syntax.
func (f *found) bootconfigKeys(text string, inBlock bool, at line) (parameters []string, isRead bool) {
	for statement := range strings.SplitSeq(text, ";") {
		key, value, hasValue := strings.Cut(statement, "=")
		key, isKernels := strings.CutPrefix(trim(key), "kernel.")
		elements := strings.Split(trim(value), ",")
		if unquote(trim(value)) != trim(value) && strings.Count(value, trim(value)[:1]) == 2 {
			elements = []string{value}
		}
		switch {
		case trim(statement) == "":
			continue
		case !isKernels && !inBlock, !consistsOf(key, isName), strings.ContainsAny(value, "[{(<"):
			return nil, false
		case strings.Contains(value, "=") && parametersIn(value) != "":
			return nil, false
		case len(elements) > 1 && matters(key+"="):
			f.remark(finding.BootconfigArray, at, trim(statement), nil)
		}
		for _, element := range elements {
			if hasValue {
				parameters = append(parameters, key+"="+unquote(trim(element)))
			}
		}
	}
	return parameters, true
}
