package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/catalog"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

const (
	securityfs = "/sys/kernel/security/lsm"
	maxNames   = 32 // in one list; no kernel has half as many
	maxName    = 32 // bytes
)

// knownModules are the names of every release's modules.
var knownModules = catalog.KnownModules()

// moduleNamed returns the module that a word names in any case, or "". People retype "AppArmor".
func moduleNamed(word string) string {
	for _, module := range knownModules {
		if len(module) == len(word) && strings.EqualFold(module, word) {
			return module
		}
	}
	return ""
}

// Symbol returns the Kconfig symbol that builds a module, or "" for a name that no release has.
func Symbol(module string) string {
	switch module {
	case "capability":
		return "SECURITY"
	case "bpf":
		return "BPF_LSM"
	case "lockdown":
		return "SECURITY_LOCKDOWN_LSM"
	case "integrity", "ima", "evm":
		return strings.ToUpper(module)
	}
	if !slices.Contains(knownModules, module) {
		return ""
	}
	return "SECURITY_" + strings.ToUpper(module)
}

func opensWithModule(text string) bool {
	first, _ := cutWhile(text, isWord)
	return moduleNamed(first) != ""
}

func isListCharacter(c byte) bool { return isWord(c) || c == ',' || c == '-' }

// readSecurityfs reads the list of started modules. Every such list has capability, first or behind an early module.
func readSecurityfs(lines []line, path string) *found {
	text := lines[0].text
	if !opensWithModule(text) {
		return nil
	}
	f := &found{taken: 1, kind: Observed}
	isAlone := func(l line) bool { return consistsOf(l.text, isWord) && (path != "" || moduleNamed(l.text) != "") }
	for isAlone(lines[0]) && f.taken < min(len(lines), maxNames) && isAlone(lines[f.taken]) { // as tr prints it
		text += "," + lines[f.taken].text
		f.taken++
	}
	words := strings.Fields(text)
	if !slices.ContainsFunc(words, func(word string) bool { return moduleNamed(word) == "" }) {
		text = strings.Join(words, ",")
	}
	list, rest := listAt(strings.ReplaceAll(text, ", ", ","), securityfs)
	if !slices.Contains(list.Names, "capability") || rest != "" && !list.Partial {
		return nil
	}
	if list.Partial {
		f.unsettled = true
		f.remark(finding.ListCutShort, lines[0], text, nil)
	}
	f.observed = list
	return f
}

// listAt reads the names that open a text. The list is partial if it was cut short.
func listAt(text, origin string) (list *List, rest string) {
	joined, rest := cutWhile(text, isListCharacter)
	list = &List{Origin: origin, Partial: strings.HasSuffix(joined, ",") || hasAnyPrefix(trim(rest), "..", "…", ">")}
	for name := range strings.SplitSeq(joined, ",") {
		module := moduleNamed(name)
		switch {
		case len(list.Names) == maxNames || len(name) > maxName:
			list.Partial = true
		case module == "integrity": // it is logged, but never in securityfs
		case module != "":
			list.Names = append(list.Names, module)
		case name != "" && !list.Partial:
			list.Names = append(list.Names, name)
		}
	}
	return list, rest
}

func (l *List) key() string {
	if l.Partial {
		return strings.Join(l.Names, ",") + ",…"
	}
	return strings.Join(l.Names, ",")
}

// unglue splits a list from the prompt or the file that was printed after it. If there is none, glued is empty.
func unglue(text, lastPrompt string) (list, glued string) {
	if !hasAnyPrefix(text, "capability", "lockdown,") {
		return text, ""
	}
	joined, rest := cutWhile(text, isListCharacter)
	start := strings.LastIndexByte(joined, ',') + 1
	last := joined[start:]
	prompt, _ := cutPrompt(text[start:])
	isGlued := prompt != "" || hasAnyPrefix(rest, "=", "/") || rest == "%" || hasAnyPrefix(rest, "⏎")
	if !isGlued || last == "" {
		return text, ""
	}
	end := start + len(strings.TrimSuffix(last, "root")) // a vendor's module, unless a known one fits
	known := slices.IndexFunc(knownModules, func(module string) bool { return strings.HasPrefix(last, module) })
	seen := strings.Index(text[start:], lastPrompt)
	switch {
	case seen > 0:
		end = start + seen
	case known >= 0:
		end = start + len(knownModules[known])
	}
	if end == 0 {
		return text, ""
	}
	return text[:end], strings.Replace(trim(text[end:]), "⏎", "$", 1) // fish marks the missing newline
}

// rejoin mends the lines that mail has wrapped within a list of modules.
func rejoin(lines []line) []line {
	for i := 1; i < len(lines); i++ {
		above, below := lines[i-1].text, lines[i].text
		isWrapped := strings.HasSuffix(above, ",") && !strings.ContainsAny(above, `"'`) && opensWithModule(below)
		switch {
		case isWrapped && len(above) < cmdline.Size:
			lines[i-1].text, lines[i].text = "", above+below
		case strings.HasSuffix(above, "LSM: initializing") && strings.HasPrefix(below, "lsm="):
			lines[i-1].text, lines[i].text = "", above+" "+below
		}
	}
	return lines
}

// readLockdown reads /sys/kernel/security/lockdown, which has the mode in brackets.
func readLockdown(lines []line, _ string) *found {
	text := lines[0].text
	_, marked, isMarked := strings.Cut(text, "[")
	mode, _, _ := strings.Cut(marked, "]")
	if !isMarked || strings.Replace(text, "["+mode+"]", mode, 1) != "none integrity confidentiality" {
		return nil
	}
	if !slices.Contains(strings.Fields("none integrity confidentiality"), mode) {
		return nil
	}
	return &found{taken: 1, kind: Observed, lockdown: mode, built: map[string]bool{Symbol("lockdown"): true}}
}
