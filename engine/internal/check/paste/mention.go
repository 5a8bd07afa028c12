package paste

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lsmlab/lsmlab/engine/internal/check/finding"
	"github.com/lsmlab/lsmlab/engine/internal/kernel/kconfig"
)

// choosers are the parameters that decide which modules start, or whether they act.
var choosers = []string{
	"lsm", "security", "selinux", "apparmor.enabled", "apparmor", "lockdown", "ima_policy", "ima_appraise", "evm",
}

// subjects are the words without which a line has nothing to do with security modules.
var subjects = []string{
	"lsm", "security", "selinux", "apparmor", "lockdown", "locked down", "landlock", "yama", "bpf", "tomoyo", "smack",
	"capability", "ima_", "evm", "config_", "audit_log", "auto-attach", "to attach", "/attr/", "config.gz", "dockerenv",
	"containerenv", ".=.",
}

func isOnSubject(text string) bool { return containsAny(strings.ToLower(text), subjects...) }

// readForeign takes a line that no reader knows. It may be a candidate, or an error message.
func readForeign(lines []line) *found {
	f := readColumn(lines)
	if f != nil {
		return f
	}
	if !isOnSubject(lines[0].text) && releaseIn(lines[0].text) == "" {
		return ignored
	}
	f = cmp.Or(readMentions(lines[0]), &found{taken: 1, kind: Ignored})
	if f.readSymptom(lines[0]) && f.kind == Ignored {
		f.kind = Symptom
	}
	return f
}

// encodings are the ways in which URLs, HTML, JSON and efibootmgr disguise a parameter's punctuation.
var (
	encodings = strings.NewReplacer(
		"%3D", "=", "%3d", "=", "%2C", ",", "%2c", ",", "%20", " ", "&#61;", "=", "&#x3D;", "=", "&#44;", ",",
		`\u003d`, "=", `\u003D`, "=", `\x3d`, "=", `\=`, "=", `\,`, ",", `\n`, " ", `\t`, " ", "＝", "=",
	)
	undotted = strings.NewReplacer("...", ".", ".", "")
)

// mentions are what a line would say, if it applied to the machine. They are found without regard to its syntax.
type mentions struct {
	parameters []string
	isUnread   bool // a parameter has a value that cannot be read
	list       *List
	symbols    *part
	previous   string // the word before the one at hand
}

// readMentions returns what a line mentions, as a candidate, or nil if it mentions nothing.
func readMentions(at line) *found {
	m := mentionsIn(at.text)
	uname := releaseIn(at.text)
	if m.parameters == nil && !m.isUnread && m.list == nil && m.symbols == nil && uname == "" {
		return nil
	}
	f := &found{taken: 1, kind: Unclear, observed: m.list, config: m.symbols, uname: uname}
	if m.parameters != nil || m.isUnread {
		l := &Line{Adds: true, Uncertain: m.isUnread}
		for _, parameter := range m.parameters { // of two values for one name, the later is the likelier
			l = (&Line{Text: parameter, Adds: true}).onto(l)
		}
		f.intended = []Line{*l}
	}
	if m.isUnread {
		f.remark(finding.NotEvaluated, at, "", nil)
	}
	return f
}

// parametersIn returns the parameters that a text mentions, as a command line.
func parametersIn(text string) string { return strings.Join(mentionsIn(text).parameters, " ") }

func mentionsIn(text string) (m mentions) {
	if strings.ContainsAny(text, `%&\＝`) {
		text = encodings.Replace(text)
	}
	if strings.Contains(text, ".=.") {
		text = undotted.Replace(text)
	}
	for text != "" && len(m.parameters) < maxNames {
		word, rest := cutWhile(text, isWord)
		switch {
		case word == "":
			text = text[1:]
		case len(word) < len("lsm"):
			text, m.previous = rest, word
		default:
			text, m.previous = m.read(word, rest), word
		}
	}
	return m
}

