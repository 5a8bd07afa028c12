package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/cmdline"
)

// usualFlags are parameters without a value. Any word could be one, so others make a line a sentence.
var usualFlags = []string{
	"ro", "rw", "quiet", "splash", "rhgb", "rootwait", "single", "debug", "nomodeset", "nokaslr", "nosmt", "nowatchdog",
	"noapic", "nomodules", "noresume", "slab_nomerge", "threadirqs", "earlycon", "add_efi_memmap", "lsm.debug",
	"nospectre_v2", "ima_tcb", "ima_appraise_tcb", "--",
}

// readParameters reads lines that are nothing but parameters. With root= that is a whole line, and so the running one.
func readParameters(lines []line, _ string) *found {
	first := lines[0]
	isList := isBareList(first.text)
	isKernels := opensAsParameters(first.text) && (hasRoot(first.text) || matters(first.text))
	if !isList && !(isKernels && isParameters(first.text)) {
		return nil
	}
	f := &found{taken: 1, kind: Intended}
	switch {
	case isList:
		f.remark(finding.BareList, first, first.text, nil)
		f.intended = []Line{{Text: "lsm=" + first.text, Origin: "pasted parameters", Adds: true, isBare: true}}
		return f
	case hasRoot(first.text):
		l := f.literal(Line{Text: first.text, Origin: procCmdline, isBare: true}, first)
		f.kind, f.running = Running, &l
		f.noticeDamage(f.running, lines)
		return f
	}
	for f.taken < len(lines) && isParameters(lines[f.taken].text) && !hasRoot(lines[f.taken].text) {
		f.taken++
	}
	l := Line{Text: textOf(lines[:f.taken], " "), Origin: "pasted parameters", Adds: true, isBare: true}
	f.intended = []Line{f.literal(l, first)}
	f.noticeDamage(&f.intended[0], lines[f.taken-1:])
	return f
}

func (f *found) isBareParameters() bool { return len(f.intended) == 1 && f.intended[0].isBare }

// isBareList reports whether a line is a list of modules and no more.
func isBareList(text string) bool {
	first, _, hasSeveral := strings.Cut(text, ",")
	return hasSeveral && moduleNamed(first) != "" && consistsOf(text, isListCharacter) && !strings.HasSuffix(text, ",")
}

// matters reports whether some parameter bears on the answer, or was meant to, or is one that only a kernel takes.
func matters(text string) bool {
	return slices.ContainsFunc(cmdline.Parse(text).Params, func(p cmdline.Param) bool {
		return p.Relevant() || LooksLikeLSM(p.Name) || p.Name == "console" || p.Name == "quiet"
	})
}

// isParameters reports whether text can be taken as the kernel would take it. It lets through the slips that
// people make in a list, but no punctuation of another syntax, which the kernel would never see.
func isParameters(text string) bool {
	if !opensAsParameters(text) || strings.Count(text, `"`)%2 == 1 {
		return false
	}
	parsed := cmdline.Parse(text)
	followsList := false
	for _, p := range parsed.Params {
		raw := strings.TrimSuffix(parsed.Raw(p), "\xc2") // half of a no-break space
		name, value, _ := strings.Cut(raw, "=")
		isStray := followsList && !p.HasValue && isStray(raw)
		followsList = isStray || p.Is("lsm")
		switch {
		case isStray, isHarmlessVariable(raw), slices.Contains(usualFlags, raw):
		case !p.HasValue || !consistsOf(name, isName) || hasAnyPrefix(name, "GRUB_", "CONFIG_", "BOOT_IMAGE"):
			return false
		case p.Is("lsm") || LooksLikeLSM(name):
			value = strings.Trim(unquote(value), "“”„‘’")
			if value != "" && !consistsOf(value, isListCharacter) {
				return false
			}
		case p.Relevant():
			if value != "" && !consistsOf(value, isListCharacter) || strings.HasSuffix(value, ",") {
				return false
			}
		case strings.ContainsAny(raw, "'`;<>{}[]()|$") || name[0] == '-' || parametersIn(raw) != "":
			return false
		}
	}
	return true
}

func opensAsParameters(text string) bool {
	word, _ := firstWord(text)
	name, value, hasValue := strings.Cut(word, "=")
	// In args=quiet, the first word is another syntax's key for a whole line.
	isKeyOfLine := hasAnyPrefix(value, "root=", "console=") || value == "ro" || value == "rw" || value == "quiet"
	return hasValue && consistsOf(name, isName) && !isKeyOfLine || slices.Contains(usualFlags, word)
}

// isStray reports whether a word is what a space cut off from a list.
func isStray(word string) bool {
	return slices.ContainsFunc(strings.Split(word, ","), opensWithModule) && consistsOf(word, isListCharacter)
}

// LooksLikeLSM reports whether a parameter's name is a likely slip for "lsm".
func LooksLikeLSM(name string) bool {
	slips := []string{"lsm", "lsms", "rd.lsm", "security.lsm", "config_lsm"}
	bare := strings.TrimLeft(name, `-'“”„‘’`)
	return name != "lsm" && slices.ContainsFunc(slips, func(slip string) bool { return strings.EqualFold(slip, bare) })
}
