package paste

import (
	"slices"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/release"
)

// A part is the assignments of a config that belong together.
type part struct {
	kconfig.Config
	origin      string
	isHeaded    bool
	isMenuWhole bool // the collecting command vouches that no security option is left out
	assignments int
	earlier     [][2]string // symbols, each with a value that a later line replaced
}

func newPart() *part { return &part{Config: kconfig.Config{Values: map[string]string{}}} }

func (p *part) isFragment() bool { return !p.isHeaded && !p.Whole && !p.isMenuWhole }

// set keeps a value that it replaces, since the two lines may be of two kernels and not of one file.
func (p *part) set(symbol, value string) {
	old, had := p.Values[symbol]
	replaced := [2]string{symbol, old}
	isNews := had && old != value && isDecisive(symbol) && !slices.Contains(p.earlier, replaced)
	if isNews && len(p.earlier) <= limit.Rivals {
		p.earlier = append(p.earlier, replaced)
	}
	p.Values[symbol] = value
}

// isDecisive reports whether a symbol has a part in deciding which modules start.
func isDecisive(symbol string) bool {
	others := []string{"LSM", "SECURITY_LOCKDOWN_LSM_EARLY", "SECURITY_SELINUX_BOOTPARAM"}
	isOfLine := strings.HasPrefix(symbol, "CMDLINE")
	return isOfLine || slices.Contains(kconfig.Modules, symbol) || slices.Contains(others, symbol)
}

// readConfig reads a config, whole or in part, up to the header of another.
func readConfig(lines []line, path string) *found {
	if !strings.Contains(lines[0].text, "CONFIG_") && !containsAny(lines[0].text, "Linux/", " are") {
		return nil
	}
	f := &found{kind: Build, config: newPart()}
	f.config.Version = versionAfter(path, "config-")
	if f.config.Version != "" {
		f.config.origin = "config-" + f.config.Version
	}
	for i, l := range lines {
		if f.configLine(l) {
			f.taken = i + 1
			continue
		}
		isComment := l.text == "" || l.text[0] == '#' && !containsAny(l.text, "CONFIG_", "Linux/", "=")
		if !isComment || i == 0 {
			break
		}
	}
	if f.taken == 0 {
		return nil
	}
	return f
}

// cutSwitch splits a line that is exactly as Kconfig writes a switch, as most lines of most pastes are.
func cutSwitch(text string) (name, value string, isSwitch bool) {
	symbol, isSymbol := strings.CutPrefix(strings.TrimPrefix(text, "# "), "CONFIG_")
	if !isSymbol {
		return "", "", false
	}
	if text[0] == '#' {
		name, rest, _ := strings.Cut(symbol, " ")
		return name, "n", rest == "is not set" && !strings.Contains(name, "=")
	}
	name, value, _ = strings.Cut(symbol, "=")
	return name, value, (value == "y" || value == "m") && !strings.Contains(name, " ")
}

// configLine reads one line, with what Markdown may have done to it.
func (f *found) configLine(l line) bool {
	name, value, isSwitch := cutSwitch(l.text)
	if isSwitch {
		f.assign(name, value, l)
		return true
	}
	text := l.text
	if !hasAnyPrefix(text, "CONFIG_", "# CONFIG_") || strings.Contains(text, "\u00a0") {
		text = strings.Trim(strings.TrimLeft(text, "-*• "), "`*")
		if !strings.Contains(text, `"`) {
			text = strings.Join(strings.Fields(text), " ")
		}
	}
	bare := strings.TrimLeft(text, "# ")
	arch, version, isHeader := kconfig.Header("# " + bare)
	p := f.config
	switch {
	case isHeader && (p.isHeaded || p.assignments > 0):
		return false
	case isHeader:
		p.Arch, p.isHeaded = arch, true
		if p.origin == "" {
			p.origin = "config of " + version
		}
		if release.Identify(p.Version).Vendor == release.Mainline { // only the file's name may tell the vendor
			p.Version = version
		}
	case kconfig.IsWholeMark(text):
		p.Whole = true
	case "# "+bare == menuMark:
		p.isMenuWhole = true
	default:
		return f.assignments(text, l)
	}
	return true
}

// assignments reads a line of one assignment, or of several that Markdown has joined into a paragraph.
func (f *found) assignments(text string, at line) bool {
	isComment := strings.HasPrefix(text, "#")
	text, isConfigs := strings.CutPrefix(strings.TrimLeft(text, "# "), "CONFIG_")
	if !isConfigs {
		return false
	}
	for piece := range strings.SplitSeq(text, " CONFIG_") {
		name, rest := cutWhile(strings.TrimSuffix(piece, " #"), isWord)
		value, hasValue := strings.CutPrefix(rest, "=")
		switch {
		case name != "" && rest == " is not set":
			f.assign(name, "n", at)
		case name == "" || !hasValue || strings.Contains(value, "=") && parametersIn(value) != "" && name != "CMDLINE":
			return false
		case !isComment: // Kconfig passes over an assignment that is commented out
			f.assign(name, value, at)
		}
		isComment = false
	}
	return true
}

func (f *found) assign(name, value string, at line) {
	f.config.assignments++
	symbol, matters := kconfig.Canonical(name)
	if !matters {
		return
	}
	one := newPart()
	err := one.Assign(name, strings.TrimSpace(value))
	parsed, isSet := one.Values[symbol]
	switch {
	case err != nil && len(value) > limit.Cmdline:
		f.err = err
	case err != nil:
		f.unsettled = f.unsettled || isDecisive(symbol) && !strings.ContainsAny(value, "“”„‘’")
		f.remark(finding.UnreadableSymbol, at, "CONFIG_"+name+"="+value, finding.With{"why": err.Error()})
	case isSet:
		f.config.set(symbol, parsed)
	}
}