// read takes the mention that opens with a word, if one does, and returns the text after it.
func (m *mentions) read(word, rest string) string {
	_, symbol, isSymbol := strings.Cut(word, "CONFIG_")
	if isSymbol || hasAnyPrefix(word, "SECURITY_", "BPF_LSM") || word == "LSM" && strings.Contains(rest, `"`) {
		if !isSymbol {
			symbol = word
		}
		return m.readSymbol(symbol, rest)
	}
	if strings.HasSuffix(word, "apparmor") && strings.HasPrefix(rest, ".enabled") {
		word, rest = word+".enabled", rest[len(".enabled"):]
	}
	// The name may be the end of a longer word, as in -Dapparmor=0.
	isKey := hasAnyPrefix(strings.TrimLeft(rest, " \t\"'\\"), "=", ":")
	for _, name := range choosers {
		if isKey && strings.HasSuffix(word, name) {
			return m.readParameter(name, rest, word == name)
		}
	}
	if !hasAnyPrefix(rest, ",", `"`, "'", `\`) || moduleNamed(word) == "" {
		return rest
	}
	names, after := namesAt(word + rest)
	isSentence := strings.HasPrefix(rest, ", ") && !slices.Contains(names, "capability")
	if len(names) < 2 || isSentence || moduleNamed(names[1]) == "" {
		return rest
	}
	m.addList(names)
	return after
}

// addList takes names for a list that was observed. One without capability can only be lsm='s.
func (m *mentions) addList(names []string) {
	joined := strings.Join(names, ",")
	if slices.Contains(names, "capability") {
		m.list, _ = listAt(joined, "")
	} else {
		m.parameters = append(m.parameters, "lsm="+joined)
	}
}

// namesAt reads names that are joined by commas, and perhaps quoted. After a space, only a module goes on.
func namesAt(text string) (names []string, rest string) {
	rest = text
	for separator := ""; len(names) < maxNames; {
		word, after := cutWhile(text, isWord)
		isModule := moduleNamed(word) != "" && !strings.HasPrefix(after, "=")
		if word == "" || strings.ContainsAny(separator, ` "'`) && !isModule {
			break
		}
		names, rest = append(names, word), after
		separator, text = cutWhile(after, func(c byte) bool { return strings.IndexByte(`, "'\`, c) >= 0 })
		if !strings.ContainsAny(separator, `,"`) {
			break
		}
	}
	return names, rest
}

// readParameter reads what follows a parameter's name, which is "=" or another syntax's way to give a key its value.
func (m *mentions) readParameter(name, rest string, isWholeWord bool) string {
	isDirect := strings.HasPrefix(rest, "=") && !hasAnyPrefix(rest, "==", "=>", "= ")
	text := strings.TrimLeft(rest, " \t\"'\\=:>[“”‘’")
	if isDirect {
		text = strings.TrimLeft(rest[1:], `"'\“”‘’`)
	}
	value, after := cutWhile(text, isWord)
	isTemplate := value == "" && hasAnyPrefix(text, "$", "{", "%", "<", "`$", "#{", "@", "[", "(", ".", "…")

	isValid := false
	switch name {
	case "lsm":
		return m.readList(text, isDirect && isWholeWord, isWholeWord && !strings.HasPrefix(rest, "= "))
	case "security":
		isValid = moduleNamed(value) != "" || isDirect && value == "none"
	case "selinux", "apparmor":
		isVersion := len(after) > 1 && after[0] == '.' && isDigit(after[1])
		isValid = isDirect && value != "" && isDigit(value[0]) || (value == "0" || value == "1") && !isVersion
	case "apparmor.enabled":
		isValid = value != ""
	default:
		isValid = isDirect && isWholeWord && value != ""
	}
	if isValid {
		m.parameters = append(m.parameters, name+"="+excerpt(value))
		return after
	}
	m.isUnread = m.isUnread || isDirect && isWholeWord && isTemplate
	return rest
}

// readList reads the value of lsm. Given in any form but the kernel's own, it may be merged with other settings.
func (m *mentions) readList(text string, isDirect, isKey bool) string {
	if !isDirect && isKey && strings.Contains(text, "[") {
		_, text, _ = strings.Cut(text, "[")
		text = strings.TrimLeft(text, ` "'`)
	}
	names, after := namesAt(text)
	isSentence := len(names) == 1 && strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " ]")
	isList := names != nil && (isDirect || moduleNamed(names[0]) != "" && !isSentence)
	if !isList {
		namesOnly := isDirect && hasAnyPrefix(text, "`", "?", ",") && !strings.HasPrefix(text, "`cat")
		m.isUnread = m.isUnread || isDirect && !namesOnly || isKey && hasAnyPrefix(text+"]", "]")
		return text
	}
	written := text[:len(text)-len(after)]
	isArray := strings.ContainsAny(written, `"'\`) || len(names) == 1 && strings.Contains(after, "]")
	isCut := hasAnyPrefix(strings.TrimPrefix(after, ","), "$", "{", "%", "...", "…")
	m.isUnread = m.isUnread || isCut || !isDirect && isArray
	if !isDirect || isArray {
		written = strings.Join(names, ",")
	}
	if isDirect || len(names) > 1 || !isArray {
		m.parameters = append(m.parameters, "lsm="+written)
	}
	return after
}

// readSymbol reads the value that follows a symbol's name, as tools and people write it.
func (m *mentions) readSymbol(symbol, rest string) string {
	if !isDecisive(symbol) {
		return rest
	}
	value := map[string]string{"e": "y", "enable": "y", "d": "n", "disable": "n"}[m.previous] // as in scripts/config
	_, changed, isChange := strings.Cut(rest, " -> ")                                         // as diffconfig prints it
	if isChange {
		rest = changed
	}
	isOther := func(c byte) bool { return !isListCharacter(c) }
	_, text := cutWhile(rest, isOther)
	const mostWords = 4 // as in "is set to y"
	for i := 0; i < mostWords && value == ""; i++ {
		word, after := cutWhile(text, isListCharacter)
		value = symbolValue(symbol, word)
		if value != "" {
			rest = after
			break
		}
		if strings.HasPrefix(word, "CONFIG_") {
			break
		}
		_, text = cutWhile(after, isOther)
	}
	if value != "" && (kconfig.IsBool(symbol) || len(value) > 1) {
		if m.symbols == nil {
			m.symbols = newPart()
		}
		m.symbols.Values[symbol] = value
	}
	if symbol == "LSM" && value != "" { // other lists on its line are not parameters
		return ""
	}
	return rest
}

func symbolValue(symbol, word string) string {
	first, _, _ := strings.Cut(word, ",")
	switch {
	case symbol == "LSM" && moduleNamed(first) != "":
		return word[:min(len(word), maxNames*maxName)]
	case !kconfig.IsBool(symbol):
		return ""
	case slices.Contains([]string{"y", "m", "yes", "enabled", "true"}, strings.ToLower(first)):
		return "y"
	case slices.Contains([]string{"n", "no", "not", "missing", "disabled", "false"}, strings.ToLower(first)):
		return "n"
	}
	return ""
}

// flavours are what distributions put in a kernel's release, and other programs' versions lack.
var flavours = []string{"-generic", "-amd64", "-arm64", "-arch", "-aws", "-azure", ".x86_64", ".aarch64"}

// releaseIn returns a release of three parts that a line calls a kernel's, or that has a distribution's suffix.
func releaseIn(text string) string {
	if strings.Count(text, ".") < 2 {
		return ""
	}
	isOther := func(c rune) bool { return c > '~' || !isReleaseCharacter(byte(c)) }
	isKernels := false
	for word := range strings.FieldsFuncSeq(text, isOther) {
		word = strings.TrimSuffix(word, ".")
		isKernels = isKernels || strings.HasPrefix(strings.ToLower(word), "kernel")
		if word == "" || word[0] < '3' || word[0] > '9' || strings.Count(word, ".") < 2 || !isRelease(word) {
			continue
		}
		if isKernels || containsAny(word, flavours...) {
			return word
		}
	}
	return ""
}

// readColumn reads a list that has one name on each line, among any punctuation and numbers.
func readColumn(lines []line) *found {
	var names []string
	for _, l := range lines[:min(len(lines), maxNames)] {
		name := moduleNamed(strings.TrimFunc(l.text, func(c rune) bool { return !unicode.IsLetter(c) && c != '=' }))
		if name == "" {
			break
		}
		names = append(names, name)
	}
	if len(names) < 2 {
		return nil
	}
	var m mentions
	m.addList(names)
	f := &found{taken: len(names), kind: Unclear, observed: m.list}
	if m.list == nil {
		f.intended = []Line{{Text: m.parameters[0], Adds: true}}
	}
	return f
}
